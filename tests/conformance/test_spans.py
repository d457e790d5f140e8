import io
import json
import random

import pytest

import offkey as library
from offkey.files.source import open_source
from offkey.formats import registry

MEASURES = ("exact", "exact_unlabelled", "overlap", "overlap_unlabelled")
OFFSET_FORMATS = [
    *("tsv", "excel.tsv", "noheader.tsv", "utf16offsets.tsv", "brat", "pubtator"),
    *("prodigy.jsonl", "spacy.jsonl", "doccano.jsonl", "doccano-entities.jsonl", "labelstudio.json"),
]
FORMATS = [*OFFSET_FORMATS, "bio.conll", "iobes.conll"]
WNUT = ["arcada", "drexel_cci", "mic-cis.txt", "spinningbytes.txt", "uh_ritual"]


@pytest.fixture
def spans(data):
    return data / "spans"


def expected(spans, name):
    return json.loads((spans / "expected" / f"{name}.json").read_bytes())


def row(run, name):
    return next(each for each in run.rows if each.measure == name)


def counts(row):
    return row.counts.tp, row.counts.fp, row.counts.fn


def assert_project_counts(run, wanted):
    for name in MEASURES:
        measure, numbers = name.replace("_", "-"), tuple(wanted[name][each] for each in ("tp", "fp", "fn"))
        judged = run.but(side=run.side, measure=measure).headline
        assert counts(judged) == counts(row(run, measure)) == numbers, name


def formats_pair(spans, key, run):
    offsets = {name: "utf16" for name, kind in (("key_offsets", key), ("offsets", run)) if "utf16" in kind}
    return library.evaluate(spans / f"formats/gold.{key}", spans / f"formats/system.{run}", **offsets)


def listed(side):
    return sorted([one.document, *one.spans[0][:2], one.label] for one in side.annotations() if one.spans)


