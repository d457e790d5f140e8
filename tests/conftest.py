import gc
import os

import pytest

from offkey.cli.launch import PACKAGES
from offkey.cli.main import run
from tests.support import DATA, Result

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Settings, caches and unnamed reviews go to a folder of the test's own."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("OFFKEY_HOME", str(folder))
    return folder


@pytest.fixture
def offkey(capsys):
    """Run a command line in this process."""

    def call(*arguments):
        status = run([str(argument) for argument in arguments], PACKAGES)
        return Result(status, *capsys.readouterr())

    return call


@pytest.fixture
def data():
    if not DATA.is_dir():
        pytest.skip("the reference data (../shared/data) is absent")
    return DATA


@pytest.fixture
def ui(qtbot):
    """The real window, on its start page. An exception in any handler fails the test."""
    from offkey_gui.application import configure
    from tests.support.driver import Driver

    configure()
    driver = Driver()
    yield driver
    driver.close()


@pytest.fixture(autouse=True)
def _collect_between_tests():
    """As in the product, the collector must not run on a worker thread, where it could destroy a Qt object."""
    gc.disable()
    yield
    gc.collect(0)
