"""A score is called official only where the official scorer would have given one."""

import pytest

from offkey import evaluate
from tests.support import anafora, timeml
from tests.support.scate import entities, operator, period


def test_a_run_that_lacks_a_document_is_scored_in_our_reading(tmp_path):
    for name in ("a", "b"):
        key, run = timeml.write_pair(tmp_path, timeml.document("{May}"), timeml.document("{May}"), name)
    (run / "b.tml").unlink()
    whole = evaluate(key, run).runs[0]
    assert (whole.standing, whole.but(measure="timex-type").standing) == ("our reading", "our reading")
    assert evaluate(key, run, documents="run").runs[0].standing == "official"


@pytest.mark.parametrize(("days", "standing"), [("2", "official"), ("2.5", "our reading")])
def test_so_is_one_on_which_the_official_scorer_fails(tmp_path, days, standing):
    key, run = anafora.write_pair(tmp_path, [], entities(operator("Last", period(days, "Days"))))
    (key / "doc/doc.dct").write_text("1998-02-13")
    assert evaluate(key, run, task="intervals").runs[0].standing == standing


def test_and_so_is_an_incomplete_one(tmp_path):
    key, run = anafora.write_pair(tmp_path, [anafora.entity("a", "0,3", "Month")], ["<entity>"])
    assert evaluate(key, run).runs[0].standing == "our reading"
