"""Keeping the text view in step with the state."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from offkey.measures.verdicts import Verdict
from offkey.model import Annotation, Judgment, Outcome, Progress, ScoredRun, Span
from offkey.model.annotation import format_spans
from offkey.model.statement import Speaker
from offkey.offsets.conventions import PLAIN, Ruler
from offkey.review.decision import CONFLICT, UNDECIDED
from offkey_gui.panes.text.edges import DocumentMap, Titles, ticks_of
from offkey_gui.panes.text.finder import Finder
from offkey_gui.panes.text.marks import Column, Mark, Marker
from offkey_gui.panes.text.scene import Scene
from offkey_gui.panes.text.view import TextView
from offkey_gui.state.listing import DOCUMENT, Listing
from offkey_gui.theme import GLYPHS
from offkey_gui.widgets.basic import Chooser, boxed, button, column, label, row, splitter
from offkey_gui.window import Window

_QUICK_MARKS = 2_000
_FORM_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
_LAYOUTS = (("Side by side", False), ("Overlaid", True))
_DECIDED, _NOTED = "☑", "✎"
_SIGNS = {UNDECIDED: "", Verdict.UNSURE: "?", CONFLICT: "⚠"}

if TYPE_CHECKING:
    from offkey.review.unit_adjudication import Standing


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
    drafted: Mapping[Annotation, Judgment]
    """Where a draft is drawn, its judgment of each annotation."""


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
        self._pages.addWidget(boxed(column(self._titles, row(self.view, self._map, spacing=0))))
        self._pages.addWidget(
            boxed(column(None, self._absence, row(None, choose, None), None, margins=(30, 0), spacing=12))
        )
        self._halves = splitter(boxed(column(self._pages, self.finder)), direction=Qt.Orientation.Vertical)
        self.setLayout(column(self._halves))
        self.setFocusProxy(self.view)
        self._apply_zoom()

        state.judged.connect(self._update)
        state.drafted.connect(self._update)
        state.moved.connect(self._update)
        self.view.mark_chosen.connect(self._choose)
        self.view.selection_changed.connect(self._selection_changed)
        state.verdicts_changed.connect(self._show_verdicts)
        state.pointable_changed.connect(self._show_pointable)
        self.view.pointed_at.connect(state.pointed_at)
        self.view.zoomed.connect(self.zoom)
        self.view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        form = self._window.awaiting_words
        is_press = form is not None and event.type() == QEvent.Type.KeyPress
        if form and is_press and isinstance(event, QKeyEvent) and event.key() in _FORM_KEYS:
            form.keyPressEvent(event)
            return True
        return False

    def add_below(self, widget: QWidget) -> None:
        self._halves.addWidget(widget)
        self._halves.setSizes([1000, 1000])

    def switch_layout(self) -> None:
        self._set_overlaid(not self._overlaid)

    def visit_far_end(self) -> None:
        if not self.view.visit_far_end():
            self._window.say("No arrow of this judgment leads out of sight.")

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
        state, judgment = self._state, self._state.place.judgment
        self._show_scene(page)
        own = (*judgment.key[:1], *judgment.run[:1]) if judgment else ()
        targets = [each for each in (state.place.annotation, *own) if each and each.document == page.wanted.document]
        notation, ends = page.wanted.listing.run.rules.notation, self.view.scene.ends
        spans = [span for each in targets[:1] for span in notation.extent(each, page.text)]
        if ends and not (state.place.annotation and state.place.annotation not in own):
            spans = [*spans, *ends] if notation.has_highlight(own[0] if own else targets[0]) else ends
        self.view.scroll_by(0)
        self.view.reveal(spans)
        if spans and not self.view.selection and not self.view.hasFocus():
            self.view.select(spans[0].start, spans[0].start)
        self.view.setAccessibleDescription(state.explanations[0].title if judgment else "")

    def _show_scene(self, page: _Page) -> None:
        state, listing = self._state, page.wanted.listing
        run, judgment = page.wanted.draft or listing.run, state.place.judgment
        own = (*judgment.key[:1], *judgment.run[:1]) if judgment else ()
        related = [annotation for explanation in state.explanations for annotation in explanation.related]
        related += [target for annotation in own for _, target in annotation.links]
        related += filter(None, [state.place.annotation])
        ruler = next(iter(page.rulers.values()))
        scene = Scene(
            page.columns,
            self._drafted(page) if page.wanted.draft else judgment,
            frozenset(related),
            lambda each: state.position(each) is not None if listing.has(each) else each.differs,
            span_label=lambda annotation, span: run.rules.notation.tag(annotation, span, run),
            written_offset=lambda offset: ruler.to_written(Span(offset, offset)).start,
            supporting_roles=run.rules.notation.supporting_roles,
            signs=self._signs,
            describe=partial(self._described, run),
        )
        self.view.set_scene(scene)

    def _drafted(self, page: _Page) -> Judgment | None:
        """What the selected judgment has become in the draft."""
        state, judgment = self._state, self._state.place.judgment
        held: list[Annotation | None] = [*judgment.run, *judgment.key] if judgment else [state.place.annotation]
        if judgment and state.adjudication:
            held += map(state.adjudication.unit(judgment.unit).amendment.edits.replaced.get, judgment.key)
        return next((page.drafted[each] for each in held if each and each in page.drafted), None)

    def _listed(self, judgment: Judgment) -> Judgment | None:
        """A judgment that is drawn, as the table has it. Those of a draft are known by their annotations."""
        listing, adjudication = self._state.listing, self._state.adjudication
        if listing is None or listing.has(judgment):
            return judgment
        held = [*judgment.run, *judgment.key]
        if adjudication:
            held += map(adjudication.unit(judgment.unit).amendment.original_of, judgment.key)
        return next(filter(None, (listing.judgment_of(each, judgment.unit) for each in held)), None)

    def _standing(self, judgment: Judgment) -> "Standing | None":
        adjudication, run = self._state.adjudication, self._state.run
        listed = self._listed(judgment) if adjudication and not self._state.beside else judgment
        is_listed = self._state.listing and listed and self._state.listing.has(listed)
        return adjudication.standing(run, listed) if adjudication and run and listed and is_listed else None

    def _signs(self, judgment: Judgment) -> str:
        standing = self._standing(judgment)
        if standing is None:
            return ""
        signs = [_SIGNS.get(standing.status, _DECIDED), _NOTED if standing.note else ""]
        return "".join(f" {sign}" for sign in signs if sign)

    def _described(self, run: ScoredRun, mark: Mark) -> str:
        standing, stated = self._standing(mark.judgment), Speaker(run).brief(mark.annotation)
        parts = [f"{GLYPHS[mark.outcome]} {mark.outcome}", stated, mark.annotation.offsets, mark.judgment.reason]
        if standing and standing.status != UNDECIDED:
            parts.append(f"{standing.status}: {standing.note}" if standing.note else standing.status)
        return "  ".join(filter(None, parts))

    def _show_verdicts(self) -> None:
        if self._page and self._page.wanted == self._wanted and self._page.wanted.listing is self._state.listing:
            self._show_scene(self._page)

    def _show_pointable(self) -> None:
        self.view.pointable = self._state.pointable
        self.view.viewport().update()

    def _choose(self, mark: Mark) -> None:
        state, listing = self._state, self._state.listing
        if listing and listing.has(mark.judgment):
            state.select(mark.judgment, mark.annotation)
        elif self._page and self._page.drafted.get(mark.annotation) is mark.judgment:
            if listed := self._listed(mark.judgment):
                state.select(listed)
            else:
                state.show_annotation(mark.annotation)
        elif state.run and (beside := state.beside):
            # The click was in the second run's column, so the two runs change places.
            state.beside = state.run
            state.show_run(beside, then=lambda: state.select(mark.judgment))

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
    judgments = list(wanted.listing.by_document.get(name, ()) if text is not None else ())
    if wanted.draft:
        run = wanted.draft
        units = dict.fromkeys([*(old.unit for old in judgments), *({name} & {*run.units} if text else ())])
        judgments = [each for unit in units for each in run.judgments(unit)]
    drafted = {held: each for each in judgments for held in (*each.key, *each.run)} if wanted.draft else {}
    has_key, marker = bool(run.key.name), Marker(run, name)
    sides = [(f"Key: {run.key.name}", marker.of_key(judgments))] if has_key else []
    sides.append(
        (
            "As requested" if any(each.request for each in judgments[:1]) else f"Run: {run.name}",
            marker.of_run(judgments),
        )
    )
    if wanted.overlaid and has_key:
        sides = [(f"− Key: {run.key.name}     + Run: {run.name}", marker.overlaid(judgments))]
    if beside := wanted.beside:
        shared = sorted({judgment.unit for judgment in judgments} | ({name} & {*beside.units}))
        others = [judgment for unit in shared for judgment in beside.judgments(unit)]
        sides.append((f"Run: {beside.name}", Marker(beside, name).of_run(others)))
    # Where units are not documents, nothing else on screen says which document this is.
    where = f" · {name}" if run.rules.unit_noun != DOCUMENT else ""
    columns = [Column(title + where, marks, len(text or "")) for title, marks in sides]
    conventions = {"key": run.key.account.convention} if has_key else {}
    conventions["run"] = run.side.account.convention
    rulers = {side: Ruler(PLAIN.declared(words), text) for side, words in conventions.items()}
    return _Page(wanted, text, columns, ticks_of(columns, len(text or "")), rulers, drafted)
