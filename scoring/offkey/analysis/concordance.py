"""Every place where the texts have some words, with what key and run made of each."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from offkey.model import Progress, ScoredRun, Span, no_progress
from offkey.model.annotation import main_spans
from offkey.model.rows import UNIT, Rows, unit_number
from offkey.model.scoring import Digest
from offkey.offsets.overlaps import overlapping_pairs
from offkey.offsets.words import cuts_a_word

MOST_PLACES = 1_000_000
UNMARKED = "nothing"

_Mark: TypeAlias = tuple[int, str, int, tuple[int, ...]]
"""An annotation's side (0 for the key), its label, its judgment's place or address, and its pieces' starts and ends."""


class Occurrence(NamedTuple):
    document: str
    start: int
    end: int
    key: str
    """The labels on just these words or, failing any, how others lie over them."""
    run: str
    address: int | None
    """Of a judgment that lies there."""


class Concordance(NamedTuple):
    occurrences: Sequence[Occurrence]
    is_whole: bool
    lacking_texts: int

    def in_key(self) -> list[tuple[str, int]]:
        return Counter(each.key for each in self.occurrences).most_common()

    def by_treatment(self) -> dict[tuple[str, str], list[Occurrence]]:
        """By what the key and the run made of them, the commonest first."""
        alike: dict[tuple[str, str], list[Occurrence]] = {}
        for each in self.occurrences:
            alike.setdefault((each.key, each.run), []).append(each)
        return dict(sorted(alike.items(), key=lambda item: -len(item[1])))


def pattern_for(words: str) -> re.Pattern[str] | None:
    """In any case. Any blank space matches any other, so that a phrase is found across a line end."""
    return re.compile(r"\s+".join(map(re.escape, words.split())), re.IGNORECASE) if words.strip() else None


def _marks(run: ScoredRun, unit: str) -> dict[str, list[_Mark]]:
    """By document."""
    marks: dict[str, list[_Mark]] = {}
    for place, judgment in enumerate(run.judgments(unit)):
        for side, annotations in enumerate((judgment.key, judgment.run)):
            for each in annotations:
                if spans := each.spans:
                    ends = tuple(end for span in main_spans(spans) for end in span[:2]) if spans[1:] else spans[0][:2]
                    marks.setdefault(each.document, []).append((side, each.label, place, ends))
    return marks


MARKS = Digest(_marks, is_bulky=True)


def concordance(
    run: ScoredRun,
    by_document: Mapping[str, Rows],
    pattern: re.Pattern[str],
    whole_words: bool = True,
    progress: Progress = no_progress,
) -> Concordance:
    """In the documents that are scored."""
    names = sorted({*by_document, *(unit for unit in run.units if unit in run.documents)})
    found: list[Occurrence] = []
    lacking = 0
    for done, name in enumerate(names):
        progress("Searching the texts", done, len(names))
        text = run.text(name)
        lacking += text is None
        places = [each.span() for each in pattern.finditer(text or "")]
        if text and whole_words:
            places = [(start, end) for start, end in places if not cuts_a_word(text, start, end)]
        if len(found) + len(places) > MOST_PLACES:
            return Concordance(found, False, lacking)
        if places:
            numbers = dict.fromkeys(map(unit_number, by_document[name].addresses if name in by_document else ()))
            marks = [
                (side, label, number * UNIT + place, ends)
                for number in numbers
                for side, label, place, ends in run.digest(MARKS, run.units[number]).get(name, ())
                if max(ends) > places[0][0] and min(ends) < places[-1][1]
            ]
            found += _occurrences(name, places, marks)
    return Concordance(found, True, lacking)


def _occurrences(name: str, places: Sequence[tuple[int, int]], marks: Sequence[_Mark]) -> Iterator[Occurrence]:
    exact: dict[tuple[int, ...], list[_Mark]] = {place: [] for place in places}
    others: list[_Mark] = []
    for mark in marks:
        exact.get(mark[3], others).append(mark)
    near: dict[int, list[_Mark]] = {}
    lacking = [index for index, place in enumerate(places) if len({each[0] for each in exact[place]}) < 2]
    if lacking and others:
        for index, other in overlapping_pairs([[Span(*places[index])] for index in lacking], list(map(_spans, others))):
            near.setdefault(lacking[index], []).append(others[other])
    for index, (start, end) in enumerate(places):
        on, over = exact[start, end], near.get(index, [])
        key, run = (_made_of(side, on, over, start, end) for side in (0, 1))
        yield Occurrence(name, start, end, key, run, (on or over)[0][2] if on or over else None)


def _spans(mark: _Mark) -> list[Span]:
    return list(map(Span, mark[3][::2], mark[3][1::2]))


def _made_of(side: int, on: Sequence[_Mark], over: Sequence[_Mark], start: int, end: int) -> str:
    def lying(mark: _Mark) -> str:
        is_within = any(span.start <= start and end <= span.end for span in _spans(mark))
        return f"{'inside' if is_within else 'partly'} {mark[1]}"

    labels = {each[1] for each in on if each[0] == side} or {lying(each) for each in over if each[0] == side}
    return " + ".join(sorted(labels)) or UNMARKED
