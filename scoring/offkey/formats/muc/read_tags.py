"""Reading NE and CO files."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, dropwhile

from offkey.formats.format import Ledger
from offkey.formats.muc.sgml import Sections, Tag, TaggedDocument
from offkey.model import Annotation, Code, Field, Layer, Span
from offkey.model.annotation import format_spans
from offkey.model.graphs import Partition
from offkey.model.schemes.muc import AFTER_ALT, CHAIN, ELEMENT, MENTION, SECTION, UNCLOSED, Kind
from offkey.model.wording import counted

_KEY_ONLY = {Kind.NE: ("ALT", "STATUS"), Kind.CO: ("MIN", "STATUS")}
_KNOWN = {Kind.NE: {"TYPE", "ALT", "STATUS"}, Kind.CO: {"ID", "TYPE", "REF", "MIN", "STATUS"}}


def read_tags(document: TaggedDocument, kind: Kind, file: str, ledger: Ledger) -> list[Annotation]:
    """An annotation for each tag, in the same order. Its id is the tag's number in the document."""

    def warn(message: str, tag: Tag) -> None:
        ledger.report(Code.DOUBTFUL_VALUE, message, file, tag.line, document.name)

    tags = document.tags
    attributes = [_attributes(tag, kind, warn) for tag in tags]
    described = _entities(document, attributes, warn) if kind is Kind.NE else _mentions(tags, attributes, warn)
    for name, number in Counter(chain.from_iterable(attributes)).items():
        if name not in _KNOWN[kind]:
            ledger.unread[f"attribute “{name}”"] += number
        elif name in _KEY_ONLY[kind]:
            ledger.layers[Layer.ATTRIBUTES] += number
    ledger.layers[Layer.SPANS] += len(tags)
    if kind is Kind.CO:
        ledger.layers[Layer.CHAINS] += len({fields[0] for _, fields in described})
    annotations = []
    shared: dict[tuple[Field, ...], tuple[Field, ...]] = {}
    for number, (tag, given, (label, fields)) in enumerate(zip(tags, attributes, described, strict=True), 1):
        fields += [(name, given[name]) for name in _KEY_ONLY[kind] if given.get(name)]
        if not tag.closing:
            fields.append((UNCLOSED, "yes"))
        spans, words = (Span(tag.start, tag.end),), document.text[tag.start : tag.end]
        # Most tags have the same fields, and one copy saves a third of the memory.
        said = shared.setdefault(tuple(fields), tuple(fields))
        annotations.append(
            Annotation(document.name, label, spans, said, id=str(number), file=file, line=tag.line, text=words)
        )
    return annotations


def _attributes(tag: Tag, kind: Kind, warn: Callable[[str, Tag], None]) -> dict[str, str]:
    attributes = {"STATUS" if name == "STAT" else name: value.strip() for name, value in tag.attributes}
    for name in attributes:
        if name not in _KNOWN[kind]:
            warn(f"{tag.element} has no attribute {name}, so it is ignored.", tag)
    return attributes


def _entities(
    document: TaggedDocument, attributes: Sequence[dict[str, str]], warn: Callable[[str, Tag], None]
) -> list[tuple[str, list[Field]]]:
    sections = Sections(document.text)
    described, outside = [], []
    for tag, given in zip(document.tags, attributes, strict=True):
        fields: list[Field] = [(ELEMENT, tag.element)]
        if section := sections.at(tag.start):
            fields.append((SECTION, section))
        else:
            outside.append(tag)
        if later := [name for name in dropwhile("ALT".__ne__, given) if name in ("TYPE", "STATUS")]:
            fields.append((AFTER_ALT, " ".join(later)))
        described.append((given.get("TYPE", "").upper() or tag.element, fields))
    if outside:
        where = "outside the sections that are scored, such as HL, DD, DATELINE, TXT and TEXT"
        warn(f"This document has {counted(len(outside), 'tag')} {where}.", outside[0])
    return described


def _mentions(
    tags: Sequence[Tag], attributes: Sequence[dict[str, str]], warn: Callable[[str, Tag], None]
) -> list[tuple[str, list[Field]]]:
    """A chain is named after the place of its first mention, so the ids and the layout of the REFs do not matter."""
    by_id: dict[str, int] = {}
    for index, given in enumerate(attributes):
        if given.get("ID") and by_id.setdefault(given["ID"], index) != index:
            warn(f"ID {given['ID']} is used twice. Every REF to it is taken to mean the first.", tags[index])
    chains = Partition()
    for index, given in enumerate(attributes):
        for target in given.get("REF", "").split():
            if target in by_id:
                chains.join(index, by_id[target])
            else:
                warn(f"REF names ID {target}, which no mention in this document has. The link is ignored.", tags[index])
    names: dict[int, str] = {}
    taken = set()
    for index, tag in enumerate(tags):
        if chains.of(index) not in names:
            name = format_spans([Span(tag.start, tag.end)])
            names[chains.of(index)] = f"{name} ({index + 1})" if name in taken else name
            taken.add(name)
    return [(MENTION, [(CHAIN, names[chains.of(index)])]) for index in range(len(tags))]
