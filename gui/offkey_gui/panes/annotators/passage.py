"""The text round a dispute, and a line for each way in which the annotators marked it."""

import html
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QMouseEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit

from offkey.campaigns.team import Voters
from offkey.model import Span
from offkey.offsets.conventions import Convention, Ruler
from offkey.review.among.disputes import Dispute, Variant
from offkey.review.among.wording import Teller
from offkey_gui.theme import Colours, Theme

_NEIGHBOURS = 60
_CONTEXT, _LONGEST = 45, 400
# One character for one, so that offsets hold: Qt would fold CRLF and drop the rest.
_UNSHOWN = re.compile("[\x00-\x08\x0b-\x1f\x7f\ufeff\ud800-\udfff\ufdd0\ufdd1\u2028\u2029]")


class DisputedText(QPlainTextEdit):
    clicked_at = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__(readOnly=True)
        self._theme = theme
        self._text: str | None = None
        self._ruler = Ruler(Convention("utf16"), None)
        self.setAccessibleName("Disputed text")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(12)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.15)
        self.setFont(font)

    @property
    def selection(self) -> Span | None:
        cursor = self.textCursor()
        return (
            self._ruler.to_plain(Span(cursor.selectionStart(), cursor.selectionEnd()))
            if cursor.hasSelection()
            else None
        )

    def show_dispute(self, text: str | None, current: Dispute | None, others: Sequence[Dispute]) -> None:
        if text is not self._text:
            self._text, self._ruler = text, Ruler(Convention("utf16"), text)
            self.setPlainText(_UNSHOWN.sub(" ", text or ""))
        self.setPlaceholderText(
            "The text was not found. Say where it is under Options." if current and text is None else ""
        )
        colours, marks = self._theme.colours, []
        if current and text:
            at = bisect_left(others, current.extent[0], key=lambda each: each.extent[0])
            for dispute in others[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]:
                for variant in dispute.variants if dispute.kind == "span" else ():
                    if variant.is_taken or variant.decision is None:
                        marks += [
                            self._mark(span, colours.tp if variant.is_taken else "") for span in variant.claim.spans
                        ]
            marks += [self._mark(span, "", True) for each in current.variants for span in each.claim.anchors]
            self.setTextCursor(self._cursor(Span(current.extent[0], current.extent[0])))
            self.centerCursor()
        self.setExtraSelections(marks)

    def _cursor(self, span: Span) -> QTextCursor:
        cursor, last = QTextCursor(self.document()), self.document().characterCount() - 1
        start, end = (min(max(each, 0), last) for each in self._ruler.to_written(span)[:2])
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _mark(self, span: Span, taken_colour: str, is_current: bool = False) -> QTextEdit.ExtraSelection:
        """What is in the gold is underlined, and what is open is shaded."""
        mark, style, colours = QTextEdit.ExtraSelection(), QTextCharFormat(), self._theme.colours
        if is_current:
            style.setBackground(QColor(colours.accent))
            style.setForeground(QColor(colours.paper))
        elif taken_colour:
            style.setForeground(QColor(taken_colour))
            style.setFontUnderline(True)
        else:
            style.setBackground(QColor(colours.stress))
        mark.cursor, mark.format = self._cursor(span), style
        return mark

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not self.textCursor().hasSelection():
            place = self.textCursor().position()
            self.clicked_at.emit(self._ruler.to_plain(Span(place, place)).start)


def lanes(dispute: Dispute, text: str | None, teller: Teller, named: Callable[[Voters], str], colours: Colours) -> str:
    """As HTML. Annotators who marked alike share a line."""
    alike: defaultdict[tuple[int, ...], Voters] = defaultdict(int)
    for one in (1 << number for number in range(dispute.voters.bit_length()) if dispute.voters >> number & 1):
        alike[tuple(place for place, each in enumerate(dispute.variants) if each.voters & one)] |= one
    lines = [(named(voters), own) for own, voters in sorted(alike.items(), key=lambda item: (not item[0], item[0]))]
    if not dispute.is_open:
        lines.append(("The gold", tuple(place for place, each in enumerate(dispute.variants) if each.is_taken)))
    rows = []
    for who, own in lines:
        variants = {place + 1: dispute.variants[place] for place in own}
        if dispute.kind == "span" and text is not None:
            marked = _marked(text, dispute.extent, variants, colours)
        else:
            marked = "; ".join(
                f"<b>{number}</b> {html.escape(teller.claim(each.claim))}" for number, each in variants.items()
            )
        nothing = "" if own else f" <i style='color:{colours.faint}'>(nothing)</i>"
        rows.append(f"<tr><td width='22%' align='right'><b>{html.escape(who)}</b></td><td>{marked}{nothing}</td></tr>")
    return f"<table width='100%' cellpadding='5'>{''.join(rows)}</table>"


def _marked(text: str, extent: tuple[int, int], variants: dict[int, Variant], colours: Colours) -> str:
    spans = [(span, number, each.claim.label) for number, each in variants.items() for span in each.claim.spans]
    first, last = max(extent[0] - _CONTEXT, 0), min(extent[1] + _CONTEXT, len(text))
    edges = sorted({first, last, *(min(max(edge, first), last) for span, *_ in spans for edge in span[:2])})
    pieces = ["…" * (first > 0)]
    for start, end in pairwise(edges):
        words = (
            text[start:end]
            if end - start < _LONGEST
            else f"{text[start : start + _CONTEXT]} … {text[end - _CONTEXT : end]}"
        )
        shown = html.escape(re.sub(r"\s", " ", _UNSHOWN.sub(" ", words)))
        if any(span.start <= start and end <= span.end for span, *_ in spans):
            shown = f"<span style='background:{colours.selection};white-space:pre-wrap'><u>{shown}</u></span>"
        tags = (f"{number}&nbsp;{html.escape(label)}" for span, number, label in spans if min(span.end, last) == end)
        pieces += [shown, *(f"<b style='color:{colours.accent}'><small>[{tag}]</small></b>" for tag in tags)]
    return "".join([*pieces, "…" * (last < len(text))])
