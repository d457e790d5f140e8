"""Checking a run's offsets and its key's: in full when asked, and at a glance whenever it is scored."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from offkey.files.source import open_source
from offkey.files.texts import TextFinder
from offkey.model import Annotation, Evaluation, OffkeyError, Options, Problem, Progress, ScoredRun, Side, no_progress
from offkey.model.scoring import Digest
from offkey.model.wording import counted, listed
from offkey.offsets import has_offsets
from offkey.offsets.diagnosing import diagnose
from offkey.offsets.diagnosis import Diagnosis
from offkey.offsets.evidence import FITS, MISFITS, checkable, claimed_words, is_astray, pages_of, places_by_document
from offkey.offsets.faults import Fault, find_faults, first_faults, untold
from offkey.offsets.mending import NOTHING_ASKED, Asked
from offkey.offsets.shifts import spread

_SMALL, _FEW_TEXTS = 2_000, 200
_GLANCED_ANNOTATIONS, _GLANCED_UNITS = 2_000, 40
_FAULTS_OF_A_KIND = 3
_LOOKED_AT, _MOST_DOUBTED = 5, 12


class Findings(NamedTuple):
    diagnoses: Sequence[Diagnosis] = ()
    key_faults: Sequence[Fault] = ()
    run_faults: Sequence[Fault] = ()
    """Without those that a diagnosis accounts for."""
    unchecked: str = ""
    """A word on the documents that have no text."""
    is_complete: bool = True
    """False if only a sample was looked at."""


def check_offsets(run: ScoredRun, progress: Progress = no_progress, asked: Asked = NOTHING_ASKED) -> Findings:
    diagnoses = diagnose(run, progress, asked)
    replaced = {old: new for each in diagnoses for old, new in each.edits.replaced.items()}
    key_faults, run_faults = (_faults(side, run.text, replaced) for side in (run.key, run.side))
    return Findings(diagnoses, key_faults, run_faults, unchecked(run))


def glance(run: ScoredRun, progress: Progress = no_progress) -> Findings:
    """As `check_offsets`, but of a large corpus it tries a few spans in every document, unless those show a fault."""
    key, side = checkable(run.key), checkable(run.side)
    has_slow_texts = any(each.is_slow and not each.is_loaded for each in run.documents.values())
    if key.size + side.size <= _SMALL and len(run.documents) <= _FEW_TEXTS and not has_slow_texts:
        return check_offsets(run, progress)
    narrowed = run.but(key=key, side=side)
    filled = [unit for unit in run.units if key.units.get(unit) or side.units.get(unit)]
    sample = _sample(narrowed, spread(filled, _GLANCED_UNITS))
    if _is_doubtful(sample) and diagnose(sample, progress):
        return check_offsets(run, progress)
    if (doubted := _doubted_units(narrowed, progress)) and diagnose(_sample(narrowed, doubted), progress):
        return check_offsets(run, progress)
    faulty = (
        replace(each, units={unit: own for unit, own in each.units.items() if narrowed.digest(GLANCE, unit).has_faults})
        for each in (key, side)
    )
    key_faults, run_faults = (_faults(each, run.quick_text, {}) for each in faulty)
    return Findings((), key_faults, run_faults, is_complete=False)


class _Glance(NamedTuple):
    has_faults: bool = False
    """Or a text that cannot be read."""
    doubt: float = 0
    """How many of a few spans, from all over and from the end, look displaced."""


_SOUND = _Glance()


def _glance_at(run: ScoredRun, unit: str) -> _Glance:
    sides, document, doubt = run.annotations(unit), run.documents.get(unit), 0.0
    has_faults = any(any(find_faults(own, run.quick_text)) for own in sides) or bool(document and document.error)
    for own in sides if document and not document.is_slow else ():
        if own and (text := run.text(unit)) is not None:
            tried = [each for each in {*spread(own, _LOOKED_AT), *own[-_LOOKED_AT:]} if len(each.spans) == 1]
            astray = sum(is_astray(text, each.spans[0][:2], claimed_words(each)) for each in tried)
            doubt = max(doubt, astray / (len(tried) + 2) if astray >= 2 else 0)
    return _Glance(has_faults, doubt) if has_faults or doubt else _SOUND


GLANCE = Digest(_glance_at, follows_measure=False)


def texts_at(path: str, run: ScoredRun, encoding: str | None) -> Callable[[str], str | None]:
    """The copies that a system read, named as the source texts are. One file serves a run of one document."""
    source = open_source(path, encoding=encoding)
    finder, names = TextFinder(source), {each.document for each in run.side.annotations() if each.spans}
    if source.is_file and len(names) == 1:
        return dict.fromkeys(names, source.only_file().text()).get
    if not any(map(finder.file, names)):
        raise OffkeyError(f"It has no text for any of the run's documents, such as {listed(sorted(names), 3)}.", path)
    return lambda name: finder.document(name).needed_text()


def unchecked(run: ScoredRun) -> str:
    """Finding nothing wrong means little where there was no text to look at."""
    names = {annotation.document for annotation in run.side.annotations() if annotation.spans}
    unreadable = {
        name for name, document in run.documents.items() if name in names and not document.text and document.error
    }
    absent = sorted(name for name in names - unreadable if run.text(name) is None)
    if not absent:
        return ""
    return (
        f"No text was found for {len(absent):,} of {counted(len(names), 'document')} ({listed(absent, 3)}), so the "
        "offsets there were not checked against one. Give the texts with --text."
    )


def brief_problems(run: ScoredRun, findings: Findings) -> list[Problem]:
    """The first few faults of each kind, with no diagnosis."""
    sides = ((findings.key_faults, run.key), (findings.run_faults, run.side))
    return [problem for faults, side in sides for problem in first_faults(faults, _FAULTS_OF_A_KIND, side.path)]


def with_offsets_checked(evaluation: Evaluation, progress: Progress = no_progress) -> Evaluation:
    """The evaluation, with what a glance at the offsets shows added to each run's problems."""
    runs = []
    for run in evaluation.runs:
        findings = glance(run, progress) if has_offsets(evaluation) else Findings()
        problems = brief_problems(run, findings)
        problems += [each.problem(advice(each, evaluation.options)) for each in findings.diagnoses]
        runs.append(run.but(side=replace(run.side, problems=[*run.side.problems, *problems])) if problems else run)
    return replace(evaluation, runs=runs)


