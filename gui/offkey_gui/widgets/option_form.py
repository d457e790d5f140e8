"""A form made from the options that a campaign declares."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from offkey.model import Inputs, Option, Problem
from offkey_gui.widgets.basic import Chooser, column, label
from offkey_gui.widgets.paths import PathField

DOCUMENTS = Option("documents", "texts", "Score only these, or type run for those that the run covers.")
TEXT = Option("text", "path", "The source texts, if they are not beside the key.")
ENCODING = Option("encoding", "text", "That of the files that are not Unicode, such as cp1252 or gbk.")
KEY_FORMAT = Option("key_format", "text", "If it is not recognised, such as table, brat, conll or records.")
RUN_FORMAT = Option("run_format", "text", "The same for the runs.")
_SHARED = (DOCUMENTS, TEXT, ENCODING, KEY_FORMAT, RUN_FORMAT)
"""Every campaign has these. They are fields of Inputs, not among its options."""


def named_in(problem: Problem, options: Sequence[Option]) -> list[Option]:
    return [option for option in (*options, *_SHARED) if option.name in problem.code.options]


class OptionForm(QWidget):
    committed = Signal()
    """The user has finished with a field."""

    def __init__(self, options: Sequence[Option], inputs: Inputs) -> None:
        super().__init__()
        values = {**inputs.options, **{option.name: getattr(inputs, option.name) for option in _SHARED}}
        self._fields: dict[Option, QWidget] = {}
        layout = column(spacing=2)
        self.setLayout(layout)
        for option in options:
            field = self._fields[option] = self._field(option, values.get(option.name, option.default))
            field.setAccessibleName(option.title)
            if option.kind != "flag":
                layout.addWidget(label(option.title, bold=True))
            layout.addWidget(field)
            layout.addWidget(label(option.help.replace("`", ""), faint=True, wrap=True))
            layout.addSpacing(8)
        if options:
            self.setFocusProxy(self._fields[options[0]])

    @property
    def values(self) -> dict[str, Any]:
        """As typed, leaving out what is empty or the default."""
        typed = {option: _value(field) for option, field in self._fields.items()}
        return {option.name: value for option, value in typed.items() if value and value != option.default}

    def applied_to(self, inputs: Inputs) -> Inputs:
        values = self.values
        shared = {each.name: each.parse(values.pop(each.name, None)) for each in _SHARED if each in self._fields}
        run_format = shared.pop(RUN_FORMAT.name, inputs.run_format)
        return inputs._replace(options=values, **shared).with_run_format(run_format)

    def _field(self, option: Option, value: Any) -> QWidget:
        if option.kind == "flag":
            box = QCheckBox(option.title)
            box.setChecked(bool(value))
            box.clicked.connect(self.committed)
            return box
        if option.kind == "choice":
            chooser = Chooser(option.title, lambda choice: self.committed.emit())
            automatic = [("Automatic", None)] if option.default is None else []
            chooser.offer([*automatic, *((choice, choice) for choice in option.choices)], value)
            return chooser
        text = "" if value is None else ", ".join(value) if isinstance(value, tuple | list) else str(value)
        if option.kind == "path":
            path = PathField(option.title)
            path.set_paths([text])
            path.committed.connect(self.committed)
            return path
        edit = QLineEdit(text)
        edit.editingFinished.connect(self.committed)
        return edit


def _value(field: QWidget) -> Any:
    if isinstance(field, QCheckBox):
        return field.isChecked()
    if isinstance(field, Chooser):
        return field.value
    return (
        field.text().strip() if isinstance(field, QLineEdit) else field.path if isinstance(field, PathField) else None
    )
