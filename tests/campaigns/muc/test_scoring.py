"""The rules of the four tasks, one small case each."""

import pytest

from offkey import evaluate
from offkey.model import OffkeyError, total
from tests.support.muc import TASKS, document, entities, mentions, messages, sample_files, scored, tally, templates

ANA = 'PERSON-1; PER_NAME: "Ana Roth"'
MILL = 'ORGANIZATION-1; ORG_NAME: "Tarn Mill"'
EVENT = 'SUCCESSION_EVENT-1; POST: "chief"'


def points(run):
    """The tally without NON."""
    return ", ".join(each for each in tally(run).split(", ") if "NON" not in each)


@pytest.mark.parametrize(
    ("key", "run", "expected", "causes"),
    [
        ("{PERSON:Ana Roth}", "{PERSON:Ana Roth}", "2 COR", []),
        ("{PERSON:Ana Roth}", "{LOCATION:Ana Roth}", "1 COR, 1 INC", ["label"]),
        ("{PERSON:Ana Roth}", "Ana {PERSON:Roth}", "1 COR, 1 INC", ["boundary"]),
        ("{PERSON:Ana Roth}", "{DATE:Ana Roth}", "2 MIS, 2 SPU", ["label"]),
        ("{PERSON:Ana} Roth", "Ana{LOCATION: Roth}", "2 INC", ["label"]),
        ("{PERSON:Ana} Roth", "Ana {PERSON:Roth}", "2 MIS, 2 SPU", ["missed", "spurious"]),
        ("{PERSON:Ana Roth}", "{LOCATION:Ana} {PERSON:Roth}", "1 COR, 1 INC, 2 SPU", ["boundary", "spurious"]),
        ('{PERSON ALT="roth":Ana Roth}', "Ana {PERSON:Roth}", "2 COR", []),
        ('{PERSON STATUS="opt":Ana} {PERSON:Roth}', "Ana {PERSON:Roth}", "2 COR", []),
        ('{PERSON STATUS="OPT":Ana}', "{LOCATION:Ana}", "1 COR, 1 INC", ["label"]),
    ],
)
def test_entities(tmp_path, key, run, expected, causes):
    result = scored(tmp_path, entities(key), entities(run))
    assert (tally(result), [each.cause for each in result.judgments() if each.differs]) == (expected, causes)


def test_a_subcategory_is_the_keys_and_a_section_has_both_slots(tmp_path):
    rows = {
        row.measure: row.counts[:3] for row in scored(tmp_path, entities("{PERSON:A}"), entities("{LOCATION:A}")).rows
    }
    assert (rows["enamex:type:person"], rows["section:TXT"]) == ((1, 1, 0), (2, 2, 1))
    assert "enamex:type:location" not in rows


@pytest.mark.parametrize(
    ("key", "run", "expected"),
    [
        ('ORG_ALIAS: "A1"; "B1"', 'ORG_ALIAS: "b1"; "C1"; "D1"', "2 COR, 1 INC, 1 SPU"),
        ("ORG_TYPE: COMPANY; / OTHER", "ORG_TYPE: other", "2 COR"),
        ("ORG_LOCALE: / Ely CITY", "", "1 COR"),
        ("ORG_LOCALE: / Ely CITY", "ORG_LOCALE: Rye CITY", "1 COR, 1 INC"),
        ('ORG_ALIAS: "A1"; "B1"; / "C1"', "", "1 COR, 1 MIS"),
        ('ORG_ALIAS: "The Tarn Co."', 'ORG_ALIAS: "tarn"', "2 COR"),
        ('ORG_DESCRIPTOR: "a big [maker] of pipe"', 'ORG_DESCRIPTOR: "big maker"', "2 COR"),
        ('ORG_DESCRIPTOR: "a big [maker] of pipe"', 'ORG_DESCRIPTOR: "of pipe"', "1 COR, 1 INC"),
    ],
)
def test_slots(tmp_path, key, run, expected):
    assert points(scored(tmp_path, templates(f"{MILL}; {key}"), templates(f"{MILL}; {run}"))) == expected


def test_an_optional_object_counts_only_if_it_is_answered(tmp_path):
    key = templates(ANA, MILL + "; ORG_TYPE: COMPANY; OBJ_STATUS: OPTIONAL")
    assert points(scored(tmp_path, key, templates(ANA))) == "1 COR"
    assert points(scored(tmp_path, key, templates(ANA, MILL))) == "2 COR, 1 MIS"


def test_a_pointer_to_an_object_that_is_only_connected_is_wrong(tmp_path):
    event = EVENT + "; SUCCESSION_ORG: @ORGANIZATION-1"
    run = scored(tmp_path, templates(event, MILL), templates(event, 'ORGANIZATION-1; ORG_NAME: "Other"'))
    assert points(run) == "1 COR, 2 INC"
    assert {each.label: each.cause for each in run.judgments()} == {
        "SUCCESSION_EVENT": "link",
        "ORGANIZATION": "connected",
    }


