"""The line in question, as each encoding reads it."""

import codecs
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from offkey.files.text import EncodingNeeded
from offkey_gui.widgets.basic import button, column, label, row
from offkey_gui.widgets.tables import Column, ItemTable

_ENCODINGS = {
    "cp1252": "Western European",
    "mac-roman": "Western European, Mac",
    "cp1250": "Central European",
    "iso-8859-2": "Central European, ISO",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic, KOI8",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "gb18030": "Chinese, GBK",
    "cp950": "Chinese, Big5",
    "cp932": "Japanese, Shift JIS",
    "euc-jp": "Japanese, EUC",
    "iso-2022-jp": "Japanese, JIS",
    "cp949": "Korean",
    "iso-8859-1": "Western European, ISO",
}
_LEAD = 25


class EncodingDialog(QDialog):
    def __init__(self, parent: QWidget, question: EncodingNeeded, use: Callable[[str], object]) -> None:
        super().__init__(parent)
        self._use = use
        self.setWindowTitle("Which encoding is it?")
        self.setAccessibleName(self.windowTitle())
        readings = {name: _reading(question.excerpt, name) for name in _ENCODINGS}
        self._table: ItemTable[str] = ItemTable("Encodings", lambda name: self._confirm.setEnabled(True))
        self._table.set_columns(
            [
                Column("Encoding", _ENCODINGS.__getitem__, 22),
                Column("Name", str, 11),
                Column("The line reads", readings.__getitem__),
            ]
        )
        self._table.set_items([name for name, reading in readings.items() if reading])
        self._table.activated.connect(self._answer)
        self._confirm = button("Use This Encoding", self._answer, "primary")
        self._confirm.setDefault(True)
        self._confirm.setEnabled(False)
        about = (
            f"{Path(question.problem.file).name} is not Unicode, and a wrong guess could change the score. Choose the "
            f"row in which line {question.problem.line} reads rightly, or type another encoding under Options. "
            "The answer is remembered for these files."
        )
        buttons = row(None, button("Cancel", self.reject), self._confirm)
        self.setLayout(column(label(about, wrap=True), self._table, buttons, margins=(16, 14), spacing=10))
        self.resize(820, 560)
        self.finished.connect(self.deleteLater)

    def _answer(self) -> None:
        if (index := self._table.currentIndex().row()) >= 0 and self.isVisible():
            self.accept()
            self._use(self._table.items[index])


def _reading(excerpt: bytes, encoding: str) -> str:
    """Empty if the bytes are not of this encoding. The excerpt may end in half a character."""
    try:
        text = " ".join(codecs.getincrementaldecoder(encoding)().decode(excerpt).split())
    except UnicodeError:
        return ""
    first = next((index for index, character in enumerate(text) if not character.isascii()), 0)
    return f"…{text[first - _LEAD :]}" if first > _LEAD else text
