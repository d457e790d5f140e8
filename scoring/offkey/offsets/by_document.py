"""Finding the rule of each document, where no one rule suits them all.

Rules compete on the worst documents. One that holds there needs less evidence in the others.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import log
from typing import NamedTuple

from offkey.model import Progress
from offkey.offsets.conventions import Convention
from offkey.offsets.evidence import MISFITS, Fit, Page, Piece, count_misfits
from offkey.offsets.habits import Habits
from offkey.offsets.restarts import restarts
from offkey.offsets.rules import Attempt, Rule, lengths, miscountings, steps, token_numbers
from offkey.offsets.search import DOING, TOO_MANY_MISFITS, improves
from offkey.offsets.shifts import spread
from offkey.offsets.words import CLEAN_EDGE

DOUBTFUL = 4
_SEARCHED_AT_ONCE, _SAMPLED_PIECES, _FINALISTS = 12, 10, 6
_MARGIN, _CLOSE = 6, 3


class Start(NamedTuple):
    """How a document stands before the search: as it is, or under the rule of the whole corpus."""

    fits: Sequence[Fit]
    points: int


class _Tried(NamedTuple):
    attempt: Attempt
    gain: float
    is_whole: bool
    """Whether it leaves no doubt."""


def doubt(page: Page, fits: Sequence[Fit]) -> float:
    """In points, that of the worst stretch of spans. Displaced spans come together, and a tagger's slips do not."""
    if not count_misfits(fits):
        return 0
    worst = running = 0.0
    for piece, (points, standing) in sorted(zip(page.pieces, fits, strict=True), key=lambda each: each[0].now):
        lost = 0
        if standing == MISFITS:
            lost = 2 * CLEAN_EDGE if _opens_elsewhere(page, piece) else max(2 * CLEAN_EDGE - points, 0)
        running = max(running + lost - CLEAN_EDGE / 2, 0)
        worst = max(worst, running)
    return worst


def _opens_elsewhere(page: Page, piece: Piece) -> bool:
    """Tokenizers garble the text column of spans that are in the right place, but seldom its first letters."""
    return bool(piece.words and (page.text or "")[slice(*piece.now)].lstrip()[:2] != piece.words.lstrip()[:2])


def rules_by_document(starts: Mapping[Page, Start], declared: Convention, progress: Progress) -> dict[Page, Attempt]:
    """For those that a rule mends further."""
    doubts = {page: doubt(page, start.fits) for page, start in starts.items() if count_misfits(start.fits)}
    waiting = sorted(doubts, key=lambda page: (-doubts[page], page.name))
    search = _Search(starts, declared, progress)
    searched: set[Page] = set()
    while batch := [page for page in waiting if doubts[page] >= DOUBTFUL and page not in searched][:_SEARCHED_AT_ONCE]:
        searched.update(batch)
        if not (found := search.rules_for(batch)):
            break
        search.spread_over(found, waiting)
        waiting = [page for page in waiting if not (page in search.best and search.best[page][1].is_whole)]
    return search.settled()