@pytest.mark.parametrize(
    ("key", "run", "official", "intended", "note"),
    [
        (entities('{PERSON ALT="Ana|Roth":Ana Roth}'), entities("Ana {PERSON:Roth}"), "1 COR, 1 INC", "2 COR", "ALT"),
        (
            entities('{PERSON:Eva} {PERSON ALT="Roth" STATUS="OPT":Ana Roth}'),
            entities("{PERSON:Eva} Ana Roth"),
            "2 COR, 2 MIS",
            "2 COR",
            "no attribute after it",
        ),
        (
            templates(EVENT + "; SUCCESSION_ORG: / @ORGANIZATION-1", MILL),
            templates(EVENT + "; SUCCESSION_ORG: @ORGANIZATION-1", MILL),
            "2 COR, 1 SPU",
            "3 COR",
            "optional pointer slot",
        ),
        (
            templates('TEMPLATE-1; DOC_NR: "1"'),
            templates("TEMPLATE-1; CONTENT: @SUCCESSION_EVENT-1", EVENT),
            "1 SPU",
            "2 SPU",
            "charges nothing",
        ),
    ],
)
def test_a_defect_is_kept_named_and_can_be_switched_off(tmp_path, key, run, official, intended, note):
    as_it_was, as_meant = (scored(tmp_path, key, run, intended_rules=flag) for flag in (False, True))
    assert (points(as_it_was), as_it_was.standing) == (official, "official")
    assert (points(as_meant), as_meant.standing) == (intended, "our reading")
    assert note in messages(as_it_was, "note")
    assert "--intended-rules" in messages(as_it_was, "note")
    assert messages(as_meant) == ""


def test_the_lost_non_is_told(tmp_path):
    run = scored(tmp_path, templates(ANA), templates(ANA))
    assert (tally(run), "NON 2 instead of 0" in messages(run)) == ("1 COR", True)
    assert tally(scored(tmp_path, templates(ANA), templates(ANA), intended_rules=True)) == "1 COR, 2 NON"


def test_a_defect_that_changes_nothing_is_not_mentioned(tmp_path):
    assert messages(scored(tmp_path, entities('{PERSON ALT="Ana|Roth":Ana Roth}'), entities("{PERSON:Ana} Roth"))) == ""


def test_a_document_that_one_side_lacks_is_scored_as_empty(tmp_path):
    one, two, three = (entities("{PERSON:Ana}", number) for number in "123")
    run = scored(tmp_path, one + two, one + three)
    assert tally(run) == "2 COR, 2 MIS, 2 SPU"
    assert "Lacking: 2" in messages(run, "warning")


@pytest.mark.parametrize(
    ("key", "run", "links", "causes"),
    [
        ("{1:a} {2>1:b} {3>2:c} {4>3:d}", "{1:a} {2>1:b} {3:c} {4>3:d}", (3, 2, 2, 2), ["split"]),
        ("{1:a} {2>1:b} {3:c} {4>3:d}", "{1>4:a} {2>1:b} {3>2:c} {4:d}", (2, 3, 2, 2), ["merged"]),
        ('{1 MIN="mill":the old mill} {2>1:it}', "the old {1:mill} {2>1:it}", (1, 1, 1, 1), []),
        ("{1:the old mill} {2>1:it}", "the old {1:mill} {2>1:it}", (1, 1, 0, 0), ["boundary"]),
        ('{1:a} {2>1 STATUS="OPT":b} {3>2:c}', "{1:a} b {3>1:c}", (1, 1, 1, 1), []),
    ],
)
def test_coreference(tmp_path, key, run, links, causes):
    result = scored(tmp_path, mentions(key), mentions(run))
    assert (result.headline.counts[:4], [each.cause for each in result.judgments() if each.differs]) == (links, causes)
    assert result.standing == "our reading"


@pytest.mark.parametrize("task", TASKS)
def test_every_row_is_the_sum_of_its_judgments(task):
    run = evaluate(*sample_files(task)).runs[0]
    for row in run.rows:
        assert total(each.counts for each in run.but(measure=row.measure).judgments())[:4] == pytest.approx(
            row.counts[:4]
        ), row.measure


def test_the_json_has_the_tallies_and_error_measures(offkey):
    headline = offkey("score", *sample_files("ne"), "--format", "json").json["runs"][0]["headline"]
    assert [headline[name] for name in ("pos", "act", "cor", "par", "inc", "mis", "spu")] == [70, 70, 63, 0, 5, 2, 2]
    assert (headline["err"], headline["sub"]) == (9 / 72, 5 / 68)


def test_runs_are_ranked_by_the_lowest_error(offkey):
    key, basic = sample_files("ne")
    lines = offkey("compare", key, basic.with_suffix(".eager"), basic, "--statistic", "err").out.splitlines()
    assert [line.split()[1] for line in lines[2:4]] == [basic.name, basic.with_suffix(".eager").name]


def test_a_response_to_another_task_is_refused():
    with pytest.raises(OffkeyError, match="It holds coreference, but the key is for named entities"):
        evaluate(sample_files("ne")[0], sample_files("co")[1])


def test_a_pile_of_tags_on_one_word(tmp_path):
    pile = document('<ENAMEX TYPE="PERSON">' * 200 + "Ana" + "</ENAMEX>" * 200)
    assert tally(scored(tmp_path, pile, pile)) == "400 COR"
