"""A document's annotations as a few bytes each, which are quick to send to another process and to open again."""

import marshal
import pickle
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain, pairwise, repeat
from operator import attrgetter
from typing import Any, NamedTuple, overload

from offkey.model.annotation import Annotation, Span, new_tuple
from offkey.model.holding import Holding

_PLAIN = ("document", "label", "id", "file", "line", "text", "confidence")
_FASTEST = 1


class Parcel(NamedTuple):
    content: bytes
    size: int
    has_confidences: bool

    @classmethod
    def of(cls, annotations: Sequence[Annotation]) -> "Parcel":
        """They must be of no subclass, and link only to each other."""
        plain = [list(map(attrgetter(name), annotations)) for name in _PLAIN]
        spans, fields = list(map(attrgetter("spans"), annotations)), list(map(attrgetter("fields"), annotations))
        place_of: dict[object, int] = dict(zip(annotations, range(len(annotations)), strict=True))
        linking = {field: (field[0], place_of[field[1]]) for field in set(chain(*fields)) if field[1] in place_of}
        with_links = (
            [place for place, own in enumerate(fields) if not linking.keys().isdisjoint(own)] if linking else []
        )
        for place in with_links:
            fields[place] = tuple(map(linking.get, fields[place], fields[place]))
        written = {
            place: list(map(tuple, each.written)) for place, each in enumerate(annotations) if each.written is not None
        }
        columns = plain, list(map(len, spans)), list(chain(*chain(*spans))), fields, with_links, written
        has_confidences = plain[-1].count(None) < len(annotations)
        return cls(zlib.compress(marshal.dumps(columns), _FASTEST), len(annotations), has_confidences)

    def opened(self, in_use: Mapping[int, Annotation]) -> list[Annotation]:
        plain, pieces, numbers, fields, with_links, written = marshal.loads(zlib.decompress(self.content))
        each = iter(numbers)
        spans: Any = tuple(map(new_tuple, repeat(Span), zip(each, each, each, strict=True)))
        if pieces.count(1) == len(pieces):
            spans = zip(spans)
        else:
            spans = [spans[start:end] for start, end in pairwise(accumulate(pieces, initial=0))]
        as_written = {place: tuple(map(Span._make, own)) for place, own in written.items()}.get
        documents, labels, ids, files, lines, *rest = plain
        made = list(
            map(
                Annotation,
                documents,
                labels,
                spans,
                fields,
                ids,
                files,
                lines,
                map(as_written, range(self.size)),
                *rest,
            )
        )
        annotations = list(map(in_use.get, range(self.size), made)) if in_use else made
        for place in with_links:
            linked = [(name, annotations[value] if type(value) is int else value) for name, value in fields[place]]
            made[place].fields = tuple(linked)  # Nobody has seen it yet.
        return annotations


class Packed(Sequence[Annotation]):
    """It stands wherever a unit's annotations do."""

    __slots__ = ("_holding", "_name", "parcel")

    def __init__(self, parcel: Parcel, holding: Holding[Annotation]) -> None:
        self.parcel = parcel
        self._holding = holding
        self._name = object()

    def unpacked(self) -> list[Annotation]:
        return self._holding.get(self._name, self.parcel.opened)

    def __len__(self) -> int:
        return self.parcel.size

    def __iter__(self) -> Iterator[Annotation]:
        return iter(self.unpacked())

    @overload
    def __getitem__(self, place: int) -> Annotation: ...

    @overload
    def __getitem__(self, place: slice) -> Sequence[Annotation]: ...

    def __getitem__(self, place: int | slice) -> Annotation | Sequence[Annotation]:
        return self.unpacked()[place]


class Squeezed(bytes):
    """Any value, for keeping one for each of very many documents. It is never written to a file."""

    __slots__ = ()

    @classmethod
    def of(cls, value: object) -> "Squeezed":
        return cls(zlib.compress(pickle.dumps(value, pickle.HIGHEST_PROTOCOL), _FASTEST))

    def value(self) -> Any:
        return pickle.loads(zlib.decompress(self))
