"""A form made from the options that a task declares."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from offkey.model import Option
from offkey_gui.widgets.basic import Chooser, column, label
from offkey_gui.widgets.paths import PathField


class OptionForm(QWidget):
    committed = Signal()
    """The user has finished with a field."""

    def __init__(self, options: Sequence[Option], values: Mapping[str, Any]) -> None:
        super().__init__()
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

    @property
    def values(self) -> dict[str, Any]:
        """As typed, leaving out what is empty or the default."""
        typed = {option: _value(field) for option, field in self._fields.items()}
        return {option.name: value for option, value in typed.items() if value and value != option.default}

    def _field(self, option: Option, value: Any) -> QWidget:
        if option.kind == "flag":
            box = QCheckBox(option.title)
            box.setChecked(bool(value))
            box.clicked.connect(self.committed)
            return box
        if option.kind == "choice":
            chooser = Chooser(option.title, lambda choice: self.committed.emit())
            automatic = [("Automatic", None)] * (option.default is None)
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
