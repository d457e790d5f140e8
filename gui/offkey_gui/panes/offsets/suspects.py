"""The table of suspect spans: what each selects now, beside what it would select."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from offkey.model import Annotation, ScoredRun, Span
from offkey.model.annotation import format_spans
from offkey.offsets.checking import Findings
from offkey.offsets.snippets import Snippet, with_edges_shown
from offkey_gui.state.state import QUICK
from offkey_gui.widgets.cells import Piece, PiecesDelegate
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window

_NOW, _CORRECTED = "Selects now", "Would select"
_CONTEXT, _EDGE = 30, 8


class Line(NamedTuple):
    role: str
    annotation: Annotation
    position: int
    """Which of its spans."""
    corrected: Annotation | None = None
    remark: str = ""
    """Why it stays suspect, if it does."""

    def as_shown(self, is_corrected: bool) -> Annotation:
        return self.corrected if self.corrected and is_corrected else self.annotation


def lines_of(findings: Findings) -> Iterator[Line]:
    listed = set()
    for diagnosis in findings.diagnoses:
        for annotation, position, would_be, is_explained in diagnosis.suspects:
            listed.add(annotation)
            corrected = diagnosis.edits.replaced[annotation] if would_be else None
            yield Line(diagnosis.role, annotation, position, corrected, "" if is_explained else "Not explained")
    for role, faults in (("key", findings.key_faults), ("run", findings.run_faults)):
        for annotation, _, message, span in faults:
            if annotation not in listed:
                position = (annotation.written or annotation.spans).index(span) if span else 0
                yield Line(role, annotation, position, remark=message)


class SuspectTable(ItemTable[Line]):
    def __init__(self, window: Window, chosen: Callable[[Line], object]) -> None:
        super().__init__("Suspect spans", chosen)
        self._window = window
        self._run: ScoredRun | None = None
        self.setItemDelegate(PiecesDelegate(self._pieces_at, self))

    def show_lines(self, run: ScoredRun | None, lines: list[Line]) -> None:
        self._run = run
        self.set_items(())
        side = Column[Line]("Side", lambda line: line.role, 4)
        offsets = Column[Line]("Offsets", _offsets, 10, sort_key=lambda line: line.annotation.spans[line.position])
        now = Column[Line](_NOW, lambda line: self._quoted(line.annotation, line), tip=_source)
        corrected = Column[Line](_CORRECTED, self._outcome)
        self.set_columns(
            [
                *([side] if any(line.role == "key" for line in lines) else []),
                Column("Document", lambda line: line.annotation.document, 13),
                offsets,
                now,
                corrected if any(line.corrected for line in lines) else corrected._replace(title="Remark"),
            ]
        )
        # Sorting more would stall the window.
        self.horizontalHeader().setSectionsClickable(len(lines) <= QUICK)
        if len(lines) > QUICK:
            self.show_sorted_by(None)
        self.set_items(lines)

    def _outcome(self, line: Line) -> str:
        return self._quoted(line.corrected, line) if line.corrected else line.remark

    def _quoted(self, annotation: Annotation, line: Line) -> str:
        return "{}[{}]{}".format(*self._snippet(annotation, line))

    def _snippet(self, annotation: Annotation, line: Line) -> Snippet:
        """The edges are what matters, so a long span loses its middle."""
        text = self._run.text(annotation.document) if self._run else None
        start, end = (max(offset, 0) for offset in annotation.spans[line.position][:2])
        if text is None or start > end or start >= len(text):
            why = "no text" if text is None else "reversed" if start > end else "past the end"
            return Snippet("", format_spans([_written(annotation, line)]), f" {why}")
        end = min(end, len(text))
        is_long = end - start > 2 * _EDGE + 1
        words = f"{text[start : start + _EDGE]}…{text[end - _EDGE : end]}" if is_long else text[start:end]
        words = with_edges_shown(words)
        return Snippet(text[max(start - _CONTEXT, 0) : start], words, text[end : end + _CONTEXT]).on_one_line()

    def _pieces_at(self, row: int, column: int) -> list[Piece] | None:
        line, colours = self.items[row], self._window.theme.colours
        title = self.item_model.columns[column].title
        annotation = {_NOW: line.annotation, _CORRECTED: line.corrected}.get(title)
        if annotation is None:
            return None
        before, selected, after = self._snippet(annotation, line)
        colour = colours.fp if title == _NOW or line.remark else colours.tp
        return [
            Piece(before, colours.faint, yields=True),
            Piece(f"[{selected}]", colour, bold=True),
            Piece(after, colours.faint),
        ]


def _written(annotation: Annotation, line: Line) -> Span:
    return (annotation.written or annotation.spans)[line.position]


def _offsets(line: Line) -> str:
    return format_spans([_written(line.annotation, line)])


def _source(line: Line) -> str:
    annotation = line.annotation
    claim = f"\nThe file gives the text as “{annotation.text}”." if annotation.text else ""
    return (
        f"{annotation.label}, in {annotation.file}" + (f", line {annotation.line}" if annotation.line else "") + claim
    )
