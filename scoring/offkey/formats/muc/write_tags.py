"""Writing NE and CO tags."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from offkey.files.line_editor import LineEditor
from offkey.formats.changes import Change, fresh_ids, nested
from offkey.formats.format import Entry, text_of
from offkey.formats.muc.kinds import holds_documents
from offkey.formats.muc.sgml import Tag, tagged_documents
from offkey.model import Annotation, Document, OffkeyError
from offkey.model.schemes.muc import (
    ELEMENT,
    ELEMENTS,
    MENTION,
    TYPES,
    UNCLOSED,
    Kind,
    chain_name,
    field_text,
    in_opening_order,
)
from offkey.offsets.snippets import quoted

Markup = dict[Annotation, tuple[str, str]]
"""The opening and closing tag of each."""


def create(entries: Mapping[str, Entry], ending: str) -> str:
    """A text that is no <DOC> yet is made one, which moves its offsets by the length of the header."""
    documents = []
    for name, entry in entries.items():
        text = text_of(name, entry)
        tags = nested((each for each in entry.annotations if re.fullmatch(r'[^a-z"<]+', each.label)), may_nest=True)
        tagged = "".join(_pieces(text, tags, {each: _entity(each, is_ieer=False) for each in tags}))
        is_whole = holds_documents(text) and text.lstrip().upper().startswith("<DOC")
        documents.append(tagged if is_whole else f"<DOC>\n<DOCNO> {name} </DOCNO>\n<TEXT>\n{tagged}\n</TEXT>\n</DOC>")
    return "".join(f"{document}\n" for document in documents)


def edit_tags(
    editor: LineEditor, file: str, kind: Kind, pending: dict[str, Change], texts: Mapping[str, Document] | None
) -> None:
    """Takes the documents of this file out of `pending`. With `texts`, those that are left are appended."""
    content = "\n".join(editor.lines)
    is_ieer = "<b_" in content
    pieces, position = [], 0
    for document in tagged_documents(content, kind, file, []):
        if change := pending.pop(document.name, None):
            pieces += [content[position : document.start], _tagged(document.text, document.tags, change, kind, is_ieer)]
            position = document.end
    pieces.append(content[position:])
    for name, change in pending.items() if texts else ():
        pieces += ["\n", _tagged((texts and texts[name].text) or "", [], change, kind, is_ieer)]
    lines = "".join(pieces).split("\n")
    for number, (_, line) in enumerate(zip_longest(editor.lines, lines[: len(editor.lines)]), 1):
        editor.replace(number, line)
    editor.insert(len(editor.lines), lines[len(editor.lines) :])


def _tagged(text: str, tags: Sequence[Tag], change: Change, kind: Kind, is_ieer: bool) -> str:
    written = dict(zip(change.results, tags, strict=True))
    kept = {old: (tag.opening, tag.closing) for old, tag in written.items() if change.results[old] is old}
    ordered = in_opening_order([*filter(None, change.results.values()), *change.added])
    if kind is Kind.NE:
        olds = {new: old for old, new in change.results.items()}
        markup = {each: kept.get(each) or _entity(each, is_ieer, olds.get(each)) for each in ordered}
    else:
        markup = _mentions(ordered, change, written)
    return "".join(_pieces(text, ordered, markup))


def _pieces(text: str, ordered: Sequence[Annotation], markup: Markup) -> Iterator[str]:
    still_open: list[Annotation] = []
    position = 0
    for tag in [*ordered, None]:
        start = tag.spans[0].start if tag else len(text)
        while still_open and (end := still_open[-1].spans[0].end) <= start:
            yield from (text[position:end], markup[still_open.pop()][1])
            position = end
        yield text[position:start]
        position = start
        if tag:
            if still_open and still_open[-1].spans[0].end < tag.spans[0].end:
                both = " and ".join(f"{quoted(each, text)} at {each.offsets}" for each in (still_open[-1], tag))
                message = f"{both} overlap without nesting, which tags cannot do. Change the verdict on one of them."
                raise OffkeyError(message, document=tag.document)
            yield markup[tag][0]
            still_open.append(tag)


def _entity(tag: Annotation, is_ieer: bool, old: Annotation | None = None) -> tuple[str, str]:
    element = field_text(tag, ELEMENT)
    # Other formats know no elements, so a label that came from one decides it.
    if element not in TYPES or (old and old.label != tag.label and old.get(ELEMENT) == element):
        element = ELEMENTS.get(tag.label) or (tag.label if tag.label in TYPES else element or "ENAMEX")
    # ALT comes last, since the scorer loses whatever follows it.
    attributes = {"TYPE": "" if tag.label == element else tag.label}
    attributes |= {name: field_text(tag, name) for name in ("STATUS", "ALT")}
    if is_ieer:
        lowered = {name.lower(): value for name, value in attributes.items()}
        return _markup(tag, f"b_{element.lower()}", lowered, f"e_{element.lower()}")
    return _markup(tag, element, attributes, f"/{element}")


def _mentions(ordered: Sequence[Annotation], change: Change, written: Mapping[Annotation, Tag]) -> Markup:
    """Mentions keep their ids. In a chain that changed, each refers to the one before it."""
    touched = {chain_name(each) for each in change.added}
    for old, new in change.results.items():
        touched.update(chain_name(each) for each in (old, new) if each and new is not old)
    ids = {new: dict(written[old].attributes).get("ID", "") for old, new in change.results.items() if new}
    taken = {value for tag in written.values() for name, value in tag.attributes if name in ("ID", "REF")}
    unused = fresh_ids(taken)
    markup: Markup = {}
    latest: defaultdict[str, str] = defaultdict(str)
    for mention in ordered:
        chain = chain_name(mention)
        if chain not in touched:
            markup[mention] = written[mention].opening, written[mention].closing
            continue
        attributes = {"ID": ids.get(mention) or next(unused), "TYPE": latest[chain] and "IDENT", "REF": latest[chain]}
        attributes |= {name: field_text(mention, name) for name in ("MIN", "STATUS")}
        markup[mention] = _markup(mention, MENTION, attributes, f"/{MENTION}")
        latest[chain] = attributes["ID"]
    return markup


def _markup(tag: Annotation, opening: str, attributes: Mapping[str, str], closing: str) -> tuple[str, str]:
    for name, value in attributes.items():
        if set(value) & set('"<'):
            message = f'{name} of the tag at {tag.offsets} holds " or <, which an attribute cannot. Correct it again.'
            raise OffkeyError(message, document=tag.document)
    pairs = (f' {name}="{value}"' for name, value in attributes.items() if value)
    return f"<{opening}{''.join(pairs)}>", "" if tag.get(UNCLOSED) else f"<{closing}>"
