"""A look at the lines of an input file around an annotation or a problem."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontDatabase, QTextCursor, QTextFormat
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QTextEdit

from offkey.files.source import file_at
from offkey.files.text import split_lines
from offkey_gui.widgets.basic import column
from offkey_gui.window import Window

_AROUND = 200
_LONGEST_LINE = 2_000


def show_source(window: Window, file: str, line: int | None) -> None:
    evaluation = window.state.evaluation
    source = file_at(file, evaluation.inputs.encoding if evaluation else None)
    window.state.background.submit(
        "source", lambda progress: split_lines(source.text()), lambda lines: _show(window, file, lines, line or 1)
    )


def _show(window: Window, file: str, lines: list[str], line: int) -> None:
    first = max(line - _AROUND, 1)
    numbered = enumerate(lines[first - 1 : line + _AROUND], first)
    text = QPlainTextEdit()
    text.setPlainText("\n".join(f"{number:6}  {content[:_LONGEST_LINE]}" for number, content in numbered))
    text.setAccessibleName("The file's lines")
    text.setReadOnly(True)
    text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    text.setTabStopDistance(text.fontMetrics().horizontalAdvance("    "))
    marked = QTextEdit.ExtraSelection()
    marked.cursor = QTextCursor(text.document().findBlockByNumber(line - first))
    marked.format.setBackground(QColor(window.theme.colours.stress))
    marked.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
    text.setExtraSelections([marked])
    dialog = QDialog(window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(file)
    dialog.setLayout(column(text))
    dialog.resize(800, 500)
    dialog.show()
    text.setTextCursor(marked.cursor)
    text.centerCursor()
