"""Verdicts, requests and corrected keys."""

import random
import re

import pytest

from offkey import evaluate
from offkey.model import Span
from offkey.review.adjudication import Adjudication
from offkey.review.deciding import DecisionMaker
from offkey.review.decision import Correction
from offkey.review.exporting import Exporter
from tests.support.muc import TASKS, AppliedReview, document, entities, files, mentions, sample_files, templates

MILL = 'ORGANIZATION-1; ORG_NAME: "Tarn Mill"'
EVENT = 'SUCCESSION_EVENT-1; POST: "chief"'


@pytest.fixture
def review(offkey, tmp_path):
    return lambda key, run, *flags: AppliedReview(offkey, tmp_path, *files(tmp_path, key, run), *flags)


@pytest.mark.parametrize(
    ("key", "run", "verdict", "expected"),
    [
        ("{PERSON:Ana Roth}", "Ana {PERSON:Roth}", "run-right", "Ana {PERSON:Roth}"),
        ("{PERSON:Ana Roth}", "Ana {PERSON:Roth}", "both", '{PERSON ALT="Roth":Ana Roth}'),
        ("{PERSON:Ana} met", "Ana met", "both", '{PERSON STATUS="OPT":Ana} met'),
        ("in May", "in {DATE:May}", "both", 'in {DATE STATUS="OPT":May}'),
        ("{PERSON:May}", "{DATE:May}", "run-right", "{DATE:May}"),
        ('{PERSON ALT="Ely":Ely Fen}', "{LOCATION:Ely} Fen", "run-right", '{LOCATION ALT="Ely":Ely Fen}'),
        ("{PERSON:Ana} met", "{LOCATION:Ana} met", "neither", "Ana met"),
    ],
)
def test_entities(review, key, run, verdict, expected):
    reviewed = review(entities(key) + entities("{PERSON:Eva}", "2"), entities(run) + entities("{PERSON:Eva}", "2"))
    assert reviewed.decide(verdict).key() == entities(expected) + entities("{PERSON:Eva}", "2")


@pytest.mark.parametrize(
    ("key", "run"),
    [
        ("{PERSON:Ely} Fen", "{LOCATION:Ely} Fen"),
        ("{PERSON:Ana Ely} Fen", "Ana {LOCATION:Ely Fen}"),
        ("{PERSON:May} Day", "{DATE:May Day}"),
        ('{PERSON ALT="Ana":Ana Roth}', "Ana {PERSON:Roth}"),
        ('{PERSON:Ana} "Ace" Roth', '{PERSON:Ana "Ace" Roth}'),
    ],
)
def test_both_answers_get_full_marks_where_alt_will_not_do(review, tmp_path, key, run):
    assert review(entities(key), entities(run)).decide("both").key().count('STATUS="OPT"') == 2
    for answer in ("key", "run"):
        assert evaluate(tmp_path / "corrected", tmp_path / answer).headline.f1 == 1


def test_a_correction_takes_the_element_of_its_type_and_the_section_of_its_place(review):
    reviewed = review(entities("{PERSON:May} Day"), entities("May Day"))
    reviewed.decide("neither", "--label", "date", "--span", "31-38")
    assert reviewed.key() == entities("{DATE:May Day}")


@pytest.mark.parametrize(
    ("content", "label", "fields", "expected"),
    [
        (entities("{PERSON:Ana} in May"), "date", {}, entities("{PERSON:Ana} in {DATE:May}")),
        (mentions("{1:Ana} or her"), "COREF", {"chain": "31-34"}, mentions("{1:Ana} or {2>1:her}")),
        (templates(MILL), "person", {}, templates(MILL, 'PERSON-1; PER_NAME: "May"')),
    ],
)
def test_adding_what_both_missed(tmp_path, content, label, fields, expected):
    (tmp_path / "texts.sgml").write_text(document("Ana in May"))
    evaluation = evaluate(*files(tmp_path, content, content))
    reviewer = DecisionMaker(Adjudication(evaluation.runs, {}), evaluation.runs[0], "me")
    decision = reviewer.add("1", Correction(label, (Span(38, 41),), fields))
    Exporter(evaluation, Adjudication(evaluation.runs, {"1": {decision.subject: decision}}), {}).export(
        "key", tmp_path / "out"
    )
    assert (tmp_path / "out").read_text() == expected


