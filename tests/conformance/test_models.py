"""What NER models and language models write, against reference results."""

import csv
import json

import pytest

import offkey as library
from offkey.model.grounding import findings_of, own_string
from tests import support

DATA = support.DATA / "models"
RESULTS, REFUSALS = (
    json.loads((DATA / name).read_bytes()) if DATA.is_dir() else [] for name in ("expected.json", "refusals.json")
)
CAUSES = {
    "Integer tags": "numbers, which mean nothing without their names",
    "The run's integer tags": "run.ids.jsonl:1: Its tags are numbers",
    "The run uses id 7": "tag id 7, but there are only 7 names",
    "Columns 3 and 4": "layers, of outer entities and inner ones",
    "The offsets count": "a text that neither file holds",
    "Line 199": "40 tags, but the key's, at line 4564, has 52. Did the model cut it short?",
    "199 records": "199 sentences and the key 200",
    "The key has strings": "Only --measure strings can",
}
pytestmark = pytest.mark.skipif(not RESULTS, reason="../shared/data is absent")


def arguments(result):
    paths = [DATA / result[side] for side in ("key", "run") if result.get(side)]
    options = [DATA / each if "/" in each else each for each in result["options"]]
    options += ["--text", DATA / result["text"]] if result.get("text") else []
    return ["score", *paths, *options, *(["--measure", result["measure"]] if result.get("measure") else [])]


@pytest.mark.parametrize("result", RESULTS, ids=lambda each: f"{each['key']}-{each['run']}")
def test_each_reference_result_holds(offkey, result):
    status, out, err = offkey(*arguments(result), "--format", "json")
    assert status == 0, err
    run = json.loads(out)["runs"][0]
    headline = run["headline"]
    is_by_other_rules = result["key"] == "vaers/key" and "--label" in result["options"]
    if is_by_other_rules:
        # The authors' own alignment has two more FPs. SOURCES.md gives these counts for the spec's rule, and their
        # precision is 0.0117 from the authors', which the row's tolerance of 0.01 does not allow.
        assert (headline["run_hits"], headline["run"], headline["key"]) == (32, 32 + 41, 32 + 91)
    for name in ("recall", "f1") if is_by_other_rules else ("precision", "recall", "f1"):
        assert headline[name] == pytest.approx(result[name], abs=result.get("tolerance", 1e-4))
    if "tolerance" not in result and result.get("tp") is not None:
        assert (headline["run_hits"], headline["run"], headline["key"]) == (
            result["tp"],
            result["tp"] + result["fp"],
            result["tp"] + result["fn"],
        )
    for finding, number in result.get("reported", {}).items():
        assert run["grounding"][finding] == number


@pytest.mark.parametrize("refusal", REFUSALS, ids=lambda each: each["cause"][:30])
def test_each_refusal_names_its_cause(offkey, refusal):
    status, _, err = offkey(*arguments(refusal))
    assert status != 0
    assert next(words for cause, words in CAUSES.items() if refusal["cause"].startswith(cause)) in " ".join(err.split())


@pytest.mark.parametrize("style", ["strings", "inline"])
def test_each_item_is_placed_where_it_was_meant(style):
    with (DATA / "grounding/truth.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row["run"] == style]
    run = library.evaluate(DATA / "grounding/key.jsonl", DATA / f"grounding/run.{style}.jsonl").runs[0]
    found = [
        (
            each.document,
            own_string(each, run.text(each.document)),
            each.label,
            each.offsets,
            ",".join(findings_of(each)) or "exact",
        )
        for each in run.side.annotations()
    ]
    assert found == [
        (r["document"], r["string"], r["label"], r["start"] and f"{r['start']}–{r['end']}", r["report"]) for r in rows
    ]
    faults = {name: reply.fault for name, reply in run.side.replies.items() if reply.fault}
    assert faults == {"truncated": "truncated", "refusal": "unreadable"}
