"""Why a key's or a run's offsets are wrong, and what they should be."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from offkey.model import (
    Annotation,
    Code,
    Edits,
    Options,
    Problem,
    Progress,
    ScoredRun,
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
_USUAL_REST = 0.1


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
    is_relative: bool = False
    """Whether all that shows is that the run is out against the key."""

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
        if (rest := len(self.suspects) - self.explained) > max(_USUAL_REST * self.spans, 1):
            sentence += f" {rest:,} would still look wrong, so that may not be the whole cause."
        if self.is_relative:
            sentence += " With no texts to check against, it may as well be the key's that are out."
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
        return Code.OFFSET_FAULT.problem(f"{self.sentence} {advice}".rstrip(), self.side.path)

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
    of_key = _diagnose_side("key", run, run, None, progress)
    sound = of_key.after if of_key and of_key.after else run
    of_run = _diagnose_side("run", run, sound, sound.key, progress)
    has_texts = any(document.has_text for document in run.documents.values())
    is_vouched_for = not (of_key or has_texts) and _lengths_agree(run.side.annotations())
    if is_vouched_for and not (of_run and _lengths_agree(of_run.edits.replaced.values())):
        # The run's ends suit its own text column, so if the two sides' differ, it is the key that is out.
        of_key, of_run = _diagnose_side("key", run, run, run.side, progress), None
    return list(filter(None, [of_key, of_run]))


def _lengths_agree(annotations: Iterable[Annotation | None]) -> bool:
    """Whether most are just as long as their text column."""
    agree = [
        len(each.text or "") == each.spans[0].end - each.spans[0].start for each in annotations if each and each.spans
    ]
    return 2 * sum(agree) > len(agree)


def _diagnose_side(
    role: str, run: ScoredRun, sound: ScoredRun, other: Side | None, progress: Progress
) -> Diagnosis | None:
    """`other` is the side whose places count as evidence."""
    side = run.key if role == "key" else run.side
    places = places_by_document(checkable(other).annotations()) if other else {}
    pages = pages_of(checkable(side), run.documents, places, progress)
    diagnosis = _diagnose_pages(role, side, pages, run, sound, progress)
    # Freeing a million spans in one go would hold up the window's thread as well.
    while places:
        places.popitem()
    while pages:
        pages.pop()
    return diagnosis


def _diagnose_pages(
    role: str, side: Side, pages: Sequence[Page], run: ScoredRun, sound: ScoredRun, progress: Progress
) -> Diagnosis | None:
    convention = PLAIN.declared(side.account.convention)
    spans = sum(len(page.pieces) for page in pages)
    with_text = sum(len(page.pieces) for page in pages if page.text is not None)
    too_many = max(TOO_MANY_MISFITS * with_text, _FEWEST_MISFITS)
    trial = find_correction(pages, Counting.of(convention), progress)
    if trial and sum(standing == MISFITS for fits in trial.fits.values() for _, standing in fits) < too_many:
        slips = slips_of(trial.correction, convention, _shifts(trial), _trimmed_edges(trial))
        edits = Edits(_replacements(trial, side))
        corrected = _edited(side, edits.replaced)
        after = sound.but(key=corrected) if role == "key" else sound.but(side=corrected)
        mends_lengths = _lengths_agree(edits.replaced.values()) and not _lengths_agree(edits.replaced)
        is_relative = role == "run" and not (with_text or mends_lengths)
        return Diagnosis(
            role,
            side,
            slips,
            list(_suspects(trial)),
            spans=spans,
            edits=edits,
            before=run,
            after=after,
            is_relative=is_relative,
        )

    misfits = [piece for page in pages for piece, fit in zip(page.pieces, page.fits, strict=True) if fit[1] == MISFITS]
    if role == "key" and len(misfits) >= too_many:
        # Some schemes mark parts of words, and a run that marks the same parts vouches for them.
        agreed = places_by_document(run.side.annotations())
        misfits = [each for each in misfits if each.words or each.now not in agreed.get(each.annotation.document, ())]
    if len(misfits) < too_many:
        return None
    suspects = [Suspect(piece.annotation, piece.position, None, False) for piece in misfits]
    return Diagnosis(role, side, (), suspects, spans=with_text, edits=Edits({}), before=run, after=None)


def _suspects(trial: Trial) -> Iterator[Suspect]:
    for page, places in trial.places.items():
        for piece, place, before, after in zip(page.pieces, places, page.fits, trial.fits[page], strict=True):
            is_mended = after[1] != MISFITS and (improves(before, after) or after[1] < before[1])
            # Trimming alone explains a span even where its text column is wrong for another reason.
            is_trimmed = trial.correction.trims and after[0] > before[0] and _is_trimmed(place, piece.now, page)
            is_explained = is_mended or is_trimmed
            if is_explained or before[1] == MISFITS:
                yield Suspect(piece.annotation, piece.position, None if place == piece.now else place, is_explained)


def _is_trimmed(place: Place, before: Place, page: Page) -> bool:
    text = page.text or ""
    return before[0] <= place[0] and text[slice(*before)].strip() == text[slice(*place)]


def _shifts(trial: Trial) -> list[int]:
    """Of each document. One whose text column holds every span in place has none."""
    correction = trial.correction
    return [
        (correction.shifts.get(page.name, correction.shift) if places != [piece.now for piece in page.pieces] else 0)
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
    convention = PLAIN.declared(side.account.convention)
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
