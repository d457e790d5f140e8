"""Giving tagged tokens their offsets: in a text made from the key's tokens, or in the real texts."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from os.path import commonprefix
from typing import NamedTuple

from offkey.model import Annotation, Document, OffkeyError, Problem, Severity, Span
from offkey.model.wording import counted
from offkey.tasks.spans.content import Content, Sentence, brief

WHOLE_TEXT = "text"
"""The one document of a file that marks none."""
_INDEXED = 16


class Slot(NamedTuple):
    """Where one of the key's sentences is."""

    unit: str
    document: str
    start: int
    sentence: Sentence


class RebuiltText:
    """The key's tokens joined by spaces, a sentence on each line. With no documents, each sentence is a unit."""

    def __init__(self, key: Content) -> None:
        sentences = key.sentences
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
        self.documents = {name: Document(name, "\n".join(own), key.source.label) for name, own in lines.items()}

    def place(self, content: Content) -> None:
        """Sides are aligned by position, since taggers rewrite tokens."""
        lines_per_token = int(content.source.path is not None)
        reworded = []
        for (unit, document, start, ours), theirs in self._aligned(content):
            annotations = content.open_document(unit, theirs.file, theirs.line)
            if ours.size != theirs.size:
                content.skip(_unequal(ours, theirs), theirs.file, theirs.line, unit)
                continue
            if ours.words != theirs.words and theirs.words.strip("_ "):
                reworded.append(theirs)
            tokens = ours.words.split(" ") if theirs.chunks else []
            begin, passed = start, 0
            for first, stop, label, _ in theirs.chunks:
                words = " ".join(tokens[first:stop])
                begin, passed = begin + first - passed + len("".join(tokens[passed:first])), first
                spans = (Span(begin, begin + len(words)),)
                line = theirs.line + first * lines_per_token
                annotations.append(Annotation(document, label, spans, (), "", theirs.file, line, None, words))
        if reworded:
            message = f"The tokens of {counted(len(reworded), 'sentence')} differ from the key's, first here."
            content.note(f"{message} Tags are compared by position.", reworded[0].file, reworded[0].line)

    def _aligned(self, content: Content) -> Iterator[tuple[Slot, Sentence]]:
        sizes = Counter(sentence.file for sentence in content.sentences)
        if len(sizes) > 1 and len(self._slots) in sizes.values():
            message = "A folder is read as one run, but it holds several that each cover the key. Give them one by one."
            raise OffkeyError(message, content.source.label)
        if len(content.source.files) < 2 or self.by_sentence:
            yield from _in_step(self._slots, content.sentences, content)
            return
        slots: defaultdict[str, list[Slot]] = defaultdict(list)
        sentences: defaultdict[str, list[Sentence]] = defaultdict(list)
        for slot in self._slots:
            slots[slot.document].append(slot)
        for sentence in content.sentences:
            sentences[sentence.document].append(sentence)
        for name, own in sentences.items():
            if name in slots:
                yield from _in_step(slots[name], own, content)
            else:
                content.skip(
                    "The key has no such document, so there is nothing to align it with.", own[0].file, 1, name
                )


def _in_step(slots: Sequence[Slot], sentences: Sequence[Sentence], content: Content) -> Iterable[tuple[Slot, Sentence]]:
    if sentences and len(slots) != len(sentences):
        numbers = f"The run has {counted(len(sentences), 'sentence')} and the key {len(slots):,}."
        for slot, sentence in zip(slots, sentences, strict=False):
            if slot.sentence.size != sentence.size:
                raise OffkeyError(f"{numbers} {_unequal(slot.sentence, sentence)}", sentence.file, sentence.line)
        place = sentences[min(len(slots), len(sentences) - 1)]
        effect = "From here on it is not scored." if len(sentences) > len(slots) else "This is its last."
        content.problems.append(Problem(Severity.ERROR, f"{numbers} {effect}", place.file, place.line))
    return zip(slots, sentences, strict=False)


def _unequal(ours: Sentence, theirs: Sentence) -> str:
    return f"This sentence has {counted(theirs.size, 'token')}, but the key's, at line {ours.line}, has {ours.size:,}."


def place_in_texts(content: Content, documents: Mapping[str, Document]) -> None:
    """For tokens that are scored against offsets. Blank space aside, they must spell out whole documents."""
    texts = {name: text for name, document in documents.items() if (text := document.needed_text()) and text.strip()}
    if not texts:
        raise OffkeyError("Tokens can be compared with offsets only in the texts. Give --text.", content.source.label)
    tokens = [
        (sentence, index, "".join(token.split()))
        for sentence in content.sentences
        for index, token in enumerate(sentence.words.split(" "))
    ]
    starts = [0, *accumulate(len(token) for _, _, token in tokens)]
    found = _documents_in("".join(token for _, _, token in tokens), texts)
    if found.length < starts[-1]:
        sentence, index, token = tokens[min(bisect_right(starts, found.length), len(tokens)) - 1]
        message = f"The tokens stop following the texts at “{brief(token)}”, so they cannot be given offsets."
        raise OffkeyError(message, sentence.file, sentence.line + index)
    offsets = {name: [match.start() for match in re.finditer(r"\S", texts[name])] for name in found.names}
    for name, start in zip(found.names, found.starts, strict=True):
        sentence, index, _ = tokens[bisect_right(starts, start) - 1]
        content.open_document(name, sentence.file, sentence.line + index)
    before = 0
    for sentence in content.sentences:
        for first, stop, label, _ in sentence.chunks:
            start, end = starts[before + first], starts[before + stop]
            which = bisect_right(found.starts, start) - 1
            name, base, line = found.names[which], found.starts[which], sentence.line + first
            if start == end or end - base > len(offsets[name]):
                content.skip("The entity is blank, or runs past the end of its document.", sentence.file, line, name)
            else:
                span = Span(offsets[name][start - base], offsets[name][end - base - 1] + 1)
                content.units[name].append(Annotation(name, label, (span,), (), "", sentence.file, line))
        before += sentence.size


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
