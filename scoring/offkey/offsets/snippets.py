"""The text that offsets select, with its surroundings."""

import re
from typing import NamedTuple

from offkey.model import Annotation
from offkey.model.records import selected_text

_LINE_BREAKS = re.compile(r"\r\n|[\r\n\v\f\x85\u2028\u2029]")
_BLANKS = re.compile(r"\s+")


class Snippet(NamedTuple):
    before: str
    selected: str
    after: str

    def on_one_line(self) -> "Snippet":
        """Blank space is closed up around the selection, but kept visible inside it, where it may be the fault."""
        selected = _LINE_BREAKS.sub("↵", self.selected).replace("\t", "→")
        return Snippet(_BLANKS.sub(" ", self.before), selected, _BLANKS.sub(" ", self.after))


def snippet(annotation: Annotation, text: str | None, context: int = 30) -> Snippet:
    selected = selected_text(annotation, text) or ""
    anchors = annotation.anchors
    if text is None or not anchors:
        return Snippet("", selected, "")
    shown = [span for span in anchors if span.role == anchors[0].role]
    start = max(min(span.start for span in shown), 0)
    end = max(start, *(span.end for span in shown))
    return Snippet(text[max(start - context, 0) : start], selected, text[end : end + context])


def with_edges_shown(words: str) -> str:
    """A space at either end is a common fault, and easily overlooked."""
    return ("␣" * (len(words) - len(words.lstrip(" "))) + words.strip(" ")).ljust(len(words), "␣")


def quoted(annotation: Annotation, text: str | None, longest: int = 40) -> str:
    """The words of an annotation in quotation marks or, failing those, where it is."""
    words = with_edges_shown(snippet(annotation, text, 0).on_one_line().selected)
    if not words:
        return f"at {annotation.offsets}" if annotation.anchors else ""
    return f"“{words if len(words) <= longest else words[: longest - 1] + '…'}”"
