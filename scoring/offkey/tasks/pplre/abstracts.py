"""An abstract's text, and where a name stands in it. No file has offsets, so names are looked for."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from offkey.model import Span
from offkey.tasks.pplre.names import TOKEN, Tokens, tokens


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

    @cached_property
    def _words(self) -> Mapping[int, Sequence[tuple[str, int, int]]]:
        return {
            number: [("".join(tokens(word[0])), *word.span()) for word in TOKEN.finditer(self.text, start, end)]
            for number, (start, end, _) in self._sentences.items()
        }

    def find(self, names: Sequence[Tokens], numbers: Iterable[int]) -> list[Span]:
        """The first of the names that is in one of the sentences or, if none is, the sentences themselves."""
        present = [number for number in numbers if number in self._sentences]
        for name in filter(None, names):
            for words in map(self._words.__getitem__, present):
                for index, (word, start, _) in enumerate(words):
                    if word == name[0] and tuple(each[0] for each in words[index : index + len(name)]) == name:
                        return [Span(start, words[index + len(name) - 1][2])]
        return [self._sentences[number] for number in present]


def outermost(spans: Iterable[Span]) -> tuple[Span, ...]:
    """In reading order, without those inside another, such as a name in a sentence that is marked whole."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.end > (kept[-1].end if kept else span.start):
            kept.append(span)
    return tuple(kept)
