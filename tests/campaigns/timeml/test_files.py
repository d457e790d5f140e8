"""Reading TimeML as systems write it, checking it, and standing in for the toolkit."""

import random
import re
import shutil

import pytest

from offkey import OffkeyError, evaluate
from offkey.analysis.causes import as_text
from tests.support.timeml import document, write_pair

TEXT = "Fish &amp; chips\nwere [served] on {Monday|2020-03-02} and [eaten]."
CLEAN = document(TEXT, "e1 IS_INCLUDED t1, e1 BEFORE e2")


def words(run):
    return [run.text("doc")[each.spans[0].start : each.spans[0].end] for each in run.side.annotations() if each.spans]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("Fish &amp; chips", "<![CDATA[Fish & chips]]><!-- a comment -->"),
        document(TEXT, "e1 IS_INCLUDED t1, e1 BEFORE e2", header="<DOCID>Another header</DOCID>"),
        re.sub(r'"(e|ei)(\d)"', r'"\g<1>7\2"', CLEAN),
    ],
    ids=["crlf", "bom", "utf-16", "cdata", "header", "ids"],
)
def test_a_run_written_in_another_way(tmp_path, content):
    run = evaluate(*write_pair(tmp_path, CLEAN, content)).runs[0]
    assert {row.f1 for row in run.rows} == {1}
    assert (words(run), run.problems) == (["2 March", "served", "Monday", "eaten"], [])


def test_offsets_count_all_character_data(tmp_path):
    run = evaluate(*write_pair(tmp_path, CLEAN, CLEAN)).runs[0]
    assert [each.offsets for each in run.key.annotations()][:2] == ["1–8", "27–33"]


@pytest.mark.parametrize(("old", "new", "seen"), [("were ", "were  ", "a space"), ("chips", "some rice", "“s”")])
def test_a_text_that_differs_is_reported_at_its_first_difference(tmp_path, old, new, seen):
    run = evaluate(*write_pair(tmp_path, CLEAN, CLEAN.replace(old, new))).runs[0]
    assert (run.incomplete, run.headline.f1, words(run)[1:]) == (True, 1, ["served", "Monday", "eaten"])
    assert f"first at offset {18 if old == 'were ' else 7}" in run.problems[0].message
    assert f"the run has {seen}" in run.problems[0].message


def test_a_system_may_add_words_to_a_name_and_folders_above_it(tmp_path):
    key, run = write_pair(tmp_path, CLEAN, CLEAN, "wsj.0006")
    write_pair(tmp_path, CLEAN, CLEAN, "note")
    for name, moved in (("wsj.0006", "Newswire/wsj.0006/wsj.0006.TE3input.tml"), ("note", "Cancer/note/note.tml")):
        (run / moved).parent.mkdir(parents=True)
        (run / f"{name}.tml").rename(run / moved)
    scored = evaluate(key, shutil.make_archive(run, "zip", run)).runs[0]
    assert (scored.headline.f1, scored.groups) == (1, {"Cancer": ["note"], "Newswire": ["wsj.0006"]})


FAULTS = [
    ('eid="e2"', 'eid="e1"', 4, "the eid “e1” is already used on line 4"),
    ('lid="l2"', 'lid="l1"', 8, "the lid “l1” is already used on line 7"),
    ('relatedToTime="t1"', 'relatedToTime="t9"', 7, "relatedToTime is “t9”, but the file defines no such tid"),
    ('tid="t1"', 'tid="t1" anchorTimeID="t5"', 4, "anchorTimeID is “t5”"),
    ('eventID="e2"', 'eventID="e3"', 6, "eventID is “e3”"),
    ('relType="BEFORE"', 'relType="before"', 8, "relType is “before”, but must be one of BEFORE"),
    ('relType="BEFORE"', "", 8, "has no relType"),
    (">Monday<", '><SIGNAL sid="s1">Monday</SIGNAL><', 4, "may not nest"),
    ("DCT>", "DATE>", 1, "has one <DCT>"),
    ("TEXT>", "BODY>", 1, "has one <TEXT>, but this has none"),
    ("&amp;", "&", 3, "The XML is malformed"),
]


@pytest.mark.parametrize(("old", "new", "line", "message"), FAULTS)
def test_check_names_the_line_and_the_toolkit_refuses(offkey, tmp_path, old, new, line, message):
    key, run = write_pair(tmp_path, CLEAN, CLEAN.replace(old, new))
    result = offkey("check", run, "--format", "json")
    assert result.status == 1
    assert [each["line"] for each in result.json["problems"] if message in each["message"]] == [line]
    refusal = offkey("as", "TE3-evaluation", key, run)
    assert (refusal.status, refusal.out) == (2, "")
    assert "The toolkit scores nothing then" in refusal.err


