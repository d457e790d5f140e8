"""Against the output of the TempEval-3 toolkit."""

import csv
from functools import cache

import pytest

from offkey import evaluate
from tests.support import DATA

HOME = DATA / "timeml"
EXPECTED = HOME / "expected"
ARGUMENTS = {"default": [], "entities-detail": ["0.5"]}


def names(pattern):
    return sorted(file.name for file in EXPECTED.glob(pattern))


def folders(name):
    corpus, run, *_ = name.removesuffix(".txt").split("__")
    if corpus == "cases":
        return HOME / "cases" / run / "gold", HOME / "cases" / run / "system"
    return HOME / corpus / "gold", HOME / corpus / "runs" / run


@cache
def scored(key, run):
    return evaluate(key, run).runs[0]


def table(name):
    with (EXPECTED / name).open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


@pytest.mark.parametrize("name", names("*.txt"))
def test_reports(offkey, name):
    option = name.removesuffix(".txt").split("__")[2] if name.count("__") == 2 else "default"
    result = offkey("as", "TE3-evaluation", *folders(name), *ARGUMENTS.get(option, ["0", "tmp", option]))
    entities, heading, links = result.out.partition("=== Temporal Awareness")
    printed = {"default": result.out, "entities-detail": entities}.get(option, heading + links)
    assert printed == (EXPECTED / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", names("*per-document.tsv"))
def test_counts_of_each_document(name):
    run = scored(*folders(name))
    found = []
    for unit in run.units:
        rows = run.tally(unit)
        counts = {"document": unit}
        for kind, attributes in (("event", ["class", "tense", "aspect"]), ("timex", ["value", "type"])):
            counts[f"{kind}_gold"], counts[f"{kind}_system"] = rows[f"{kind}-relaxed"][:2]
            counts |= {f"{kind}_{demand}": rows[f"{kind}-{demand}"].tp for demand in ("strict", "relaxed")}
            counts |= {attribute: rows[f"{kind}-{attribute}"].tp for attribute in attributes}
        columns = ("gold_links", "system_links", "gold_links_verified", "system_links_verified")
        counts |= dict(zip(columns, rows["awareness"], strict=False))
        found.append({column: str(count) for column, count in counts.items()})
    assert found == table(name)


@pytest.mark.parametrize("name", names("*links.tsv"))
def test_verdict_on_each_link(name):
    run = scored(*folders(name))
    found = []
    for unit in run.units:
        links = run.rules.pairing(unit, *run.annotations(unit)).links
        aligned = {link.annotation: link for side in links for link in side.distinct}
        for judgment in run.judgments(unit):
            for side, annotations in (("gold", judgment.key), ("system", judgment.run)):
                if annotations and judgment.outcome != "ignored":
                    first, relation, second = map(str, aligned[annotations[0]][:3])
                    found.append((unit, side, first, second, relation, judgment.code or "no"))
    assert sorted(found) == sorted(tuple(row.values()) for row in table(name))


def test_the_sound_closure_differs_and_the_user_is_told(data):
    key, run = folders("platinum__codl")
    assert any("would be 0.399 instead of 0.403" in problem.message for problem in scored(key, run).problems)
    assert evaluate(key, run, sound_closure=True).headline.f1 == pytest.approx(0.398808, abs=5e-7)


def test_offsets_are_those_of_the_anafora_texts(data):
    evaluation = evaluate(None, HOME / "gold")
    for name, document in evaluation.documents.items():
        assert document.text == (data / "timenorm/gold/Newswire" / name / name).read_bytes().decode()
    assert len(evaluation.documents) == 78
