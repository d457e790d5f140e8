import shutil

import pytest

from tests.support.annotators import write_project


@pytest.fixture
def project(tmp_path):
    return write_project(tmp_path / "project")


def pairs(result):
    return {(pair["a"], pair["b"]): (pair["documents"], pair["headline"]["f1"]) for pair in result.json["pairs"]}


def write_table(path, *rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(["document,start,end,label", *rows]), encoding="utf-8")
    return path


def test_each_pair_is_compared_on_the_documents_that_both_finished(offkey, project):
    result = offkey("agree", project, "--format", "json")
    assert pairs(result) == {("ann", "bob"): (1, 0.8), ("ann", "cy"): (1, 0)}
    by_label = {row["measure"]: row["f1"] for row in result.json["pairs"][0]["rows"]}
    assert by_label == {"Day": 1, "Month": 1, "Number": 0}
    for words in ("Left out as preannotation", "Left out as in progress", "no document in common: 1 of 3 pairs"):
        assert words in result.err


def test_an_archive_of_the_project_gives_the_same(offkey, project, tmp_path):
    archive = shutil.make_archive(str(tmp_path / "all of it"), "zip", tmp_path, "project")
    assert pairs(offkey("agree", archive, "--format", "json")) == pairs(offkey("agree", project, "--format", "json"))


def test_a_pair_is_scored_and_adjudicated_under_its_own_names(offkey, project, tmp_path):
    pair = project, project, "--annotators", "bob,ann"
    assert "ann: P 0.667  R 1.000  F1 0.800" in offkey("score", *pair).out
    (difference,) = offkey("judgments", *pair, "--differences", "--format", "json").json["judgments"]
    review = tmp_path / "pair.offkey"
    offkey("review", "new", review, *pair)
    offkey("review", "set", review, "run-right", difference["id"])
    offkey("review", "export", review, "key", "-o", tmp_path / "agreed")
    (written,) = (tmp_path / "agreed").rglob("*.xml")
    assert "Number" in written.read_text(encoding="utf-8")


def test_an_unknown_annotator_is_answered_with_the_known_ones(offkey, project):
    result = offkey("score", project, project, "--annotators", "ann,dee")
    assert result.status == 2
    assert "no finished file by dee. Its annotators: ann, bob and cy" in result.err


def test_span_files_one_by_one_or_in_a_folder(offkey, tmp_path):
    ann = write_table(tmp_path / "work/ann.csv", "d,0,3,PER", "d,8,13,LOC")
    bob = write_table(tmp_path / "work/bob.csv", "d,0,3,PER", "d,8,12,LOC")
    assert pairs(offkey("agree", ann, bob, "--format", "json")) == {("ann", "bob"): (1, 0.5)}
    assert pairs(offkey("agree", ann.parent, "--match", "overlap", "--format", "json")) == {("ann", "bob"): (1, 1)}
    lines = [line.split("\t") for line in offkey("agree", ann, bob, "--format", "tsv").out.splitlines()]
    assert [line[lines[0].index("label")] for line in lines[1:]] == ["", "LOC", "PER"]


def test_the_order_of_a_pair_does_not_matter(offkey, tmp_path):
    ann = write_table(tmp_path / "ann.csv", "d,0,3,PER", "e,0,3,PER", "e,5,7,PER")
    bob = write_table(tmp_path / "bob.csv", "d,0,3,PER")
    forth, back = offkey("agree", ann, bob, "--format", "json"), offkey("agree", bob, ann, "--format", "json")
    assert [*pairs(forth).values()] == [*pairs(back).values()] == [(2, 0.5)]
    assert "count as disagreements" in forth.err
    assert pairs(offkey("agree", ann, bob, "--documents", "d", "--format", "json")) == {("ann", "bob"): (1, 1)}


def test_one_annotator_is_too_few(offkey, tmp_path):
    result = offkey("agree", write_table(tmp_path / "ann.csv", "d,0,3,PER"))
    assert result.status == 2
    assert "fewer than two annotators" in result.err
