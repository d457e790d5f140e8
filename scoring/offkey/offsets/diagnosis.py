"""Why a key's or a run's offsets are wrong, and what they should be."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from offkey.model import (
    Annotation,
    Edits,
    Options,
    Problem,
    Progress,
    ScoredRun,
    Severity,
    Side,
    Span,
    no_progress,
    rewrite,
)
from offkey.model.measure import score_text, score_title
from offkey.model.records import Record
from offkey.model.wording import counted, listed
from offkey.offsets.causes import Slip, slips_of
from offkey.offsets.conventions import PLAIN, Ruler
from offkey.offsets.counting import Counting
from offkey.offsets.evidence import MISFITS, Page, Place, checkable, pages_of, places_by_document
from offkey.offsets.search import TOO_MANY_MISFITS, Trial, find_correction, improves

UNEXPLAINED = "unexplained"

_FEWEST_MISFITS = 5


class Suspect(NamedTuple):
    annotation: Annotation
    position: int
    """Which of its spans."""
    would_be: Place | None
    """None if the correction does not move it."""
    is_explained: bool


@dataclass(frozen=True, eq=False)
class Diagnosis:
    role: str
    """`key` or `run`."""
    side: Side
    slips: Sequence[Slip]
    """Empty when no rule explains the damage."""
    suspects: Sequence[Suspect]
    spans: int
    edits: Edits
    before: ScoredRun
    after: ScoredRun | None
    """With this side corrected and, if the key needs it too, the key. None when there is no correction."""

    @property
    def cause(self) -> str:
        return listed([slip.name for slip in self.slips]) or UNEXPLAINED

    @cached_property
    def explained(self) -> int:
        return sum(suspect.is_explained for suspect in self.suspects)

    @property
    def has_key(self) -> bool:
        return bool(self.before.key.name)

    @cached_property
    def sentence(self) -> str:
        if self.after is None:
            return (
                f"The {self.role}'s offsets do not fit its texts: {len(self.suspects):,} of "
                f"{counted(self.spans, 'span')} cut a word, miss their words or lie outside the text. No rule explains "
                "that, so there is no fix to offer. Check that these are the very texts that were annotated."
            )
        sentence = (
            f"The {self.role}'s offsets {listed([slip.clause for slip in self.slips])}. "
            f"That explains {self.explained:,} of {counted(len(self.suspects), 'suspect span')}."
        )
        if not self.has_key:
            return sentence
        lead = self.before.measure.lead
        now, then = (score_text(lead, run.headline.scores[lead]) for run in (self.before, self.after))
        which = (
            "With both sides corrected" if self.role == "run" and self.after.key is not self.before.key else "Corrected"
        )
        return f"{sentence} {which}, {score_title(lead)} would " + (
            f"stay {now}." if now == then else f"be {then} instead of {now}."
        )

    @property
    def option(self) -> str:
        return "key_offsets" if self.role == "key" else "offsets"

    @property
    def flag(self) -> str:
        return "--" + self.option.replace("_", "-")

    def declaration(self, options: Options) -> tuple[str, ...]:
        """The value of `option` that reads the file rightly as it stands, or nothing if none can."""
        words = [slip.word for slip in self.slips]
        return (*options[self.option], *words) if words and all(words) else ()

    @cached_property
    def preview(self) -> ScoredRun | None:
        """`after`, under a name that shows it is not the run as given."""
        if self.after and self.after.side is self.before.side:
            return self.after.but(side=replace(self.after.side, name=f"{self.after.name} (key corrected)"))
        return self.after

    def problem(self, advice: str = "") -> Problem:
        return Problem(Severity.WARNING, f"{self.sentence} {advice}".rstrip(), self.side.path)

    def record(self) -> Record:
        return {
            "side": self.role,
            "name": self.before.name,
            "cause": self.cause,
            "explained": self.explained,
            "suspect": len(self.suspects),
            "f1_before": self.before.headline.f1 if self.has_key else None,
            "f1_after": self.after.headline.f1 if self.has_key and self.after else None,
            "message": self.sentence,
        }


def diagnose(run: ScoredRun, progress: Progress = no_progress) -> list[Diagnosis]:
    """The key's diagnosis, if it needs one, and then the run's. The run is checked against the corrected key."""
    of_key = _diagnose_side("key", run.key, run, run, progress)
    sound = of_key.after if of_key and of_key.after else run
    return list(filter(None, [of_key, _diagnose_side("run", run.side, run, sound, progress)]))


def _diagnose_side(role: str, side: Side, run: ScoredRun, sound: ScoredRun, progress: Progress) -> Diagnosis | None:
    key = places_by_document(checkable(sound.key).annotations()) if role == "run" else {}
    pages = pages_of(checkable(side), run.documents, key, progress)
    convention = PLAIN.declared(side.convention)
    spans = sum(len(page.pieces) for page in pages)
    with_text = sum(len(page.pieces) for page in pages if page.text is not None)
    too_many = max(TOO_MANY_MISFITS * with_text, _FEWEST_MISFITS)
    trial = find_correction(pages, Counting.of(convention), progress)
    if trial and sum(standing == MISFITS for fits in trial.fits.values() for _, standing in fits) < too_many:
        slips = slips_of(trial.correction, convention, _shifts(trial), _trimmed_edges(trial))
        edits = Edits(_replacements(trial, side))
        corrected = _edited(side, edits.replaced)
        after = sound.but(key=corrected) if role == "key" else sound.but(side=corrected)
        return Diagnosis(role, side, slips, list(_suspects(trial)), spans, edits, run, after)

    misfits = [piece for page in pages for piece, fit in zip(page.pieces, page.fits, strict=True) if fit[1] == MISFITS]
    if role == "key" and len(misfits) >= too_many:
        # Some schemes mark parts of words, and a run that marks the same parts vouches for them.
        agreed = places_by_document(run.side.annotations())
        misfits = [each for each in misfits if each.words or each.now not in agreed.get(each.annotation.document, ())]
    if len(misfits) < too_many:
        return None
    suspects = [Suspect(piece.annotation, piece.position, None, False) for piece in misfits]
    return Diagnosis(role, side, (), suspects, with_text, Edits({}), run, None)


def _suspects(trial: Trial) -> Iterator[Suspect]:
    for page, places in trial.places.items():
        for piece, place, before, after in zip(page.pieces, places, page.fits, trial.fits[page], strict=True):
            # Trimming explains a span even where its text column is wrong for another reason.
            is_trimmed = trial.correction.trims and after[0] > before[0]
            is_explained = improves(before, after) or after[1] < before[1] or is_trimmed
            if is_explained or before[1] == MISFITS:
                yield Suspect(piece.annotation, piece.position, None if place == piece.now else place, is_explained)


def _shifts(trial: Trial) -> list[int]:
    """Of each document. One whose text column holds every span in place has none."""
    correction = trial.correction
    return [
        correction.shifts.get(page.name, correction.shift) * (places != [piece.now for piece in page.pieces])
        for page, places in trial.places.items()
    ]


def _trimmed_edges(trial: Trial) -> str:
    starts = ends = 0
    untrimmed = trial.correction._replace(trims=False)
    for page, places in trial.places.items() if trial.correction.trims else ():
        for (start, end), place in zip(untrimmed.places(page, page.pieces), places, strict=True):
            starts += start < place[0]
            ends += end > place[1]
    return "the start" if starts > 10 * ends else "the end" if ends > 10 * starts else "an edge"


def _replacements(trial: Trial, side: Side) -> dict[Annotation, Annotation]:
    convention = PLAIN.declared(side.convention)
    replaced = {}
    for page, places in trial.places.items():
        ruler = Ruler(convention, page.text)
        for annotation, spans in _moved(page, places).items():
            written = spans if ruler.is_plain else tuple(map(ruler.to_written, spans))
            words = annotation.text.strip() if annotation.text and trial.correction.trims else annotation.text
            replaced[annotation] = replace(
                annotation, spans=spans, written=None if written == spans else written, text=words
            )
    return replaced


def _moved(page: Page, places: Sequence[Place]) -> dict[Annotation, tuple[Span, ...]]:
    moved: dict[Annotation, tuple[Span, ...]] = {}
    for (annotation, position, now, _, _), place in zip(page.pieces, places, strict=True):
        if place != now:
            spans = moved.get(annotation, annotation.spans)
            moved[annotation] = (*spans[:position], Span(*place, spans[position].role), *spans[position + 1 :])
    return moved


def _edited(side: Side, replaced: Mapping[Annotation, Annotation | None]) -> Side:
    results = rewrite(side.annotations(), lambda annotation: replaced.get(annotation, annotation))
    units = {unit: [results[each] or each for each in annotations] for unit, annotations in side.units.items()}
    return replace(side, name=f"{side.name} (corrected)", units=units)
