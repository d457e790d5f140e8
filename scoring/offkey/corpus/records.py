"""A key of tagged tokens, against runs whose records have offsets or strings and perhaps no text."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from offkey.corpus.contents import Contents
from offkey.corpus.sentence_pairs import has_words, spelled
from offkey.corpus.tokens import Slot, annotations_in, sentences_of
from offkey.formats.format import Entry, Sentence
from offkey.model import Code, Document, OffkeyError


def as_records(key: Contents, runs: Sequence[Contents], given: Mapping[str, Document]) -> Contents:
    """The key with a record for each sentence or document, unless its tokens are to be found in longer texts."""
    sentences, others = sentences_of(key), [run for run in runs if not sentences_of(run) and run.entries]
    entries = [entry for run in others for entry in run.entries.values()]
    by_order = all(run.reader.lists_records for run in others)
    if not (sentences and others and has_words(sentences[0])) or not (
        by_order or all(entry.reply for entry in entries)
    ):
        return key
    sizes = {len(run.entries) for run in others}
    has_documents = len({each.document for each in sentences}) > 1
    if len(sentences) not in sizes and any(each.breaks for each in sentences):
        sentences = [piece for each in sentences for piece in _at_breaks(each)]
    by_document = not by_order or (
        has_documents and len(sentences) not in sizes and len({each.document for each in sentences}) in sizes
    )
    groups = _grouped(sentences, by_document, key.reader.files[0].stem if key.reader.files else "d1")
    texts = {name: _own_text(own) for name, own in groups.items()}
    if given:
        found = _among(given, groups)
        if found is None:
            return key
        groups, texts = dict(zip(found, groups.values(), strict=True)), dict(found)
    elif all(entry.text for entry in entries) and (
        key.reader.opening.format.name == "conll" or not _has_a_record_each(entries, groups)
    ):
        return key
    lacking = next((name for name, text in texts.items() if text is None), None)
    if lacking is not None and (
        bare := next((entry for entry in entries if entry.annotations and not entry.text), None)
    ):
        message = (
            "Its offsets count the characters of a text that neither file holds: the key has only tokens. Give --text."
        )
        raise OffkeyError(message, bare.file, bare.line, code=Code.NO_TEXT)
    key.reader.lists_records, key.reader.has_offsets, key.reader.record_count = by_order, False, len(groups)
    is_named = _has_ids(sentences) or by_document or bool(given)
    return key._replace(
        entries={name: _entry(name, own, texts[name], is_named) for name, own in groups.items()}, documents=len(groups)
    )


def sentence_texts(contents: Contents) -> dict[str, Document]:
    """A file of tokens as the texts: its documents if it has several, and else its sentences."""
    sentences = sentences_of(contents)
    groups = _grouped(sentences, len({each.document for each in sentences}) > 1, "")
    return {name: Document(name, _own_text(own) or _tokens(own), own[0].file) for name, own in groups.items()}


def _grouped(sentences: Sequence[Sentence], by_document: bool, only_name: str) -> dict[str, list[Sentence]]:
    groups: dict[str, list[Sentence]] = {}
    has_ids = _has_ids(sentences)
    for number, each in enumerate(sentences, 1):
        name = (each.document or only_name) if by_document else each.id if has_ids else f"d{number}"
        groups.setdefault(name, []).append(each)
    return groups


def _has_ids(sentences: Sequence[Sentence]) -> bool:
    return len({each.id for each in sentences} - {""}) == len(sentences)


def _tokens(sentences: Sequence[Sentence]) -> str:
    return "\n".join(each.words for each in sentences)


def _own_text(sentences: Sequence[Sentence]) -> str | None:
    texts = [each.text for each in sentences if each.text is not None and spelled(each.text) == spelled(each.words)]
    return "\n".join(texts) if len(texts) == len(sentences) else None


def _spelling(sentences: Sequence[Sentence]) -> str:
    return "".join(spelled(each.words) for each in sentences)


def _has_a_record_each(entries: Sequence[Entry], groups: Mapping[str, Sequence[Sentence]]) -> bool:
    """False where the runs' records are longer texts, which the key's tokens are then found in."""
    known = set(map(_spelling, groups.values()))
    return 2 * sum(spelled(entry.text.text or "") in known for entry in entries if entry.text) > len(entries)


def _among(given: Mapping[str, Document], groups: Mapping[str, Sequence[Sentence]]) -> dict[str, str | None] | None:
    """Each group's text under the text's name, if each has one to itself."""
    waiting: dict[str, list[str]] = {}
    for name in reversed(list(given)):
        waiting.setdefault(spelled(given[name].needed_text() or ""), []).append(name)
    names = [alike.pop() for own in groups.values() if (alike := waiting.get(_spelling(own)))]
    return {name: given[name].text for name in names} if len(names) == len(groups) else None


def _entry(name: str, sentences: Sequence[Sentence], text: str | None, is_named: bool) -> Entry:
    first, tokens = sentences[0], _tokens(sentences)
    whole = Slot(name, name, 0, first, tokens if text is None else text)
    annotations = [each for _, each in annotations_in([whole], sentences, by_characters=True)]
    return Entry(
        annotations,
        first.file,
        first.line,
        Document(name, whole.text, first.file),
        id=name if is_named else None,
        tokens=tokens,
    )


def _at_breaks(sentence: Sentence) -> list[Sentence]:
    """An entity that runs over a break goes with the sentence that it starts in, as far as that goes."""
    words, pieces, starts = sentence.words.split(" "), [], [chunk[0] for chunk in sentence.chunks]
    for start, end in pairwise([0, *sentence.breaks, sentence.size]):
        own = sentence.chunks[bisect_left(starts, start) : bisect_left(starts, end)]
        pieces.append(
            replace(
                sentence,
                line=sentence.line_of(start),
                size=end - start,
                words=" ".join(words[start:end]),
                chunks=[
                    (first - start, min(stop, end) - start, label, opens, closes)
                    for first, stop, label, opens, closes in own
                ],
                lines=sentence.lines[start:end],
                links=[
                    (a - start, min(b, end) - start, label, concept)
                    for a, b, label, concept in sentence.links
                    if start <= a < end
                ],
                breaks=(),
            )
        )
    return pieces
