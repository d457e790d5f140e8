"""What can be said of a difference that would tell a builder what to change, and that others may share."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from string import digits
from typing import NamedTuple

from offkey.analysis.roots import Dependencies
from offkey.measures.straddles import MERGED, Straddle
from offkey.model import Annotation, Cause, Counts, Judgment, Outcome, Part, ScoredRun
from offkey.model.annotation import selected_text
from offkey.model.scoring import Digest
from offkey.model.wording import counted, listed, quotation
from offkey.offsets.overlaps import any_overlap
from offkey.offsets.sentences import Sentences

DIRECTION = "direction"

_LONGEST_WORDING = 40
_LETTERS = re.compile(r"[^\W\d_]+")
_EDGES = {
    (1, 0): "too long at the start",
    (0, 1): "too long at the end",
    (1, 1): "too long at both ends",
    (-1, 0): "too short at the start",
    (0, -1): "too short at the end",
    (-1, -1): "too short at both ends",
    (1, -1): "shifted towards the start",
    (-1, 1): "shifted towards the end",
}


class Wording(NamedTuple):
    """A way to be like other differences, which may quote the text."""

    rank: int
    """Lower for the more exact."""
    text: str
    spans_labels: bool = False


class Traits(NamedTuple):
    cause: str
    label: str
    """Where the two sides' differ, it reads `key's → run's`."""
    kind: str
    """What sort of fault it is. It never quotes the text."""
    wordings: tuple[Wording, ...] = ()


class LoneWords(NamedTuple):
    """A miss or a false alarm, whose traits wait for what became of its words elsewhere."""

    cause: str
    label: str
    words: str
    cut: str

    def traits(self, right: Container[tuple[str, str]], in_key: Container[str]) -> Traits:
        cause, label, words, cut = self
        if cause == Cause.MISSED:
            is_known = (label, words) in right
            history = f"the run {'gets these words right elsewhere' if is_known else 'never gets these words right'}"
        else:
            is_known = words in in_key
            history = f"the key {'marks these words elsewhere' if is_known else 'never marks these words'}"
        kind = history if is_known else f"{_length(words)}: {history}"
        wordings = [Wording(0, f"{quotation(words)}: {history}")] if len(words) <= _LONGEST_WORDING else []
        if cut:
            # One wrong cut in a number or a word tends to give several labels, so these groups take any.
            wordings.append(Wording(2, cut, spans_labels=True))
        elif shape := _shape(words):
            wordings.append(Wording(2, shape))
        return Traits(cause, label, kind, tuple(wordings))


class Difference(NamedTuple):
    place: int
    traits: Traits | LoneWords
    counts: Counts
    roots: tuple[int, ...] | None
    """The places of those that it inherits its fault from, if that is all that is wrong with it."""


def _differences(run: ScoredRun, unit: str) -> list[Difference]:
    places = {judgment: place for place, judgment in enumerate(run.judgments(unit)) if judgment.differs}
    if not places:
        return []
    finder, dependencies = _TraitFinder(run), Dependencies(list(places))
    return [
        Difference(
            place,
            _shared(finder.traits(judgment, dependencies.straddles.get(judgment))),
            judgment.counts,
            tuple(places[root] for root in dependencies.roots(judgment)) if judgment.cause == Cause.LINK else None,
        )
        for judgment, place in places.items()
    ]


@lru_cache(maxsize=20_000, typed=True)
def _shared(traits: Traits | LoneWords) -> Traits | LoneWords:
    return traits


def _key_words(run: ScoredRun, unit: str) -> tuple[list[tuple[str, str]], list[str]]:
    """The labelled words of the hits, and the words of the key's other annotations."""
    right, others = set(), set()
    for judgment in run.judgments(unit):
        if judgment.key:
            words = _words(first := judgment.key[0], run.text(first.document))
            if judgment.outcome is Outcome.TP:
                right.add((first.label, words))
            else:
                others.add(words)
    return list(right), list(others)


DIFFERENCES = Digest(_differences)
KEY_WORDS = Digest(_key_words, is_bulky=True)


