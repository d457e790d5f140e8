"""The overlap score, creation times, offset diagnosis and verdicts."""

import random
import re
import shutil

import pytest

from offkey import OffkeyError, evaluate
from offkey.analysis.causes import as_text
from offkey_resources import SAMPLES
from tests.support.anafora import write_document, write_pair
from tests.support.reviewing import at_random, corrected, for_differences
from tests.support.scate import day, entities, month, node, operator, period, year
from tests.support.timeml import document

HOME = SAMPLES / "intervals"
OPTIONS = ["--task", "intervals", "--dct", HOME / "dct"]
YESTERDAY = operator("Last", period(1, "Days"))


@pytest.fixture
def score(tmp_path):
    def call(key, run, time=b"1998-02-13\n", **options):
        pair = write_pair(tmp_path, entities(*key), entities(*run))
        if time:
            (pair[0] / "doc/doc.dct").write_bytes(time)
        return evaluate(*pair, task="intervals", **options).runs[0]

    return call


def messages(run):
    return " ".join(problem.message for problem in run.problems)


def test_each_side_earns_the_share_of_its_interval_that_the_other_covers(score):
    run = score([year(1998, Sub_Interval=month("April")), year(1990, "10,14")], [year(1998), year(1990, "14,18")])
    assert run.headline.counts[:4] == pytest.approx((2, 2, 1, 30 / 365))
    assert [(each.outcome, each.reason) for each in run.judgments()] == [
        ("FP+FN", "the run's interval is too long"),
        ("FN", "missed"),
        ("FP", "spurious"),
    ]
    account = as_text(run, run.judgments()[0])
    assert "Interval\t1998-04\t1998\nLength\t30 days\t365 days\nShared\t30 days\t30 days" in account
    assert "Recall\t1.000\t\nPrecision\t\t0.082" in account
    assert "as written → 1998; narrowed to its Sub-Interval → 1998-04" in account


def test_several_expressions_at_one_place_cover_together(score):
    run = score([year("199?")], [year(1990), year(1991), year(1991)])
    assert run.headline.counts[:4] == pytest.approx((1, 3, 730 / 3652, 3))
    assert [len(run.rules.bars(each)) for each in run.judgments()] == [2, 2, 2]


def test_what_is_left_out_is_counted_and_listed(score):
    run = score([YESTERDAY, operator("Last"), node("Event"), month("May"), year("x"), node("Frequency")], [YESTERDAY])
    assert run.headline.f1 == 1
    assert "1 scored expression, others are left out of every count: 2 undefined, 1 in error and 1 not" in messages(run)
    assert sorted(each.cause for each in run.judgments()) == ["", "error", "not an interval", "undefined", "undefined"]


def test_a_quirk_that_changes_the_score_is_remarked_on(score):
    run = score([operator("Two-Digit-Year", Value="05"), year(1990, "9,12")], [year(2005), year(1990, "9,12")])
    assert "Without that, F1 would be 1.000 instead of 0.500" in messages(run)


def test_our_reading_is_named_only_where_the_official_scorer_fails(score):
    assert "our reading" in messages(score([operator("Last", period("2.5", "Days"))], []))
    assert "our reading" not in messages(score([operator("Last", period("2.5", "Days"), anchor=node("Event"))], []))


@pytest.mark.parametrize(
    "time", [b"1998-02-13", "1998-02-13\r\n".encode("utf-16"), "\n 1998-02-13 \r\n".encode("utf-8-sig")]
)
def test_a_creation_time_saved_in_another_way(score, time):
    run = score([YESTERDAY], [year(1998, Sub_Interval=month("February", Sub_Interval=day(12)))], time)
    assert (run.headline.f1, run.problems) == (1, [])


@pytest.mark.parametrize(
    ("time", "message"),
    [
        (None, "Name a folder of .dct files with --dct"),
        (b"02/03/1998", "must be written like"),
        (b"1998-02-30", "does not exist"),
    ],
)
def test_without_a_creation_time_the_score_is_incomplete(score, time, message):
    run = score([YESTERDAY], [YESTERDAY], time)
    assert (run.incomplete, run.headline.counts.key) == (True, 0)
    assert message in messages(run)


