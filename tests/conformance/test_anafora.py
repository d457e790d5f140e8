"""Against the stored output of anafora.evaluate 1.2.0."""

import csv
import re
import shlex
from collections import Counter
from pathlib import Path

import pytest
from anafora import AnaforaData, validate

import offkey as library
from offkey.model import total
from tests.support import DATA


def stored_tables():
    for corpus in ("timenorm", "anafora-tlink"):
        index = DATA / corpus / "expected" / "INDEX.tsv"
        if not index.exists():
            yield pytest.param(corpus, None, id=corpus)
            continue
        for case in csv.DictReader(index.read_text(encoding="utf-8").splitlines(), delimiter="\t"):
            if case["scorer"] == "1.2.0":
                yield pytest.param(corpus, case, id=case["file"])


@pytest.mark.parametrize(("corpus", "case"), list(stored_tables()))
def test_table_is_printed_byte_for_byte(offkey, data, corpus, case):
    folder = data / corpus
    predicted = ["-p", folder / case["predicted"]] if case["predicted"] else []
    result = offkey(
        "as", "anafora.evaluate", "-r", folder / case["reference"], *predicted, *shlex.split(case["options"])
    )
    assert result.status == 0
    assert result.out.encode() == (folder / "expected" / case["file"]).read_bytes()


@pytest.fixture
def newswire(data):
    return lambda run, **options: library.evaluate(
        data / "timenorm/gold/Newswire", data / f"timenorm/runs/{run}/Newswire", **options
    )


def test_chrono(newswire):
    run = newswire("chrono").runs[0]
    outcomes = Counter(judgment.outcome for judgment in run.judgments())
    assert (outcomes["TP"], outcomes["FP"] + outcomes["FP+FN"], outcomes["FN"] + outcomes["FP+FN"]) == (1301, 630, 837)
    assert round(run.headline.f1, 3) == 0.639
    assert not run.incomplete


@pytest.mark.parametrize("options", [{}, {"overlap": True}, {"exclude": "Event,*:Sub-Interval"}])
def test_the_judgments_of_a_row_add_up_to_it(newswire, options):
    run = newswire("chrono", **options).runs[0]
    for row in run.rows[::9]:
        assert total(judgment.counts for judgment in run.but(measure=row.measure).judgments()) == row.counts


def test_a_run_that_lacks_documents_says_so_and_can_be_scored_on_the_rest(newswire):
    whole, rest = newswire("annotator-a"), newswire("annotator-a", documents="run")
    messages = " ".join(problem.message for problem in whole.problems)
    assert "lacks 26 of the key's 78 documents" in messages
    assert "The key lacks 6 documents" in messages
    assert len(rest.runs[0].units) == 52
    assert rest.headline.precision == whole.headline.precision
    assert rest.headline.recall > whole.headline.recall


def test_closure_skips_the_document_with_a_cycle_and_says_so(offkey, data):
    folder = data / "anafora-tlink"
    options = ["--include", "TLINK:relType", "--temporal-closure", "--format", "json"]
    result = offkey("score", folder / "gold", folder / "runs/perturbed", *options)
    headline = result.json["runs"][0]["headline"]
    assert result.status == 1
    assert "wsj_0709" in result.err
    assert (headline["run_hits"], headline["key_hits"]) == (1001, 992)


def test_a_link_with_a_signal_is_an_error_and_the_rest_is_scored(offkey, data):
    folder = data / "anafora-tlink/with-signal"
    options = ["--include", "TLINK:relType", "--temporal-closure"]
    result = offkey("score", folder, folder, *options)
    assert (result.status, "links 3 annotations instead of two" in result.err, "F1 1.000" in result.out) == (1, 1, 1)
    assert offkey("as", "anafora.evaluate", "-r", folder, "-p", folder, *options).status == 2


@pytest.mark.parametrize(
    ("side", "faulty"),
    [("gold", 30), ("runs/chrono", 0), ("runs/heideltime-baseline", 308), ("runs/annotator-a", 2)],
)
def test_the_schema_check_faults_what_anafora_validate_faults(offkey, data, side, faulty):
    folder, schema = data / "timenorm" / side, data / "timenorm/schema/timenorm-schema.xml"
    peer = validate.Schema.from_file(str(schema))
    expected = {
        (file.name, annotation.id)
        for file in folder.rglob("*.xml")
        for annotation, _ in peer.errors(AnaforaData.from_file(str(file)))
    }
    problems = offkey("check", folder, "--schema", schema, "--format", "json").json["problems"]
    found = {
        (Path(problem["file"]).name, named[1])
        for problem in problems
        if (named := re.match(r"(?:The \S+ “|Links form a cycle: )([^” ]+)", problem["message"]))
    }
    # A required text that is present but empty passes there.
    empty = (
        {("ID010_clinic_030.TimeNorm.gold.completed.xml", "709@e@ID010_clinic_030@gold")} if side == "gold" else set()
    )
    assert (found, len(expected)) == (expected | empty, faulty)
