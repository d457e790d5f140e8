"""Against the results of the official Track 2 scorer."""

import csv
from functools import cache

import pytest

from offkey import evaluate
from offkey.model.timeline import calendar_fields
from tests.support import DATA

EXPECTED = DATA / "intervals/expected"


def table(name):
    with (EXPECTED / name).open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


INDEX = {row["file"]: row for row in table("INDEX.tsv")} if EXPECTED.is_dir() else {}


@cache
def scored(name):
    row = INDEX[name]
    key, run, times = (DATA / row[column] for column in ("key", "run", "dct"))
    return evaluate(key, run, task="intervals", dct=times, documents="run").runs[0]


def comparisons(name):
    run = scored(name)
    return {unit: run.rules.comparison(unit, *run.annotations(unit)) for unit in run.units}


def written(intervals):
    def text(when):
        *fields, second = calendar_fields(when)
        return (
            "+" * (fields[0] > 9999) + "{:04}-{:02}-{:02}T{:02}:{:02}".format(*fields) + f":{second:02}" * bool(second)
        )

    return " ".join(f"{text(start)}/{text(end)}" for start, end in intervals)


@pytest.mark.parametrize("name", INDEX)
def test_totals(name):
    run, row = scored(name), INDEX[name]
    counts = len(run.units), run.headline.counts.key, run.headline.counts.run
    assert counts == tuple(int(row[column]) for column in ("documents", "key cases", "run cases"))
    for score in ("precision", "recall", "f1"):
        assert f"{run.headline.scores[score]:.6f}" == row[score]
    assert not run.incomplete


@pytest.mark.parametrize("name", [name for name in INDEX if "timeml" not in name])
def test_status_intervals_and_score_of_each_expression(name):
    expected = {(row["document"], row["side"], row["id"]): tuple(row.values())[3:] for row in table(name)}
    found = {
        (unit, side, annotation.id): (status, written(intervals), f"{score:.9f}" * (status == "scored"))
        for unit, comparison in comparisons(name).items()
        for side in {side for _, side, _ in expected}
        for (annotation, status, intervals, _), score, _ in getattr(comparison, side).values()
        if annotation.label != "Event"
    }
    assert found == expected


def test_each_timex_that_is_kept(data):
    found = [
        (unit, *map(str, timex.spans[0][:2]), timex.get("value"), written(credit.expression.intervals))
        for unit, comparison in comparisons("Newswire__timeml.tsv").items()
        for timex, credit in comparison.run.items()
        if credit.expression.intervals
    ]
    assert sorted(found) == sorted(tuple(row.values()) for row in table("Newswire__timeml.tsv"))


def test_what_is_left_out_is_counted(data):
    assert any("190 undefined, 43 in error" in problem.message for problem in scored("Newswire__chrono.tsv").problems)


def test_what_is_left_out_can_be_browsed(data, ui):
    ui.open(
        data / "timenorm/gold/Newswire", data / "timenorm/runs/chrono", task="intervals", dct=data / "intervals/dct"
    )
    for link, count in (("190 undefined", 190), ("43 error", 43)):
        ui.click(link)
        assert sum(bool(row["Cause"]) for row in ui.cells()) == count
