"""An annotation or a judgment as a line that needs no ids: `“replaced” AFTER “reopened”`."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from offkey.model.annotation import Annotation, differing_fields, words_at
from offkey.model.explanation import Mention
from offkey.model.judgment import Judgment
from offkey.model.notation import Term
from offkey.model.schemes.structures import MENTION
from offkey.model.scoring import ScoredRun
from offkey.model.wording import quotation

WITHHELD = "[…]"
NONE = "(none)"

_MOST_LISTED = 3
_LONGEST = 60


class Piece(NamedTuple):
    text: str
    side: Literal["", "key", "run"] = ""
    """Who alone says this, in a near miss."""
    weight: Literal["firm", "words", "detail"] = "firm"
    """Where there is no room, details go first, and then words are cut short. The rest must stay whole."""


class Statement(tuple[Piece, ...]):
    def __str__(self) -> str:
        return "".join(piece.text for piece in self)


class Speaker:
    """States the annotations of one run and its key."""

    def __init__(
        self,
        run: ScoredRun,
        with_text: bool = True,
        text_of: Callable[[str], str | None] | None = None,
        offsets: Callable[[Annotation], str] = attrgetter("offsets"),
    ) -> None:
        """Without text, places stand for words, and only the campaign's own codes are shown of fields' values."""
        self._run = run
        self._notation = run.rules.notation
        self._with_text = with_text
        self._text_of = text_of or run.text
        self._offsets = offsets

    def judgment(self, judgment: Judgment) -> Statement:
        """Where key and run differ, `[the key's → the run's]` stands in that place."""
        if judgment.differs and judgment.key and judgment.run:
            contrast = Statement(self._contrast(judgment.key, judgment.run, judgment.differing_fields, set()))
            return contrast if any(piece.side for piece in contrast) else self.change(judgment.key[0], judgment.run[0])
        return Statement(self._pieces(self._terms(judgment.key or judgment.run)))

    def change(self, old: Annotation, new: Annotation) -> Statement:
        return Statement(self._contrast([old], [new], differing_fields(old, new), set()))

    def brief(self, *held: Annotation) -> str:
        return _joined(self._pieces(term for term in self._terms(held) if term.style != "detail"))

    def mention(self, annotation: Annotation) -> Mention:
        return Mention(self.brief(annotation), annotation)

    def line(self, held: Sequence[Annotation]) -> str:
        return _joined(self._pieces(self._terms(held)))

    def whole(self, held: Sequence[Annotation]) -> str:
        """With the details of all that it links to, each given once."""
        return _joined(self._pieces(self._terms(held), seen=set(held)))

    def words(self, annotation: Annotation, longest: int = _LONGEST) -> str:
        """In quotation marks or, failing those, where they are."""
        if self._with_text:
            text = self._text_of(annotation.document)
            if words := words_at(self._notation.extent(annotation, text), text, annotation.text):
                return quotation(words, longest)
        return f"at {offsets}" if (offsets := self._offsets(annotation)) else ""

    def value(self, value: str) -> str:
        """Any value may come from the text, if in other words, unless it is one of the campaign's own codes."""
        return value if self._with_text or value in self._run.rules.codes else WITHHELD

    def _terms(self, held: Sequence[Annotation]) -> list[Term]:
        return self._notation.terms(held, self._run)

    def _pieces(self, terms: Iterable[Term], seen: set[Annotation] | None = None) -> Iterator[Piece]:
        for term in terms:
            if said := self._said(term, seen):
                if term.style == "detail":
                    yield Piece(term.lead + said, weight="detail")
                else:
                    yield from (Piece(term.lead), Piece(said, weight=_weight(term)))

    def _said(self, term: Term, seen: set[Annotation] | None = None) -> str:
        if len(term.said) == 1:
            return self._one(term, term.said[0], seen)
        distinct = list(dict.fromkeys(self._one(term, each, seen) for each in term.said))
        most = _MOST_LISTED if seen is None or term.style == "words" else len(distinct)
        return ", ".join(distinct[:most]) + (f" and {len(distinct) - most:,} more" if distinct[most:] else "")

    def _one(self, term: Term, said: str | Annotation, seen: set[Annotation] | None) -> str:
        if isinstance(said, str):
            if term.style == "name" or term.slot in self._run.rules.coded_fields:
                return said
            if term.withheld and not self._with_text:
                return term.withheld
            is_quoted = term.style in ("words", "gloss") and self._with_text and said not in self._run.rules.codes
            return quotation(said, _LONGEST) if is_quoted else self.value(said)
        if term.style != "detail":
            return self.words(said, _LONGEST // min(len(term.said), 2)) or said.label
        named = self.words(said) if said.label == term.slot and said.spans else self.brief(said)
        if seen is None or said in seen:
            return named
        seen.add(said)
        details = _joined(self._pieces((each for each in self._terms([said]) if each.style == "detail"), seen))
        return named + (f" ({details.removeprefix(', ')})" if details else "")

    def _contrast(
        self, key: Sequence[Annotation], run: Sequence[Annotation], compared: Collection[str], seen: set[Annotation]
    ) -> Iterator[Piece]:
        ours, theirs = ({term.slot: term for term in self._terms(side)} for side in (key, run))
        relation = self._notation.relation(key[0])
        if relation and self._notation.is_turned(key[0], run[0]):
            source, kind, target = relation
            inverse = theirs[kind]._replace(said=(self._notation.inverses[self._notation.kind(run[0])],))
            theirs |= {source: theirs[target], kind: inverse, target: theirs[source]}
        for slot, term in (ours | {slot: term for slot, term in theirs.items() if slot not in ours}).items():
            # The ends of two links that are judged together may be told apart only by what the measure passes over.
            is_passed_over = relation and compared and slot in relation[::2] and slot not in compared
            if term.style == "gloss" or is_passed_over:
                yield from self._pieces([term])
            elif term.style != "detail" or slot in compared:
                blank = term._replace(said=())
                yield from self._either(ours.get(slot, blank), theirs.get(slot, blank), slot in compared, seen)

    def _either(self, ours: Term, theirs: Term, is_compared: bool, seen: set[Annotation]) -> Iterator[Piece]:
        one, other, weight = self._said(ours), self._said(theirs), _weight(ours)
        pairs = [
            (key, run)
            for key, run in zip(ours.said, theirs.said, strict=False)
            if isinstance(key, Annotation) and isinstance(run, Annotation)
        ]
        if is_compared and one == other and (labels := _unlike_labels(pairs)):
            yield from (Piece(ours.lead), Piece(one, weight=weight), Piece(" as ["), Piece(labels[0], "key"))
            yield from (Piece(" → "), Piece(labels[1], "run"), Piece("]"))
            return
        if one == other and len(ours.said) != len(theirs.said) and ours.slot == MENTION:
            one, other = (f"{one} ({len(each.said):,})" for each in (ours, theirs))
        if one == other and (moved := next((pair for pair in pairs if pair[0].anchors != pair[1].anchors), None)):
            one, other = (f"{one} at {self._offsets(each)}" for each in moved)
        if one or other:
            yield Piece(ours.lead)
        if one != other or ours.lead != theirs.lead:
            other = other if ours.lead == theirs.lead else theirs.lead.lstrip(", ") + other
            yield from (Piece("["), Piece(one or NONE, "key", weight), Piece(" → "))
            yield from (Piece(other or NONE, "run", weight), Piece("]"))
            return
        yield Piece(one, weight=weight)
        for key, run in pairs if is_compared else ():
            if key not in seen and (names := differing_fields(key, run)):
                seen.add(key)
                yield from self._inner(key, run, names, seen)

    def _inner(self, key: Annotation, run: Annotation, names: Sequence[str], seen: set[Annotation]) -> Iterator[Piece]:
        """How two annotations that are linked to differ, where they read alike."""
        ours, theirs = ({term.slot: term for term in self._terms([each])} for each in (key, run))
        pieces: list[Piece] = []
        for name in names:
            if term := ours.get(name) or theirs.get(name):
                blank = term._replace(said=())
                pieces += self._either(ours.get(name, blank), theirs.get(name, blank), True, seen)
        if pieces:
            yield from (Piece(" (" + pieces[0].text.lstrip(", ")), *pieces[1:], Piece(")"))


def _unlike_labels(pairs: Sequence[tuple[Annotation, Annotation]]) -> tuple[str, str] | None:
    return next(((key.label, run.label) for key, run in pairs if key.label != run.label), None)


def _weight(term: Term) -> Literal["firm", "words"]:
    return "firm" if term.style == "name" else "words"


def _joined(pieces: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in pieces)