@pytest.mark.parametrize("kind", OFFSET_FORMATS)
def test_every_format_loads_to_the_same_spans(spans, kind):
    evaluation, wanted = formats_pair(spans, kind, kind), expected(spans, "formats")
    assert listed(evaluation.key) == wanted["gold"]
    assert listed(evaluation.runs[0].side) == wanted["system"]
    assert evaluation.documents["d1"].text == (spans / "formats/text/d1.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("key", FORMATS)
def test_any_mix_of_formats_scores_the_same(spans, key):
    for kind in FORMATS:
        run = formats_pair(spans, key, kind).runs[0]
        assert not run.incomplete, kind
        assert_project_counts(run, expected(spans, "formats")["project"])


def test_one_file_with_both_sides(spans):
    run = library.evaluate(spans / "formats/both.conlleval.txt").runs[0]
    assert_project_counts(run, expected(spans, "formats")["project"])


def outcomes(run, describe):
    lines = []
    for judgment in run.judgments():
        if judgment.outcome == "TP":
            lines.append(["TP", *describe(judgment, judgment.first)])
        elif judgment.differs:
            sides = (("FN", judgment.key), ("FP", judgment.run))
            lines += [[outcome, *describe(judgment, side[0])] for outcome, side in sides if side]
    return sorted("\t".join(map(str, line)) for line in lines)


def stored_outcomes(spans, name):
    return sorted((spans / "expected" / f"{name}.outcomes.tsv").read_text(encoding="utf-8").splitlines())


@pytest.mark.parametrize(
    "case", ["DNER.mention.Disease", "CID.mention.Chemical", "DNER.id.Disease", "CID.relation.CID"]
)
def test_biocreative(spans, case):
    file, kind, label = case.split(".")
    measure = {"mention": "exact", "id": "concept", "relation": "relation"}[kind]
    paths = (spans / f"bc5cdr/CDR_sample.{name}.PubTator" for name in ("gold", f"test.{file}"))
    run, wanted = library.evaluate(*paths, label=label, measure=measure).runs[0], expected(spans, "bc5cdr")[case]
    assert counts(run.headline) == tuple(wanted["official"][name] for name in ("TP", "FP", "FN"))
    assert run.headline.f1 == pytest.approx(wanted["official"]["F-score"])
    if kind == "mention":
        assert_project_counts(run, wanted["project"])

    def describe(judgment, one):
        if kind == "mention":
            return [kind, one.document, *one.spans[0][:2], one.label]
        ids = [(part.key or part.run)[0] for part in judgment.parts]
        return [kind, one.document, one.label, *(each if ":" in each else f"MESH:{each}" for each in ids)]

    assert outcomes(run, describe) == stored_outcomes(spans, f"bc5cdr.{case}")


@pytest.mark.parametrize("name", ["bsc-bio-ehr-es", "multilingual-e5-base", "XLM-R_Galen"])
def test_symptemist(spans, name, tmp_path):
    folder, wanted = spans / "symptemist", expected(spans, "symptemist")[name]
    for key in ("gold.tsv", "brat"):
        assert_project_counts(library.evaluate(folder / key, folder / f"{name}.tsv").runs[0], wanted["project"])
    header, *rows = (folder / f"{name}.tsv").read_bytes().splitlines()
    random.Random(0).shuffle(rows)
    (tmp_path / "shuffled.tsv").write_bytes(b"\n".join([header, *rows]))
    for path in (folder / f"{name}.tsv", tmp_path / "shuffled.tsv"):
        run = library.evaluate(folder / "gold.tsv", path, profile="symptemist").runs[0]
        for measure, official in (("exact", "official_strict_counts"), ("overlap", "official_overlap_counts")):
            assert counts(row(run, measure)) == tuple(wanted[official][each] for each in ("tp", "fp", "fn"))
        assert round(run.headline.f1, 4) == wanted["official"]["Micro-average F-score"]


def test_symptemist_outcomes_and_texts_found_beside_the_key(spans):
    evaluation = library.evaluate(spans / "symptemist/gold.tsv", spans / "symptemist/bsc-bio-ehr-es.tsv")
    found = outcomes(evaluation.runs[0], lambda _, one: [one.document, *one.spans[0][:2], one.label])
    assert found == stored_outcomes(spans, "symptemist.bsc-bio-ehr-es.exact")
    for one in evaluation.key.annotations():
        assert evaluation.documents[one.document].text[slice(*one.spans[0][:2])] == one.text


@pytest.mark.parametrize("name", WNUT)
def test_wnut(spans, name):
    paths = spans / "wnut17/emerging.test.annotated", spans / "wnut17" / name
    wanted = expected(spans, "wnut17")[name.removesuffix(".txt")]
    run = library.evaluate(*paths, profile="wnut").runs[0]
    assert len(run.units) == 1287
    assert_project_counts(run, wanted["project"])
    for measure, official in (("exact", "wnuteval_entity"), ("surface", "wnuteval_surface")):
        for score, value in row(run, measure).scores.items():
            assert round(100 * value, 2) == wanted[official][score]
    assert row(run, "exact-macro").scores == pytest.approx(wanted["seqeval_default_macro"], abs=1e-6)
    strict = library.evaluate(*paths, strict_tags=True).headline
    assert strict.scores == pytest.approx(wanted["seqeval_strict_iob2"], abs=1e-6)


@pytest.mark.parametrize("name", [*WNUT, "formats"])
def test_conlleval_report(spans, name, offkey, monkeypatch):
    if name == "formats":
        merged, report = (spans / "formats/both.conlleval.txt").read_bytes(), "formats"
    else:
        key, run = ((spans / "wnut17" / each).read_bytes().splitlines() for each in ("emerging.test.annotated", name))
        merged = b"\n".join(
            b" ".join(ours.split() + theirs.split()[-1:]) for ours, theirs in zip(key, run, strict=False)
        )
        report = f"wnut17.{name.removesuffix('.txt')}"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(merged)))
    assert offkey("as", "conlleval").out.encode() == (spans / "expected" / f"{report}.conlleval.txt").read_bytes()


def test_other_campaigns_files_are_not_taken_for_spans(data):
    others = [
        path
        for campaign in ("anafora-tlink", "intervals", "kbp", "lre", "muc", "pplre", "timeml", "timenorm")
        for pattern in ("*", "*/*")
        for path in sorted((data / campaign).glob(pattern))[:40]
        if "expected" not in path.parts
    ]
    assert others
    plain = [each for each in registry.FORMATS.ours() if each.campaign == "spans"]
    assert [path for path in others if any(registry.rating(open_source(path), each) for each in plain)] == []