def test_creation_times_may_come_from_timeml():
    given, found = (
        evaluate(HOME / "gold", HOME / "parser", task="intervals", dct=dct) for dct in (SAMPLES / "timeml/gold", None)
    )
    assert given.headline == found.headline
    assert list(found.runs[0].groups) == ["Cancer", "Newswire"]


@pytest.mark.parametrize("header", ["", "<DOCID>A longer header</DOCID>"])
def test_a_timeml_run_pairs_with_any_part_that_it_touches(tmp_path, header):
    text = "\n2 March\nIn May of 1998 it rained.\n"
    key = year(1998, "19,23", Sub_Interval=node("Month-Of-Year", "12,15", Type="May"))
    write_document(tmp_path / "key", "doc", entities(key), text).with_name("doc.dct").write_text("2020-03-02")
    (tmp_path / "doc.tml").write_text(document("In {May|1998-05-01} of 1998 it rained.", header=header))
    evaluation = evaluate(tmp_path / "key", tmp_path / "doc.tml")
    assert (evaluation.task, evaluation.headline.counts[:4]) == ("intervals", pytest.approx((1, 2, 1 / 31, 1)))
    assert ("header is not as long" in messages(evaluation.runs[0])) == bool(header)


def test_key_and_run_the_wrong_way_round():
    with pytest.raises(OffkeyError, match="Key and run may be the wrong way round"):
        evaluate(SAMPLES / "timeml/tagger", HOME / "gold")


def test_shifted_offsets_are_diagnosed_and_fixed(offkey, tmp_path):
    run = shutil.copytree(HOME / "parser", tmp_path / "run")
    for file in run.rglob("*.xml"):
        file.write_text(re.sub(r"(\d+),(\d+)", lambda m: f"{int(m[1]) - 27},{int(m[2]) - 27}", file.read_text()))
    result = offkey("check", run, "--key", HOME / "gold", *OPTIONS, "--fix", tmp_path / "fixed", "--format", "json")
    sound, fixed = (
        evaluate(HOME / "gold", each, task="intervals").headline for each in (HOME / "parser", tmp_path / "fixed")
    )
    assert result.json["offsets"][0]["f1_before"] < result.json["offsets"][0]["f1_after"] == sound.f1 == fixed.f1


@pytest.mark.parametrize("run", ["intervals/parser", "timeml/tagger"])
def test_any_verdicts_give_a_key_with_the_what_if_score(offkey, tmp_path, run):
    key, _ = corrected(offkey, tmp_path, [HOME / "gold", SAMPLES / run, *OPTIONS], at_random(random.Random(run)))
    assert len(list(key.rglob("*.xml"))) == 3


@pytest.mark.parametrize("run", ["intervals/parser", "timeml/tagger"])
def test_a_run_that_is_always_right_scores_1(offkey, tmp_path, run):
    arguments = [HOME / "gold", SAMPLES / run, *OPTIONS]
    assert corrected(offkey, tmp_path, arguments, for_differences("run-right"))[1]["f1"] == 1


def test_a_part_that_leaves_with_one_expression_can_come_back_with_another(offkey, tmp_path):
    sides = (entities(operator(name, day("Monday"), span)) for name, span in (("Last", "6,9"), ("Next", "10,14")))
    key, run = write_pair(tmp_path, *sides)
    (key / "doc/doc.dct").write_text("1998-02-13")
    headline = corrected(offkey, tmp_path, [key, run, "--task", "intervals"], for_differences("run-right"))[1]
    assert (headline["key"], headline["f1"]) == (1, 1)


@pytest.mark.parametrize("is_timeml", [False, True])
def test_a_pile_of_expressions_on_one_word(tmp_path, is_timeml):
    years = [[year(first + number, f"0,{1 + number % 4}") for number in range(60)] for first in (1900, 1930)]
    key, run = write_pair(tmp_path, *(entities(*side) for side in years))
    if is_timeml:
        timexes = "".join(f'<TIMEX3 tid="t{number}" value="{number}">' for number in range(1930, 1990))
        (run := tmp_path / "doc.tml").write_text(f"<TimeML><TEXT>{timexes}then{'</TIMEX3>' * 60}</TEXT></TimeML>")
    scored = evaluate(key, run, task="intervals").runs[0]
    assert scored.headline.counts[:4] == scored.tally("doc")["intervals"][:4] == (60, 60, 30, 30)
    assert all(judgment.key and judgment.run for judgment in scored.judgments())
