"""A DocBin is zlib around a msgpack map. Each Doc becomes a sentence of tokens, with its own text."""

import struct
import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import msgpack
import numpy as np

from offkey.files import limits
from offkey.files.source import SourceFile
from offkey.formats.conll.tags import one_token
from offkey.formats.docbin.hashes import strings_by_number
from offkey.formats.format import Chunk, Entry, Ledger, Opening, Reader, Sentence
from offkey.model import Code, Layer, OffkeyError
from offkey.model.wording import listed

_WORD, _POSITION, _LABEL = 65, 77, 78
_CONTINUES, _BEGINS = 1, 3
_SPAN = struct.Struct(">QQQllll")
_ENTITIES, _USUAL_GROUP = "ents", "sc"


class DocBinReader(Reader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        self.documents = {file.label: partial(self._read, file) for file in self.files}

    def _read(self, file: SourceFile, ledger: Ledger) -> Entry:
        try:
            docs = list(_docs(_unpacked(file), file.label))
        except (zlib.error, msgpack.UnpackException, struct.error, ValueError, LookupError, TypeError, AttributeError):
            raise OffkeyError("It is damaged, or is no DocBin of spaCy 3.", file.label, code=Code.MALFORMED) from None
        held = list(dict.fromkeys(name for _, layers in docs for name, chunks in layers.items() if chunks))
        chosen = self._chosen(held, file)
        for sentence, layers in docs:
            sentence.chunks = sorted(chunk for name in chosen for chunk in layers.get(name, ()))
            ledger.layers[Layer.SPANS] += len(sentence.chunks)
            ledger.unread.update({f"span in “{name}”": len(own) for name, own in layers.items() if name not in chosen})
        return Entry((), file.label, 1, sentences=[sentence for sentence, _ in docs if sentence.size])

    def _chosen(self, held: Sequence[str], file: SourceFile) -> Sequence[str]:
        flag = self.opening.flag("layer")
        if named := self.opening.option("layer"):
            if not set(named) <= set(held):
                raise OffkeyError(
                    f"{flag} names {listed(named)}, but the spans are in {listed(held) or 'none'}.", file.label
                )
            return list(named)
        chosen = [name for name in (_ENTITIES, _USUAL_GROUP) if name in held][:1] or held
        if chosen[1:]:
            raise OffkeyError(
                f"It has the span groups {listed(held, 20)}. Choose with {flag}.", file.label, code=Code.OTHER_LAYERS
            )
        return chosen


def _unpacked(file: SourceFile) -> Any:
    data = zlib.decompressobj().decompress(file.read(), limits.UNPACKED_BYTES + 1)
    if len(data) > limits.UNPACKED_BYTES:
        raise limits.too_large(file.label, limits.UNPACKED_BYTES)
    return msgpack.unpackb(data, strict_map_key=False)


def _docs(packed: Mapping[str, Any], file: str) -> Iterator[tuple[Sentence, dict[str, list[Chunk]]]]:
    strings, attributes = strings_by_number(packed["strings"]), list(packed["attrs"])
    rows = np.frombuffer(packed["tokens"], "<u8").reshape(-1, len(attributes))
    words, positions, labels = (
        rows[:, attributes.index(each)].tolist() if each in attributes or each == _WORD else [0] * len(rows)
        for each in (_WORD, _POSITION, _LABEL)
    )
    edges = accumulate(np.frombuffer(packed["lengths"], "<i4").tolist(), initial=0)
    for number, (start, end) in enumerate(pairwise(edges)):
        tokens = [strings[each] for each in words[start:end]]
        text = "".join(
            token + " " * is_spaced for token, is_spaced in zip(tokens, packed["spaces"][start:end], strict=True)
        )
        entities: list[Chunk] = []
        for at, (position, label) in enumerate(zip(positions[start:end], labels[start:end], strict=True)):
            if position == _CONTINUES and entities and entities[-1][1] == at:
                entities[-1] = (entities[-1][0], at + 1, *entities[-1][2:])
            elif position in (_BEGINS, _CONTINUES) and label:
                entities.append((at, at + 1, strings[label], True, True))
        groups = _groups(packed["span_groups"][number], strings, len(tokens)) if packed.get("span_groups") else {}
        sentence = Sentence(file, number + 1, "", len(tokens), " ".join(map(one_token, tokens)), [], text=text)
        yield sentence, {_ENTITIES: entities, **groups}


def _groups(data: bytes, strings: Mapping[int, str], size: int) -> dict[str, list[Chunk]]:
    packed, groups = msgpack.unpackb(data, strict_map_key=False) if data else [], {}
    for each in packed:
        group = msgpack.unpackb(each, strict_map_key=False)
        spans = [
            (first, stop, strings[label], True, True)
            for _, _, label, first, stop, _, _ in map(_SPAN.unpack, group["spans"])
        ]
        if not all(0 <= first < stop <= size for first, stop, *_ in spans):
            raise ValueError
        groups.update(dict.fromkeys(packed[each] if isinstance(packed, dict) else [group["name"]], spans))
    return groups
