"""The start page's contents."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from offkey.campaigns.loading import prepare, with_lone_input_placed
from offkey.campaigns.registry import CAMPAIGNS
from offkey.campaigns.team import as_team
from offkey.corpus.swapping import named_like_a_key
from offkey.files.reviews import is_review
from offkey.formats.registry import FORMATS
from offkey.model import Inputs, OffkeyError, Problem, Progress
from offkey.model.wording import counted
from offkey_gui.panes.review.finding import has_draft
from offkey_gui.recent import recent
from offkey_gui.samples import every_sample
from offkey_gui.widgets.basic import (
    Chooser,
    Scroller,
    boxed,
    button,
    column,
    form,
    label,
    message_label,
    row,
    without_mnemonics,
)
from offkey_gui.widgets.option_form import DOCUMENTS, ENCODING, KEY_FORMAT, RUN_FORMAT, OptionForm, named_in
from offkey_gui.widgets.paths import PathField
from offkey_gui.window import Window

_TEXT_WORDS = re.compile(r"texts?|txt|corpus|sources?", re.IGNORECASE)
_WIDEST, _COLUMNS = 900, 3


class StartPage(Scroller):
    def __init__(self, window: Window) -> None:
        super().__init__("Start page")
        self._window = window
        self._base = Inputs()
        """Holds what the form has no field for, until the key is another."""
        self._is_opening = False
        self._key = PathField("Key", "The gold annotations: a file, a folder or an archive")
        self._runs = PathField("Runs", "One or more system outputs", many=True)
        self._text = PathField("Texts", "Optional: found beside the key")
        self._task = Chooser("Task", lambda name: self._recognise(), 24)
        self._task.offer([("Recognise from the files", None), *((t.title, t.name) for t in CAMPAIGNS.every())], None)
        self.verdict = message_label("What was recognised")
        self._form, self._form_task = OptionForm((), Inputs()), ""
        self._form_holder = column(self._form)
        self._options = button("Options…", self._switch_options, "link")
        self._back = button("Back to what is open", lambda: window.show_start_page(False), "link")
        self._recent = boxed(column())
        self._recent_holder = column(self._recent)
        self._open = button("Open", self.open, "primary")
        self._typing = QTimer(self, singleShot=True, interval=250)
        self._typing.timeout.connect(self._recognise)
        for field in (self._key, self._runs, self._text):
            field.changed.connect(self._changed)
            field.edit.returnPressed.connect(self.open)

        parts = self._title(), self._card(), self._recent_holder, self._samples()
        page = boxed(column(*parts, None, margins=(20, 14), spacing=14))
        page.setMaximumWidth(_WIDEST)
        centred = row(None, page, None)
        centred.setStretch(1, 100)
        self.setWidget(boxed(centred))
        self._open.setEnabled(False)
        self._offer_options("", Inputs())
        window.state.background.progressed.connect(self._show_progress)
        window.state.background.busy_changed.connect(self._show_progress)
        self._show_progress()
        if self._is_opening:
            self.fill(window.state.asked_for)
            self._typing.stop()

    @property
    def inputs(self) -> Inputs:
        base = self._base if self._key.paths == _as_list(self._base.key) else Inputs()
        given = base._replace(
            key=self._key.path, runs=tuple(self._runs.paths), text=self._text.path, task=self._task.value
        )
        inputs = self._form.applied_to(given)
        return inputs if self._form_task else inputs._replace(options=base.options)

    def refresh(self) -> None:
        entries = [
            self._entry(f"Draft: {title}" if has_draft(inputs) else title, "\n".join([title, *inputs.paths]), inputs)
            for title, inputs in recent(self._window.preferences)
        ]
        fresh = _section("Recent", entries)
        self._recent_holder.replaceWidget(self._recent, fresh)
        self._recent.deleteLater()
        self._recent = fresh
        fresh.setVisible(bool(entries))
        self._back.setVisible(self._window.state.evaluation is not None)
        self._key.setFocus()

    def open(self) -> None:
        self._typing.stop()
        self._window.state.background.cancel("recognise")
        self._window.open(self.inputs)

    def take(self, paths: list[str]) -> None:
        """Put dropped paths where their names suggest, and the rest in the first place that is free."""
        if len(paths) == 1 and any(opener(Inputs(paths[0])) for opener in self._window.openers):
            return
        if len(paths) == 1 and not (self._key.path or self._runs.path or named_like_a_key(paths[0])):
            self._window.dropped.emit(paths[0])
        if any(map(named_like_a_key, paths)) and self._key.path:
            self.fill(Inputs(runs=tuple(self._runs.paths) if len(paths) == 1 else ()))
        for path in sorted(paths, key=lambda each: not named_like_a_key(each)):
            if _TEXT_WORDS.fullmatch(Path(path).name):
                self._text.add_paths([path])
            elif not self._key.path and (named_like_a_key(path) or len(paths) > 1 or self._runs.path):
                self._key.add_paths([path])
            else:
                self._runs.add_paths([path])

    def show_failure(self, error: OffkeyError, inputs: Inputs) -> None:
        self.fill(inputs)
        self._typing.stop()
        self._is_opening = False
        self._recognise(error.problem)

    def fill(self, inputs: Inputs) -> None:
        self._base = inputs
        self._offer_options("", inputs)
        self._key.set_paths(_as_list(inputs.key))
        self._runs.set_paths(list(map(str, inputs.runs)))
        self._text.set_paths(_as_list(inputs.text))
        self._task.setCurrentIndex(
            [None, *CAMPAIGNS.names()].index(inputs.task) if inputs.task in CAMPAIGNS.names() else 0
        )
        self._changed()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._back.isVisible():
            self._back.click()
        else:
            super().keyPressEvent(event)

    def _changed(self) -> None:
        self._open.setEnabled(bool(self._key.paths or self._runs.paths))
        self._typing.start()

    def _switch_options(self) -> None:
        self._form.setVisible(not self._form.isVisible())
        if self._form.isVisible():
            self._form.setFocus()

    def _compare(self) -> None:
        self._window.open(as_team(self.inputs))

    def _swap(self) -> None:
        key, runs = self._key.paths, self._runs.paths
        self._key.set_paths(runs[:1])
        self._runs.set_paths(key + runs[1:])

    def _recognise(self, problem: Problem | None = None) -> None:
        inputs, failure = self.inputs._replace(options={}), f"✕ {problem}" if problem else ""
        self.verdict.setText(failure)
        if is_review(inputs.key):
            self.verdict.setText(failure or "✓ A review. It opens with its own key and runs, and any runs given here.")
        elif inputs.key or inputs.runs:
            self._window.state.background.submit(
                "recognise",
                partial(_describe, inputs),
                lambda found: self._show_recognised(found[0], failure or found[1], problem),
                lambda error: self._show_recognised(self._form_task, failure or f"✕ {error}", problem or error.problem),
                quiet=True,
            )

    def _show_recognised(self, task: str, description: str, problem: Problem | None) -> None:
        self.verdict.setText(description)
        if task != self._form_task:
            self._offer_options(task, self.inputs)
        if problem and named_in(problem, CAMPAIGNS[task].options if task else ()):
            self._form.show()

    def _offer_options(self, task: str, inputs: Inputs) -> None:
        fresh = OptionForm(
            [*(CAMPAIGNS[task].options if task else ()), DOCUMENTS, ENCODING, KEY_FORMAT, RUN_FORMAT], inputs
        )
        self._form_holder.replaceWidget(self._form, fresh)
        # Options that change the score are not to be out of sight.
        fresh.setVisible(bool(fresh.values))
        self._form.deleteLater()
        self._form, self._form_task = fresh, task

    def _show_progress(self, doing: str = "") -> None:
        was_opening, self._is_opening = self._is_opening, self._window.state.background.is_running("open")
        if self._is_opening and (doing or not was_opening):
            self.verdict.setText(f"{doing or 'Opening'}…")
        elif was_opening and not self._is_opening:
            self.verdict.clear()

    def _title(self) -> QWidget:
        icon = QLabel()
        icon.setPixmap(self._window.theme.icon("offkey", 128).pixmap(52, 52))
        about = label("Every hit and miss of a run in the text, with the official score.", faint=True)
        return boxed(row(icon, column(label("offkey", bold=True, scale=2), about), None, self._back, spacing=12))

    def _card(self) -> QWidget:
        task = row(
            self._task,
            self._options,
            None,
            button("Compare as annotators", self._compare, "link", "With no key: measure agreement, and make a gold"),
            button("Swap key and run", self._swap, "link"),
        )
        fields = form(("Key", self._key), ("Runs", self._runs), ("Texts", self._text), ("Task", task))
        last = row(self.verdict, self._open, spacing=12)
        last.setStretch(0, 1)
        heading = label("Drop files or folders here, or choose them", bold=True)
        return boxed(column(heading, fields, self._form_holder, last, margins=(18, 14), spacing=10), "card")

    def _samples(self) -> QWidget:
        return _section("Samples", [self._entry(*sample) for sample in every_sample().values()])

    def _entry(self, title: str, about: str, inputs: Inputs) -> QWidget:
        link = button(title, lambda: self._window.open(inputs), "link", about)
        link.setText(
            without_mnemonics(
                link.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, _WIDEST // _COLUMNS - 30)
            )
        )
        link.setAccessibleName(title)
        link.setAccessibleDescription(about)
        return link


def _section(title: str, entries: Sequence[QWidget]) -> QWidget:
    grid = QGridLayout()
    grid.setSpacing(2)
    for index, entry in enumerate(entries):
        grid.addWidget(entry, *divmod(index, _COLUMNS), Qt.AlignmentFlag.AlignLeft)
    for place in range(_COLUMNS):
        grid.setColumnStretch(place, 1)
    return boxed(column(label(title, bold=True), grid, spacing=4))


def _as_list(path: object) -> list[str]:
    return [str(path)] if path else []


def _describe(inputs: Inputs, progress: Progress) -> tuple[str, str]:
    task, request = prepare(with_lone_input_placed(inputs))
    sides = [("Key", request.key), *(("Run", run) for run in request.runs), ("Texts", request.text)]
    parts = [f"✓ {task.title}."]
    for role, source in ((role, source) for role, source in sides if source):
        kind = f"{FORMATS[source.format].title}, " if source.format else ""
        parts.append(f"{role}: {source.name} ({kind}{counted(len(source.files), 'file')}).")
    return task.name, " ".join(parts if request.key else [*parts, "With no key, there are no scores."])
