"""A verdict changes only what its measure compared, and lasts when the run changes."""

import random
import shutil
import sqlite3
from contextlib import closing, suppress

import pytest

from offkey.campaigns.loading import load
from offkey.measures.verdicts import Verdict
from offkey.model import Inputs, OffkeyError
from offkey.review.adjudication import Adjudication
from offkey.review.deciding import DecisionMaker
from offkey.review.exporting import Exporter
from offkey_gui.samples import samples
from tests.support import ROOT
from tests.support.samples import NAMES, files_in
from tests.support.spans import save

VERDICTS = [Verdict.KEY_RIGHT, Verdict.RUN_RIGHT, Verdict.RUN_RIGHT, Verdict.BOTH, Verdict.NEITHER, Verdict.UNSURE]


def decided(evaluation, run, rng, verdicts=VERDICTS):
    adjudication, decisions, judged = Adjudication(evaluation.runs, {}), {}, {}
    for judgment in (each for each in run.judgments() if each.differs and rng.random() < 0.6):
        with suppress(OffkeyError):
            decision = DecisionMaker(adjudication, run, "Ann").decide(judgment, rng.choice(verdicts))
            decisions.setdefault(judgment.unit, {})[decision.subject] = judged[judgment] = decision
    return adjudication.with_decisions(decisions), judged


def pubtator(rng, path):
    text, lines = " ".join(f"w{number:02}" for number in range(30)), []
    for name in ("1", "2"):
        lines += [f"{name}|t|{text}", f"{name}|a|"]
        for start in range(0, 100, 12):
            end, concept = (
                start + rng.choice([3, 3, 7]),
                "|".join(rng.sample(["D1", "D2", "D3", "D4", "D5", "D6"], rng.choice([1, 1, 2]))),
            )
            if rng.random() < 0.85:
                lines.append(
                    f"{name}\t{start}\t{end}\t{text[start:end]}\t{rng.choice(['Disease'] * 3 + ['Gene'])}\t{concept}"
                )
        lines += [f"{name}\tCID\t{rng.choice(['D1', 'D2'])}\tD3", ""]
    return str(save(path, "\n".join(lines)))


def said(annotation, compared):
    """All that the measure does not compare. Links go by id, since their targets may be corrected."""
    fields = [
        (name, getattr(value, "id", value)) for name, value in annotation.fields if value and name not in compared
    ]
    return (
        None if "place" in compared else annotation.spans,
        None if "label" in compared else annotation.label,
        [] if "fields" in compared else sorted(fields),
    )


def check(inputs, measure, compared, folder, seed):
    evaluation = load(inputs)
    run = evaluation.runs[0].but(measure=measure)
    adjudication, judged = decided(evaluation, run, random.Random(seed))
    Exporter(evaluation, adjudication, {}).export("key", target := folder / f"out{seed}")
    after = load(inputs._replace(key=str(target), measure=measure)).runs[0]
    assert after.headline.counts[:4] == pytest.approx(adjudication.what_if(run).counts[:4])
    against = {
        each
        for judgment, decision in judged.items()
        if decision.verdict in ("run-right", "neither")
        for each in judgment.key
    }
    brought = {
        old
        for unit in adjudication.units()
        for new in unit.amendment.brought
        for old in (unit.index.judgment_of(new) or [None])[:1]
        if old
        for old in old.key
    }
    gone = {old for old, new in adjudication.edits().replaced.items() if new is None}
    assert gone <= against | brought or measure.startswith(("awareness", "timex", "event"))
    for old in set(run.key.annotations()) - gone - brought:
        # A link to what was removed has to go.
        cleared = {name for name, target in old.links if target in gone}
        ignored = {*compared, *cleared} if old in against or measure == "concept" else cleared
        same = [each for each in after.key.units[old.document] if each.id == old.id]
        assert said(old, ignored) in [said(each, ignored) for each in same], (measure, old)
    return gone


def test_under_every_row_of_anafora(tmp_path):
    inputs = samples()["anafora"].inputs
    rows = [row.measure for row in load(inputs).runs[0].rows if row.counts.fp or row.counts.fn]
    assert len(rows) > 40
    for seed, name in enumerate(rows):
        _, *rest = name.split(":")
        compared = {"place", "label", "fields"} if not rest else {"place", "label", rest[0]}
        check(inputs, name, compared, tmp_path, seed)


@pytest.mark.parametrize(
    ("measure", "compared"),
    [
        ("exact", {"place", "label"}),
        ("exact-macro", {"place", "label"}),
        ("exact-unlabelled", {"place"}),
        ("overlap", {"label"}),
        ("overlap-macro", {"label"}),
        ("overlap-unlabelled", set()),
        ("concept", {"concept"}),
        ("relation", set()),
    ],
)
def test_under_every_measure_of_spans(tmp_path, measure, compared):
    for seed in range(8):
        rng = random.Random(seed)
        inputs = Inputs(pubtator(rng, tmp_path / "gold.pubtator"), (pubtator(rng, tmp_path / "run.pubtator"),))
        gone = check(inputs, measure, compared, tmp_path, seed)
        assert measure not in ("concept", "relation") or not any(each.spans for each in gone)


