"""An entity reads by its words, a mention by the rest of its chain, and an object by its fills."""

from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from offkey.model import Annotation, ScoredRun, Side, Span
from offkey.model.notation import Arrow, Notation, Relation, Term
from offkey.model.schemes.muc import AFTER_ALT, CHAIN, ELEMENT, SECTION, chain_name, in_opening_order
from offkey.model.schemes.muc_slots import slots_of
from offkey.model.wording import shortened

_LONGEST_TAG = 20


class EntityNotation(Notation):
    def details(self, annotation: Annotation, but: Sequence[str] = ()) -> list[Term]:
        return super().details(annotation, (ELEMENT, SECTION, AFTER_ALT))


class ObjectNotation(Notation):
    def relation(self, annotation: Annotation) -> Relation | None:
        return None

    def tag(self, annotation: Annotation, span: Span, run: ScoredRun) -> str:
        return f"{span.role} (by search)" if span.role else annotation.label

    def arrows(self, annotation: Annotation, run: ScoredRun) -> Iterator[Arrow]:
        """An object with no strings of its own stands where one that it points to does."""
        return (arrow for arrow in super().arrows(annotation, run) if arrow.source != arrow.target)

    def terms(self, held: Sequence[Annotation], run: ScoredRun) -> list[Term]:
        first = held[0]
        slots = (
            Term(name, tuple(slot.fills), "detail", f", {name}{' (optional)' if slot.optional else ''}: ")
            for name, slot in slots_of(first).items()
        )
        title = (first.text,) if first.text else ()
        return [Term("label", (first.label,), "name", ""), Term("title", title, "gloss"), *slots]


class _Chains:
    """Those of one side in one document."""

    def __init__(self, mentions: Sequence[Annotation]) -> None:
        self.named: dict[str, list[Annotation]] = {}
        self.places: dict[Annotation, int] = {}
        for mention in in_opening_order(mentions):
            chain = self.named.setdefault(chain_name(mention), [])
            self.places[mention] = len(chain)
            chain.append(mention)


class ChainNotation(Notation):
    def __init__(self) -> None:
        self._known: WeakKeyDictionary[Side, dict[str, _Chains]] = WeakKeyDictionary()

    def tag(self, annotation: Annotation, span: Span, run: ScoredRun) -> str:
        chain, _ = self._chain(annotation, run)
        return shortened(" ".join((chain[0].text or "").split()), _LONGEST_TAG) if chain else annotation.label

    def arrows(self, annotation: Annotation, run: ScoredRun) -> Iterator[Arrow]:
        """To the mention before it or, from the first, to the second."""
        chain, place = self._chain(annotation, run)
        if place is not None and chain[1:]:
            yield Arrow("same as", annotation.spans[0], chain[place - 1 if place else 1].spans[0])

    def terms(self, held: Sequence[Annotation], run: ScoredRun) -> list[Term]:
        first = held[0]
        chain = [*self._chain(first, run)[0], *(each for each in held if chain_name(each) == chain_name(first))]
        others = tuple(each for each in chain if each.spans != first.spans)
        company = Term(CHAIN, others or ("no other mention",), "words" if others else "name", " same as ")
        return [Term("words", (first,), "words", ""), company, *self.details(first, [CHAIN])]

    def _chain(self, mention: Annotation, run: ScoredRun) -> tuple[Sequence[Annotation], int | None]:
        """And its place there. One that is only proposed has none, and names a chain of the key."""
        key, own = (self._chains(side, mention.document) for side in (run.key, run.side))
        chains = own if mention in own.places else key
        return chains.named.get(chain_name(mention), ()), chains.places.get(mention)

    def _chains(self, side: Side, document: str) -> _Chains:
        known = self._known.setdefault(side, {})
        if document not in known:
            known[document] = _Chains(side.units.get(document, ()))
        return known[document]
