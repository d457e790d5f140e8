"""The exports of annotation tools."""

import json
import shutil

import pytest

from offkey import evaluate
from offkey.campaigns.loading import inspect
from offkey.model import Inputs

TEXT = "🙂 Mira <left> & went\r\nto Oslo."
SPANS = [(2, 6, "PER"), (25, 29, "LOC")]
WRITTEN = {"inception": "out", "bioc": "out.xml", "mae": "out", "knowtator": "out", "gate": "out"}


@pytest.fixture
def key(tmp_path):
    path = tmp_path / "key.jsonl"
    spans = [{"start": start, "end": end, "label": label} for start, end, label in SPANS]
    path.write_text(json.dumps({"id": "note", "text": TEXT, "spans": spans}), encoding="utf-8")
    return path


def counts(*inputs, **options):
    found = evaluate(*inputs, **options).headline.counts
    return found.tp, found.fp, found.fn


@pytest.mark.parametrize(("name", "out"), [*WRITTEN.items(), ("bioc", "out.json")])
def test_each_is_written_recognised_and_read_back_as_key_or_run(offkey, key, tmp_path, name, out):
    result = offkey("convert", key, "--to", name, "-o", tmp_path / out)
    assert (result.status, result.err) == (0, "")
    assert inspect(Inputs(str(tmp_path / out)))[0].account.format == name
    assert counts(key, tmp_path / out) == counts(tmp_path / out, key) == (2, 0, 0)
    assert evaluate(tmp_path / out, key).runs[0].text("note") == TEXT


@pytest.mark.parametrize("ending", ["xml", "json"])
def test_the_bioc_library_reads_what_is_written(offkey, key, tmp_path, ending):
    from bioc import biocjson, biocxml

    offkey("convert", key, "--to", "bioc", "-o", tmp_path / f"out.{ending}")
    library = biocxml if ending == "xml" else biocjson
    (document,) = library.loads((tmp_path / f"out.{ending}").read_text(encoding="utf-8")).documents
    found = document.passages[0].annotations
    assert [(each.locations[0].offset, each.locations[0].end, each.infons["type"]) for each in found] == SPANS


def tsv(*labels):
    rows = (
        f"1-{n + 1}\t{5 * n}-{5 * n + 4}\t{word}\t{label}\t\n"
        for n, (word, label) in enumerate(zip(("Mira", "Oslo"), labels, strict=True))
    )
    return "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Name|kind\n\n#Text=Mira Oslo\n" + "".join(rows)


@pytest.fixture
def project(tmp_path):
    files = {
        "annotation/a.txt/INITIAL_CAS.tsv": tsv("_", "_"),
        "annotation/a.txt/ann123.tsv": tsv("PER", "LOC"),
        "annotation/a.txt/bob_77.tsv": tsv("PER", "ORG"),
        "annotation/a.txt/cy.tsv": tsv("_", "_"),
        "annotation/b.txt/ann.tsv": tsv("PER", "_"),
        "curation/a.txt/CURATION_USER.tsv": tsv("PER", "LOC"),
    }
    states = [
        ("a.txt", "ann", "FINISHED"),
        ("a.txt", "bob", "FINISHED"),
        ("a.txt", "cy", "IN_PROGRESS"),
        ("b.txt", "ann", "FINISHED"),
    ]
    listed = [dict(zip(("name", "user", "state"), each, strict=True)) for each in states]
    for name, content in {**files, "exportedproject1.json": json.dumps({"annotation_documents": listed})}.items():
        (tmp_path / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "project" / name).write_text(content, encoding="utf-8")
    return shutil.make_archive(str(tmp_path / "export"), "zip", tmp_path, "project")


def test_the_curation_is_the_key_and_only_where_it_was_done(project):
    assert counts(project, project, annotators="ann") == (2, 0, 0)
    assert counts(project, project, annotators="ann,bob") == (1, 1, 2)


def test_a_run_of_several_annotators_is_refused_with_the_option(offkey, project):
    result = offkey("score", project, project)
    assert result.status == 2
    assert "ann and bob. Choose with --annotators" in result.err


def test_unfinished_work_and_the_curation_have_no_vote_unless_asked(offkey, project):
    result = offkey("agree", project, "--format", "json")
    assert (result.json["annotators"], result.json["mean_pairwise_f1"]) == (["ann", "bob"], 0.5)
    assert "--include-unfinished" in result.err
    assert offkey("agree", project, "--include-unfinished", "--format", "json").json["annotators"] == [
        "ann",
        "bob",
        "cy",
    ]


