"""Keeping the text view in step with the state."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from offkey.model import Outcome, Progress, ScoredRun, Span
from offkey.model.annotation import format_spans
from offkey.offsets.conventions import PLAIN, Ruler
from offkey_gui.panes.text.edges import DocumentMap, Titles, ticks_of
from offkey_gui.panes.text.finder import Finder
from offkey_gui.panes.text.marks import Column, Mark, key_marks, overlaid_marks, run_marks
from offkey_gui.panes.text.scene import Scene, arcs_of
from offkey_gui.panes.text.view import TextView
from offkey_gui.state.listing import DOCUMENT, Listing
from offkey_gui.widgets.basic import Chooser, boxed, button, column, label, row
from offkey_gui.window import Window

_QUICK_MARKS = 2_000
_FORM_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
_LAYOUTS = (("Side by side", False), ("Overlaid", True))


class _Wanted(NamedTuple):
    listing: Listing
    draft: ScoredRun | None
    beside: ScoredRun | None
    document: str
    overlaid: bool


class _Page(NamedTuple):
    wanted: _Wanted
    text: str | None
    columns: list[Column]
    ticks: set[tuple[int, Outcome]]
    rulers: dict[str, Ruler]
    """For each side, how its file counts offsets."""


class TextPane(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._state = state = window.state
        self._page: _Page | None = None
        self._wanted: _Wanted | None = None
        self._overlaid = window.preferences.get("overlaid", False)
        self._zoom = window.preferences.get("zoom", 0)
        self.view = TextView(window.theme)
        self.finder = Finder(self.view)
        self._titles = Titles(self.view, window.theme)
        self._map = DocumentMap(self.view, window.theme)
        self._layout_chooser = Chooser("Side by side or overlaid (O)", self._set_overlaid)
        self._layout_chooser.offer(_LAYOUTS, self._overlaid)
        window.tabs.setCornerWidget(boxed(row(self._layout_chooser, margins=(6, 1))))
        self._layout_chooser.hide()
        self._selection_label = label()
        window.statusBar().addPermanentWidget(self._selection_label)

        self._absence = label(wrap=True)
        self._absence.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choose = button("Choose the Folder of Texts…", self._choose_texts)
        self._pages = QStackedWidget()
        self._pages.addWidget(boxed(column(self._titles, row(self.view, self._map, spacing=0), self.finder)))
        self._pages.addWidget(
            boxed(column(None, self._absence, row(None, choose, None), None, margins=(30, 0), spacing=12))
        )
        self.setLayout(column(self._pages))
        self.setFocusProxy(self.view)
        self._apply_zoom()

        state.judged.connect(self._update)
        state.drafted.connect(self._update)
        state.moved.connect(self._update)
        self.view.mark_chosen.connect(self._choose)
        self.view.selection_changed.connect(self._selection_changed)
        self.view.zoomed.connect(self.zoom)
        self.view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        form = self._window.awaiting_words
        is_press = form is not None and event.type() == QEvent.Type.KeyPress
        if form and is_press and isinstance(event, QKeyEvent) and event.key() in _FORM_KEYS:
            form.keyPressEvent(event)
            return True
        return False

    def switch_layout(self) -> None:
        self._set_overlaid(not self._overlaid)

    def zoom(self, steps: int) -> None:
        """0 goes back to the normal size."""
        self._zoom = max(min(self._zoom + steps, 14), -4) if steps else 0
        self._window.preferences.set("zoom", self._zoom)
        self._apply_zoom()
        self.view.settle()

    def showEvent(self, event: object) -> None:
        self._layout_chooser.show()

    def hideEvent(self, event: object) -> None:
        self._layout_chooser.hide()

    def _apply_zoom(self) -> None:
        self.view.set_text_size(self.font().pointSizeF() * 1.2 * 1.1**self._zoom)

    def _set_overlaid(self, overlaid: bool) -> None:
        self._overlaid = overlaid
        self._window.preferences.set("overlaid", overlaid)
        self._layout_chooser.offer(_LAYOUTS, overlaid)
        self._update()

    def _update(self) -> None:
        state = self._state
        if state.listing is None:
            self._page = self._wanted = None
            self.view.set_text("")
            self.view.set_scene(Scene())
            return
        wanted = _Wanted(state.listing, state.draft, state.beside, state.place.document, self._overlaid)
        if wanted != self._wanted:
            self._wanted = wanted
            document = state.listing.run.documents.get(wanted.document)
            is_quick = len(state.listing.by_document.get(wanted.document, ())) <= _QUICK_MARKS
            is_quick &= document is None or not document.is_slow
            state.background.submit("text", lambda progress: _page(wanted, progress), self._show_page, inline=is_quick)
        elif self._page and self._page.wanted == wanted:
            self._show_place(self._page)

    def _show_page(self, page: _Page) -> None:
        before, self._page = self._page, page
        if not before or (before.wanted.document, before.text) != (page.wanted.document, page.text):
            self.view.set_text(page.text or "", bool(before and before.wanted.document == page.wanted.document))
            self.view.select(0, 0)
        name = page.wanted.document
        self._absence.setText(
            f"No text was found for {name}. Scores, judgments and causes do not need it.\n"
            f"To see the highlights, choose the corpus or a folder with a file named {name}.txt, or pass --text."
            if name
            else "There is no document to show here."
        )
        if (document := page.wanted.listing.run.documents.get(name)) and document.error:
            self._absence.setText(f"The text cannot be shown.\n{document.error}")
        self._pages.setCurrentIndex(page.text is None)
        self._map.set_ticks(page.ticks)
        self._titles.update()
        self._show_place(page)

    def _show_place(self, page: _Page) -> None:
        state, listing = self._state, page.wanted.listing
        judgment = state.place.judgment
        own = (*judgment.key[:1], *judgment.run[:1]) if judgment else ()
        related = [annotation for explanation in state.explanations for annotation in explanation.related]
        related += [target for annotation in own for _, target in annotation.links]
        related += filter(None, [state.place.annotation])
        ruler = next(iter(page.rulers.values()))
        scene = Scene(
            page.columns,
            judgment,
            frozenset(related),
            lambda each: state.position(each) is not None if each in listing.rank else each.differs,
            span_label=listing.run.drawing.label,
            written_offset=lambda offset: ruler.to_written(Span(offset, offset)).start,
            supporting_roles=listing.run.drawing.supporting_roles,
        )
        self.view.set_scene(scene)
        targets = [each for each in (state.place.annotation, *own) if each and each.document == page.wanted.document]
        spans = [span for each in targets[:1] for span in (*each.anchors, *(arc.target for arc in arcs_of(each)))]
        self.view.scroll_by(0)
        self.view.reveal(spans)
        if spans and not self.view.selection and not self.view.hasFocus():
            self.view.select(spans[0].start, spans[0].start)
        self.view.setAccessibleDescription(state.explanations[0].title if judgment else "")

    def _choose(self, mark: Mark) -> None:
        listing = self._state.listing
        if listing and mark.judgment in listing.rank:
            self._state.select(mark.judgment, mark.annotation)
        elif self._state.run and (beside := self._state.beside):
            # The click was in the second run's column, so the two runs change places.
            self._state.beside = self._state.run
            self._state.show_run(beside, then=lambda: self._state.select(mark.judgment))

    def _selection_changed(self) -> None:
        span = self.view.selection
        rulers = self._page.rulers if self._page and span else {}
        written = {side: format_spans([ruler.to_written(span)]) for side, ruler in rulers.items() if span}
        if len(set(written.values())) > 1:
            text = ", ".join(f"{offsets} as the {side} counts" for side, offsets in written.items())
        else:
            text = next(iter(written.values()), "")
        self._selection_label.setText(text and f"Selected: {text}")
        self._state.select_text(span)

    def _choose_texts(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The folder of texts"):
            self._state.reopen(text=folder)


def _page(wanted: _Wanted, progress: Progress) -> _Page:
    run, name = wanted.listing.run, wanted.document
    text = run.text(name)
    judgments = wanted.listing.by_document.get(name, ()) if text is not None else ()
    if wanted.draft:
        run = wanted.draft
        judgments = [each for unit in dict.fromkeys(old.unit for old in judgments) for each in run.judgments(unit)]
    has_key = bool(run.key.name)
    sides = [(f"Key: {run.key.name}", key_marks(judgments, name))] if has_key else []
    sides.append((f"Run: {run.name}", run_marks(judgments, name)))
    if wanted.overlaid and has_key:
        sides = [(f"− Key: {run.key.name}     + Run: {run.name}", overlaid_marks(judgments, name))]
    if beside := wanted.beside:
        units: Sequence[str] = sorted({judgment.unit for judgment in judgments} | ({name} & {*beside.units}))
        others = [judgment for unit in units for judgment in beside.judgments(unit)]
        sides.append((f"Run: {beside.name}", run_marks(others, name)))
    # Where units are not documents, nothing else on screen says which document this is.
    where = f" · {name}" if run.rules.unit_noun != DOCUMENT else ""
    columns = [Column(title + where, marks, len(text or "")) for title, marks in sides]
    conventions = {"key": run.key.account.convention} if has_key else {}
    conventions["run"] = run.side.account.convention
    rulers = {side: Ruler(PLAIN.declared(words), text) for side, words in conventions.items()}
    return _Page(wanted, text, columns, ticks_of(columns, len(text or "")), rulers)
