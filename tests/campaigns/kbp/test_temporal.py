import pytest

from offkey import evaluate
from offkey.model.schemes.kbp import parse_date
from offkey.model.timeline import moment
from tests.support.kbp import TSF, constraint, messages, nil, write_pair


def test_both_layouts_of_the_sample():
    run = evaluate(TSF / "gold_2013.tab", TSF / "run_2013.tab").runs[0]
    assert (round(run.headline.scores["mean"], 3), run.measure.official) == (0.721, False)
    assert round(run.but(measure="nil-earns-nothing").headline.scores["mean"], 3) == 0.621
    older = evaluate(TSF / "gold_2011.tab", TSF / "run_2011.tab").runs[0]
    assert (older.headline.counts[:2], round(older.headline.recall, 3), older.measure.official) == ((5, 4), 0.621, True)


def test_a_date_earns_less_the_further_it_is(tmp_path):
    key = [constraint("T1", "2000-01-01"), constraint("T2", "2005-01-01")]
    run = [constraint("T1", "20010101"), constraint("T4", "2009-01-01")]
    # A year off, missing from the run, missing from both, and missing from the key.
    expected = 0.25 / 2 + 0 + 0.25 + 0
    assert evaluate(*write_pair(tmp_path, key, run)).headline.scores["mean"] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "name", "number"),
    [
        ("2008-02-XX", "T1", 20080201),
        ("2008-02-XX", "T2", 20080229),
        ("2009XXXX", "T4", 20091231),
        ("2009-02-29", "T1", None),
        ("2009-0301", "T1", None),
        ("03/01/2009", "T1", None),
    ],
)
def test_dates(text, name, number):
    assert parse_date(text, name) == number


def test_queries_with_no_usable_answer_are_left_out(tmp_path):
    broken = [constraint("T1", "2005-01-01", "TEMP2"), constraint("T2", "2000-01-01", "TEMP2")]
    key = [constraint("T1", "2000-01-01"), *broken, nil("per:spouse", "TEMP3")]
    answers = [constraint("T1", "2000-01-01", query) for query in ("TEMP1", "TEMP2", "TEMP3")]
    run = evaluate(*write_pair(tmp_path, key, answers)).runs[0]
    assert run.headline.counts[:3] == (1, 1, 1)
    assert [message.rpartition(": ")[2] for _, message in messages(run.problems)] == ["TEMP2.", "TEMP3."]


def test_in_2011_tuples_pair_by_filler(tmp_path):
    key, run = ([["Q1", "per:spouse", "T1", "20000101", "Team1", "D1", name]] for name in ("Ada", "ADA"))
    pair = write_pair(tmp_path, key, run)
    assert (evaluate(*pair).headline.f1, evaluate(*pair, nocase=True).headline.f1) == (0, 1)


def test_the_bars_span_t1_to_t2_and_t3_to_t4(tmp_path):
    key = [constraint("T1", "2000-01-01"), constraint("T2", "2000-12-31")]
    run = evaluate(*write_pair(tmp_path, key, [constraint("T3", "2003-05-06")])).runs[0]
    assert [bar[:3] for bar in run.rules.bars(*run.judgments())] == [
        ("key", moment(2000), moment(2001)),
        ("run", moment(2003, 5, 6), None),
    ]


def test_the_drop_in_prints_the_totals(offkey):
    result = offkey("as", "TSFScore", TSF / "run_2011.tab", TSF / "gold_2011.tab")
    assert "overall\t0.776\t0.621\t0.690" in result.out
