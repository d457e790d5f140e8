"""Checking a run's offsets and its key's: in full when asked, and at a glance whenever it is scored."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from offkey.model import Annotation, Evaluation, Options, Problem, Progress, ScoredRun, Severity, Side, no_progress
from offkey.model.wording import counted, listed
from offkey.offsets.diagnosis import Diagnosis, diagnose
from offkey.offsets.evidence import FITS, MISFITS, pages_of, places_by_document
from offkey.offsets.faults import Fault, find_faults, first_faults
from offkey.offsets.shifts import spread

GLANCED_UNITS = 40

_GLANCED_ANNOTATIONS = 2_000
_TINY = 300
_FAULTS_OF_A_KIND = 3


class Findings(NamedTuple):
    diagnoses: Sequence[Diagnosis] = ()
    key_faults: Sequence[Fault] = ()
    run_faults: Sequence[Fault] = ()
    """Without those that a diagnosis accounts for."""


def has_offsets(evaluation: Evaluation) -> bool:
    """Inline markup has none to get wrong."""
    return "offsets" in evaluation.options


def check_offsets(run: ScoredRun, progress: Progress = no_progress) -> Findings:
    return _findings(run, diagnose(run, progress), run.text)


def glance(run: ScoredRun, progress: Progress = no_progress) -> Findings:
    """As `check_offsets`, but it reads only a sample of the texts unless that sample shows a fault of the whole."""
    sample = _sample(run)
    is_tiny = sum(len(own) for side in (run.key, run.side) for own in side.units.values()) <= _TINY
    if (is_tiny or _is_doubtful(sample)) and diagnose(sample, progress):
        return check_offsets(run, progress)
    read = {each.document for side in (sample.key, sample.side) for each in side.annotations()}
    return _findings(run, (), lambda document: sample.text(document) if document in read else None)


def unchecked_note(run: ScoredRun) -> Problem | None:
    """Finding nothing wrong means little where there was no text to look at."""
    names = {annotation.document for annotation in run.side.annotations() if annotation.spans}
    absent = sorted(name for name in names if run.text(name) is None)
    if not absent:
        return None
    message = (
        f"No text was found for {len(absent):,} of {counted(len(names), 'document')} ({listed(absent, 3)}), so the "
        "offsets there were not checked against one. Give the texts with --text."
    )
    return Problem(Severity.NOTE, message, run.side.path)


def brief_problems(run: ScoredRun, findings: Findings) -> list[Problem]:
    """The first few faults of each kind, with no diagnosis."""
    sides = ((findings.key_faults, run.key), (findings.run_faults, run.side))
    return [problem for faults, side in sides for problem in first_faults(faults, _FAULTS_OF_A_KIND, side.path)]


def with_offsets_checked(evaluation: Evaluation) -> Evaluation:
    """The evaluation, with what a glance at the offsets shows added to each run's problems."""
    runs = []
    for run in evaluation.runs:
        findings = glance(run) if has_offsets(evaluation) else Findings()
        problems = brief_problems(run, findings)
        problems += [each.problem(advice(each, evaluation.options)) for each in findings.diagnoses]
        runs.append(run.but(side=replace(run.side, problems=[*run.side.problems, *problems])) if problems else run)
    return replace(evaluation, runs=runs)


def advice(diagnosis: Diagnosis, options: Options) -> str:
    """What to type next."""
    if diagnosis.after is None:
        return "`offkey snippets` shows what they select."
    command = "offkey check KEY" if diagnosis.role == "key" else "offkey check RUN" + " --key KEY" * diagnosis.has_key
    words = ",".join(diagnosis.declaration(options))
    otherwise = f", or read it as it is with `--{diagnosis.option.replace('_', '-')} {words}`" if words else ""
    return f"Write a corrected copy with `{command} --fix OUT`{otherwise}."


def _findings(run: ScoredRun, diagnoses: Sequence[Diagnosis], text_of: Callable[[str], str | None]) -> Findings:
    replaced = {old: new for each in diagnoses for old, new in each.edits.replaced.items()}

    def faults(side: Side) -> list[Fault]:
        # A fault that the correction mends needs no line of its own. One that outlasts it is told as the file has it.
        originals = {replaced.get(each) or each: each for each in side.annotations()} if replaced else {}
        annotations: Iterable[Annotation] = side.annotations()
        if originals:
            annotations = [originals[fault.annotation] for fault in find_faults(originals, text_of)]
        return list(find_faults(annotations, text_of))

    return Findings(diagnoses, faults(run.key), faults(run.side))


def _sample(run: ScoredRun) -> ScoredRun:
    """Whole units where they are small. Texts that are slow to load are left out."""
    units = spread([unit for unit in run.units if any(run.annotations(unit))], GLANCED_UNITS)
    each = _GLANCED_ANNOTATIONS // max(len(units), 1)
    side = replace(run.side, units={unit: spread(run.annotations(unit)[1], each) for unit in units})
    key = replace(run.key, units={unit: run.annotations(unit)[0] for unit in units})
    documents = {}
    for name in {annotation.document for part in (key, side) for annotation in part.annotations()}:
        if (document := run.documents.get(name)) and (document.is_loaded or not document.is_slow):
            documents[name] = document
    return ScoredRun(key, side, run.rules, run.measure, units, documents)


def _is_doubtful(sample: ScoredRun) -> bool:
    """Whether more spans look wrong than do in a sound file."""
    key = replace(sample.key, units={unit: spread(own, 50) for unit, own in sample.key.units.items()})
    for side, against in ((key, {}), (sample.side, places_by_document(sample.key.annotations()))):
        pages = pages_of(side, sample.documents, against)
        standings = [fit[1] for page in pages for fit in page.fits]
        has_words = any(piece.words for page in pages for piece in page.pieces)
        is_mostly_unconfirmed = standings.count(FITS) < len(standings) / 2
        if is_mostly_unconfirmed or standings.count(MISFITS) > (0.02 if has_words else 0.12) * len(standings):
            return True
    return False
