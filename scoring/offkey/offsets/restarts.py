"""Offsets that start again in each sentence, line, paragraph or window of a fixed size."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from offkey.offsets.causes import Slip, restarting
from offkey.offsets.choosing import Choice, choose
from offkey.offsets.correction import SHIFT_COST
from offkey.offsets.evidence import Page, Piece
from offkey.offsets.habits import Habits
from offkey.offsets.rules import Attempt, Rule
from offkey.offsets.words import Place

_STOP = r"[.!?。]+[\"'”’)\]]*"
_BREAKS = [
    ("line", r"\r\n?|\n"),
    ("paragraph", r"(?:\r?\n){2,}"),
    ("paragraph", r"\n\s*\n\s*"),
    ("sentence", r"[.!?]\s+"),
    ("sentence", r"\. "),
    ("sentence", rf"{_STOP}\s+|。|\n\s*"),
    ("sentence", rf"{_STOP}\s+(?![a-z\d\s])|\n\s*\n\s*"),
]
_WINDOWS = sorted({*range(50, 1_001, 50), *range(64, 1_025, 64), 1_500, 2_000, 2_048, 3_000, 4_000, 4_096, 5_000})
_MOST_SLACK, _LEAST_WINDOW = 3, 50
_FEWEST_MOVED = 3
_SHORT_REACH, _REACH = 18, 150
"""In a long text, how many stretches are looked at after the last span's: a few and, failing that, more."""
_MOST_OPTIONS, _LEAST_PLACED, _MOST_BACKWARDS = 12, 0.65, 0.15
_BACKWARDS, _SAME_PLACE, _CUT, _LEAD = 8, 8, 5, 2

_Option = tuple[Place, float]


def restarts(habits: Habits) -> Iterator[Rule]:
    for number, (noun, pattern) in enumerate(_BREAKS):
        attempt = partial(_attempt, habits, restarting(noun), partial(_after, pattern))
        yield Rule(SHIFT_COST // 2 + number // 2, attempt, takes_a_sample=False)
    for size in _WINDOWS:
        attempt = partial(_attempt, habits, restarting(f"window of {size:,} characters"), partial(_every, size))
        yield Rule(SHIFT_COST, attempt, takes_a_sample=False)


def _after(pattern: str, text: str, furthest: int) -> Sequence[int]:
    return [0, *(match.end() for match in re.finditer(pattern, text) if match.end() < len(text))]


def _every(size: int, text: str, furthest: int) -> Sequence[int]:
    return range(0, len(text), size) if furthest < size <= _MOST_SLACK * (furthest + _LEAST_WINDOW) else ()


def _attempt(
    habits: Habits, slip: Slip, starts: Callable[[str, int], Sequence[int]], page: Page, pieces: Sequence[Piece]
) -> Attempt | None:
    text = page.text or ""
    origins = starts(text, max(piece.now[0] for piece in pieces))
    if len(origins) < 2:
        return None
    stretches = list(pairwise([*origins, len(text)]))
    options: dict[int, list[_Option]] = {}
    reached = lacking = 0
    for index, piece in enumerate(pieces):
        at = bisect_right(origins, reached) - 1
        reaches = (_SHORT_REACH, _REACH) if len(origins) > 2 * _REACH else (len(origins),)
        nearby = (stretches[max(at - reach // 3, 0) if reaches[1:] else 0 : at + reach] for reach in reaches)
        if own := next(filter(None, (_options(habits, page, piece, each, reached) for each in nearby)), []):
            options[index] = own
            reached = next((place[0] for place, _ in own if place[0] >= reached), own[0][0][0])
        lacking += not any(piece.words or page.has_clean_edges(place) for place, _ in own)
        if lacking > (1 - _LEAST_PLACED) * min(len(pieces), index + 12):
            return None
    row = list(options)
    choices = _chosen(pieces, options, _BACKWARDS)
    backwards = _backwards([options[index][each.option][0] for index, each in zip(row, choices, strict=True)])
    cost: float = backwards * _BACKWARDS
    if backwards > _MOST_BACKWARDS * len(row):
        # The file is not in the text's order.
        choices, cost = _chosen(pieces, options, 0), _MOST_BACKWARDS * len(row) * _BACKWARDS
    places = [piece.now for piece in pieces]
    for index, choice in zip(row, choices, strict=True):
        places[index], oddness = options[index][choice.option]
        cost += oddness / 2
    unsure = {index for index, choice in zip(row, choices, strict=True) if choice.lead < _LEAD}
    if sum(places[index] != pieces[index].now for index in row) < _FEWEST_MOVED and not pieces[0].words:
        return None
    habits.learn(page, ((places[i], pieces[i].annotation.label) for i in row if not (i in unsure or pieces[i].words)))
    return Attempt(places, [slip], cost, unsure=unsure, is_fitted=True)


def _options(habits: Habits, page: Page, piece: Piece, stretches: Sequence[Place], reached: int) -> list[_Option]:
    text, (start, end) = page.text or "", piece.now
    if not 0 <= start < end:
        return []
    if piece.words:
        # Its words vouch for a place even if the sentences were cut a little otherwise.
        places = [(origin + start, origin + end) for origin, _ in stretches]
        exact = [each for each in places if text[each[0] : each[1]] == piece.words]
        opening = piece.words.strip()[:1].casefold()
        alike = (each for each in places if text[each[0] : each[0] + 1].casefold() == opening)
        found = [(each, 0.0) for each in exact or [each for each in alike if page.selects(each, piece.words)]]
    else:
        places = [(origin + start, origin + end) for origin, stop in stretches if origin + start < stop]
        # It may be a part of a word, and it may be right as it is.
        clean = set(filter(page.has_clean_edges, places))
        places = (
            sorted({*clean, *(each for each in places[:1] if each == piece.now)}) if clean else places[:_MOST_OPTIONS]
        )
        label = piece.annotation.label
        found = [(each, habits.oddness(page, each, label) + _CUT * (each not in clean)) for each in places]
    ahead = max(bisect_right(found, ((reached, 0), 0.0)) - _MOST_OPTIONS // 2, 0) if found[_MOST_OPTIONS:] else 0
    return found[ahead : ahead + _MOST_OPTIONS]


def _chosen(pieces: Sequence[Piece], options: dict[int, list[_Option]], backwards: int) -> list[Choice]:
    row = list(options)

    def step(at: int, before: int, option: int) -> float:
        previous, place = options[row[at - 1]][before][0], options[row[at]][option][0]
        if place == previous and pieces[row[at]].annotation.label == pieces[row[at - 1]].annotation.label:
            return _SAME_PLACE
        return backwards if place[0] < previous[0] else 0

    return choose([[cost for _, cost in own] for own in options.values()], step)


def _backwards(places: Sequence[Place]) -> int:
    return sum(other[0] < one[0] for one, other in pairwise(places))
