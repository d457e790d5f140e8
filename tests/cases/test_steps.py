"""The cases of `files` that take several steps, and others of their kinds."""

import os
import shutil
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
from rich.cells import cell_len

from offkey import OffkeyError, evaluate
from tests.support.formats import counts


@pytest.fixture
def case(tmp_path, monkeypatch):
    return lambda name: monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "files" / name, tmp_path / "case"))


def decide(offkey, sides, *verdict):
    assert offkey("review", "new", "r.offkey", *sides).status == 0
    (difference,) = offkey("judgments", *sides, "--differences", "--format", "json").json["judgments"]
    assert offkey("review", "set", "r.offkey", verdict[0], difference["id"], *verdict[1:]).status == 0


def test_a_label_that_brat_cannot_hold_is_named(offkey, case):
    case("brat-export-label-with-space")
    decide(offkey, ["key", "run.tsv"], "run-right")
    result = offkey("review", "export", "r.offkey", "key", "-o", "corrected")
    assert (result.status, "“Social event”" in result.err, Path("corrected").exists()) == (2, True, False)


def test_wide_labels_keep_the_columns_straight(offkey, case):
    case("cjk-labels-in-tables")
    table = offkey("score", "key.tsv", "run.tsv").out.partition("\n\n")[0].splitlines()
    rows = [line for line in table if not line.startswith("…")]
    assert len({cell_len(line) for line in rows}) == 1 < len({len(line) for line in rows})


def test_a_kbp_key_keeps_its_comments_and_line_ends(offkey, case):
    case("kbp-export-keeps-comments-and-crlf")
    decide(offkey, ["key.tab", "run.tab"], "run-right", "--field", "judgment=C", "--field", "class=new")
    assert offkey("review", "export", "r.offkey", "key", "-o", "corrected.tab").status == 0
    before, _, added = Path("corrected.tab").read_bytes().partition(Path("key.tab").read_bytes())
    assert (before, added.count(b"\n"), added[-2:]) == (b"", 1, b"\r\n")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it needs a named pipe")
@pytest.mark.parametrize("command", [["check"], ["snippets"], ["inspect"], ["convert", "--to", "brat", "-o", "out"]])
def test_a_run_may_come_through_a_pipe(offkey, case, command):
    case("run-through-a-pipe")
    expected = offkey(*command, "run.tsv")
    shutil.rmtree("out", ignore_errors=True)
    content = Path("run.tsv").read_bytes()
    Path("run.tsv").unlink()
    os.mkfifo("run.tsv")
    Thread(target=Path("run.tsv").write_bytes, args=[content], daemon=True).start()
    assert offkey(*command, "run.tsv") == expected
    assert expected.status == 0


def test_a_table_is_not_exported_over_an_edited_row(offkey, case):
    case("table-export-over-edited-row")
    decide(offkey, ["key.tsv", "run.tsv"], "neither")
    assert offkey("review", "export", "r.offkey", "table", "-o", "table.tsv").status == 0
    header, row = (line.split("\t") for line in Path("table.tsv").read_text("utf-8").splitlines())
    row[header.index("note")], row[header.index("corrected_label")] = "A firm, not a person", "ORG"
    Path("table.tsv").write_text(edited := "".join("\t".join(each) + "\n" for each in (header, row)), "utf-8")
    assert offkey("review", "export", "r.offkey", "table", "-o", "table.tsv").status == 2
    assert Path("table.tsv").read_text("utf-8") == edited


TAG_IDS = [[0, 1, 2, 0, 5], [0, 3, 4, 0, 0]]


@pytest.mark.parametrize("tags", [TAG_IDS, np.array(TAG_IDS), [TAG_IDS], [[-100, 1, 2], [-100, 3, 4]], {"d": TAG_IDS}])
def test_ids_of_tags_are_never_read_as_offsets(tags):
    with pytest.raises(OffkeyError, match="ids of tags"):
        evaluate(tags, tags)


def test_nor_in_a_table_unless_its_columns_are_named(tmp_path):
    (tmp_path / "tags.tsv").write_text("0\t1\t2\t0\n0\t3\t4\t0\n")
    with pytest.raises(OffkeyError, match="ids of tags"):
        evaluate(tmp_path / "tags.tsv", tmp_path / "tags.tsv")
    rows = [(7, 0, 3, 1)]
    assert evaluate(rows, rows, columns="document,start,end,label").headline.f1 == 1


def test_a_kb_id_is_judged_and_corrected_but_changes_no_id(offkey, case):
    case("differing-kb-ids")
    for name in ("key", "run"):
        lines = Path(f"{name}.tsv").read_text().splitlines()
        Path(f"bare-{name}.tsv").write_text("".join(line.rpartition("\t")[0] + "\n" for line in lines))
    ids = [
        offkey("judgments", f"{p}key.tsv", f"{p}run.tsv", "--format", "json").json["judgments"][0]["id"]
        for p in ("", "bare-")
    ]
    assert ids[0] == ids[1]
    sides = ["key.tsv", "run.tsv", "--measure", "concept"]
    offkey("review", "new", "r.offkey", *sides)
    differences = offkey("judgments", *sides, "--differences", "--format", "json").json["judgments"]
    assert offkey("review", "set", "r.offkey", "run-right", *(each["id"] for each in differences)).status == 0
    assert offkey("review", "export", "r.offkey", "key", "-o", "out.tsv").status == 0
    assert (len(differences), Path("out.tsv").read_text()) == (2, Path("run.tsv").read_text())


def test_either_of_two_columns_of_tags_can_be_named(offkey, case):
    case("conll-two-gold-tag-columns")
    for more, spans in (([], 1), (["--key-layer", "3", "--layer", "3"], 2)):
        (run,) = offkey("score", "key.conll", "run.conll", *more, "--format", "json").json["runs"]
        assert counts(run["headline"]) == (spans, 0, 0)
        assert [each["code"] for each in run["problems"]] == ([] if more else ["other-tag-column"])
