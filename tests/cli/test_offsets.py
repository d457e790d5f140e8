"""`check`, `check --fix` and `snippets`, and what `score` says unasked."""

import csv
import io
import re
import shutil

import pytest

from offkey.campaigns.loading import load
from offkey_gui.samples import samples
from offkey_resources import SAMPLES
from tests.support.anafora import entity, write_pair
from tests.support.samples import flags

KEY, RUN, TEXTS = (SAMPLES / "spans" / name for name in ("gold.tsv", "tagger.tsv", "text"))
TEXT = "Ana met Bruno in Porto on Monday, and Carla flew from Lima to Quito."
PLACES = [(0, 3), (8, 13), (17, 22), (26, 32), (38, 43), (54, 58), (62, 67)]


@pytest.fixture
def table(tmp_path):
    (tmp_path / "note.txt").write_text(TEXT, encoding="utf-8")

    def write(name, places, *more):
        lines = ["document\tstart\tend\tlabel", *(f"note\t{start}\t{end}\tX" for start, end in places), *more]
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return tmp_path / name

    return write


def test_score_points_to_the_diagnosis_and_keeps_the_official_score(offkey):
    result = offkey("score", KEY, RUN, "--format", "json")
    run = result.json["runs"][0]
    assert (result.status, round(run["headline"]["f1"], 3)) == (0, 0.168)
    assert "count UTF-8 bytes" in run["problems"][-1]["message"]
    assert "F1 would be 0.821 instead of 0.168" in result.err


def test_the_declaration_that_is_advised_works(offkey):
    assert "`--offsets bytes`" in offkey("score", KEY, RUN).err
    result = offkey("score", KEY, RUN, "--offsets", "bytes")
    assert "F1 0.821" in result.out
    assert "offsets" not in result.err


def test_a_wrong_declaration_is_diagnosed(offkey, table):
    result = offkey("check", table("run.tsv", PLACES), "--offsets", "inclusive", "--format", "json")
    assert [found["cause"] for found in result.json["offsets"]] == ["exclusive ends"]


def test_each_bad_row_is_reported_with_file_and_line(offkey, table):
    bad = ["note\t13\t8\tX", "note\t62\t900\tX", "note\tten\t12\tX", "other\t0\t3\tX"]
    key, run = table("key.tsv", PLACES), table("run.tsv", PLACES, *bad)
    checked = offkey("check", run, "--key", key, "--format", "json").json
    scored = offkey("score", key, run, "--format", "json").json["runs"][0]
    assert checked["offsets"] == []
    for problems in (checked["problems"], scored["problems"]):
        said = {problem["line"]: problem["message"] for problem in problems if problem["file"] == str(run)}
        for line, words in ((9, "reversed"), (10, "past the end"), (11, "ten"), (12, "other")):
            assert words in said[line]


def test_a_long_quotation_shows_where_it_differs(offkey, tmp_path):
    text = "word " * 40 + "apple " + "word " * 40
    (tmp_path / "note.txt").write_text(text, encoding="utf-8")
    claimed = text.replace("apple", "grape").strip()
    (tmp_path / "run.tsv").write_text(
        f"document\tstart\tend\tlabel\ttext\nnote\t0\t405\tX\t{claimed}\n", encoding="utf-8"
    )
    said = offkey("check", tmp_path / "run.tsv").out
    assert "word grape word" in said
    assert "word apple word" in said


def test_a_sound_run_is_not_copied(offkey, table, tmp_path):
    result = offkey("check", table("run.tsv", PLACES), "--fix", tmp_path / "out.tsv")
    assert (result.status, (tmp_path / "out.tsv").exists()) == (0, False)
    assert "no correction is called for" in result.out


def test_the_fix_never_replaces_an_input(offkey, tmp_path):
    run = shutil.copy(RUN, tmp_path)
    result = offkey("check", run, "--text", TEXTS, "--fix", run)
    assert (result.status, (tmp_path / RUN.name).read_bytes()) == (2, RUN.read_bytes())


def test_with_no_text_the_check_says_what_it_could_not_do(offkey, table, tmp_path):
    run = table("run.tsv", PLACES)
    (tmp_path / "note.txt").unlink()
    assert "No text was found for 1 of 1 document" in offkey("check", run).out


def test_an_anafora_fix_keeps_links_and_all_else(offkey, tmp_path):
    def annotations(shift):
        return [
            entity(f"{index}@e", f"{start + shift},{end + shift}", "X", Next=f"{index + 1}@e" * (index < 6))
            for index, (start, end) in enumerate(PLACES)
        ]

    key, run = write_pair(tmp_path, annotations(0), annotations(1), TEXT)
    result = offkey("check", run, "--key", key, "--fix", tmp_path / "out", "--format", "json")
    assert [(found["cause"], found["f1_after"]) for found in result.json["offsets"]] == [("one-based counting", 1)]
    assert next((tmp_path / "out").rglob("*.xml")).read_bytes() == next(key.rglob("*.xml")).read_bytes()


