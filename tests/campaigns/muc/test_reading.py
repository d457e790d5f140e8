"""Files as people write them, and what the MUC scorer crashed on or misread."""

import random
import re

import pytest

from offkey import evaluate
from offkey.corpus.swapping import WRONG_WAY_ROUND
from offkey.model import OffkeyError
from tests.support.muc import (
    SAMPLE,
    TASKS,
    document,
    entities,
    files,
    mentions,
    messages,
    sample_files,
    scored,
    tally,
    templates,
)

ANA = 'PERSON-1; PER_NAME: "Ana Roth"'


@pytest.mark.parametrize(
    "tagged",
    [
        "<enamex type=person>Ana</Enamex>",
        "<ENAMEX\nTYPE = 'PERSON' >Ana</ENAMEX >",
        "<ENAMEX TYPE=“PERSON”>Ana</ENAMEX>",
        '<b_enamex type="PERSON">Ana<e_enamex>',
    ],
)
def test_spellings_of_a_tag(tmp_path, tagged):
    run = scored(tmp_path, entities("R & D &AMP; {PERSON:Ana}"), document(f"R & D &AMP; {tagged}"))
    assert (tally(run), messages(run)) == ("2 COR", "")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("task", TASKS)
def test_a_key_saved_on_windows(tmp_path, task, encoding):
    key, run = sample_files(task)
    (tmp_path / "key").write_bytes(key.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    saved, clean = evaluate(tmp_path / "key", run), evaluate(key, run)
    assert (saved.headline, len(saved.problems)) == (clean.headline, len(clean.problems))


@pytest.mark.parametrize(
    ("response", "severity", "line", "words"),
    [
        (document('<ENAMEX TYPE="PERSON">Ana'), "error", 4, "never closed"),
        (document("Ana</ENAMEX>"), "error", 4, "closes no tag"),
        (entities('{PERSON SEX="F":Ana}'), "warning", 4, "no attribute SEX"),
        (entities("{PERSON:Ana}") * 2, "error", 7, "given before"),
        (entities("{PERSON:Ana}").replace("</DOC>", ""), "warning", 1, "cut short"),
        (entities("{PERSON:Ana}").replace("TXT", "SO"), "warning", 4, "outside the sections"),
        (document("Ana") + "<DOC>\n</DOC>", "error", 7, "no <DOCNO>"),
        (document("Ana") + "<TIMEX>May</TIMEX>", "error", 7, "outside any <DOC>"),
        ("", "error", 1, "empty"),
    ],
)
def test_faults_in_tags(tmp_path, response, severity, line, words):
    run = scored(tmp_path, entities("{PERSON:Ana}"), response)
    assert [(each.severity, each.line) for each in run.problems if words in each.message] == [(severity, line)]


@pytest.mark.parametrize(
    ("response", "severity", "line", "words"),
    [
        (templates(ANA + '; PER_AGE: "3"'), "error", 3, "no slot PER_AGE"),
        (templates(ANA, "SHIP-1; NAME: Ark"), "error", 3, "class SHIP is not known"),
        (templates(ANA, "PERSON-2"), "warning", 3, "has no slots"),
        (templates(ANA) + 'PER_TITLE: "Ms."', "warning", 3, "not indented"),
        (templates(ANA + '; PER_ALIAS: "Ana" "Roth"'), "warning", 3, "Two quoted strings"),
        (templates(ANA + "; PER_ALIAS: A"), "warning", 3, "one character"),
        (
            templates(ANA) + templates(ANA, number="2") + templates('PERSON-2; PER_NAME: "Eva"'),
            "warning",
            5,
            "began earlier",
        ),
        (templates(ANA, ANA), "error", 3, "defined on line 1"),
        (templates(ANA + '; / "Eva"'), "warning", 2, "Only a key"),
        (templates(ANA + "; PER_ALIAS: @PERSON-1"), "error", 3, "leads back"),
        (templates(ANA + "; PER_ALIAS: @PERSON-2"), "warning", 3, "never defined"),
        (templates(ANA + "; PER_ALIAS: <PERSON-2-1>"), "error", 3, "another document"),
        ("Output follows\n" + templates(ANA), "error", 1, "A header"),
        ("", "error", 1, "empty"),
    ],
)
def test_faults_in_templates(tmp_path, response, severity, line, words):
    run = scored(tmp_path, templates(ANA), response)
    assert [(each.severity, each.line) for each in run.problems if words in each.message] == [(severity, line)]


def test_faults_in_references(tmp_path):
    run = scored(tmp_path, mentions("{1:a} {2>1:b}"), mentions("{1:a} {1>7:b}"))
    assert "ID 1 is used twice" in messages(run)
    assert "REF names ID 7" in messages(run)


@pytest.mark.parametrize("step", [1, -1])
def test_a_chain_of_pointers_past_the_limit(tmp_path, step):
    chain = [f"IN_AND_OUT-{n}; OTHER_ORG: @IN_AND_OUT-{n + 1}" for n in range(250)][::step]
    run = scored(tmp_path, templates(chain[0]), templates(*chain))
    assert "more than 100 pointers" in messages(run, "error")
    assert len({run.id_of(each) for each in run.judgments()}) == 251


@pytest.mark.parametrize(
    "content",
    [
        document("<TIMEX></TIMEX>" * 1001),
        document("<TIMEX>" * 101 + "May " * 9000 + "</TIMEX>" * 101),
        templates(*(f'PERSON-{number}; PER_NAME: "Ana"' for number in range(501))),
        templates(ANA + '; "Eva"' * 5000),
    ],
    ids=["piled", "covered", "objects", "fills"],
)
def test_a_document_past_a_limit_is_refused(tmp_path, content):
    with pytest.raises(OffkeyError, match=r"key:1: .* the limit"):
        scored(tmp_path, content, content)


def test_a_changed_text_is_reported_with_its_cost_and_can_be_realigned(tmp_path):
    key = entities("R & D, at {LOCATION:Ely}, by {PERSON:Ana}.")
    response = entities("R &amp; D , at {LOCATION:Ely} , by {PERSON:Ana} .")
    drifted, realigned = (scored(tmp_path, key, response, realign=flag) for flag in (False, True))
    for run in (drifted, realigned):
        assert "run:4: The run's text differs from the key's, first at offset 34" in messages(run, "warning")
    assert "(--realign), F1 would be 1.000 instead of 0.000" in messages(drifted, "note")
    assert (tally(realigned), realigned.standing) == ("4 COR", "our reading")


def test_a_key_given_as_the_run_is_noticed_by_its_content(tmp_path):
    plain, lenient = entities("{PERSON:Ana}"), entities('{PERSON STATUS="OPT":Ana}')
    for name, content in (("a", plain), ("b", lenient)):
        (tmp_path / name).write_text(content)
    assert WRONG_WAY_ROUND in messages(evaluate(tmp_path / "a", tmp_path / "b").runs[0])
    assert messages(evaluate(tmp_path / "b", tmp_path / "a").runs[0]) == ""


@pytest.mark.parametrize("task", TASKS)
def test_the_key_for_the_runs_task_is_taken_from_a_folder(task):
    key, run = sample_files(task)
    assert evaluate(SAMPLE, run).headline == evaluate(key, run).headline


def test_bare_texts_given_as_the_run_are_noticed():
    assert "bare texts" in messages(evaluate(SAMPLE / "ne.key", SAMPLE / "texts.sgml").runs[0], "warning")


def test_texts_change_no_id(tmp_path):
    key, response = sample_files("st")
    alone = scored(tmp_path, key.read_text(encoding="utf-8"), response.read_text(encoding="utf-8"))
    beside = evaluate(key, response).runs[0]
    assert (alone.text(alone.units[0]), "Wexcombe" in beside.text(beside.units[0])) == (None, True)
    assert set(map(alone.id_of, alone.judgments())) == set(map(beside.id_of, beside.judgments()))


SLOTS = "(ship SHIP (name NAME string) (flag FLAG set))"
MAP = ":scored_slots all\n:map_order ship\n:map_weights (ship 50 (name 1) (flag 0))\n"


def configuration(folder, main="", slots=SLOTS, mapping=MAP):
    files(folder, templates('SHIP-1; NAME: "HMS Ark"; FLAG: UK'), templates('SHIP-1; NAME: "Ark"; FLAG: uk'))
    (folder / "slots").write_text(slots)
    (folder / "map").write_text(mapping)
    options = ":scoring_task template_element\n:slot_file slots\n:map_file map\n:key_file key\n:response_file run\n"
    (folder / "config").write_text(options + main)
    return folder / "config"


@pytest.mark.parametrize(("main", "expected"), [("", "2 INC"), (':premodifiers "hms" # a comment', "2 COR")])
def test_a_configuration_gives_slots_thresholds_and_word_lists(tmp_path, main, expected):
    config = configuration(tmp_path, main)
    assert tally(evaluate(tmp_path / "key", tmp_path / "run", config=config).runs[0]) == expected


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"main": ":scoring_task sorting"}, "config:6: :scoring_task is “sorting”"),
        ({"main": ":scoring_task named_entity"}, "It holds template elements, but"),
        ({"main": ":slot_file absent"}, "absent: There is no such file"),
        ({"slots": SLOTS[:-1]}, "slots:1: This “\\(” is never closed"),
        ({"mapping": ":map_order boat"}, "map:1: “boat” is not in the slot file"),
        ({"mapping": ":map_weights (ship 0.5)"}, "map:1: A whole number"),
    ],
)
def test_faults_in_a_configuration(tmp_path, change, message):
    with pytest.raises(OffkeyError, match=message):
        evaluate(tmp_path / "key", tmp_path / "run", config=configuration(tmp_path, **change))


