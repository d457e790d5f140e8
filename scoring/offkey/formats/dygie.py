"""DyGIE's JSON lines. Tokens are numbered across the document from 0, and an end is inclusive."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate
from operator import attrgetter
from typing import Any

from offkey.files.line_editor import encoded_like
from offkey.files.source import SourceFile
from offkey.formats.changes import Changes, shared_out
from offkey.formats.format import Documents, Entry, Files, Format, Ledger, Opening
from offkey.formats.records import is_json
from offkey.formats.records.values import JsonValue, json_values
from offkey.formats.token_texts import TokenReader, TokenText
from offkey.model import Annotation, Code, Edits, Layer, OffkeyError, Side
from offkey.model.schemes.spans import UNNAMED
from offkey.model.schemes.structures import CHAIN, MENTION, TRIGGER, chain_fields, is_whole, layer_of, relation_fields
from offkey.model.wording import listed, shortened

_MEMBERS = {Layer.SPANS: "ner", Layer.RELATIONS: "relations", Layer.EVENTS: "events", Layer.CHAINS: "clusters"}
_PREDICTED = "predicted_"
_FORMS = {
    "ner": "[first, last, label]",
    "relations": "[first, last, first, last, type]",
    "events": "[[trigger, type], [first, last, role], …]",
    "clusters": "[[first, last], …]",
}
_SENTENCES = re.compile(r'"sentences"\s*:\s*\[\s*\[\s*"')
_OPENING = re.compile(r'\s*(?:\[\s*)?\{\s*"(?:doc_key|(?:predicted_)?(?:clusters|ner|relations))"\s*:')


class DygieReader(TokenReader):
    headline = "relations"

    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        records: list[tuple[SourceFile, JsonValue]] = []
        for file in self.files:
            for each in json_values(self.ledger, file, file.text()):
                if _is_document(each.value):
                    records.append((file, each))
                elif each.value is not None:
                    self.ledger.skip(
                        "This is not a document with “sentences”, each a list of tokens.", file.label, each.line
                    )
        held = {name for _, each in records for name in each.value}
        predicted = sorted(held & {_PREDICTED + each for each in _FORMS})
        # A run usually repeats the gold fields, and those must never be scored as its own.
        is_run = bool(predicted) and not (opening.is_key and held & _FORMS.keys())
        if named := opening.option("layer"):
            if named not in (("gold",), ("predicted",)):
                raise OffkeyError(f"For DyGIE, {opening.flag('layer')} takes gold or predicted.", self.source.label)
            is_run = named == ("predicted",)
        self._prefix = _PREDICTED if is_run else ""
        if is_run and not opening.is_key:
            self.ledger.report(Code.CHOSEN_LAYERS, f"The run is read from {listed(predicted)}.", self.source.label)
        self._homes: dict[str, tuple[SourceFile, int]] = {}
        for number, (file, each) in enumerate(records, 1):
            name = str(each.value.get("doc_key", f"d{number}"))
            self._homes.setdefault(name, (file, each.start))
            self.add(name, partial(self._read, name, each.value, (file.label, each.line)), file.label, each.line)

    def edited(self, side: Side, edits: Edits, documents: Documents) -> Files:
        texts = {file: file.text() for file in self.files}
        shares = shared_out(edits, attrgetter("document"))
        if lacking := [name for name in shares if name not in self._homes]:
            raise OffkeyError("The key lacks this document, and so has no tokens to mark.", document=lacking[0])
        for name in sorted(shares, key=lambda name: -self._homes[name][1]):
            file, start = self._homes[name]
            record, end = json.JSONDecoder(strict=False).raw_decode(text := texts[file], start)
            _edit(record, self._prefix, shares[name], self.texts[name])
            separators = (", ", ": ") if '": ' in text[start:end] else (",", ":")
            texts[file] = (
                text[:start]
                + json.dumps(record, ensure_ascii=text[start:end].isascii(), separators=separators)
                + text[end:]
            )
        return {file: encoded_like(file, texts[file]) for file in {self._homes[name][0] for name in shares}}

    def _read(self, name: str, record: Mapping[str, Any], place: tuple[str, int], ledger: Ledger) -> Entry:
        for member in record.keys() - {"doc_key", "sentences", *(self._prefix + each for each in _FORMS)}:
            is_known = member.removeprefix(_PREDICTED) in (*_FORMS, "dataset", "speakers")
            (ledger.kept if is_known else ledger.unread)[f"member “{shortened(member)}”"] += 1
        if (text := self.text_for(name, record["sentences"], place, ledger)) is None:
            return Entry((), *place)
        maker, annotations = _Maker(name, text, place), []
        for member in _FORMS:
            for address, item in _items(record.get(self._prefix + member), member):
                try:
                    annotations.append(maker.made(member, item, address))
                except ValueError:
                    message = (
                        f"An item of “{self._prefix}{member}” is not {_FORMS[member]} within the document's tokens."
                    )
                    ledger.skip(message, *place, name)
        ledger.count(annotations)
        return Entry(annotations, *place, text.document)


def _is_document(value: object) -> bool:
    sentences = value.get("sentences") if isinstance(value, dict) else None
    return isinstance(sentences, list) and all(
        isinstance(own, list) and all(isinstance(each, str) for each in own) for own in sentences
    )


def _items(value: Any, member: str) -> Iterator[tuple[str, Any]]:
    """Each with an address, which serves as its id."""
    for outer, own in enumerate(value if isinstance(value, list) else [] if value is None else [None]):
        if member == "clusters" or not isinstance(own, list):
            yield f"{member}.{outer}", own
        else:
            yield from ((f"{member}.{outer}.{inner}", item) for inner, item in enumerate(own))


class _Maker:
    """Of one document's annotations. It raises ValueError for an item that is none."""

    def __init__(self, name: str, text: TokenText, place: tuple[str, int]) -> None:
        self._name, self._text, self._place = name, text, place
        self._entities: dict[tuple[int, int], Annotation] = {}

    def made(self, member: str, item: Any, address: str) -> Annotation:
        def new(label: str, scores: Sequence[Any] = (), **said: Any) -> Annotation:
            score = float(scores[-1]) if scores and isinstance(scores[-1], int | float) else None
            return Annotation(
                self._name, label, id=address, file=self._place[0], line=self._place[1], confidence=score, **said
            )

        match member, item:
            case "ner", [int(first), int(last), str(label), *scores]:
                entity = new(label, scores, spans=self._bare(first, last, label).spans)
                self._entities.setdefault((first, last), entity)
                return entity
            case "relations", [int(a), int(b), int(c), int(d), str(label), *scores]:
                return new(label, scores, fields=relation_fields(self._entity(a, b), self._entity(c, d)))
            case "events", [[int(at), str(label), *scores], *arguments]:
                return new(
                    label, scores, fields=((TRIGGER, self._bare(at, at, MENTION)), *map(self._argument, arguments))
                )
            case "clusters", [_, *_] if all(
                isinstance(each, list) and list(map(type, each)) == [int, int] for each in item
            ):
                return new(CHAIN, fields=chain_fields(self._bare(first, last, MENTION) for first, last in sorted(item)))
        raise ValueError

    def _argument(self, item: Any) -> tuple[str, Annotation]:
        match item:
            case [int(first), int(last), str(role), *_]:
                return role, self._entity(first, last)
        raise ValueError

    def _entity(self, first: int, last: int) -> Annotation:
        return self._entities.get((first, last)) or self._bare(first, last, MENTION)

    def _bare(self, first: int, last: int, label: str) -> Annotation:
        if not 0 <= first <= last < self._text.size:
            raise ValueError
        return Annotation(self._name, label or UNNAMED, (self._text.span(first, last),), (), "", *self._place)