class _TraitFinder:
    def __init__(self, run: ScoredRun) -> None:
        self._run = run
        self._notation = run.rules.notation
        self._sentences: dict[str, Sentences | None] = {}

    def traits(self, judgment: Judgment, straddle: Straddle | None) -> Traits | LoneWords:
        key, run = judgment.key, judgment.run
        first, cause = (key or run)[0], str(judgment.cause or judgment.outcome)
        if not first.fields and (not (key and run) or key[0].label == run[0].label):
            label = first.label
        else:
            label = " → ".join(dict.fromkeys(filter(None, self._notation.kinds(judgment))))
        if straddle:
            owner = "the key's" if straddle.kind == MERGED else "the run's"
            number = "2" if len(straddle.pieces) == 2 else "3 or more"
            return Traits(straddle.kind, label, f"{number} of {owner} spans in one", self._joints(straddle))
        if first.fields and (ends := self._notation.ends(first)):
            return self._of_link(judgment, cause, label, ends)
        if key and run:
            return self._of_near_miss(judgment, cause, label)
        if cause not in (Cause.MISSED, Cause.SPURIOUS):
            return Traits(cause, label, "")
        text = self._run.text(first.document)
        words = _words(first, text)
        return LoneWords(cause, label, words, _cut(first, text, words)) if words else Traits(cause, label, "")

    def _of_near_miss(self, judgment: Judgment, cause: str, label: str) -> Traits:
        key, run = judgment.key[0], judgment.run[0]
        parts = [part for part in judgment.parts if not part.agrees]
        if cause == Cause.LINK:
            return Traits(cause, label, f"wrong only through its {listed([part.name for part in parts], 3)}")
        if cause == Cause.PROPERTY and (own := [part for part in parts if not part.inherited]):
            return Traits(cause, label, listed(list(map(_fault_of, own)), 3), tuple(_values(own)))
        text = self._run.text(key.document)
        if cause == Cause.BOUNDARY:
            return _of_boundary(label, key, run, text)
        kind = _edges_kind(key, run) if cause == Cause.LABEL and key.spans != run.spans else ""
        words = _words(key, text)
        return Traits(cause, label, kind, (Wording(0, quotation(words)),) if 0 < len(words) <= _LONGEST_WORDING else ())

    def _of_link(self, judgment: Judgment, cause: str, label: str, ends: tuple[Annotation, Annotation]) -> Traits:
        source, target = ends
        if judgment.key and judgment.run and self._is_reversed(judgment):
            cause = DIRECTION
        facts = [f"{source.label} to {target.label}"]
        is_placed = all(each.spans and each.label not in self._notation.heading_labels for each in ends)
        if is_placed and source.document == target.document:
            start, end = source.spans[0].start, target.spans[0].start
            facts[0] = f"{source.label} to {'a later' if start <= end else 'an earlier'} {target.label}"
            if sentences := self._sentences_of(source.document):
                gap = abs(sentences.number_at(start) - sentences.number_at(end))
                facts.append(("in the same sentence", "one sentence apart", "two or more sentences apart")[min(gap, 2)])
        return Traits(cause, label, " ".join(facts))

    def _is_reversed(self, judgment: Judgment) -> bool:
        """Whether the run's link would be the key's if its ends changed places."""
        notation, (ours, theirs) = self._notation, self._notation.kinds(judgment)
        if ours and ours in notation.inverses:
            return theirs != ours and theirs == notation.inverses[ours]
        own, other = notation.ends(judgment.key[0]), notation.ends(judgment.run[0])
        if not (own and other and ours == theirs) or any_overlap(own[0].anchors, other[0].anchors):
            return False
        return any_overlap(own[0].anchors, other[1].anchors) and any_overlap(own[1].anchors, other[0].anchors)

    def _sentences_of(self, document: str) -> Sentences | None:
        if document not in self._sentences:
            text = self._run.text(document)
            self._sentences[document] = None if text is None else Sentences(text)
        return self._sentences[document]

    def _joints(self, straddle: Straddle) -> tuple[Wording, ...]:
        """What stands between the first two pieces."""
        text, (one, other) = self._run.text(straddle.whole.document), straddle.pieces[:2]
        if text is None or len(between := _folded(text[one.spans[-1].end : other.spans[0].start])) > _LONGEST_WORDING:
            return ()
        return (Wording(1, f"at {quotation(between)}" if between else "with nothing between", spans_labels=True),)


