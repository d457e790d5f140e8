"""Every place where the texts have some words, with what key and run made of each."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from offkey.model import Annotation, Judgment, Progress, ScoredRun, Span, no_progress
from offkey.model.annotation import main_spans
from offkey.offsets.overlaps import overlapping_pairs
from offkey.offsets.words import cuts_a_word

MOST_PLACES = 1_000_000
UNMARKED = "nothing"

_Held: TypeAlias = tuple[int, Annotation, Judgment]
"""The side is 0 for the key, and 1 for the run."""


class Occurrence(NamedTuple):
    document: str
    start: int
    end: int
    key: str
    """The labels on just these words or, failing any, how others lie over them."""
    run: str
    judgment: Judgment | None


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


def concordance(
    run: ScoredRun,
    by_document: Mapping[str, Sequence[Judgment]],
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
            found += _occurrences(name, places, by_document.get(name, ()))
    return Concordance(found, True, lacking)


def _occurrences(name: str, places: Sequence[tuple[int, int]], judgments: Sequence[Judgment]) -> Iterator[Occurrence]:
    exact: dict[tuple[int, ...], list[_Held]] = {place: [] for place in places}
    others: list[_Held] = []
    for judgment in judgments:
        for side, annotations in enumerate((judgment.key, judgment.run)):
            for annotation in annotations:
                if (spans := annotation.spans) and annotation.document == name:
                    held = exact.get(spans[0][:2]) if len(spans) == 1 or len(main_spans(spans)) == 1 else None
                    (others if held is None else held).append((side, annotation, judgment))
    near: dict[int, list[_Held]] = {}
    lacking = [index for index, place in enumerate(places) if len({each[0] for each in exact[place]}) < 2]
    if lacking and others:
        wanted = [[Span(*places[index])] for index in lacking]
        for index, other in overlapping_pairs(wanted, [main_spans(each[1].spans) for each in others]):
            near.setdefault(lacking[index], []).append(others[other])
    for index, (start, end) in enumerate(places):
        on, over = exact[start, end], near.get(index, [])
        if len(on) == 2 and on[0][0] < on[1][0]:
            yield Occurrence(name, start, end, on[0][1].label, on[1][1].label, on[0][2])
        else:
            key, run = (_made_of(side, on, over, start, end) for side in (0, 1))
            yield Occurrence(name, start, end, key, run, (on or over)[0][2] if on or over else None)


def _made_of(
    side: int,
    on: Sequence[_Held],
    over: Sequence[_Held],
    start: int,
    end: int,
) -> str:
    def lying(annotation: Annotation) -> str:
        is_within = any(span.start <= start and end <= span.end for span in annotation.spans)
        return f"{'inside' if is_within else 'partly'} {annotation.label}"

    labels = {each.label for own, each, _ in on if own == side} or {lying(each) for own, each, _ in over if own == side}
    return " + ".join(sorted(labels)) or UNMARKED
