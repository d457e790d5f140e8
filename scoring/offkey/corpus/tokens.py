"""Giving tagged tokens their offsets: in a text made from the key's tokens, or in the real texts."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, filterfalse, groupby
from operator import attrgetter
from os.path import commonprefix
from typing import NamedTuple

from offkey.corpus.contents import Contents
from offkey.formats.format import Chunk, Entry, Ledger, Reader, Sentence
from offkey.model import Annotation, Code, Document, OffkeyError, Span
from offkey.model.annotation import new_tuple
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
        line = sentence.line + first if contents.reader.source.path else sentence.line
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
            self._slots.append(Slot(unit, document, lengths[document], sentence))
            lines[document].append(sentence.words)
            lengths[document] += len(sentence.words) + 1
        self.documents = {name: Document(name, "\n".join(own), key.reader.source.label) for name, own in lines.items()}

    def placed(self, contents: Contents) -> Contents:
        """Sides are aligned by position, since taggers rewrite tokens."""
        lines_per_token, ledger = int(contents.reader.source.path is not None), contents.reader.ledger
        reworded = []
        units: dict[str, list[Annotation]] = {}
        for (unit, document, start, ours), theirs in self._aligned(sentences_of(contents), contents.reader):
            annotations = units.setdefault(unit, [])
            if ours.size != theirs.size:
                message = f"{_unequal(ours, theirs)} It is not scored, so all that the key has there counts as missed."
                ledger.report(Code.SENTENCES_DIFFER, message, theirs.file, theirs.line, unit)
                continue
            if ours.words != theirs.words and theirs.words.strip("_ "):
                reworded.append(theirs)
            tokens = ours.words.split(" ") if theirs.chunks else []
            begin, passed = start, 0
            for first, stop, label, _, _ in theirs.chunks:
                words = " ".join(tokens[first:stop])
                begin, passed = begin + first - passed + len("".join(tokens[passed:first])), first
                spans = (new_tuple(Span, (begin, begin + len(words), "")),)
                line = theirs.line + first * lines_per_token
                annotations.append(Annotation(document, label, spans, (), "", theirs.file, line, None, words))
        if reworded:
            message = f"The tokens of {counted(len(reworded), 'sentence')} differ from the key's, first here."
            ledger.report(Code.ALIGNED, f"{message} Tags are compared by position.", reworded[0].file, reworded[0].line)
        return contents._replace(entries={unit: Entry(annotations) for unit, annotations in units.items()})

    def _aligned(self, sentences: Sequence[Sentence], reader: Reader) -> Iterator[tuple[Slot, Sentence]]:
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


def _in_step(slots: Sequence[Slot], sentences: Sequence[Sentence], ledger: Ledger) -> Iterable[tuple[Slot, Sentence]]:
    if sentences and len(slots) != len(sentences):
        numbers = f"The run has {counted(len(sentences), 'sentence')} and the key {len(slots):,}."
        for slot, sentence in zip(slots, sentences, strict=False):
            if slot.sentence.size != sentence.size:
                message = f"{numbers} {_unequal(slot.sentence, sentence)}"
                raise OffkeyError(message, sentence.file, sentence.line, code=Code.SENTENCES_DIFFER)
        place = sentences[min(len(slots), len(sentences) - 1)]
        effect = (
            "From here on it is not scored."
            if len(sentences) > len(slots)
            else "This is its last, so the key's rest counts as missed."
        )
        ledger.report(Code.SENTENCES_DIFFER, f"{numbers} {effect}", place.file, place.line)
    return zip(slots, sentences, strict=False)


def _unequal(ours: Sentence, theirs: Sentence) -> str:
    return f"This sentence has {counted(theirs.size, 'token')}, but the key's, at line {ours.line}, has {ours.size:,}."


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
        raise OffkeyError(message, sentence.file, sentence.line + index)
    offsets = {name: [match.start() for match in re.finditer(r"\S", texts[name])] for name in found.names}
    units: dict[str, list[Annotation]] = {name: [] for name in found.names}
    before = 0
    for sentence in sentences:
        for first, stop, label, _, _ in sentence.chunks:
            start, end = starts[before + first], starts[before + stop]
            which = bisect_right(found.starts, start) - 1
            name, base, line = found.names[which], found.starts[which], sentence.line + first
            if start == end or end - base > len(offsets[name]):
                contents.reader.ledger.skip(
                    "The entity is blank, or runs past the end of its document.", sentence.file, line, name
                )
            else:
                span = Span(offsets[name][start - base], offsets[name][end - base - 1] + 1)
                units[name].append(Annotation(name, label, (span,), file=sentence.file, line=line))
        before += sentence.size
    firsts = (tokens[bisect_right(starts, start) - 1] for start in found.starts)
    pairs = zip(units.items(), firsts, strict=True)
    return contents._replace(
        entries={name: Entry(own, at.file, at.line + index) for (name, own), (at, index, _) in pairs}
    )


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
