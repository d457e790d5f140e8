"""The start page's contents."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFormLayout, QFrame, QLabel, QScrollArea, QWidget

from offkey.model import Inputs, OffkeyError, Progress
from offkey.model.wording import counted
from offkey.review import is_review
from offkey.tasks.loading import prepare, with_lone_input_placed
from offkey.tasks.registry import all_tasks, task_named
from offkey.tasks.swapping import named_like_a_key
from offkey_gui.panes.start.recent import recent
from offkey_gui.samples import samples
from offkey_gui.widgets.basic import Chooser, ElidedLabel, boxed, button, column, label, row
from offkey_gui.widgets.option_form import OptionForm
from offkey_gui.widgets.paths import PathField
from offkey_gui.window import Window

_TEXT_WORDS = re.compile(r"texts?|txt|corpus|sources?", re.IGNORECASE)


class StartPage(QScrollArea):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._base = Inputs()
        """Holds what the form has no field for."""
        self._key = PathField("Key", "The gold annotations: a file, a folder or an archive")
        self._runs = PathField("Runs", "One or more system outputs", many=True)
        self._text = PathField("Texts", "Optional: found beside the key")
        self._task = Chooser("Task", lambda name: self._recognise(), 24)
        self._task.offer([("Recognise from the files", None), *((t.title, t.name) for t in all_tasks().values())], None)
        self.verdict = label(wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._form, self._form_task = OptionForm((), {}), ""
        self._form_holder = column(self._form)
        self._options = button("Options…", lambda: self._form.setVisible(not self._form.isVisible()), "link")
        self._back = button("Back to what is open", lambda: window.show_start_page(False), "link")
        self._recent = boxed(column())
        self._recent_holder = column(label("Recent", bold=True), self._recent, None, spacing=6)
        self._typing = QTimer(self, singleShot=True, interval=250)
        self._typing.timeout.connect(self._recognise)
        for field in (self._key, self._runs, self._text):
            field.changed.connect(self._typing.start)
            field.edit.returnPressed.connect(self.open)

        lists = row(self._recent_holder, self._samples(), spacing=24)
        lists.setStretch(0, 1)
        lists.setStretch(1, 1)
        page = boxed(column(self._title(), self._card(), lists, None, margins=(20, 18), spacing=16))
        page.setMaximumWidth(900)
        centred = row(None, page, None)
        centred.setStretch(1, 100)
        self.setWidget(boxed(centred))
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Start page")
        self.refresh()

    @property
    def inputs(self) -> Inputs:
        options = self._form.values if self._form_task else self._base.options
        runs = tuple(self._runs.paths)
        return self._base._replace(
            key=self._key.path, runs=runs, text=self._text.path, task=self._task.value, options=options
        )

    def refresh(self) -> None:
        entries = [
            self._entry(title, " · ".join(_tail(path) for path in inputs.paths), inputs)
            for title, inputs in recent(self._window.preferences)
        ]
        fresh = boxed(column(*entries or [label("What you open will be listed here.", faint=True)], spacing=4))
        self._recent_holder.replaceWidget(self._recent, fresh)
        self._recent.deleteLater()
        self._recent = fresh
        self._back.setVisible(self._window.state.evaluation is not None)
        self._options.setVisible(bool(self._form_task))
        self._key.setFocus()

    def open(self) -> None:
        self._typing.stop()
        self._window.state.background.cancel("recognise")
        self._window.open(self.inputs)

    def take(self, paths: list[str]) -> None:
        """Put dropped paths where their names suggest, and the rest in the first place that is free."""
        if len(paths) == 1 and any(opener(Inputs(paths[0])) for opener in self._window.openers):
            return
        for path in sorted(paths, key=lambda each: not named_like_a_key(each)):
            if _TEXT_WORDS.fullmatch(Path(path).name):
                self._text.add_paths([path])
            elif not self._key.path and (named_like_a_key(path) or len(paths) > 1 or self._runs.path):
                self._key.add_paths([path])
            else:
                self._runs.add_paths([path])

    def show_failure(self, error: OffkeyError, inputs: Inputs) -> None:
        self._base = inputs
        self._key.set_paths([str(inputs.key or "")])
        self._runs.set_paths(list(map(str, inputs.runs)))
        self._text.set_paths([str(inputs.text or "")])
        self._task.setCurrentIndex([None, *all_tasks()].index(inputs.task) if inputs.task in all_tasks() else 0)
        self._typing.stop()
        self._recognise(failure=f"✕ {error}")

    def _swap(self) -> None:
        key, runs = self._key.paths, self._runs.paths
        self._key.set_paths(runs[:1])
        self._runs.set_paths(key + runs[1:])

    def _recognise(self, failure: str = "") -> None:
        inputs = self.inputs._replace(options={})
        self.verdict.setText(failure)
        if is_review(inputs.key):
            self.verdict.setText(failure or "✓ A review. It opens with its own key and runs, and any runs given here.")
        elif inputs.key or inputs.runs:
            self._window.state.background.submit(
                "recognise",
                partial(_describe, inputs),
                lambda found: self._show_recognised(found[0], failure or found[1]),
                lambda error: self.verdict.setText(failure or f"✕ {error}"),
                quiet=True,
            )

    def _show_recognised(self, task: str, description: str) -> None:
        self.verdict.setText(description)
        if task != self._form_task:
            fresh = OptionForm(task_named(task).options, self.inputs.options)
            self._form_holder.replaceWidget(self._form, fresh)
            fresh.hide()
            self._form.deleteLater()
            self._form, self._form_task = fresh, task
            self._options.show()

    def _title(self) -> QWidget:
        icon = QLabel()
        icon.setPixmap(self._window.theme.icon("offkey", 128).pixmap(52, 52))
        about = label("Every hit and miss of a run in the text, with the official score.", faint=True)
        return boxed(row(icon, column(label("offkey", bold=True, scale=2), about), None, self._back, spacing=12))

    def _card(self) -> QWidget:
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Key", self._key)
        form.addRow("Runs", self._runs)
        form.addRow("Texts", self._text)
        form.addRow("Task", row(self._task, self._options, None, button("Swap key and run", self._swap, "link")))
        last = row(self.verdict, button("Open", self.open, "primary"), spacing=12)
        last.setStretch(0, 1)
        card = column(label("Drop files or folders here, or choose them", bold=True), margins=(18, 14), spacing=10)
        for layout in (form, self._form_holder, last):
            card.addLayout(layout)
        return boxed(card, "card")

    def _samples(self) -> QWidget:
        entries = (self._entry(*sample) for sample in samples().values())
        return boxed(column(label("Samples", bold=True), column(*entries, spacing=4), None, spacing=6))

    def _entry(self, title: str, about: str, inputs: Inputs) -> QWidget:
        detail = ElidedLabel(about)
        detail.setProperty("faint", True)
        link = button(title[:70], lambda: self._window.open(inputs), "link")
        return boxed(column(row(link, None), row(detail, margins=(4, 0))))


def _tail(path: str) -> str:
    return str(Path(*Path(path).parts[-2:]))


def _describe(inputs: Inputs, progress: Progress) -> tuple[str, str]:
    task, request = prepare(with_lone_input_placed(inputs))
    sides = [("Key", request.key), *(("Run", run) for run in request.runs), ("Texts", request.text)]
    parts = [f"{role}: {source.name} ({counted(len(source.files), 'file')})." for role, source in sides if source]
    return task.name, " ".join([f"✓ {task.title}.", *parts, *["With no key, there are no scores."] * (not request.key)])