def _of_boundary(label: str, key: Annotation, run: Annotation, text: str | None) -> Traits:
    kind, wordings = _edges_kind(key, run), []
    if len(key.spans) == 1 == len(run.spans):
        (ours,), (theirs,) = key.spans, run.spans
        moved = [sorted(ends) for ends in ((ours.start, theirs.start), (ours.end, theirs.end)) if ends[0] != ends[1]]
        if moved and all(high - low <= _LONGEST_WORDING for low, high in moved):
            by = " and ".join(_stretch(low, high, text) for low, high in moved)
            wordings.append(Wording(1, f"{kind}, by {by}", spans_labels=True))
    if 0 < len(words := _words(key, text)) <= _LONGEST_WORDING:
        wordings.append(Wording(0, f"{kind}, of {quotation(words)}"))
    return Traits(Cause.BOUNDARY.value, label, kind, tuple(wordings))


def _edges_kind(key: Annotation, run: Annotation) -> str:
    if not (key.spans and run.spans):
        return ""
    before, after = key.spans[0].start - run.spans[0].start, run.spans[-1].end - key.spans[-1].end
    return _EDGES.get(((before > 0) - (before < 0), (after > 0) - (after < 0)), "in other pieces")


def _stretch(low: int, high: int, text: str | None) -> str:
    if text is None or low < 0 or high > len(text):
        return counted(high - low, "character")
    return quotation(words) if (words := _folded(text[low:high])) else "blank space"


def _fault_of(part: Part) -> str:
    if not (part.key and part.run):
        return f"{part.name} is {'missing' if part.key else 'extra'}"
    return f"{part.name} {'leads elsewhere' if isinstance(part.key[0], Annotation) else 'differs'}"


def _values(parts: Sequence[Part]) -> Iterator[Wording]:
    name, ours, theirs = parts[0][:3]
    if not parts[1:] and len(ours) == 1 == len(theirs) and isinstance(ours[0], str) and isinstance(theirs[0], str):
        yield Wording(0, f"{name} is {quotation(theirs[0])} for the key's {quotation(ours[0])}")


def _words(annotation: Annotation, text: str | None) -> str:
    return _folded(selected_text(annotation, text) or "")


def _folded(words: str) -> str:
    return " ".join(words.lower().split())


def _length(words: str) -> str:
    number = words.count(" ") + 1
    return "1 word" if number == 1 else "2 or 3 words" if number <= 3 else "4 words or more"


def _cut(annotation: Annotation, text: str | None, words: str) -> str:
    """How it cuts through a number or a word, if it does."""
    if text is None or len(annotation.spans) != 1:
        return ""
    start, end, _ = annotation.spans[0]
    if words.isdigit():
        before, after = text[max(start - _LONGEST_WORDING, 0) : start], text[end : end + _LONGEST_WORDING]
        further = len(before) - len(before.rstrip(digits)) + len(after) - len(after.lstrip(digits))
        return f"inside a {len(words) + further}-digit number" if further else ""
    return "part of a word" if any(_is_cased(text[max(at - 1, 0) : at + 1]) for at in (start, end) if at) else ""


def _is_cased(pair: str) -> bool:
    """Two letters of a script that has case, and so sets its words apart."""
    return len(pair) == 2 and pair[0].lower() != pair[0].upper() and pair[1].lower() != pair[1].upper()


def _shape(words: str) -> str:
    if len(words) > _LONGEST_WORDING or not any(map(str.isdigit, words)):
        return ""
    shape = re.sub(r"\d", "0", _LETTERS.sub("x", words))
    return f"a {len(words)}-digit number" if words.isdigit() else f"shaped like {shape}"
