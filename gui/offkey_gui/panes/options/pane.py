"""Each change scores again at once, and keeps the place."""

from offkey.model import Inputs, Option
from offkey.tasks.registry import all_tasks, task_named
from offkey_gui.widgets.basic import Chooser, Scroller, boxed, column, label
from offkey_gui.widgets.option_form import OptionForm
from offkey_gui.window import Window

_SHARED = (
    Option("documents", "texts", "Score only these, or type run for those that the run covers."),
    Option("text", "path", "The source texts, if they are not beside the key."),
    Option("encoding", "text", "Needed only for files that are not UTF-8, UTF-16 or Windows-1252."),
)


class OptionsPane(Scroller):
    def __init__(self, window: Window) -> None:
        super().__init__("Scoring options")
        self._state = window.state
        self._asked: Inputs | None = None
        self._form = OptionForm((), {})
        self._built_with = self._form.values
        self._state.opened.connect(self._build)
        self._build()

    def _build(self) -> None:
        evaluation = self._state.evaluation
        # After the user's own change the form is right already, and they may be typing in it.
        if evaluation is None or evaluation.inputs == self._asked:
            return
        self._asked = None
        task = task_named(evaluation.task)
        shared = {option.name: getattr(evaluation.inputs, option.name) for option in _SHARED}
        self._form = OptionForm([*task.options, *_SHARED], {**evaluation.options, **shared})
        self._form.committed.connect(self._apply)
        self._built_with = self._form.values
        tasks = Chooser("Task", self._switch_task)
        tasks.offer([(each.title, name) for name, each in all_tasks().items()], task.name)
        page = column(label("Task", bold=True), tasks, self._form, None, margins=(12, 10), spacing=2)
        page.insertSpacing(2, 10)
        if old := self.takeWidget():
            old.deleteLater()
        self.setWidget(boxed(page))
        self.setFocusProxy(tasks)

    def _apply(self) -> None:
        evaluation, values = self._state.evaluation, self._form.values
        if evaluation is None or values == self._built_with:
            return
        self._built_with = dict(values)
        shared = {option.name: option.parse(values.pop(option.name, None)) for option in _SHARED}
        self._asked = evaluation.inputs._replace(task=evaluation.task, measure=None, options=values, **shared)
        self._state.open(self._asked, keep_place=True)

    def _switch_task(self, name: str) -> None:
        if evaluation := self._state.evaluation:
            known = {option.name for option in task_named(name).options}
            options = {each: value for each, value in evaluation.inputs.options.items() if each in known}
            self._state.reopen(task=name, measure=None, options=options)
