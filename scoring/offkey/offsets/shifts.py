"""Finding the shifts worth trying, by letting each span vote for those that would put it somewhere likely."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from offkey.offsets.counting import Counting
from offkey.offsets.evidence import Page, Piece

Item = TypeVar("Item")

WORD_REACH = 1_000
"""How far a shift is looked for when word boundaries are the only evidence."""

_NEAREST = 12
_MOST_OF_A_LENGTH = 200


def spread(items: Sequence[Item], most: int) -> Sequence[Item]:
    """At most so many, evenly from first to last."""
    return items if len(items) <= most else [items[index * (len(items) - 1) // (most - 1)] for index in range(most)]


def likely_shifts(
    voters: Iterable[tuple[Page, Sequence[Piece]]], counting: Counting, overshoots: Sequence[int]
) -> list[tuple[int, int]]:
    """The few (shift, overshoot) pairs that each kind of evidence favours."""
    polls: defaultdict[object, Counter[tuple[int, int]]] = defaultdict(Counter)
    for page, pieces in voters:
        counted = page.scale(counting).counted
        if page.text and any(piece.words for piece in pieces):
            polls["text column"].update(_by_words(page.text, pieces, counted, overshoots))
            continue
        if page.key:
            polls["key"].update(_by_key(page, pieces, counted, overshoots))
        if page.text:
            polls["boundaries"].update(_by_boundaries(page, pieces, counted, overshoots))
    return list(dict.fromkeys(choice for poll in polls.values() for choice in _leaders(poll)))


def _leaders(poll: Counter[tuple[int, int]], most: int = 4) -> list[tuple[int, int]]:
    least = max(poll.values(), default=0) * 0.7
    close = [choice for choice, votes in poll.items() if votes >= least]
    return sorted(close, key=lambda choice: (-poll[choice], abs(choice[0])))[:most]


def _by_words(
    text: str, pieces: Sequence[Piece], counted: Callable[[int], int], overshoots: Sequence[int]
) -> Iterable[tuple[int, int]]:
    for piece in pieces:
        start, end = piece.counted
        words = (piece.words or "").strip()
        for found in _occurrences(text, words, max(piece.now[0], 0)) if words else ():
            shift = start - counted(found)
            overshoot = end - shift - counted(found + len(words))
            yield shift, overshoot if overshoot in overshoots else overshoots[0]


def _occurrences(text: str, words: str, near: int) -> Iterable[int]:
    ahead = behind = min(near, len(text))
    for _ in range(_NEAREST):
        if (ahead := text.find(words, ahead)) < 0:
            break
        yield ahead
        ahead += 1
    for _ in range(_NEAREST):
        if (behind := text.rfind(words, 0, behind + len(words) - 1)) < 0:
            break
        yield behind


def _by_key(
    page: Page, pieces: Sequence[Piece], counted: Callable[[int], int], overshoots: Sequence[int]
) -> Iterable[tuple[int, int]]:
    starts = defaultdict(list)
    for start, end in page.key or ():
        starts[counted(end) - counted(start)].append(counted(start))
    for start, end in {piece.counted for piece in pieces}:
        for overshoot in overshoots:
            shifts = [start - other for other in starts.get(end - start - overshoot, ())]
            yield from ((shift, overshoot) for shift in sorted(shifts, key=abs)[:_MOST_OF_A_LENGTH])


def _by_boundaries(
    page: Page, pieces: Sequence[Piece], counted: Callable[[int], int], overshoots: Sequence[int]
) -> Iterable[tuple[int, int]]:
    size = len(page.text or "")
    starts: list[int] = []
    ends: set[int] = set()
    reached = -1
    for piece in sorted(pieces, key=lambda each: each.now):
        start, end = piece.counted
        # A span past the end of the text needs a shift that brings it back, however large.
        centre = min(piece.now[0], size)
        if centre + WORD_REACH > reached:
            reached = centre + 3 * WORD_REACH
            found = page.word_edges(centre - WORD_REACH, reached)
            starts, ends = list(map(counted, found[0])), set(map(counted, found[1]))
        for overshoot in overshoots:
            length = end - start - overshoot
            yield from [(start - other, overshoot) for other in starts if other + length in ends]