def test_a_tag_from_a_changed_text_lands_on_the_keys_words(review):
    assert review(entities("R&D, by Ana."), entities("R & D , by {PERSON:Ana} ."), "--task", "muc").decide(
        "run-right"
    ).key() == entities("R&D, by {PERSON:Ana}.")


def test_tags_that_would_cross_are_refused(review, tmp_path):
    reviewed = review(entities("{PERSON:Ana Roth} {PERSON:Eva Lind}"), entities("Ana {PERSON:Roth Eva} Lind"))
    result = reviewed.decide("run-right", only=[0]).export("key", "corrected")
    assert (result.status, (tmp_path / "corrected").exists()) == (2, False)
    assert "“Roth Eva” at 35–43 and “Eva Lind” at 40–48 overlap" in result.err


def test_the_keys_own_spelling_encoding_and_line_ends_are_kept(offkey, tmp_path):
    key = "Notes\n" + document("Zoë <b_enamex\ntype='PERSON'>Ana<e_enamex> in <b_timex type=DATE>May<e_timex>")
    paths = files(tmp_path, "", entities("{PERSON:Zoë} Ana in {DATE:May}") + entities("{PERSON:Eva}", "2"))
    paths[0].write_bytes(key.replace("\n", "\r\n").encode("utf-16"))
    AppliedReview(offkey, tmp_path, *paths).decide("run-right").export("key", "corrected")
    expected = "Notes\n" + document('<b_enamex type="PERSON">Zoë<e_enamex> Ana in <b_timex type=DATE>May<e_timex>')
    expected += document('<b_enamex type="PERSON">Eva<e_enamex>', "2")
    assert (tmp_path / "corrected").read_bytes() == expected.replace("\n", "\r\n").encode("utf-16")


@pytest.mark.parametrize(
    ("key", "run", "verdict", "expected"),
    [
        ("{1:a} {2>1:b} {3>1:c} {4>1:d}", "{1:a} {2>1:b} {3:c} {4>3:d}", "run-right", "{1:a} {2>1:b} {3:c} {4>3:d}"),
        ("{1:a} {2>1:b} {7:c} {8>7:d}", "{1:a} {2>1:b} {3>1:c} {4>1:d}", "run-right", "{1:a} {2>1:b} {7>2:c} {8>7:d}"),
        ("{1:a} {2>1:b} {3>2:c}", "{1:a} b {3>1:c}", "run-right", "{1:a} b {3>1:c}"),
        ("{1:a} {2>1:b} c", "{1:a} {2>1:b} {9>1:c}", "both", '{1:a} {2>1:b} {3>2 STATUS="OPT":c}'),
        ("{1:old mill} {2>1:it}", "old {1:mill} {2>1:it}", "both", '{1 MIN="old mill|mill":old mill} {2>1:it}'),
    ],
)
def test_chains(review, key, run, verdict, expected):
    assert review(mentions(key), mentions(run)).decide(verdict).key() == mentions(expected)


