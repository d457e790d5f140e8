"""Giving tagged tokens their offsets: in a text made from the key's tokens, or in the real texts."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, chain, filterfalse, groupby, pairwise
from operator import attrgetter
from os.path import commonprefix
from typing import NamedTuple

from offkey.corpus.contents import Contents
from offkey.corpus.sentence_pairs import has_words, paired, spelled, unequal
from offkey.formats.format import Chunk, Entry, Ledger, Link, Reader, Sentence
from offkey.model import Annotation, Code, Document, OffkeyError, Span
from offkey.model.annotation import new_tuple
from offkey.model.schemes.spans import CONCEPT
from offkey.model.schemes.structures import MENTION, TARGET
from offkey.model.wording import counted, shortened

WHOLE_TEXT = "text"
"""The one document of a file that marks none."""
_INDEXED = 16


class Slot(NamedTuple):
    """Where one of the key's sentences is."""

    unit: str
    document: str
    start: int
    sentence: Sentence
    text: str


def sentences_of(contents: Contents) -> list[Sentence]:
    return list(chain.from_iterable(entry.sentences for entry in contents.entries.values()))


def with_loose_tags_treated(contents: Contents, is_strict: bool) -> Contents:
    """A loose entity opens with I- or, where the file's others close with E- or L-, is never closed."""
    sentences = sentences_of(contents)
    chunks = [chunk for sentence in sentences for chunk in sentence.chunks]
    closes = any(chunk[4] for chunk in chunks)

    def is_loose(chunk: Chunk) -> bool:
        return not chunk[3] or (closes and not chunk[4])

    number = sum(map(is_loose, chunks))
    # In IOB1 nearly every entity opens with I, and that is no fault.
    if number and (is_strict or number * 2 < len(chunks)):
        sentence, first = next((each, chunk[0]) for each in sentences for chunk in each.chunks if is_loose(chunk))
        fault = "A tag is missing at the start or the end of" if closes else "An I- tag opens"
        effect = (
            "--strict-tags drops them" if is_strict else "They count, as in conlleval; --strict-tags would drop them"
        )
        line = sentence.line_of(first)
        contents.reader.ledger.report(
            Code.LOOSE_TAGS, f"{fault} {counted(number, 'entity')}, first here. {effect}.", sentence.file, line
        )
    for sentence in sentences if is_strict else ():
        sentence.chunks[:] = filterfalse(is_loose, sentence.chunks)
    return contents


