"""Formats that count in tokens. Their text is the tokens joined by spaces, with a sentence on each line."""

from array import array
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate, chain

from offkey.formats.format import Entry, Ledger, Opening, Reader
from offkey.model import Annotation, Code, Document, OffkeyError, Span
from offkey.model.wording import counted


class TokenText:
    def __init__(self, name: str, sentences: Sequence[Sequence[str]], file: str) -> None:
        self.text = "\n".join(" ".join(words) for words in sentences if words)
        self.document = Document(name, self.text, file)
        self.starts = array("q", accumulate((len(word) + 1 for word in chain.from_iterable(sentences)), initial=0))
        self.size = len(self.starts) - 1

    def span(self, first: int, last: int) -> Span:
        return Span(self.starts[first], self.starts[last + 1] - 1)

    def tokens(self, annotation: Annotation, holder: str) -> tuple[int, int]:
        """Its first and its last."""
        if len(annotation.spans) == 1:
            start, end, _ = annotation.spans[0]
            first, last = bisect_left(self.starts, start), bisect_left(self.starts, end + 1) - 1
            if first <= last < self.size and self.span(first, last) == (start, end, ""):
                return first, last
        message = (
            f"{holder} cannot hold the {annotation.label} at {annotation.offsets}: it is not whole tokens in one piece."
        )
        raise OffkeyError(message, document=annotation.document)


class TokenReader(Reader):
    has_offsets = False

    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        self.texts: dict[str, TokenText] = {}

    def text_for(
        self, name: str, sentences: Sequence[Sequence[str]], place: tuple[str, int], ledger: Ledger
    ) -> TokenText | None:
        """The key's, since tokens are compared by position and systems rewrite them. None if that cannot be."""
        key = self.opening.key
        ours, size = key.texts.get(name) if isinstance(key, TokenReader) else None, sum(map(len, sentences))
        if ours and ours.size != size:
            message = (
                f"The document has {counted(size, 'token')}, but the key's has {ours.size:,}. "
                "It is not scored, so all that the key has there counts as missed."
            )
            ledger.report(Code.SENTENCES_DIFFER, message, *place, name)
            return None
        self.texts[name] = ours or TokenText(name, sentences, place[0])
        return self.texts[name]

    def add(self, name: str, read: Callable[[Ledger], Entry | None], file: str, line: int) -> None:
        if name in self.documents:
            self.ledger.skip(f"The document “{name}” was given before, and the first is kept.", file, line, name)
        else:
            self.documents[name] = read