def test_as_muc_writes_the_report_and_never_over_an_input(offkey, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert offkey("as", "muc", configuration(tmp_path, ":score_file out/scores")).status == 0
    assert (
        "ALL OBJECTS      2     2|   0   0    2|   0    0    0|   0   0   0   0 100 100"
        in (tmp_path / "out/scores").read_text()
    )
    refused = offkey("as", "muc", configuration(tmp_path, ":score_file key"))
    assert (refused.status, "Inputs are never changed" in refused.err) == (2, True)


def damaged(text, rng):
    pieces = re.split(r"(\W)", text)
    odd = [
        "",
        "<",
        ">",
        '"',
        "/",
        "\n",
        "(",
        ")",
        ":",
        "[",
        "9" * 5000,
        "\0",
        "İ",
        "<DOC>",
        "</ENAMEX>",
        "<COREF>",
        ":=",
    ]
    for _ in range(rng.choice([1, 3, 20])):
        pieces[rng.randrange(len(pieces))] = rng.choice([*odd, *rng.choices(pieces, k=10)])
    return "".join(pieces)


@pytest.mark.parametrize("task", TASKS)
def test_damaged_files_give_no_traceback(tmp_path, task):
    rng, opened = random.Random(task), 0
    contents = [path.read_text(encoding="utf-8") for path in sample_files(task)]
    for _ in range(40):
        try:
            run = scored(tmp_path, *(damaged(each, rng) for each in contents), task="muc", text=SAMPLE / "texts.sgml")
        except OffkeyError:
            continue
        opened += 1
        assert total_of(run) == run.rows[0].counts[:4]
        assert all(problem.message for problem in run.problems)
        for judgment in run.judgments():
            run.rules.explain(judgment, run)
    assert opened > 30


def total_of(run):
    return tuple(sum(each.counts[index] for each in run.judgments()) for index in range(4))


def test_damaged_configurations_give_no_traceback(offkey, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng, statuses = random.Random(0), set()
    for _ in range(100):
        parts = {"main": ':premodifiers "a" "the"\n:key_file key', "slots": SLOTS, "mapping": MAP}
        name = rng.choice(list(parts))
        parts[name] = damaged(parts[name], rng)
        parts["main"] += "\n:score_file scores"
        result = offkey("as", "muc", configuration(tmp_path, **parts))
        assert result.status == 0 or "error: " in result.err
        statuses.add(result.status)
    assert statuses == {0, 2}
