"""A window that reloads all day must let go of what it showed before."""

import gc
import weakref

import pytest

from offkey_gui.collector import Collector
from tests.support.samples import NAMES


@pytest.mark.parametrize("name", NAMES)
def test_what_was_open_is_freed(ui, name):
    collector = Collector(ui.window)
    try:
        ui.open_sample(name)
        ui.press("N")
        before = weakref.ref(ui.state.evaluation.rules)
        gc.freeze()
        ui.press("F5")
        collector.collect()
        collector.collect()
        assert before() is None
    finally:
        gc.unfreeze()