def squeezed(text):
    return re.sub(" +", " ", text)


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [
        ("run-right", 'ORG_TYPE: OTHER; ORG_LOCALE: / Ely CITY; COMMENT: "Unsure"; ORG_COUNTRY: Wales'),
        (
            "both",
            'ORG_ALIAS: / "Tarn"; ORG_TYPE: COMPANY; / OTHER; ORG_LOCALE: / Ely CITY; '
            'COMMENT: "Unsure"; ORG_COUNTRY: / Wales',
        ),
    ],
)
def test_only_the_slots_that_differ_change(review, verdict, expected):
    key = templates(MILL + '; ORG_ALIAS: "Tarn"; ORG_TYPE: COMPANY; ORG_LOCALE: / Ely CITY; COMMENT: "Unsure"')
    run = templates('ORGANIZATION-7; ORG_NAME: "TARN MILL"; ORG_TYPE: OTHER; ORG_COUNTRY: Wales')
    written = review("# Version 2\n" + key, run).decide(verdict).key()
    assert squeezed(written) == squeezed("# Version 2\n" + templates(f"{MILL}; {expected}"))


def test_an_added_object_gets_a_free_number_and_points_to_the_keys_own(review):
    key = templates(EVENT, MILL + "; ORG_TYPE: COMPANY")
    added = 'POST: "clerk"; SUCCESSION_ORG: @ORGANIZATION'
    run = templates(f"SUCCESSION_EVENT-1; {added}-5", 'SUCCESSION_EVENT-2; POST: "chief"', MILL.replace("-1", "-5"))
    written = review(key, run).decide("run-right", label="SUCCESSION_EVENT").key()
    assert written == key + templates(f"SUCCESSION_EVENT-2; {added}-1")


def test_what_was_optional_through_a_removed_pointer_goes_with_it(review):
    other = 'PERSON-1; PER_NAME: "Ana"'
    key = templates(other, EVENT + "; SUCCESSION_ORG: / @ORGANIZATION-1", MILL)
    assert review(key, templates(other)).decide("run-right").key() == templates(other)


def test_a_twin_takes_over_the_pointers_to_the_one_that_goes(review):
    move = "IN_AND_OUT-{}; NEW_STATUS: IN"
    key = templates(move.format(1), move.format(2), EVENT + "; IN_AND_OUT: @IN_AND_OUT-2")
    run = templates(move.format(1), EVENT + "; IN_AND_OUT: @IN_AND_OUT-1")
    assert review(key, run).decide("run-right").key() == run


def test_repeats_are_all_added(review):
    run = templates(MILL, *(f'PERSON-{n}; PER_NAME: "Ana"; COMMENT: "x"; / "y"' for n in (1, 2)))
    assert review(templates(MILL), run).decide("run-right").key().count("Ana") == 2


def test_a_corrected_slot(review):
    reviewed = review(templates(MILL + "; ORG_TYPE: COMPANY"), templates(MILL + "; ORG_TYPE: OTHER"))
    reviewed.decide("neither", "--field", "ORG_TYPE=GOVERNMENT", "--field", 'org_alias=the "Mill"')
    assert reviewed.key() == templates(MILL + '; ORG_TYPE: GOVERNMENT; ORG_ALIAS: "the "Mill""')


@pytest.mark.parametrize("task", TASKS)
def test_each_task_has_its_own_file_of_requests(offkey, tmp_path, task):
    reviewed = AppliedReview(offkey, tmp_path, *sample_files(task)).decide("key-right")
    assert reviewed.key() == sample_files(task)[0].read_text(encoding="utf-8")
    (tmp_path / "requests").mkdir()
    reviewed.decide("run-right").export("requests", "requests")
    (file,) = (tmp_path / "requests").iterdir()
    assert re.fullmatch(rf"Fieldfare-{task.upper()}-adjudication\.\d\d[a-z]{{3}}", file.name)
    assert "1.0000 against the key as amended" in file.read_text(encoding="utf-8")
    assert file.read_text(encoding="utf-8").count("Proposed key:") == len(reviewed.differences)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("task", TASKS)
def test_the_what_if_score_is_the_score_against_the_corrected_key(offkey, tmp_path, task, seed):
    reviewed = AppliedReview(offkey, tmp_path, *sample_files(task)).decide_at_random(random.Random(seed))
    assert reviewed.key() != sample_files(task)[0].read_text(encoding="utf-8")
