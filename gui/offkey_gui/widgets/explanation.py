"""Showing Explanations, with links that run Python callbacks."""

import html
from collections.abc import Callable

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QFrame, QTextBrowser

from offkey.model import Annotation, Explanation, Phrase, Table
from offkey_gui.theme import Theme

_LONGEST = 2_000


class ExplanationView(QTextBrowser):
    """Call `begin`, build the page from the methods that give HTML, and pass it to `setHtml`."""

    def __init__(self, name: str, theme: Theme, follow: Callable[[Annotation], object]) -> None:
        super().__init__()
        self._theme = theme
        self._follow = follow
        self._actions: list[Callable[[], object]] = []
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)
        self.document().setDocumentMargin(12)
        self.anchorClicked.connect(self._activate)

    def begin(self) -> None:
        self._actions = []

    def link(self, text: str, action: Callable[[], object]) -> str:
        self._actions.append(action)
        style = f"color: {self._theme.colours.accent}"
        return f"<a href='#{len(self._actions) - 1}' style='{style}'>{escaped(text)}</a>"

    def phrase(self, phrase: Phrase) -> str:
        def mention(text: str, annotation: Annotation) -> str:
            return self.link(text, lambda: self._follow(annotation))

        return "".join(escaped(piece) if isinstance(piece, str) else mention(*piece) for piece in phrase)

    def body(self, explanation: Explanation) -> str:
        """All but the title."""
        paragraphs = "".join(f"<p>{self.phrase(paragraph)}</p>" for paragraph in explanation.paragraphs)
        return paragraphs + (self._table(explanation.table) if explanation.table else "")

    def _table(self, table: Table) -> str:
        colours = self._theme.colours
        header = "".join(f"<th align='left'>{escaped(title)}</th>" for title in table.header)
        rows = [f"<tr>{header}</tr>"] if any(table.header) else []
        for index, (name, *cells) in enumerate(table.rows):
            is_stressed = index in table.stressed
            # A row that differs is marked by weight as well as by colour.
            style = "font-weight: bold" if is_stressed else f"color: {colours.faint}"
            values = "".join(f"<td>{self.phrase(cell)}</td>" for cell in cells)
            shade = f" bgcolor='{colours.stress}'" if is_stressed else ""
            rows.append(f"<tr{shade}><td style='{style}'>{self.phrase(name)}</td>{values}</tr>")
        return f"<table width='100%' cellspacing='0' cellpadding='3' style='margin-top: 8px'>{''.join(rows)}</table>"

    def _activate(self, url: QUrl) -> None:
        self._actions[int(url.fragment())]()


def escaped(text: str) -> str:
    """Runs of spaces are kept, since a stray one may be the whole difference."""
    shown = text if len(text) <= _LONGEST else text[:_LONGEST] + "…"
    return html.escape(shown).replace("  ", " &nbsp;").replace("\n", "<br>")
