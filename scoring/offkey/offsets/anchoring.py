"""Placing spans by the words that their file gives, their order and their stated position. The key plays no part."""

from collections.abc import Container, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from math import log1p

from offkey.offsets.choosing import choose
from offkey.offsets.evidence import Page, Piece
from offkey.offsets.finding import Finder, folded
from offkey.offsets.words import Place

TWO_PLACES = "Its words fit two places equally well."
NOT_FOUND = "Its words are not in the text."
TAKEN = "The only place for its words has such a span already."

_EACH_SIDE, _CLOSE_BY = 6, 20
_LEAST_FOUND = 0.6
"""Where fewer of the lost spans' words occur, this is another text, which has some common words too."""
_IN_ORDER = 0.8
_ALIKE, _COMPARED = 0.6, 40
# Costs are in the logarithm of a distance.
_NEW_DRIFT, _OUT_OF_ORDER, _SWAPPED, _SAME_PLACE, _TIE = 0.3, 5, 0.7, 6, 0.2


def anchored(page: Page, places: Sequence[Place], given_up: Container[int] = ()) -> dict[int, Place | str]:
    """For each piece whose place does not select its words: where they are or, if that cannot be told, why."""
    pieces = page.pieces
    sound = {index for index, piece in enumerate(pieces) if page.selects(places[index], piece.words)}
    lost = [index for index, piece in enumerate(pieces) if piece.words and not (index in sound or index in given_up)]
    lost = [index for index in lost if not _is_reworded(page, places[index], pieces[index].words or "")]
    if not (lost and page.text):
        return {}
    finder = Finder(page.text)
    options = {index: _options(finder, pieces[index].words or "", places[index][0]) for index in lost}
    results: dict[int, Place | str] = {index: NOT_FOUND for index in lost if not options[index]}
    if len(results) > (1 - _LEAST_FOUND) * (len(lost) + len(sound)):
        return results
    distances = {n: min(abs(start - places[n][0]) for start, _ in own) for n, own in options.items() if own}
    is_close = 4 * sum(each > _CLOSE_BY for each in distances.values()) <= len(distances)
    for index, nearest in distances.items() if is_close else ():
        options[index] = [each for each in options[index] if abs(each[0] - places[index][0]) <= nearest + 5 * _CLOSE_BY]
    options |= {index: [places[index]] for index in sound}
    row = sorted(index for index, own in options.items() if own)
    is_in_order = _is_in_order([options[index][0] for index in row if not options[index][1:]])
    if not is_in_order:
        row.sort(key=places.__getitem__)
    elif not is_close:
        _look_between_neighbours(finder, pieces, row, options, sound)

    def step(at: int, before: int, option: int) -> float:
        earlier, index = row[at - 1], row[at]
        previous, place = options[earlier][before], options[index][option]
        distance, drift = place[0] - places[index][0], previous[0] - places[earlier][0]
        cost = min(log1p(abs(distance)), log1p(abs(distance - drift)) + _NEW_DRIFT)
        if place == previous and pieces[index].now != pieces[earlier].now:
            return cost + _SAME_PLACE
        return cost + (_OUT_OF_ORDER if is_in_order else _SWAPPED) if place[0] < previous[0] else cost

    costs = [[0.0] * len(options[index]) for index in row]
    costs[:1] = [[log1p(abs(start - places[index][0])) for start, _ in options[index]] for index in row[:1]]
    holders = {(places[index], pieces[index].annotation.label): pieces[index].now for index in sound}
    chosen = [(index, choice) for index, choice in zip(row, choose(costs, step), strict=True) if index not in sound]
    for index, choice in sorted(chosen, key=lambda each: abs(options[each[0]][each[1].option][0] - places[each[0]][0])):
        place, piece = options[index][choice.option], pieces[index]
        if choice.lead < _TIE:
            results[index] = TWO_PLACES
        # Two spans in one place count once, so such a move would take a wrong span out of the score.
        elif holders.setdefault((place, piece.annotation.label), piece.now) != piece.now:
            results[index] = TAKEN
        else:
            results[index] = place
    return results


def _options(finder: Finder, words: str, stated: int) -> Sequence[Place]:
    """A span may be a part of a word, such as the day in 19980108, so what is close by counts even if it is one."""
    found = finder.near(words, stated, _EACH_SIDE)
    if any(abs(start - stated) <= _CLOSE_BY for start, _ in found):
        return found
    return sorted({*found, *finder.anywhere(words.strip(), stated, _CLOSE_BY)})


def _is_reworded(page: Page, place: Place, words: str) -> bool:
    """Whole words that are nearly the file's are the right ones, in a text column that was tidied or stemmed."""
    if not (page.text and page.has_clean_edges(place)):
        return False
    selected, wanted = folded(page.text[slice(*place)]), folded(words)
    is_cut_short = len(wanted) > len(selected) and wanted in folded(
        page.text[max(place[0] - len(words), 0) : place[1] + len(words)]
    )
    return not is_cut_short and SequenceMatcher(None, selected[:_COMPARED], wanted[:_COMPARED]).ratio() >= _ALIKE


def _is_in_order(certain: Sequence[Place]) -> bool:
    steps = [one[0] <= other[0] for one, other in pairwise(certain)]
    return sum(steps) >= _IN_ORDER * len(steps)


def _look_between_neighbours(
    finder: Finder, pieces: Sequence[Piece], row: Sequence[int], options: dict[int, Sequence[Place]], sound: set[int]
) -> None:
    """Where the stated positions are far out, a common word's place may not be among those nearest to its own."""
    reached = 0
    for index in row:
        if not options[index][1:]:
            reached = options[index][0][0]
        elif index not in sound:
            options[index] = sorted({*options[index], *finder.near(pieces[index].words or "", reached, _EACH_SIDE)})