def test_a_brat_fix_keeps_other_lines(offkey, tmp_path):
    def lines(short):
        spans = [f"T{n}\tX {start} {end - short}\t{TEXT[start:end]}" for n, (start, end) in enumerate(PLACES, 1)]
        return "\n".join([*spans, "R1\tMeets Arg1:T1 Arg2:T2", "#1\tAnnotatorNotes T1\tsure", ""])

    (tmp_path / "run").mkdir()
    (tmp_path / "run/note.txt").write_text(TEXT, encoding="utf-8")
    (tmp_path / "run/note.ann").write_text(lines(1), encoding="utf-8")
    assert "inclusive ends" in offkey("check", tmp_path / "run", "--fix", tmp_path / "out").out
    assert (tmp_path / "out/note.ann").read_text(encoding="utf-8") == lines(0)


def test_a_pubtator_fix_keeps_concepts_and_relations(offkey, tmp_path):
    def lines(shift):
        mentions = [f"7\t{start + shift}\t{end + shift}\t{TEXT[start:end]}\tX\tD{start}" for start, end in PLACES]
        return "\n".join([f"7|t|{TEXT[:33]}", f"7|a|{TEXT[34:]}", *mentions, "7\tCID\tD0\tD8", ""])

    (tmp_path / "run.pubtator").write_text(lines(1), encoding="utf-8")
    offkey("check", tmp_path / "run.pubtator", "--fix", tmp_path / "out.pubtator")
    assert (tmp_path / "out.pubtator").read_text(encoding="utf-8") == lines(0)


def test_snippets_show_what_the_offsets_select(offkey, table):
    run = table("run.tsv", [(7, 13), (62, 67)])
    assert "met[ Bruno] in" in offkey("snippets", run, "--context", 3).out
    first, last = offkey("snippets", run, "--context", 4, "--format", "json").json["snippets"]
    assert (first["line"], first["before"], first["text"], last["after"]) == (2, " met", " Bruno", ".")
    rows = csv.DictReader(io.StringIO(offkey("snippets", run, "--format", "tsv").out), delimiter="\t")
    assert [(row["text"], row["before"]) for row in rows] == [(" Bruno", ""), ("Quito", "")]


def test_snippets_do_not_steer_the_terminal(offkey, table, tmp_path):
    run = table("run.tsv", [(0, 9)])
    (tmp_path / "note.txt").write_text("a\x1b[2Jb\nc d", encoding="utf-8")
    assert "[a\\x1b[2Jb↵c ]" in offkey("snippets", run).out


def test_a_normalised_filler_is_no_fault(offkey):
    kbp = SAMPLES / "kbp"
    result = offkey("check", kbp / "run_a.tab", "--key", kbp / "assessments.tab", "--text", kbp / "corpus")
    assert "1921-XX-XX" in (kbp / "run_a.tab").read_text(encoding="utf-8")
    assert "gives the text as" not in result.out


def test_a_kbp_run_with_exclusive_ends_is_corrected(offkey, tmp_path):
    kbp = SAMPLES / "kbp"
    sound = (kbp / "run_a.tab").read_text(encoding="utf-8")
    (tmp_path / "run.tab").write_text(
        re.sub(r"(?<=[\t,])(\d+)-(\d+)(?=[\t,])", lambda span: f"{span[1]}-{int(span[2]) + 1}", sound), encoding="utf-8"
    )
    given = "--key", kbp / "assessments.tab", "--text", kbp / "corpus", "--fix", tmp_path / "out.tab"
    (found,) = offkey("check", tmp_path / "run.tab", *given, "--format", "json").json["offsets"]
    assert (found["cause"], found["f1_before"] < found["f1_after"]) == ("exclusive ends", True)
    assert (tmp_path / "out.tab").read_text(encoding="utf-8") == sound


def test_a_run_for_the_interval_track_is_corrected(offkey, tmp_path):
    inputs = samples()["intervals"].inputs
    run = shutil.copytree(inputs.runs[0], tmp_path / "run")
    for file in run.rglob("*.xml"):
        content = file.read_text(encoding="utf-8")
        late = re.sub(r"(\d+),(\d+)(?=</span>)", lambda span: f"{int(span[1]) + 7},{int(span[2]) + 7}", content)
        file.write_text(late, encoding="utf-8")
    given = "--key", inputs.key, *flags(inputs), "--fix", tmp_path / "out"
    (found,) = offkey("check", run, *given, "--format", "json").json["offsets"]
    assert (found["cause"], found["f1_after"]) == ("constant shift of +7", pytest.approx(load(inputs).headline.f1))
    assert load(inputs._replace(runs=(tmp_path / "out",))).headline.f1 == pytest.approx(found["f1_after"])


def test_several_runs_are_checked_but_only_one_is_fixed(offkey, tmp_path):
    runs = RUN.with_name("gazetteer.jsonl"), RUN
    found = offkey("check", *runs, "--key", KEY, "--format", "json").json["offsets"]
    assert [(each["name"], each["cause"]) for each in found] == [("tagger", "UTF-8 bytes")]
    assert offkey("check", *runs, "--fix", tmp_path / "out.tsv").status == 2
