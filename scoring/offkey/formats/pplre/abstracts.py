"""An abstract's text, and where a name stands in it. No file has offsets, so names are looked for."""

from collections.abc import Iterable, Mapping, Sequence

from offkey.model import Annotation, Span
from offkey.model.schemes.pplre import ORGANISM, SENTENCE, TOKEN, Tokens, alternatives, cell, tokens

_AS_TOKENS = "".join(each.lower() if each.isalnum() else " " for each in map(chr, range(128)))


class Abstract:
    def __init__(self, sentences: Mapping[int, str]) -> None:
        self._sentences: dict[int, Span] = {}
        lines, end = [], -1
        for number in sorted(sentences):
            # The numbers are shown, since matching turns on them.
            lines.append(f"[{number}] {sentences[number]}")
            end += len(lines[-1]) + 1
            self._sentences[number] = Span(end - len(sentences[number]), end)
        self.text = "\n".join(lines)

    def places(self, relation: Annotation, argument: str) -> list[Span]:
        """Where one name of an example or a prediction stands."""
        names = spellings(cell(relation, argument), argument)
        found = self.find([tokens(cell(relation, argument)), *names], map(int, cell(relation, SENTENCE).split(",")))
        return [span for span in found if any(span.start < own.end and own.start < span.end for own in relation.spans)]

    def has(self, name: Tokens, numbers: Iterable[int]) -> bool:
        present = (self._sentences[number] for number in numbers if number in self._sentences)
        return bool(name) and any(_place_of(name, self.text[start:end]) for start, end, _ in present)

    def find(self, names: Sequence[Tokens], numbers: Iterable[int]) -> list[Span]:
        """The first of the names that is in one of the sentences or, if none is, the sentences themselves."""
        present = [self._sentences[number] for number in numbers if number in self._sentences]
        for name in filter(None, names):
            for start, end, _ in present:
                if found := _place_of(name, self.text[start:end]):
                    return [Span(start + found[0], start + found[1])]
        return present


def spellings(names: str, argument: str) -> list[Tokens]:
    """Those of a cell of the key. After its first mention, a text shortens the genus."""
    given = alternatives(names)
    return [*given, *((name[0][0], *name[1:]) for name in given if argument == ORGANISM and name[1:])]


def _place_of(name: Tokens, sentence: str) -> tuple[int, int] | None:
    # Most names are spelt with single spaces in a plain sentence, where no token need be looked at.
    if sentence.isascii():
        spaced = f" {sentence.translate(_AS_TOKENS)} "
        first = spaced.find(f" {name[0]} ")
        if first < 0:
            return None
        if spaced.startswith(whole := f" {' '.join(name)} ", first):
            return first, first + len(whole) - 2
    matches = list(TOKEN.finditer(sentence))
    words = tuple("".join(tokens(match[0])) for match in matches)
    index = next((index for index in range(len(words)) if words[index : index + len(name)] == name), None)
    return None if index is None else (matches[index].start(), matches[index + len(name) - 1].end())


def outermost(spans: Iterable[Span]) -> tuple[Span, ...]:
    """In reading order, without those inside another, such as a name in a sentence that is marked whole."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.end > (kept[-1].end if kept else span.start):
            kept.append(span)
    return tuple(kept)
