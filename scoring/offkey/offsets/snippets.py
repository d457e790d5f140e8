"""The text that offsets select, with its surroundings."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from offkey.model import Annotation, ScoredRun, Span
from offkey.model.annotation import PIECE_GAP, main_spans, selected_text
from offkey.model.wording import quotation, with_breaks_shown

_BLANKS = re.compile(r"\s+")


class Snippet(NamedTuple):
    before: str
    selected: str
    after: str

    def on_one_line(self) -> "Snippet":
        """Blank space is closed up around the selection, but kept visible inside it, where it may be the fault."""
        return Snippet(_BLANKS.sub(" ", self.before), with_breaks_shown(self.selected), _BLANKS.sub(" ", self.after))


class Stretch(NamedTuple):
    text: str
    is_selected: bool = False


def snippet(annotation: Annotation, text: str | None, context: int = 30) -> Snippet:
    selected = selected_text(annotation, text) or ""
    shown = main_spans(annotation.anchors)
    if text is None or not shown:
        return Snippet("", selected, "")
    start = max(min(span.start for span in shown), 0)
    end = max(start, *(span.end for span in shown))
    return Snippet(text[max(start - context, 0) : start], selected, text[end : end + context])


def passage(spans: Sequence[Span], text: str, context: int) -> Iterator[Stretch]:
    """On one line, in the text's order. Words between two pieces are context too, and may be what matters most."""
    done = None
    for start, end, _ in sorted(main_spans(spans)):
        start = max(start, done or 0)
        if done is None:
            before = text[max(start - context, 0) : start]
        elif start - done <= 2 * context:
            before = text[done:start]
        else:
            before = text[done : done + context] + PIECE_GAP + text[start - context : start]
        done = max(start, end)
        yield from (Stretch(_BLANKS.sub(" ", before)), Stretch(with_breaks_shown(text[start:done]), True))
    if done is not None:
        yield Stretch(_BLANKS.sub(" ", text[done : done + context]))


def bracketed(spans: Sequence[Span], text: str, context: int) -> str:
    return "".join(f"[{words}]" if is_selected else words for words, is_selected in passage(spans, text, context))


def in_context(annotation: Annotation, run: ScoredRun, context: int) -> str:
    """With no source text, just what its file gives of it."""
    text = run.text(annotation.document)
    if text is not None and (spans := run.rules.notation.extent(annotation, text)):
        return bracketed(spans, text, context)
    return f"[{with_breaks_shown(annotation.text)}]" if annotation.text else ""


def quoted(annotation: Annotation, text: str | None, longest: int = 40) -> str:
    """The words of an annotation in quotation marks or, failing those, where it is."""
    if words := selected_text(annotation, text):
        return quotation(words, longest)
    return f"at {annotation.offsets}" if annotation.anchors else ""
