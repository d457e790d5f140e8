"""Verdicts, and the TimeML key that comes of them."""

import random

import pytest

from offkey_resources import SAMPLES
from tests.support.reviewing import at_random, corrected, for_differences
from tests.support.timeml import document, write_pair

SAMPLE = [SAMPLES / "timeml/gold", SAMPLES / "timeml/tagger"]


@pytest.mark.parametrize("measure", ["awareness", "timex-strict", "event-class", "event-strict"])
def test_any_verdicts_give_a_valid_key_with_the_what_if_score(offkey, tmp_path, measure):
    key, _ = corrected(offkey, tmp_path, [*SAMPLE, "--measure", measure], at_random(random.Random(measure)))
    assert offkey("as", "TE3-evaluation", key, SAMPLE[1]).out.startswith("=== Event Performance")


@pytest.mark.parametrize("measure", ["timex-value", "timex-strict", "event-class", "event-strict"])
def test_a_run_that_is_always_right_scores_1(offkey, tmp_path, measure):
    assert corrected(offkey, tmp_path, [*SAMPLE, "--measure", measure], for_differences("run-right"))[1]["f1"] == 1


@pytest.mark.parametrize(("answer", "tense"), [("", "PAST"), ("--field take=class+tense", "NONE")])
def test_only_what_was_judged_changes(offkey, tmp_path, answer, tense):
    clean = document("It [rained]. <!-- sic -->").replace("class=", 'stem="rain" class=').replace("\n", "\r\n")
    pair = write_pair(tmp_path, clean, document("It [rained|STATE]. ").replace("PAST", "NONE"))
    key, _ = corrected(offkey, tmp_path, [*pair, "--measure", "event-class"], for_differences(f"run-right {answer}"))
    assert (key / "doc.tml").read_bytes().decode() == clean.replace("OCCURRENCE", "STATE").replace("PAST", tense)


def test_a_link_brings_its_event_and_uses_the_key_s_ids(offkey, tmp_path):
    sides = document("rain [set] in {today}", "e1 BEFORE t0"), document("[rain] [set in] {today}", "e1 AFTER e2")
    key, _ = corrected(
        offkey, tmp_path, write_pair(tmp_path, *sides), lambda each: "run-right" * (each["outcome"] == "FP")
    )
    written = (key / "doc.tml").read_text()
    assert '<EVENT eid="e2" class="OCCURRENCE">rain</EVENT> <EVENT eid="e1" class="OCCURRENCE">set</EVENT>' in written
    assert '<TLINK lid="l2" relType="AFTER" eventInstanceID="ei2" relatedToEventInstance="ei1"/>' in written


def test_further_instances_come_in_their_order(offkey, tmp_path):
    further = "".join(f'<MAKEINSTANCE eiid="ei{number}" eventID="e1"/>' for number in (8, 9))
    run = document("[met] [left]", "e1 BEFORE e2, e9 AFTER e2, e8 AFTER t0")
    run = run.replace("<TLINK", further + "<TLINK", 1)
    pair = write_pair(tmp_path, document("[met] [left]", "e1 BEFORE e2"), run)
    assert corrected(offkey, tmp_path, pair, for_differences("run-right"))[1]["f1"] == 1


def test_an_event_goes_with_its_instance_and_links(offkey, tmp_path):
    pair = write_pair(tmp_path, document("[a] [b]", "e1 BEFORE t0, e1 BEFORE e2"), document("[a] b"))
    key, _ = corrected(offkey, tmp_path, [*pair, "--measure", "event-relaxed"], for_differences("run-right"))
    assert (key / "doc.tml").read_text() == document("[a] b", "e1 BEFORE t0")


def test_a_new_timex_displaces_the_events_and_signals_under_it(offkey, tmp_path):
    ours = document('[came] <SIGNAL sid="s1">at</SIGNAL> [dawn]', "e1 BEFORE t0, e1 BEFORE e2")
    pair = write_pair(tmp_path, ours.replace('lid="l1"', 'lid="l1" signalID="s1"'), document("came {at dawn}"))
    key, _ = corrected(offkey, tmp_path, pair, for_differences("run-right"))
    assert (key / "doc.tml").read_text() == document("[came] {at dawn}", "e1 BEFORE t0")


def test_verdicts_that_make_two_timexes_overlap_are_refused(offkey, tmp_path):
    pair, review = (
        write_pair(tmp_path, document("{2 May at noon}"), document("{2 May} at {noon}")),
        tmp_path / "r.offkey",
    )
    offkey("review", "new", review, *pair)
    offkey(
        "review", "set", review, "run-right", offkey("judgments", *pair, "--format", "json").json["judgments"][1]["id"]
    )
    result = offkey("review", "export", review, "key", "-o", tmp_path / "out")
    assert (result.status, (tmp_path / "out").exists()) == (2, False)
    assert "the TIMEX3 at 18–22 would overlap the TIMEX3 at 9–22. Change the verdict on one" in result.err


def test_the_window_asks_what_to_take(ui, tmp_path):
    ui.open(*write_pair(tmp_path, document("{2 May|2020-05-02} at noon"), document("{2 May at noon|2020-05-02T12}")))
    judgment = ui.state.place.judgment
    ui.press("2")
    assert ui.find("Take from the run").currentText() == "Only its value"
    ui.press("Return")
    assert ui.window.state.verdict_of(judgment) == "run-right"
    assert "1.000" in ui.find("What-if score").text()
