"""The table of suspect spans: what each selects now, beside what it would select."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from offkey.model import Annotation, Span
from offkey.model.annotation import format_spans
from offkey.model.wording import with_edges_shown
from offkey.offsets.checking import Findings
from offkey.offsets.repair import Move, Spot
from offkey.offsets.snippets import Snippet
from offkey.offsets.words import Place
from offkey_gui.panes.offsets.checker import Checker
from offkey_gui.state.state import QUICK
from offkey_gui.widgets.cells import Piece, PiecesDelegate
from offkey_gui.widgets.names import NameDelegate, Names
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window

_NOW, _CORRECTED = "Selects now", "Would select"
_CONTEXT, _EDGE = 30, 8


class Line(NamedTuple):
    role: str
    annotation: Annotation
    position: int
    """Which of its spans."""
    remark: str = ""
    """Why it stays suspect, if it does."""

    @property
    def spot(self) -> Spot:
        return self.annotation, self.position

    @property
    def place(self) -> Place:
        return self.annotation.spans[self.position][:2]


def lines_of(findings: Findings) -> Iterator[Line]:
    """By document, and there in the file's order."""
    lines: dict[Spot, Line] = {}
    for diagnosis in findings.diagnoses:
        lines |= {spot: Line(diagnosis.role, *spot) for spot in diagnosis.repair.moves}
        for annotation, position, is_explained, remark in diagnosis.suspects:
            remark = "" if is_explained else remark or "Not explained"
            lines[annotation, position] = Line(diagnosis.role, annotation, position, remark)
    listed = {annotation for annotation, _ in lines}
    for role, faults in (("key", findings.key_faults), ("run", findings.run_faults)):
        for annotation, _, message, span in faults:
            if annotation not in listed:
                position = (annotation.written or annotation.spans).index(span) if span else 0
                lines[annotation, position] = Line(role, annotation, position, message)
    yield from sorted(lines.values(), key=lambda each: (each.role, each.annotation.document, each.annotation.line or 0))


class SuspectTable(ItemTable[Line]):
    def __init__(self, window: Window, checker: Checker, chosen: Callable[[Line], object]) -> None:
        super().__init__("Suspect spans", chosen)
        self._window = window
        self._checker = checker
        self.setItemDelegate(PiecesDelegate(self._pieces_at, self))
        self._names = NameDelegate(self)

    @property
    def line(self) -> Line | None:
        return self.items[row] if (row := self.currentIndex().row()) >= 0 else None

    def show_lines(self, lines: list[Line]) -> None:
        self.set_items(())
        side = Column[Line]("Side", lambda line: line.role, 4)
        self.set_columns(
            [
                *([side] if any(line.role == "key" for line in lines) else []),
                Column("Document", lambda line: line.annotation.document, 10),
                Column("Offsets", _offsets, 9, sort_key=lambda line: line.place),
                Column(_NOW, lambda line: self._quoted(line, line.place), tip=_source),
                Column(_CORRECTED, self._outcome, tip=self.why),
            ]
        )
        self._names.names = Names({line.annotation.document for line in lines})
        for index, column in enumerate(self.item_model.columns[:2]):
            self.setItemDelegateForColumn(index, self._names if column.title == "Document" else self.itemDelegate())
        # Sorting more would stall the window.
        self.horizontalHeader().setSectionsClickable(len(lines) <= QUICK)
        if len(lines) > QUICK:
            self.show_sorted_by(None)
        self.set_items(lines)

    def why(self, line: Line) -> str:
        move = self._move(line)
        return move.why if move else self._outcome(line)

    def _move(self, line: Line) -> Move | None:
        return self._checker.move_of(line.role, line.spot)

    def _outcome(self, line: Line) -> str:
        if move := self._move(line):
            return self._quoted(line, move.place)
        return "Refused: it stays" if line.spot in self._checker.proposed(line.role) else line.remark

    def _quoted(self, line: Line, place: Place) -> str:
        return "{}[{}]{}".format(*self._snippet(line, place))

    def _snippet(self, line: Line, place: Place) -> Snippet:
        """The edges are what matters, so a long span loses its middle."""
        text = self._checker.run.text(line.annotation.document) if self._checker.run else None
        start, end = (max(offset, 0) for offset in place)
        if text is None or start > end or start >= len(text):
            why = "no text" if text is None else "reversed" if start > end else "past the end"
            return Snippet("", _offsets(line) if place == line.place else format_spans([Span(*place)]), f" {why}")
        end = min(end, len(text))
        is_long = end - start > 2 * _EDGE + 1
        words = f"{text[start : start + _EDGE]}…{text[end - _EDGE : end]}" if is_long else text[start:end]
        words = with_edges_shown(words)
        return Snippet(text[max(start - _CONTEXT, 0) : start], words, text[end : end + _CONTEXT]).on_one_line()

    def _pieces_at(self, row: int, column: int) -> list[Piece] | None:
        line, colours = self.items[row], self._window.theme.colours
        title, move = self.item_model.columns[column].title, self._move(line)
        place = {_NOW: line.place, _CORRECTED: move and move.place}.get(title)
        if not place:
            return None
        before, selected, after = self._snippet(line, place)
        is_doubted = title == _NOW or (line.remark and (line.role, line.spot) not in self._checker.case.choices)
        return [
            Piece(before, colours.faint, yields=True),
            Piece(f"[{selected}]", colours.fp if is_doubted else colours.tp, bold=True),
            Piece(after, colours.faint),
        ]


def _offsets(line: Line) -> str:
    return format_spans([(line.annotation.written or line.annotation.spans)[line.position]])


def _source(line: Line) -> str:
    annotation = line.annotation
    where = f", line {annotation.line}" if annotation.line else ""
    claim = f"\nThe file gives the text as “{annotation.text}”." if annotation.text else ""
    return f"{annotation.label}, in {annotation.file}{where}{claim}"