class RebuiltText:
    """The key's tokens joined by spaces, a sentence on each line. With no documents, each sentence is a unit."""

    def __init__(self, key: Contents) -> None:
        sentences = sentences_of(key)
        self.by_sentence = len({sentence.document for sentence in sentences}) < 2
        digits = len(str(len(sentences)))
        self._slots: list[Slot] = []
        lines: defaultdict[str, list[str]] = defaultdict(list)
        lengths: defaultdict[str, int] = defaultdict(int)
        for number, sentence in enumerate(sentences, 1):
            document = WHOLE_TEXT if self.by_sentence else sentence.document or "d0"
            unit = "s" + str(number).zfill(digits) if self.by_sentence else document
            self._slots.append(Slot(unit, document, lengths[document], sentence, sentence.words))
            lines[document].append(sentence.words)
            lengths[document] += len(sentence.words) + 1
        self.documents = {name: Document(name, "\n".join(own), key.reader.source.label) for name, own in lines.items()}

    def placed(self, contents: Contents) -> Contents:
        """Tokens are aligned through the characters that they spell or, since taggers rewrite them, by position."""
        ledger, reworded = contents.reader.ledger, []
        units: dict[str, list[Annotation]] = {}
        for slots, sentences in self._aligned(sentences_of(contents), contents.reader):
            (unit, document, start, ours, _), theirs = slots[0], sentences[0]
            is_one = len(slots) == 1 == len(sentences)
            if (
                is_one
                and not theirs.links
                and (ours.words == theirs.words or (ours.size == theirs.size and not has_words(theirs)))
            ):
                units.setdefault(unit, []).extend(_plainly(document, start, ours, theirs) if theirs.chunks else ())
                continue
            units |= {slot.unit: [] for slot in slots if slot.unit not in units}
            is_as_long = sum(slot.sentence.size for slot in slots) == sum(each.size for each in sentences)
            words = " ".join(slot.text for slot in slots), " ".join(each.words for each in sentences)
            by_characters = words[0] != words[1] and has_words(theirs) and spelled(words[0]) == spelled(words[1])
            if not (is_as_long or by_characters):
                message = f"{unequal(ours, theirs)} It is not scored, so all that the key has there counts as missed."
                ledger.report(Code.SENTENCES_DIFFER, message, theirs.file, theirs.line, unit)
                continue
            reworded += [theirs] if words[0] != words[1] and has_words(theirs) and has_words(ours) else []
            for slot, annotation in annotations_in(slots, sentences, by_characters):
                units[slot.unit].append(annotation)
        if reworded:
            message = f"The tokens of {counted(len(reworded), 'sentence')} differ from the key's, first here."
            ledger.report(
                Code.ALIGNED,
                f"{message} They are aligned by their characters, or else by position.",
                reworded[0].file,
                reworded[0].line,
            )
        return contents._replace(entries={unit: Entry(annotations) for unit, annotations in units.items()})

    def _aligned(
        self, sentences: Sequence[Sentence], reader: Reader
    ) -> Iterator[tuple[Sequence[Slot], Sequence[Sentence]]]:
        sizes = Counter(sentence.file for sentence in sentences)
        if len(sizes) > 1 and len(self._slots) in sizes.values():
            message = "A folder is read as one run, but it holds several that each cover the key. Give them one by one."
            raise OffkeyError(message, reader.source.label)
        if len(reader.source.files) < 2 or self.by_sentence:
            yield from _in_step(self._slots, sentences, reader.ledger)
            return
        slots: defaultdict[str, list[Slot]] = defaultdict(list)
        for slot in self._slots:
            slots[slot.document].append(slot)
        for name, group in groupby(sentences, attrgetter("document")):
            own = list(group)
            if name in slots:
                yield from _in_step(slots[name], own, reader.ledger)
            else:
                message = "The key has no such document, so there is nothing to align it with. It is not scored."
                reader.ledger.report(Code.SKIPPED_DOCUMENT, message, own[0].file, 1, name)


def _in_step(
    slots: Sequence[Slot], sentences: Sequence[Sentence], ledger: Ledger
) -> Iterable[tuple[Sequence[Slot], Sequence[Sentence]]]:
    stretches = paired([slot.sentence for slot in slots], sentences, ledger)
    return ((slots[numbers.start : numbers.stop], own) for numbers, own in stretches)


def _plainly(document: str, start: int, ours: Sentence, theirs: Sentence) -> list[Annotation]:
    """For the usual case, in which the tokens are the key's."""
    tokens, annotations = ours.words.split(" "), []
    begin, passed, file, lines = start, 0, theirs.file, theirs.lines
    for first, stop, label, _, _ in theirs.chunks:
        words = " ".join(tokens[first:stop])
        begin, passed = begin + first - passed + len("".join(tokens[passed:first])), first
        spans = (new_tuple(Span, (begin, begin + len(words), "")),)
        annotations.append(
            Annotation(document, label, spans, (), "", file, lines[first] if lines else theirs.line, None, words)
        )
    return annotations


def annotations_in(
    slots: Sequence[Slot], sentences: Sequence[Sentence], by_characters: bool
) -> Iterator[tuple[Slot, Annotation]]:
    """The slots and the sentences have the same characters or, if not `by_characters`, as many tokens.

    Tags with no breaks of their own take the key's, which cut entities. Otherwise only a document's end cuts one.
    """
    pattern = r"\S" if by_characters else "[^ ]+"
    places = [(number, *match.span()) for number, slot in enumerate(slots) for match in re.finditer(pattern, slot.text)]
    before, is_unbroken = 0, not (sentences[1:] or sentences[0].breaks)
    for sentence in sentences:
        sizes = (len(spelled(word)) if by_characters else 1 for word in sentence.words.split(" "))
        edges = list(accumulate(sizes, initial=before))
        for first, stop, label, concept in _marked(sentence):
            cut = groupby(
                places[edges[first] : edges[stop]], lambda place: place[0] if is_unbroken else slots[place[0]].document
            )
            for own in (list(group) for _, group in cut):
                slot, last = slots[own[0][0]], slots[own[-1][0]]
                words = slot.text[own[0][1] : own[-1][2]] if slot is last else None
                span = Span(slot.start + own[0][1], last.start + own[-1][2])
                yield (
                    slot,
                    _annotation(
                        Annotation(
                            slot.document, label, (span,), (), "", sentence.file, sentence.line_of(first), None, words
                        ),
                        concept,
                    ),
                )
        before = edges[-1]