class _Search:
    def __init__(self, starts: Mapping[Page, Start], declared: Convention, progress: Progress) -> None:
        self.best: dict[Page, tuple[Rule, _Tried]] = {}
        self._starts = starts
        self._declared = declared
        self._progress = progress
        self._contested: dict[tuple[Rule, Page], _Tried] = {}
        habits = Habits(list(starts))
        self._others = [lengths(declared), *token_numbers(habits), steps(declared), *restarts(habits)]

    def rules_for(self, batch: Sequence[Page]) -> list[Rule]:
        """The best first, each judged by what it adds to those before it."""
        self._contested, documents = {}, len(self._starts)
        rules = [*miscountings([page.opening() for page in batch], self._declared), *self._others]
        gains: dict[Rule, dict[Page, float]] = {rule: {} for rule in rules}
        for done, page in enumerate(batch):
            self._progress(DOING, done, len(batch))
            for rule, tried in self._contest(page, rules):
                gains[rule][page], self._contested[rule, page] = tried.gain, tried
        reached = {page: self.best[page][1].gain if page in self.best else 0 for page in batch}

        def worth(rule: Rule) -> float:
            """Among many documents, chance alone would let a rule mend one."""
            added = sorted((gain - reached[page] for page, gain in gains[rule].items()), reverse=True)
            sizes = range(1, len(added) + 1)
            return (
                max((sum(added[:n]) - n * min(2 * log(documents / n), 2 * CLEAN_EDGE) for n in sizes), default=0)
                - rule.cost
            )

        found = []
        while worth(rule := max(rules, key=worth)) >= _MARGIN:
            found.append(rule)
            reached |= {page: max(gain, reached[page]) for page, gain in gains[rule].items()}
        return found

    def spread_over(self, rules: Sequence[Rule], pages: Sequence[Page]) -> None:
        for done, page in enumerate(pages):
            self._progress(DOING, done, len(pages))
            for rule in rules:
                known = self.best[page][1] if page in self.best else None
                if known and known.is_whole and (known.attempt.cost == 0 or page.pieces[0].words):
                    break
                tried = self._contested.get((rule, page)) or self._try(rule, page)
                if tried and tried.gain >= (known.gain if known else 0) + _CLOSE:
                    self.best[page] = rule, tried

    def settled(self) -> dict[Page, Attempt]:
        """A choice that was open may be clear now that the other documents have shown what spans are like."""
        again = {
            page: self._try(rule, page)
            for page, (rule, tried) in self.best.items()
            if tried.attempt.unsure and not page.pieces[0].words
        }
        return {page: (again.get(page) or tried).attempt for page, (_, tried) in self.best.items()}

    def _contest(self, page: Page, rules: Sequence[Rule]) -> Iterator[tuple[Rule, _Tried]]:
        opening = page.opening()
        lost = [piece for piece, fit in zip(opening.pieces, opening.fits, strict=True) if fit[1] == MISFITS]
        sample = [*spread(lost, _SAMPLED_PIECES), *spread(opening.pieces, _SAMPLED_PIECES // 2)]
        points = {
            rule: _points(rule, opening, sample) - rule.cost / 4 for rule in rules if rule.takes_a_sample and sample
        }
        is_explained = False
        for rule in sorted(points, key=points.__getitem__, reverse=True)[:_FINALISTS]:
            if tried := self._try(rule, page):
                is_explained |= tried.is_whole and tried.attempt.cost == 0
                yield rule, tried
        for rule in () if is_explained else rules:
            if not rule.takes_a_sample and (tried := self._try(rule, page)):
                yield rule, tried
                if tried.is_whole and page.pieces[0].words:
                    return

    def _try(self, rule: Rule, page: Page) -> _Tried | None:
        attempt, start = rule.attempt(page, page.pieces), self._starts[page]
        if attempt is None:
            return None
        fits = list(page.fits)
        # Many annotations on one word are still one piece of evidence.
        changes: dict[object, tuple[Fit, Fit]] = {}
        for index, (piece, place) in enumerate(zip(page.pieces, attempt.places, strict=True)):
            if place != piece.now:
                fits[index] = page.fit(place, piece.words)
                changes[piece.now, place] = page.fits[index], fits[index]
        better = sum(improves(before, after) for before, after in changes.values())
        worse = sum(improves(after, before) for before, after in changes.values())
        lost = sum(after[1] == MISFITS for _, after in changes.values())
        gain = sum(after[0] - before[0] for before, after in changes.values()) - start.points - attempt.cost
        holds = gain > 0 and better >= max(4 * worse, 0.4 * len(changes)) and lost < TOO_MANY_MISFITS * len(changes)
        return _Tried(attempt, gain, doubt(page, fits) < DOUBTFUL) if holds else None


def _points(rule: Rule, page: Page, pieces: Sequence[Piece]) -> float:
    if attempt := rule.attempt(page, pieces):
        return sum(page.fit(place, p.words)[0] for p, place in zip(pieces, attempt.places, strict=True)) - attempt.cost
    return 0
