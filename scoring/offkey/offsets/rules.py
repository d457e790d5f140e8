"""The rules by which one document's offsets may have gone wrong. None looks at the key."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby, pairwise, product
from math import log
from typing import NamedTuple

from offkey.offsets.causes import LENGTHS, OWN_SHIFT, PART_WAY, TOKENS, Slip, shift_text, slips_of
from offkey.offsets.choosing import choose
from offkey.offsets.conventions import Convention
from offkey.offsets.correction import SHIFT_COST, SLIPS, Correction
from offkey.offsets.counting import Counting
from offkey.offsets.evidence import MISFITS, Page, Piece
from offkey.offsets.habits import Habits
from offkey.offsets.shifts import likely_shifts, spread
from offkey.offsets.words import Place

_TOKENIZERS = {
    r"\S+": "parted by blank space",
    r"\w+|[^\w\s]": "with each mark of punctuation as one",
    r"\w+(?:[-'’.,/]\w+)*|[^\w\s]": "with punctuation as tokens except inside words",
    r"\w+": "not counting punctuation",
}
_LONGEST_IN_TOKENS, _MOST_ODDNESS = 60, 2
_STEP_COST, _MOST_STEPS = 5, 3


class Attempt(NamedTuple):
    places: Sequence[Place]
    slips: Sequence[Slip]
    cost: float = 0
    """Of what was fitted to this document alone."""
    detail: str = ""
    unsure: Collection[int] = ()
    """The pieces that the rule would suit as well in another place."""
    is_fitted: bool = False
    """Whether the rule left a choice of where spans go."""


class Rule(NamedTuple):
    cost: int
    """Of supposing it at all, in however many documents."""
    attempt: Callable[[Page, Sequence[Piece]], Attempt | None]
    takes_a_sample: bool = True
    """Whether each piece's place is independent of the others'."""


def miscountings(pages: Sequence[Page], declared: Convention) -> Iterator[Rule]:
    expected = Counting.of(declared)
    countings = expected.alternatives([page.text or "" for page in pages], any(page.has_bom for page in pages))
    for counting in countings:
        departures = counting.departures(expected)
        for shift, overshoot in (SLIPS, SLIPS[:4], SLIPS[:1])[departures]:
            if departures or shift or overshoot:
                correction = Correction(counting, shift, overshoot)
                yield Rule(correction.cost(expected), partial(_corrected, correction, declared))


def _corrected(correction: Correction, declared: Convention, page: Page, pieces: Sequence[Piece]) -> Attempt:
    return Attempt(list(correction.places(page, pieces)), slips_of(correction, declared, [correction.shift], ""))


def lengths(declared: Convention) -> Rule:
    def attempt(page: Page, pieces: Sequence[Piece]) -> Attempt:
        in_text, added = page.scale(Counting.of(declared)).in_text, declared.one_based - declared.inclusive
        return Attempt([in_text(start, start + size + added) for start, size in (p.counted for p in pieces)], [LENGTHS])

    return Rule(SHIFT_COST // 3, attempt)


def token_numbers(habits: Habits) -> Iterator[Rule]:
    for pattern, first, is_inclusive in product(_TOKENIZERS, (0, 1), (False, True)):
        cost = SHIFT_COST // 2 + first + is_inclusive
        yield Rule(cost, partial(_by_tokens, habits, pattern, first, is_inclusive))


def _by_tokens(
    habits: Habits, pattern: str, first: int, is_inclusive: bool, page: Page, pieces: Sequence[Piece]
) -> Attempt | None:
    text = page.text or ""
    ranges = [(start - first, end - first + is_inclusive) for start, end in (piece.counted for piece in pieces)]
    if not all(0 <= start < end <= min(start + _LONGEST_IN_TOKENS, len(text) * 2 // 3) for start, end in ranges):
        return None
    tokens = _tokens(pattern, text)
    if max(end for _, end in ranges) > len(tokens):
        return None
    places, oddness = [], 0
    for piece, (start, end) in zip(pieces, ranges, strict=True):
        places.append(_narrowed(text, tokens[start][0], tokens[end - 1][1], piece.words))
        # Any numbering gives clean edges, so they are no evidence of which it was.
        oddness += 0 if piece.words else habits.oddness(page, places[-1], piece.annotation.label)
    detail = f"{_TOKENIZERS[pattern]}, from {first}, end {'inclusive' if is_inclusive else 'exclusive'}"
    return Attempt(places, [TOKENS], oddness, detail) if oddness <= _MOST_ODDNESS * len(pieces) else None


@lru_cache(maxsize=2 * len(_TOKENIZERS))
def _tokens(pattern: str, text: str) -> list[Place]:
    return [match.span() for match in re.finditer(pattern, text)]


def _narrowed(text: str, start: int, end: int, words: str | None) -> Place:
    """Tokens that are parted by blank space take in the punctuation beside them."""
    if words and (at := text.find(words, start, end)) >= 0 and text[start:end].count(" ") == words.count(" "):
        return at, at + len(words)
    while end - start > 1 and (
        text[end - 1] in ".,;:!?\"'”" or (text[end - 1] == ")" and "(" not in text[start + 1 : end])
    ):
        end -= 1
    while end - start > 1 and (text[start] in "\"'“" or (text[start] == "(" and ")" not in text[start:end])):
        start += 1
    return start, end


def steps(declared: Convention) -> Rule:
    return Rule(SHIFT_COST // 2, partial(_by_steps, Counting.of(declared)), takes_a_sample=False)


def _by_steps(counting: Counting, page: Page, pieces: Sequence[Piece]) -> Attempt | None:
    """A shift of the document's own, which may begin, change or end part-way."""
    row = sorted(range(len(pieces)), key=lambda index: pieces[index].counted)
    lost = [pieces[index] for index in row if page.fits[index][1] == MISFITS]
    polls = (spread(lost, 12), lost[:5], lost[-5:])
    likely = [shift for voters in polls for shift, _ in likely_shifts([(page, voters)], counting, [0])[:2]]
    # Words point to the shift. Edges alone may not, and one place is the commonest.
    shifts = list(dict.fromkeys([0, *(() if pieces[0].words else (-1, 1)), *likely]))
    if pieces[0].words and not any(_mends(Correction(counting, n), page, own) for n in shifts for own in polls[1:]):
        return None
    by_shift = [list(Correction(counting, shift).places(page, pieces)) for shift in shifts]
    prices = [min(2 + 3 * log(abs(shift)), SHIFT_COST) if shift else 0 for shift in shifts]
    # A hair's cost for each move leaves a span where it is if it fits as well there.
    costs = [
        [0.01 * bool(n) - page.own_points(places[index], pieces[index].words) for n, places in enumerate(by_shift)]
        for index in row
    ]
    costs[0] = [cost + price for cost, price in zip(costs[0], prices, strict=True)]
    chosen = choose(
        costs, lambda _, before, option: 0 if before == option else prices[option] + (_STEP_COST if before else 2)
    )
    places, stretches, cost = [piece.now for piece in pieces], [], -1.0
    for option, group in groupby(zip(row, chosen, strict=True), lambda each: each[1].option):
        indexes = [index for index, _ in group]
        cost += 1 + max(prices[option] - 2, 0)
        for index in indexes:
            places[index] = by_shift[option][index]
        stretches.append((shifts[option], places[indexes[0]][0], len(indexes)))
    moved = [size for shift, _, size in stretches if shift]
    if not 0 < len(moved) <= _MOST_STEPS or min(moved) < 2:
        return None
    # A shift of a part of a text keeps its spans in their order.
    if any(places[one][0] > places[other][0] for one, other in pairwise(row)):
        return None
    if len(stretches) == 1:
        return Attempt(places, [OWN_SHIFT], cost, shift_text(stretches[0][0]), is_fitted=True)
    said = [f"{shift_text(shift)} from offset {start:,}" for shift, start, _ in stretches[not stretches[0][0] :]]
    return Attempt(places, [PART_WAY], cost, ", then ".join(said), is_fitted=True)


def _mends(correction: Correction, page: Page, neighbours: Sequence[Piece]) -> bool:
    places = correction.places(page, neighbours)
    mended = sum(page.selects(place, piece.words) for piece, place in zip(neighbours, places, strict=True))
    return mended >= 0.7 * len(neighbours)
