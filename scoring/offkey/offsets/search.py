"""Choosing the correction that the evidence supports, if there is one.

Candidates compete on a sample of the worst documents. The winner must then hold on every span, which is what keeps
a run that is merely poor from being told that its offsets are wrong.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from offkey.model import Progress
from offkey.offsets.correction import SHIFT_COST, SLIPS, Correction
from offkey.offsets.counting import Counting
from offkey.offsets.evidence import FITS, MISFITS, Fit, Page, Piece, count_misfits
from offkey.offsets.shifts import likely_shifts, spread
from offkey.offsets.words import CLEAN_EDGE, Place

Sample: TypeAlias = Sequence[tuple[Page, Sequence[Piece]]]

TOO_MANY_MISFITS = 0.4
"""Real runs with right offsets have up to a fifth of their spans cut inside a word or at odds with their text."""

_SAMPLE_PAGES, _SAMPLE_PIECES, _VOTERS, _FINALISTS = 12, 300, 36, 8
_MARGIN = 9
_LEAST_TRIMMED = 0.05
DOING = "Looking for the cause of wrong offsets"


class Trial(NamedTuple):
    """A correction, tried on every span."""

    correction: Correction
    places: dict[Page, list[Place]]
    fits: dict[Page, list[Fit]]
    held: dict[Page, dict[int, Place]]
    worth: int
    """The points gained, less the correction's cost and one for each span that it must make an exception of."""
    holds: bool


def improves(before: Fit, after: Fit) -> bool:
    return after[0] - before[0] >= CLEAN_EDGE


def find_correction(pages: Sequence[Page], declared: Counting, progress: Progress) -> Trial | None:
    search = _Search(pages, declared, progress)
    best: Trial | None = None
    sample: Sample = []
    tried: list[Correction] = []
    # The second round adds the documents that the first left wrong, as they may tell two accounts apart.
    for _ in range(2):
        fits = best.fits if best else {page: page.fits for page in pages}
        taken = {page.name for page, _ in sample}
        fresh = _worst({page: own for page, own in fits.items() if page.name not in taken})
        if not fresh:
            break
        sample = [*sample, *fresh]
        for correction in search.candidates(sample):
            if correction not in tried:
                tried.append(correction)
                trial = search.trial(correction)
                if trial.holds and (best is None or trial.worth > best.worth):
                    best = trial
        if best is None or not any(map(_is_astray, best.fits.values())):
            break
    return best


