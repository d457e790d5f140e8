"""The manual's pages, with a list of them that a search narrows."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextBlock, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QFrame, QLineEdit, QListWidget, QTextBrowser

from offkey_gui.widgets.basic import boxed, column, row, splitter
from offkey_gui.window import Window
from offkey_resources import manual_folder

_LINKED_PAGE = re.compile(r"\]\(([\w/-]+\.md)[)#]")
_PICTURE_WIDTH = 700


class _Page(QTextBrowser):
    folder = Path()

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        picture = QImage(str(self.folder / QUrl(name).path()))
        return (
            None
            if picture.isNull()
            else picture.scaledToWidth(_PICTURE_WIDTH, Qt.TransformationMode.SmoothTransformation)
        )


class ManualReader(QDialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        first = manual_folder() / "README.md"
        paths = [first, *(first.parent / name for name in _LINKED_PAGE.findall(first.read_text("utf-8")))]
        self._pages = {path.resolve(): path.read_text("utf-8") for path in paths}
        self._search = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self._search.setAccessibleName("Search the manual")
        self._search.textChanged.connect(self._narrow)
        self._search.returnPressed.connect(self._find_next)
        self._list = QListWidget()
        self._list.setAccessibleName("Pages of the manual")
        self._list.setFrameShape(QFrame.Shape.NoFrame)
        self._list.setWordWrap(True)
        self._list.setSpacing(2)
        self._list.addItems([text.partition("\n")[0].lstrip("# ") for text in self._pages.values()])
        self._list.currentRowChanged.connect(self._show)
        self.page = _Page()
        self.page.setAccessibleName("The manual")
        self.page.setFrameShape(QFrame.Shape.NoFrame)
        self.page.setOpenLinks(False)
        self.page.anchorClicked.connect(self._follow)
        halves = splitter(boxed(column(row(self._search, margins=(6, 6)), self._list)), self.page)
        halves.setSizes([230, 770])
        self.setLayout(column(halves))
        self.setWindowTitle("The manual of offkey")
        self.resize(min(1000, window.width()), min(800, window.height() - 40))
        self._list.setCurrentRow(0)

    def come_forward(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()

    def _show(self, index: int) -> None:
        if index < 0:
            return
        path, document = list(self._pages)[index], self.page.document()
        self.page.folder = path.parent
        features = QTextDocument.MarkdownFeature
        document.setMarkdown(self._pages[path], features.MarkdownDialectGitHub | features.MarkdownNoHTML)
        document.setDocumentMargin(18)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                look = frame.format()
                look.setCellPadding(4)
                look.setBorderBrush(self.palette().mid())
                frame.setFormat(look)
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _follow(self, link: QUrl) -> None:
        """Only within the manual, since offkey never uses the network."""
        if link.path():
            target = (self.page.folder / link.path()).resolve()
            if not link.isRelative() or target not in self._pages:
                return
            self._list.setCurrentRow(list(self._pages).index(target))
        for block in self._headings():
            if re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-") == link.fragment():
                self.page.setTextCursor(QTextCursor(block))
                top = self.page.document().documentLayout().blockBoundingRect(block).top()
                self.page.verticalScrollBar().setValue(round(top))

    def _headings(self) -> Iterator[QTextBlock]:
        document = self.page.document()
        blocks = map(document.findBlockByNumber, range(document.blockCount()))
        return (block for block in blocks if block.blockFormat().headingLevel())

    def _narrow(self, typed: str) -> None:
        found = [typed.casefold() in " ".join(text.split()).casefold() for text in self._pages.values()]
        for index, is_found in enumerate(found):
            self._list.setRowHidden(index, not is_found)
        if any(found) and not found[self._list.currentRow()]:
            self._list.setCurrentRow(found.index(True))
        else:
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self._find_next()

    def _find_next(self) -> None:
        if (typed := self._search.text()) and not self.page.find(typed):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(typed)