def advice(diagnosis: Diagnosis, options: Options) -> str:
    """What to type next."""
    if diagnosis.after is None:
        return "`offkey snippets` shows what they select. If the system read other copies, give `check` --run-text."
    command = f"offkey check {diagnosis.role.upper()}"
    if diagnosis.role == "run" and diagnosis.has_key:
        command += " --key KEY"
    words = ",".join(diagnosis.declaration(options))
    opening = f"Read it as it is with `{diagnosis.flag} {words}`, or write" if words else "Write"
    return f"{opening} a corrected copy with `{command} --fix OUT{' --snap' if diagnosis.snapped else ''}`."


def _faults(
    side: Side, text_of: Callable[[str], str | None], replaced: Mapping[Annotation, Annotation | None]
) -> list[Fault]:
    annotations: Iterable[Annotation] = checkable(side).annotations()
    if replaced:
        # A fault that the correction mends needs no line of its own. One that outlasts it is told as the file has it.
        originals = {replaced.get(each) or each: each for each in annotations}
        annotations = [originals[fault.annotation] for fault in find_faults(originals, text_of)]
    return untold(find_faults(annotations, text_of), side.problems)


def _doubted_units(run: ScoredRun, progress: Progress) -> list[str]:
    glances = zip(run.units, run.digests(GLANCE, progress, "Checking offsets"), strict=True)
    return [unit for _, unit in sorted((-each.doubt, unit) for unit, each in glances if each.doubt)[:_MOST_DOUBTED]]


def _sample(run: ScoredRun, units: Sequence[str]) -> ScoredRun:
    """Whole units where they are small. Texts that are slow to load are left out."""
    each = _GLANCED_ANNOTATIONS // max(len(units), 1)
    side = replace(run.side, units={unit: spread(run.annotations(unit)[1], each) for unit in units})
    key = replace(run.key, units={unit: run.annotations(unit)[0] for unit in units})
    documents = {}
    for name in {annotation.document for part in (key, side) for annotation in part.annotations()}:
        if (document := run.documents.get(name)) and (document.is_loaded or not document.is_slow):
            documents[name] = document
    return ScoredRun(key, side, run.rules, run.measure, units, documents)


def _is_doubtful(sample: ScoredRun) -> bool:
    """Whether more spans look wrong than do in a sound file, in the whole sample or in one document."""
    key = replace(sample.key, units={unit: spread(own, 50) for unit, own in sample.key.units.items()})
    for side, against in ((key, {}), (sample.side, places_by_document(sample.key.annotations()))):
        pages = pages_of(side, sample.documents, against)
        by_page = [[standing for _, standing in page.fits] for page in pages]
        standings = [standing for own in by_page for standing in own]
        usual = 0 if any(piece.words for page in pages for piece in page.pieces) else 0.12
        if (
            standings.count(FITS) < len(standings) / 2
            or standings.count(MISFITS) > usual * len(standings)
            or any(own.count(MISFITS) >= max(len(own) / 2, 4) for own in by_page)
        ):
            return True
    return False