def _worst(fits: dict[Page, list[Fit]]) -> Sample:
    doubt = {page: sum(standing**2 for _, standing in own) / (len(own) + 5) for page, own in fits.items()}
    chosen = sorted(filter(doubt.__getitem__, doubt), key=lambda page: (-doubt[page], page.name))[:_SAMPLE_PAGES]
    return [(page, _some_of(page, _SAMPLE_PIECES // len(chosen))) for page in map(Page.opening, chosen)]


def _some_of(page: Page, most: int) -> Sequence[Piece]:
    return spread(sorted(page.pieces, key=lambda piece: piece.counted), most)


def _is_astray(fits: Sequence[Fit]) -> bool:
    return 2 * sum(standing != FITS for _, standing in fits) >= len(fits)


def _fits(correction: Correction, page: Page, pieces: Sequence[Piece]) -> list[Fit]:
    return [page.fit(place, piece.words) for piece, place in zip(pieces, correction.places(page, pieces), strict=True)]


def _points(correction: Correction, page: Page, pieces: Sequence[Piece]) -> int:
    return sum(points for points, _ in _fits(correction, page, pieces))


class _Search:
    def __init__(self, pages: Sequence[Page], declared: Counting, progress: Progress) -> None:
        self._pages = pages
        self._declared = declared
        self._progress = progress
        self._as_is = Correction(declared)
        self._points: dict[object, int] = {}

    def candidates(self, sample: Sample) -> Iterator[Correction]:
        """The best corrections for all documents alike, and the best that shifts each by its own amount."""
        countings = self._countings(sample)
        common = self._best_in_common(sample, countings)
        worth, unchanged = self._worth(common, sample), self._worth(self._as_is, sample)
        if worth > unchanged:
            yield self._without_needless_trimming(common)
        # Among a few spans a shift can mimic a way of counting, and then fail for want of evidence.
        unshifted = max(map(Correction, countings), key=lambda each: self._worth(each, sample))
        if unshifted != common and self._worth(unshifted, sample) > max(worth - SHIFT_COST, unchanged):
            yield unshifted
        if not any(_is_astray(_fits(common, page, pieces)) for page, pieces in sample):
            return
        bases = [Correction(each) for each in countings if each.departures(self._declared) <= 1]
        bases += [common._replace(trims=False), self._as_is._replace(overshoot=-1)]
        pages = [page for page, _ in sample]
        shifted = [base._replace(shifts=self._own_shifts(base, pages)) for base in bases]
        best = max(shifted, key=lambda each: self._worth(each, sample))
        if best.shifts and self._worth(best, sample) > max(worth, unchanged):
            yield best._replace(shifts=self._own_shifts(best, self._pages))

    def trial(self, correction: Correction) -> Trial:
        places, fits, held = {}, {}, {}
        moved = better = worse = lost = gain = 0
        for done, page in enumerate(self._pages):
            self._progress(DOING, done, len(self._pages))
            places[page], held[page] = correction.careful_places(page, page.pieces)
            gain -= len(held[page])
            own = fits[page] = list(page.fits)
            weighed: set[Place] = set()
            for index, (piece, place) in enumerate(zip(page.pieces, places[page], strict=True)):
                if place != piece.now:
                    before, after = own[index], page.fit(place, piece.words)
                    own[index] = after
                    # Many annotations on one word are still one piece of evidence.
                    if piece.now in weighed:
                        continue
                    weighed.add(piece.now)
                    moved += 1
                    better += improves(before, after)
                    worse += improves(after, before)
                    lost += after[1] == MISFITS
                    gain += after[0] - before[0]
        worth = gain - correction.cost(self._declared)
        holds = (
            worth >= _MARGIN
            and better >= max(4 * worse, 0.15 * moved, self._fewest_explained(correction, moved))
            and lost < TOO_MANY_MISFITS * moved
        )
        return Trial(correction, places, fits, held, worth, holds)

    def _fewest_explained(self, correction: Correction, moved: int) -> float:
        """A way of counting may touch a single span. Any other account must mend more than it was fitted to."""
        slips = correction.slips(self._declared)
        if slips == 1 and correction.counting != self._declared and not correction.shifts:
            return 1
        fewest = 2 * slips + (abs(correction.shift) > 1) + 1.5 * len(correction.shifts)
        if not any(page.text for page in self._pages):
            return max(2 * fewest, 0.25 * moved)
        is_partial = not correction.shifts and 2 * moved < sum(
            len({each.now for each in page.pieces}) for page in self._pages
        )
        return max(fewest, 5 * is_partial)

    def _countings(self, sample: Sample) -> list[Counting]:
        """Of those that come to the same thing in the sample, the simplest."""
        pages = [page for page, _ in sample if page.text]
        distinct: dict[tuple[int, ...], Counting] = {}
        texts = [page.text or "" for page in pages]
        for counting in self._declared.alternatives(texts, any(page.has_bom for page in pages)):
            self._progress(DOING, 0, 1)
            distinct.setdefault(tuple(page.scale(counting).outline for page in pages), counting)
        return list(distinct.values())

    def _best_in_common(self, sample: Sample, countings: Sequence[Counting]) -> Correction:
        voters = [(page, spread(pieces, max(_VOTERS // len(sample), 3))) for page, pieces in sample]
        entrants = []
        for counting in countings:
            self._progress(DOING, 0, 1)
            slips = dict.fromkeys([*SLIPS, *likely_shifts(voters, counting, (0, -1, 1))])
            entrants += [Correction(counting, shift, overshoot) for shift, overshoot in slips]
        finalists = sorted(entrants, key=lambda each: -self._worth(each, voters))[:_FINALISTS]
        finalists += [Correction(counting) for counting in countings]
        finalists += [each._replace(trims=True) for each in finalists]
        return max(finalists, key=lambda each: self._worth(each, sample))

    def _worth(self, correction: Correction, sample: Sample) -> int:
        return sum(self._points_on(correction, *each) for each in sample) - correction.cost(self._declared)

    def _points_on(self, correction: Correction, page: Page, pieces: Sequence[Piece]) -> int:
        """Many corrections come to the same on any one page."""
        shift = correction.shifts.get(page.name, correction.shift)
        effect = (
            page,
            tuple(pieces),
            page.scale(correction.counting).outline,
            shift,
            correction.overshoot,
            correction.trims,
        )
        if effect not in self._points:
            places, held = correction.careful_places(page, pieces)
            fits = (page.fit(place, piece.words) for piece, place in zip(pieces, places, strict=True))
            self._points[effect] = sum(points for points, _ in fits) - len(held)
        return self._points[effect]

    def _without_needless_trimming(self, correction: Correction) -> Correction:
        """A stray blank here and there is the annotator's own doing."""
        if not correction.trims:
            return correction
        plain = correction._replace(trims=False)
        trimmed = sum(
            one != other
            for page in self._pages
            for one, other in zip(correction.places(page, page.pieces), plain.places(page, page.pieces), strict=True)
        )
        return correction if trimmed >= _LEAST_TRIMMED * sum(len(page.pieces) for page in self._pages) else plain

    def _own_shifts(self, base: Correction, pages: Sequence[Page]) -> dict[str, int]:
        base = base._replace(shifts={})
        shifts = {}
        for done, page in enumerate(pages):
            self._progress(DOING, done, len(pages))
            pieces = _some_of(page, 30)
            if not _is_astray(_fits(base, page, pieces)):
                continue
            likely = likely_shifts([(page, spread(pieces, 12))], base.counting, [base.overshoot])
            options = [base._replace(shift=shift) for shift in dict.fromkeys([0, *(shift for shift, _ in likely)])]
            points = {each.shift: _points(each, page, pieces) for each in options}
            best = max(options, key=lambda each: (points[each.shift], -abs(each.shift)))
            gain = points[best.shift] - _points(base, page, pieces)
            is_alone = list(points.values()).count(points[best.shift]) == 1
            if gain > 0 and (not best.shift or _is_convincing(best, gain, is_alone, page, pieces)):
                shifts[page.name] = best.shift
            elif base.shift and not _mostly_fit(base, page, pieces):
                # The other documents' shift is wrong here, and its own is unknown, so it stays as it is.
                shifts[page.name] = 0
        return shifts


def _is_convincing(correction: Correction, gain: int, is_alone: bool, page: Page, pieces: Sequence[Piece]) -> bool:
    """Whether a document's own shift is more than the best of many guesses."""
    standings = [standing for _, standing in _fits(correction, page, pieces)]
    if page.text is None:
        return gain > 2 * SHIFT_COST and 2 * standings.count(FITS) >= len(pieces)
    if (page.key or pieces[0].words) and standings.count(FITS) == len(pieces):
        return True
    return is_alone and gain > SHIFT_COST and _mostly_fit(correction, page, pieces)


def _mostly_fit(correction: Correction, page: Page, pieces: Sequence[Piece]) -> bool:
    return 4 * count_misfits(_fits(correction, page, pieces)) <= len(pieces)
