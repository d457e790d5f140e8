"""A program that follows a release's manual keeps working, and what was stored with that release opens whole."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

import offkey as library
from offkey_resources import SAMPLES
from tests.release.promises import draft_name, sample, without_wording
from tests.support.samples import copy_of

PINS = sorted(Path(__file__).parent.glob("*/*.json.gz"))
LIBRARY = {
    "Evaluation": "task options signature runs problems headline scores judgments",
    "ScoredRun": "name units headline rows judgments id_of text problems incomplete",
    "Row": "measure precision recall f1 scores counts",
    "Judgment": "unit document outcome code cause reason counts key run",
    "Outcome": "TP FP FN NEAR_MISS TN IGNORED",
    "Annotation": "document label spans fields get confidence file line",
    "Span": "start end role",
    "Problem": "severity message file line document",
    "OffkeyError": "problem",
}


@pytest.fixture(params=PINS, ids=lambda path: f"{path.parent.name}-{path.name.partition('.')[0]}")
def pinned(request, tmp_path, monkeypatch):
    """The sample's name, its draft and its answers, with the stored files laid out as they were."""
    name = request.param.name.partition(".")[0]
    shutil.copytree(SAMPLES, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OFFKEY_HOME", str(tmp_path / "home"))

    def stored(ending):
        return gzip.decompress(request.param.with_name(f"{name}.{ending}.gz").read_bytes())

    draft = tmp_path / "home/data/reviews" / draft_name(name, tmp_path)
    draft.parent.mkdir(parents=True)
    draft.write_bytes(stored("draft"))
    Path(f"{name}.offkey").write_bytes(stored("offkey"))
    return name, draft, json.loads(stored("json"))


def departures(then, now, where=""):
    """Later versions may add fields, problems and measures, and keep all the rest."""
    if isinstance(then, dict) and isinstance(now, dict):
        for name, value in then.items():
            # The manual calls the reading of JSON ours, which that release's output did not.
            if (name, then.get("name")) != ("official", "gazetteer"):
                yield from departures(value, now.get(name, "(absent)"), f"{where}.{name}")
    elif where.endswith(".problems"):
        yield from (f"{where} lacks {old}" for old in then if all(any(departures(old, new)) for new in now))
    elif where.endswith(".rows") and len(now) > len(then):
        names = {row["measure"] for row in then}
        yield from departures(then, [row for row in now if row["measure"] in names], where)
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from departures(*pair, f"{where}[{index}]")
    elif now != (pytest.approx(then, abs=1e-6) if isinstance(then, float) else then):
        yield f"{where} was {then!r:.200} and is {now!r:.200}"


def test_a_departure_would_be_noticed():
    then = {"runs": [{"f1": 0.5, "problems": [{"line": 3}]}]}
    assert not any(departures(then, {"runs": [{"f1": 0.5, "new": 1, "problems": [{"line": 1}, {"line": 3}]}]}))
    assert len(list(departures(then, {"runs": [{"f1": 0.6, "problems": [{"line": 1}]}]}))) == 2


def test_each_command_answers_as_it_did(offkey, pinned, tmp_path):
    _, draft, answers = pinned
    for answer in answers:
        result = offkey(*(draft if word == "DRAFT" else word for word in answer["command"]))
        assert result.status == answer["status"], (answer["command"], result.err)
        assert list(departures(answer["json"], without_wording(result.json, tmp_path))) == [], answer["command"]


def test_a_stored_review_is_whole_after_more_is_saved_to_it(offkey, pinned, tmp_path):
    name, _, answers = pinned
    shown = next(answer for answer in answers if answer["command"][:2] == ["review", "show"])
    assert offkey("review", "locate", f"{name}.offkey", "--key", sample(name)[0]).status == 0
    assert list(departures(shown["json"], without_wording(offkey(*shown["command"]).json, tmp_path))) == []


def test_a_draft_comes_back_with_its_files(ui, pinned, tmp_path):
    name, _, answers = pinned
    shutil.rmtree(tmp_path / "samples")
    ui.window.open(copy_of(name, tmp_path / "samples"))
    ui.settle()
    ui.settle()
    run, differences = ui.state.run, answers[-1]["json"]["runs"][0]["differences"]
    verdicts = [ui.window.state.verdict_of(each) or "undecided" for each in run.judgments() if each.differs]
    assert {status: verdicts.count(status) for status in differences} == differences


def test_the_library_keeps_its_names():
    evaluation = library.evaluate(SAMPLES / "spans/gold.tsv", SAMPLES / "spans/tagger.tsv")
    run = evaluation.runs[0]
    judgment = next(each for each in run.judgments() if each.key)
    annotation = judgment.key[0]
    values = [evaluation, run, run.headline, judgment, library.Outcome.TP, annotation, annotation.spans[0]]
    values += [evaluation.problems[0], library.OffkeyError("")]
    for (kind, names), value in zip(LIBRARY.items(), values, strict=True):
        assert isinstance(value, getattr(library, kind))
        holder = library.Outcome if kind == "Outcome" else value
        assert [name for name in names.split() if not hasattr(holder, name)] == []
    assert (run.headline.counts.tp, run.headline.counts.fp, run.headline.counts.fn) == (8, 40, 39)
    assert {"name", "measure", "precision", "recall", "f1"} <= set(evaluation.scores().columns)
    assert {"id", "outcome", "cause"} <= set(evaluation.judgments().columns)