@pytest.mark.parametrize("measure", ["event-class", "event-tense", "event-aspect", "timex-type", "timex-strict"])
def test_under_timeml_s_attributes(tmp_path, measure):
    demand = measure.partition("-")[2]
    inputs = samples()["timeml"].inputs
    evaluation = load(inputs)
    adjudication, _ = decided(
        evaluation, evaluation.runs[0].but(measure=measure), random.Random(0), [Verdict.RUN_RIGHT]
    )
    changed = [(old, new) for old, new in adjudication.edits().replaced.items() if new and old.label != "TLINK"]
    assert adjudication.edits().replaced
    for old, new in changed:
        assert said(old, {"place", demand}) == said(new, {"place", demand})


@pytest.mark.parametrize("name", NAMES)
def test_what_was_accepted_is_written_alike_without_the_run(tmp_path, name):
    evaluation = load(samples()[name].inputs)
    # That sample has so few differences that its own name as a seed accepts none.
    seed = 0 if name == "events" else name
    before, judged = decided(evaluation, evaluation.runs[0], random.Random(seed), [Verdict.RUN_RIGHT] * 3 + VERDICTS)
    kept = before.to_keep()
    emptied = [run.but(side=type(run.side)(run.name, {})) for run in evaluation.runs[:1]]
    after = Adjudication(emptied, before.decisions, kept)
    assert kept and judged
    scores = []
    for adjudication, folder in ((before, "before"), (after, "after")):
        Exporter(evaluation, adjudication, {}).export("key", tmp_path / folder)
        assert files_in(tmp_path / folder)
        key = load(evaluation.inputs._replace(key=str(tmp_path / folder))).key
        scores.append(sorted(each.fingerprint for each in key.annotations()))
    assert scores[0] == scores[1]


def test_an_old_review_that_lacks_the_run_s_annotation_refuses_to_export(offkey, tmp_path):
    folder = shutil.copytree(ROOT / "tests/fixtures/reviews", tmp_path / "old")
    run = next((folder / "run").rglob("*.xml"))
    shown = offkey("review", "show", folder / "format-1.offkey", "--format", "json").json["verdicts"]
    accepted = next(each["id"] for each in shown if each["verdict"] == "run-right")
    save(later := tmp_path / "later/note" / run.name, "<data><annotations/></data>")
    shutil.copy(folder / "format-1.offkey", folder / "moved-on.offkey")
    assert offkey("review", "locate", folder / "moved-on.offkey", "--run", tmp_path / "later").status == 0
    shutil.copy(later, run)
    refused = offkey("review", "export", folder / "format-1.offkey", "key", "-o", tmp_path / "lacking")
    assert (refused.status, accepted in refused.err, (tmp_path / "lacking").exists()) == (2, True, False)
    assert "Kept from an earlier run" in offkey("review", "show", folder / "moved-on.offkey").out


@pytest.mark.parametrize("span", ["9\t5", "9\t99", "-2\t3"])
def test_a_span_that_selects_nothing_cannot_be_accepted(offkey, tmp_path, span):
    save(tmp_path / "d.txt", "Mira left Oslo.")
    pair = [
        save(tmp_path / name, f"document\tstart\tend\tlabel\nd\t{row}\tPER\n")
        for name, row in (("gold.tsv", "5\t9"), ("run.tsv", span))
    ]
    offkey("review", "new", review := tmp_path / "r.offkey", *pair)
    name = next(each["id"] for each in offkey("judgments", *pair, "--format", "json").json["judgments"] if each["run"])
    assert "cannot go into the key" in offkey("review", "set", review, "run-right", name).err
    assert offkey("review", "set", review, "neither", name, "--span", "10-14").status == 0


def test_a_review_of_windows_1252_files_from_format_1_opens_whole(offkey, tmp_path):
    save(tmp_path / "d.txt", "José left Oslo.".encode("cp1252"))
    rows = {"gold.tsv": "0\t4\tPERSONNE", "run.tsv": "10\t14\tLOCALITÉ"}
    pair = [
        save(tmp_path / name, f"document\tstart\tend\tlabel\nd\t{row}\n".encode("cp1252")) for name, row in rows.items()
    ]
    offkey("review", "new", review := tmp_path / "r.offkey", *pair, "--encoding", "cp1252")
    listed = offkey("judgments", *pair, "--encoding", "cp1252", "--format", "json").json["judgments"]
    offkey("review", "set", review, "run-right", listed[1]["id"])
    with closing(sqlite3.connect(review)) as file:
        file.executescript(
            "DROP TABLE kept; UPDATE verdicts SET details = NULL; PRAGMA user_version = 1;"
            "UPDATE settings SET value = 'null' WHERE name = 'encoding'; DELETE FROM settings WHERE name LIKE 'has%'"
        )
    for line in (["review", "show", review], ["score", *pair, "--review", review]):
        result = offkey(*line, "--format", "json")
        assert (result.status, result.json["runs"][0]["what_if"]["run_hits"]) == (0, 1)
    assert offkey("review", "export", review, "key", "-o", tmp_path / "out.tsv").status == 0
    assert "LOCALITÉ".encode() in (tmp_path / "out.tsv").read_bytes()