def _edit(record: dict[str, Any], prefix: str, changes: Changes, text: TokenText) -> None:
    ends = list(accumulate(map(len, record["sentences"])))
    new = [*changes.added]
    for old in sorted(changes.replaced, key=lambda each: [-int(part) for part in each.id.split(".")[1:]]):
        member, *path, last = old.id.split(".")
        holder = record[prefix + member][int(path[0])] if path else record[prefix + member]
        if not ((now := changes.replaced[old]) and is_whole(now)):
            del holder[int(last)]
        elif (item := _item(now, text)) != _item(old, text):
            holder[int(last)] = item
    for each in filter(is_whole, new):
        member = prefix + _MEMBERS.get(layer_of(each), "")
        if member == prefix or not each.anchors:
            raise OffkeyError(f"DyGIE cannot hold this {each.label}.", document=each.document)
        if layer_of(each) is Layer.CHAINS:
            record.setdefault(member, []).append(_item(each, text))
        else:
            sentences = record.setdefault(member, [])
            sentences += [[] for _ in ends[len(sentences) :]]
            sentences[bisect_right(ends, text.tokens(each.ends[0], "DyGIE")[0])].append(_item(each, text))


def _item(annotation: Annotation, text: TokenText) -> list[Any]:
    ranges = [list(text.tokens(each, "DyGIE")) for _, each in annotation.links]
    match layer_of(annotation):
        case Layer.SPANS:
            return [*text.tokens(annotation, "DyGIE"), annotation.label]
        case Layer.CHAINS:
            return ranges
        case Layer.EVENTS:
            arguments = ([*own, role] for own, (role, _) in zip(ranges[1:], annotation.links[1:], strict=True))
            return [[ranges[0][0], annotation.label], *arguments]
    return [*ranges[0], *ranges[1], annotation.label]


def _rate(file: SourceFile) -> float:
    """A long document's other members may fill the sample before its sentences come."""
    return (
        0.9
        if is_json(file)
        and (_SENTENCES.search(file.sample) or (_OPENING.match(file.sample) and "[[[" in file.sample.replace(" ", "")))
        else 0
    )


def _holds_both_sides(file: SourceFile) -> bool:
    text = file.text()
    return any(f'"{each}"' in text and f'"{_PREDICTED}{each}"' in text for each in _FORMS)


FORMAT = Format(
    "dygie",
    "DyGIE",
    _rate,
    DygieReader,
    limits="DyGIE holds only whole tokens in one piece.",
    holds_both_sides=_holds_both_sides,
)
