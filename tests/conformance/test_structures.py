"""Relations, events, attributes, linking and coreference, against the official scorers' stored results."""

import json

import pytest

import offkey
from tests import support

DATA = support.DATA / "structures"
RESULTS = json.loads((DATA / "expected.json").read_bytes()) if DATA.is_dir() else []
pytestmark = pytest.mark.skipif(not RESULTS, reason="../shared/data is absent")


def evaluated(result):
    options = {name: result[name] for name in ("label", "match") if name in result}
    if "singletons" in result:
        options["singletons"] = "keep" if result["singletons"] else "drop"
    options |= {name: DATA / result[name] for name in ("text", "entities") if result.get(name)}
    return offkey.evaluate(DATA / result["key"], DATA / result["run"], measure=result["measure"], **options)


@pytest.mark.parametrize("result", RESULTS, ids=lambda each: f"{each['run']}-{each['measure']}")
def test_each_stored_result_holds(result):
    run = evaluated(result).runs[0]
    from_judgments = run.headline
    from_table = next(row for row in run.rows if row.measure == result["measure"])
    for row in (from_judgments, from_table):
        for name in ("precision", "recall", "f1"):
            if result[name] is not None:
                assert row.scores[name] == pytest.approx(result[name], abs=5.1e-5 if "match" in result else 1e-6)
        if "tp" in result:
            assert (row.counts.tp, row.counts.fp, row.counts.fn) == (result["tp"], result["fp"], result["fn"])
            assert row.counts.key_hits == result.get("tp_key", result["tp"])
    assert run.scorer