def test_a_submission_has_one_extension(offkey, tmp_path):
    for name, content in (("a/a.tml", CLEAN), ("b/b.xml", "<data/>")):
        (tmp_path / "Newswire" / name).parent.mkdir(parents=True)
        (tmp_path / "Newswire" / name).write_text(content)
    assert "must have the same extension, but there are 1 .tml and 1 .xml" in offkey("check", tmp_path).out


def test_a_broken_file_costs_only_its_document(tmp_path):
    write_pair(tmp_path, CLEAN, CLEAN, "sound")
    run = evaluate(*write_pair(tmp_path, CLEAN, CLEAN[:200])).runs[0]
    assert (run.headline.counts[:4], run.incomplete) == ((4, 2, 2, 2), True)
    with pytest.raises(OffkeyError, match="No document is left to score"):
        evaluate(tmp_path / "run/doc.tml", tmp_path / "key/doc.tml")


def test_the_toolkit_s_report(offkey, tmp_path):
    key, run = write_pair(tmp_path, CLEAN, document(TEXT.replace("[eaten]", "eaten"), "e1 IS_INCLUDED t1"))
    report = offkey("as", "TE3-evaluation", key, run).out
    assert report.startswith("=== Event Performance ===\nStrict Match\tF1\tP\tR\n\t\t66.67\t100.0\t50.0\n")
    assert report.endswith("\t\t66.6667\t100.0\t50.0\t\nOverall Temporal Awareness Score (F1 score): 66.6667\n\n")
    (key / "more.tml").write_text(CLEAN)
    assert "only one has more" in offkey("as", "TE3-evaluation", key, run).err


def test_damage_gives_a_message(offkey, tmp_path):
    rng, pieces = random.Random(0), re.findall(r'<[^>]*/>|"[^"]*"|</?\w+|[^<"]+', CLEAN)
    for _ in range(120):
        damaged = list(pieces)
        for at in rng.sample(range(len(pieces)), rng.randint(1, 3)):
            alike = [each for each in pieces if (each[0], each[-1] == ">") == (pieces[at][0], pieces[at][-1] == ">")]
            damaged[at] = rng.choice([*alike, '""' * (pieces[at][0] == '"')])
        pair = write_pair(tmp_path, *rng.sample([CLEAN, "".join(damaged)], 2))
        assert offkey("check", pair[1], "--key", pair[0]).status in (0, 1, 2)
        try:
            run = evaluate(*pair).runs[0]
        except OffkeyError as error:
            assert error.problem.file
        else:
            assert all(0 <= row.precision <= 1 for row in run.rows)
            assert all(as_text(run, judgment) for judgment in run.judgments())


def test_namesakes_pair_by_their_domains_under_any_top_folder(tmp_path):
    for domain, text in (("Cancer", "{today}"), ("Newswire", "{May} or {June}")):
        for folder in (tmp_path / "key" / domain, tmp_path / "run/mine" / domain / "note"):
            folder.mkdir(parents=True)
            (folder / "note.tml").write_text(document(text))
    run = evaluate(tmp_path / "key", tmp_path / "run").runs[0]
    assert (run.units, run.headline.counts[:4], run.problems) == (["Cancer/note", "Newswire/note"], (3, 3, 3, 3), [])


def test_a_broken_file_is_reported_once_and_for_what_it_costs(tmp_path):
    write_pair(tmp_path, document("{May}"), document("{May}"), "sound")
    key, run = write_pair(tmp_path, "<TimeML>", document("{May}"), "broken")
    (run / "extra.tml").write_text("<TimeML>")
    broken, extra, lacking = evaluate(key, run).problems
    assert (broken.severity, broken.document) == ("error", "broken")
    assert (extra.severity, extra.document) == ("warning", "extra")
    assert lacking.message.endswith("not scored: extra.")


def test_debug_level_1_5_lists_the_errors_beside_the_report(offkey, tmp_path):
    key = document("[rain] [fell] {today}", "e1 BEFORE e2, e1 BEFORE t1")
    pair = write_pair(tmp_path, key, document("[rain|STATE] [fell] today", "e1 AFTER e2"))
    quiet, loud = (offkey("as", "TE3-evaluation", *pair, level) for level in ("0.5", "1.5"))
    assert (quiet.out, quiet.err) == (loud.out, "")
    assert loud.err.splitlines() == [
        "doc: timex-strict: missed: gold “today”, line 3",
        "doc: event-class: class differs: gold “rain”, line 3; system “rain”, line 3",
        "doc: awareness: BEFORE in the key, but AFTER in the run: "
        "gold “rain” BEFORE “fell”, line 6; system “rain” AFTER “fell”, line 6",
        "doc: awareness: missed: gold “rain” BEFORE “today”, line 7",
    ]
