"""Turning a side's replies into annotations, in the texts."""

from collections import Counter
from collections.abc import Callable, Mapping

from offkey.corpus.contents import Contents
from offkey.corpus.names import renamed
from offkey.formats.format import Entry
from offkey.model import Annotation, Code, Document, Layer, OffkeyError, Span
from offkey.model.grounding import DERIVED, Finding, Reply, findings_of, grounding_fields
from offkey.offsets.grounding import Grounded, ground_list
from offkey.offsets.tagged_copy import ground_copy


def grounded(contents: Contents, find: Callable[[str], Document]) -> Contents:
    reader, entries = contents.reader, dict(contents.entries)
    every = reader.opening.options.get("occurrences") == "all" and not reader.opening.is_key
    replies = {name: entry.reply for name, entry in entries.items() if entry.reply}
    texts = {name: (entries[name].text or find(name)).needed_text() for name in replies}
    key = reader.opening.key
    needs_places = key.has_places if key else not reader.opening.is_key
    textless = [name for name, reply in replies.items() if texts[name] is None and reply.copy is None and reply.items]
    if needs_places and textless and (not key or all(text is None for text in texts.values())):
        message = "Its strings have no offsets, and there is no text to find them in. Give --text."
        raise OffkeyError(message, reader.source.label, document=textless[0], code=Code.NO_TEXT)
    for name in (each for each in textless if key and needs_places and each in key.documents):
        message = "There is no text to find its strings in, so each counts as an FP. Give --text."
        reader.ledger.report(Code.SKIPPED_DOCUMENT, message, entries[name].file, entries[name].line, name)
    for name, reply in replies.items():
        entries[name] = _entry(name, entries[name], reply, texts[name], every)
        reader.ledger.layers[Layer.SPANS] += len(entries[name].annotations)
    if replies:
        reader.has_offsets, reader.derived_fields = False, DERIVED
    return contents._replace(entries=entries)


def with_given_texts(run: Contents, given: Mapping[str, Document]) -> Contents:
    """For replies with no key to pair them with: by order, if no name pairs them and they are as many."""
    is_anonymous = run.reader.lists_records and all(each.reply and not each.text for each in run.entries.values())
    if not is_anonymous or len(run.entries) != len(given) or not given.keys().isdisjoint(run.entries):
        return run
    return renamed(run, dict(zip(run.entries, given, strict=True)))


def findings_in(contents: Contents) -> dict[Finding, int]:
    counts = Counter(entry.reply.fault for entry in contents.entries.values() if entry.reply)
    counts.update(
        found for entry in contents.entries.values() for each in entry.annotations for found in findings_of(each)
    )
    return {finding: counts[finding] for finding in Finding if counts[finding]}


def _entry(name: str, entry: Entry, reply: Reply, text: str | None, every_occurrence: bool) -> Entry:
    if reply.copy is None:
        found = ground_list(reply.items, text or "", every_occurrence)
    else:
        if text is None:
            text, entry = reply.copy, entry._replace(text=Document(name, reply.copy, entry.file))
        found, fault = ground_copy(reply.items, reply.copy, text)
        reply = reply._replace(fault=fault)
    if text is None:
        found = [each._replace(findings=()) for each in found]
    annotations = [_annotation(name, entry, each, text or "") for each in found]
    return entry._replace(annotations=annotations, reply=Reply(reply.written, fault=reply.fault))


def _annotation(name: str, entry: Entry, grounded: Grounded, text: str) -> Annotation:
    item, place, findings = grounded
    words = text[slice(*place)] if place else None
    return Annotation(
        name,
        item.label,
        (Span(*place),) if place else (),
        grounding_fields(item.string, words, findings),
        file=entry.file,
        line=entry.line,
        text=words or item.string,
        confidence=item.confidence,
    )
