"""The chosen span in its text, where it lies and where it would go, with the means to decide about it."""

from functools import partial
from html import escape
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from offkey.offsets.repair import Move, Words
from offkey.offsets.words import Place
from offkey_gui.panes.offsets.checker import Checker
from offkey_gui.panes.offsets.suspects import SuspectTable
from offkey_gui.widgets.basic import ElidedLabel, button, column, label, row
from offkey_gui.window import Window

_CONTEXT, _EDGE = 18, 14
_NUDGES = {"Both": ("", 1, 1), "Start": ("Ctrl+", 1, 0), "End": ("Shift+", 0, 1)}
_ONE_LINE = str.maketrans("\n\r\t ", "↵␍⇥\u00a0")


class Passage(QWidget):
    def __init__(self, window: Window, checker: Checker, table: SuspectTable) -> None:
        super().__init__()
        self._window, self._checker, self._table = window, checker, table
        self._text = QLabel()
        self._text.setTextFormat(Qt.TextFormat.RichText)
        self._text.setAccessibleName("The span in its text")
        self._text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._why = ElidedLabel(faint=True)
        self._why.setAccessibleName("Why it moves")
        self._toggle = button("Refuse", self._toggle_span, tip="Space")
        self._toggle.setAccessibleName("Accept or refuse the move")
        controls: list[QWidget] = [self._toggle]
        shortcuts = {"Space": self._toggle_span}
        for edge, (modifier, start, end) in _NUDGES.items():
            controls.append(label(edge, faint=True))
            for arrow, key, step in (("◂", "Left", -1), ("▸", "Right", 1)):
                shortcuts[modifier + key] = nudge = partial(self._nudge, start * step, end * step)
                controls.append(each := button(arrow, nudge, tip=modifier + key))
                each.setAccessibleName(f"Nudge {edge.lower()} {key.lower()}")
                each.setFixedWidth(28)
                each.setAutoRepeat(True)
        for keys, action in shortcuts.items():
            shortcut = QShortcut(QKeySequence(keys), table)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(action)
        tools = row(*controls, self._why, spacing=4)
        tools.setStretch(len(controls), 1)
        self.setLayout(column(self._text, tools, margins=(10, 3), spacing=3))
        window.theme.changed.connect(self.refresh)

    def refresh(self) -> None:
        line, text = self._table.line, self._source()
        self.setVisible(line is not None)
        if line:
            move = self._checker.move_of(line.role, line.spot)
            self._text.setText(self._marked(text, line.place, move.place if move else None))
            self._why.setText(self._table.why(line))
            self._toggle.setText("Refuse" if move else "Accept")
            self._toggle.setEnabled(bool(move) or line.spot in self._checker.proposed(line.role))

    def _source(self) -> str:
        line, run = self._table.line, self._checker.run
        return (run.text(line.annotation.document) if line and run else None) or ""

    def _toggle_span(self) -> None:
        if line := self._table.line:
            self._checker.toggle(line.role, [line.spot])

    def _nudge(self, by_start: int, by_end: int) -> None:
        if (line := self._table.line) and (text := self._source()):
            move = self._checker.move_of(line.role, line.spot)
            start, end = sorted(move.place if move else line.place)
            start = min(max(start + by_start, 0), len(text) - 1)
            place = start, min(max(end + by_end, start + 1), len(text))
            chosen = None if place == line.place else Move(place, "moved by hand", Words.RETAKEN)
            self._checker.choose(line.role, {line.spot: chosen})

    def _marked(self, text: str, now: Place, then: Place | None) -> str:
        """It lies where the text is underlined, and would go where it is in brackets."""
        colours = self._window.theme.colours
        start, end = then or now
        low, high = max(min(start, len(text)) - _CONTEXT, 0), min(max(start, end) + _CONTEXT, len(text))
        edges = sorted({low, high, *(at for at in (*now, *(then or ())) if low < at < high)})
        parts = []
        for first, stop in pairwise(edges):
            is_long = stop - first > 2 * _EDGE + 1
            words = f"{text[first : first + _EDGE]}…{text[stop - _EDGE : stop]}" if is_long else text[first:stop]
            words = escape(words.translate(_ONE_LINE))
            if now[0] <= first < now[1]:
                words = f"<u style='color: {colours.fp}; background: {colours.stress}'>{words}</u>"
            if then and then[0] <= first < then[1]:
                opening, closing = "[" if first == then[0] else "", "]" if stop == then[1] else ""
                words = f"<b style='color: {colours.tp}'>{opening}{words}{closing}</b>"
            parts.append(words)
        distance = now[0] - start
        is_in_sight = low <= now[0] < min(now[1], high)
        away = (
            f"{abs(distance):,} places {'later' if distance > 0 else 'earlier'}"
            if distance
            else "where it selects nothing"
        )
        note = "It lies underlined" if is_in_sight else f"It lies {away}"
        return f"<span style='color: {colours.faint}'>{note}: </span>{''.join(parts)}"