def test_a_project_of_one_annotator_has_too_few(offkey, project, tmp_path):
    (tmp_path / "project/annotation/a.txt/bob_77.tsv").unlink()
    assert "fewer than two annotators" in offkey("agree", tmp_path / "project").err


def test_an_unknown_layer_is_answered_with_the_known_ones(offkey, project):
    assert "but the layers are Name" in offkey("agree", project, "--layer", "Entity").err


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("old.json", '{"_context": {}, "_views": {}}', "legacy CAS JSON"),
        ("cut.tsv", tsv("PER", "LOC") + "1-3\tten\n", "cut.tsv:7"),
        ("odd.json", '{"documents": [{"id": "1", "passages": 3}]}', "not laid out as BioC"),
        ("far.json", '{"documents": [{"passages": [{"offset": 99999999999, "text": "a"}]}]}', "far past the text"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(offkey, tmp_path, name, content, said):
    (tmp_path / name).write_text(content, encoding="utf-8")
    result = offkey("inspect", tmp_path / name)
    assert result.status == 2
    assert said in result.err


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_tsv_is_read_with_any_line_ends(tmp_path, line_end):
    (tmp_path / "a.tsv").write_bytes(tsv("PER", "LOC").replace("\n", line_end).encode())
    assert inspect(Inputs(str(tmp_path / "a.tsv")))[1] == {"LOC": 1, "PER": 1}


def test_an_offset_that_is_also_a_link_s_id_is_no_link(tmp_path):
    (tmp_path / "a.xmi").write_text(
        '<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore" xmlns:c="http:///custom.ecore">'
        '<cas:Sofa xmi:id="1" sofaString="Mira Oslo"/><c:Name xmi:id="2" sofa="1" begin="0" end="4"/>'
        '<c:Trip xmi:id="3" sofa="1" begin="5" end="9" by="4"/><c:Link xmi:id="4" role="Agent" target="2"/></xmi:XMI>'
    )
    assert inspect(Inputs(str(tmp_path / "a.xmi")))[1] == {"Agent": 1, "Name": 1, "Trip": 1}


def test_a_project_with_only_binary_files_asks_for_another_export(offkey, tmp_path):
    (tmp_path / "annotation_ser").mkdir()
    (tmp_path / "annotation_ser/ann.ser").write_bytes(b"\xac\xed")
    (tmp_path / "exportedproject.json").write_text("{}")
    assert "secondary format" in offkey("agree", tmp_path).err


def test_medcat_keeps_what_people_confirmed(offkey, tmp_path):
    def project(user, *flags):
        marks = [
            {"user": user, "start": 5 * n, "end": 5 * n + 4, "cui": "C1", "validated": True, **own}
            for n, own in enumerate(flags)
        ]
        return {"documents": [{"id": 1, "name": "a", "text": "pain ache sore", "annotations": marks}]}

    right, struck = {"correct": True}, {"correct": False, "deleted": True}
    projects = [project("ann", right, right, struck), project("bob", right, struck, {"validated": False})]
    (tmp_path / "export.json").write_text(json.dumps({"projects": projects}))
    (pair,) = offkey("agree", tmp_path / "export.json", "--format", "json").json["pairs"]
    assert [pair["headline"][name] for name in ("key", "run", "key_hits")] == [2, 1, 1]


@pytest.mark.parametrize(
    "records",
    [
        [
            {"_input_hash": 1, "_session_id": who, "spans": spans}
            for who, spans in (("ann", [[0, 4, "PER"]]), ("bob", []))
        ],
        [
            {"id": 1, "annotation_id": n, "annotator": who, "label": spans}
            for n, who, spans in ((1, "ann", [{"start": 0, "end": 4, "labels": ["PER"]}]), (2, "bob", []))
        ],
        [
            {
                "spans": [[0, 4, "PER"]],
                "versions": [{"sessions": ["ann"], "spans": [[0, 4, "PER"]]}, {"sessions": ["bob"]}],
            }
        ],
    ],
    ids=["prodigy", "label-studio-min", "prodigy-reviewed"],
)
def test_one_json_file_may_hold_everyone(offkey, tmp_path, records):
    (tmp_path / "all.jsonl").write_text("\n".join(json.dumps({"text": "Mira Oslo", **each}) for each in records))
    (pair,) = offkey("agree", tmp_path / "all.jsonl", "--format", "json").json["pairs"]
    assert (pair["a"], pair["b"], pair["documents"], pair["headline"]["key"], pair["headline"]["run"]) == (
        "ann",
        "bob",
        1,
        1,
        0,
    )
