"""Each change scores again at once, and keeps the place."""

from offkey.campaigns.registry import CAMPAIGNS
from offkey.model import Inputs
from offkey_gui.widgets.basic import Chooser, Scroller, boxed, column, label
from offkey_gui.widgets.option_form import DOCUMENTS, ENCODING, KEY_FORMAT, RUN_FORMAT, TEXT, OptionForm
from offkey_gui.window import Window


class OptionsPane(Scroller):
    def __init__(self, window: Window) -> None:
        super().__init__("Scoring options")
        self._state = window.state
        self._asked: Inputs | None = None
        self._tasks = Chooser("Task", self._switch_task)
        self._form = OptionForm((), Inputs())
        self._built_with = self._form.values
        self._state.opened.connect(self._build)
        self._state.open_failed.connect(self._show_task)
        self._build()

    def _build(self) -> None:
        evaluation = self._state.evaluation
        # After the user's own change the form is right already, and they may be typing in it.
        if evaluation is None or evaluation.inputs == self._asked:
            return
        self._asked = None
        task = CAMPAIGNS[evaluation.task]
        given = evaluation.inputs._replace(options=evaluation.options)
        self._form = OptionForm([*task.options, DOCUMENTS, TEXT, ENCODING, KEY_FORMAT, RUN_FORMAT], given)
        self._form.committed.connect(self._apply)
        self._built_with = self._form.values
        self._show_task()
        page = column(label("Task", bold=True), self._tasks, self._form, None, margins=(12, 10), spacing=2)
        page.insertSpacing(2, 10)
        old = self.takeWidget()
        self.setWidget(boxed(page))
        if old:
            old.deleteLater()
        self.setFocusProxy(self._form)

    def _show_task(self) -> None:
        if evaluation := self._state.evaluation:
            self._tasks.offer([(each.title, each.name) for each in CAMPAIGNS.every()], evaluation.task)

    def _apply(self) -> None:
        evaluation, values = self._state.evaluation, self._form.values
        if evaluation is None or values == self._built_with:
            return
        self._built_with = values
        self._asked = self._form.applied_to(evaluation.inputs._replace(task=evaluation.task, measure=None))
        self._state.open(self._asked, keep_place=True)

    def _switch_task(self, name: str) -> None:
        if evaluation := self._state.evaluation:
            known = {option.name for option in CAMPAIGNS[name].options}
            options = {each: value for each, value in evaluation.inputs.options.items() if each in known}
            self._state.reopen(task=name, measure=None, options=options)