def _marked(sentence: Sentence) -> list[Link]:
    """Its entities, with no concept, and its linked mentions."""
    return [*((first, stop, label, "") for first, stop, label, _, _ in sentence.chunks), *sentence.links]


def _annotation(span: Annotation, concept: str) -> Annotation:
    if not concept:
        return span
    fields = ((TARGET, replace(span, label=MENTION)), (CONCEPT, concept))
    return Annotation(span.document, span.label, (), fields, "", span.file, span.line)


def placed_in_texts(contents: Contents, documents: Mapping[str, Document]) -> Contents:
    """For tokens that are scored against offsets. Blank space aside, they must spell out whole documents."""
    texts = {name: text for name, document in documents.items() if (text := document.needed_text()) and text.strip()}
    if not texts:
        raise OffkeyError(
            "Tokens can be compared with offsets only in the texts. Give --text.", contents.reader.source.label
        )
    sentences = sentences_of(contents)
    tokens = [
        (sentence, index, "".join(token.split()))
        for sentence in sentences
        for index, token in enumerate(sentence.words.split(" "))
    ]
    starts = [0, *accumulate(len(token) for _, _, token in tokens)]
    found = _documents_in("".join(token for _, _, token in tokens), texts)
    if found.length < starts[-1]:
        sentence, index, token = tokens[min(bisect_right(starts, found.length), len(tokens)) - 1]
        message = f"The tokens stop following the texts at “{shortened(token)}”, so they cannot be given offsets."
        raise OffkeyError(message, sentence.file, sentence.line_of(index))
    offsets = {name: [match.start() for match in re.finditer(r"\S", texts[name])] for name in found.names}
    units: dict[str, list[Annotation]] = {name: [] for name in found.names}
    before = 0
    for sentence in sentences:
        for first, stop, label, concept in _marked(sentence):
            start, end = starts[before + first], starts[before + stop]
            which = bisect_right(found.starts, start) - 1
            name, base, line = found.names[which], found.starts[which], sentence.line_of(first)
            if start == end or end - base > len(offsets[name]):
                contents.reader.ledger.skip(
                    "The entity is blank, or runs past the end of its document.", sentence.file, line, name
                )
            else:
                span = Span(offsets[name][start - base], offsets[name][end - base - 1] + 1)
                units[name].append(
                    _annotation(Annotation(name, label, (span,), file=sentence.file, line=line), concept)
                )
        before += sentence.size
    edges = [*(bisect_right(starts, start) - 1 for start in found.starts), len(tokens)]
    entries = {}
    for (name, own), (first, stop) in zip(units.items(), pairwise(edges), strict=True):
        sentence, index, _ = tokens[first]
        entries[name] = Entry(
            own, sentence.file, sentence.line_of(index), tokens=" ".join(each[2] for each in tokens[first:stop])
        )
    return contents._replace(entries=entries)


class _Found(NamedTuple):
    names: list[str]
    starts: list[int]
    length: int
    """How much of the characters could be followed."""


def _documents_in(characters: str, texts: Mapping[str, str]) -> _Found:
    unused = {name: "".join(text.split()) for name, text in texts.items()}
    by_opening: defaultdict[str, list[str]] = defaultdict(list)
    for name, text in unused.items():
        by_opening[text[:_INDEXED]].append(name)
    names, starts, at = list[str](), list[int](), 0
    while at < len(characters):
        openings = (characters[at : at + size] for size in range(1, _INDEXED + 1))
        candidates = (name for opening in openings for name in by_opening.get(opening, ()) if name in unused)
        fitting = [name for name in candidates if characters.startswith(unused[name], at)]
        if not fitting:
            agreeing = (len(commonprefix([text, characters[at : at + len(text)]])) for text in unused.values())  # noqa: RUF071
            return _Found(names, starts, min(at + max(agreeing, default=0), len(characters) - 1))
        names.append(max(fitting, key=lambda name: len(unused[name])))
        starts.append(at)
        at += len(unused.pop(names[-1]))
    return _Found(names, starts, at)
