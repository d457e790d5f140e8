"""Saying where a review's inputs are now."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from offkey.review.sources import Sources
from offkey_gui.widgets.basic import button, column, form, label, row
from offkey_gui.widgets.paths import PathField


def ask_where_inputs_are(parent: QWidget, sources: Sources, use: Callable[[Sources], object]) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Locate the inputs")
    rows, fields, missing = form(), [], sources.missing()
    for each in sources.inputs:
        fields.append(PathField(f"Where the {each.title} is"))
        fields[-1].set_paths([str(each.path)])
        rows.addRow(label(each.title.capitalize() + (" (not found)" if each in missing else "")), fields[-1])

    def accept() -> None:
        pairs = zip(sources.inputs, fields, strict=True)
        given = sources._replace(
            inputs=tuple(each._replace(path=Path(field.path or each.path).resolve()) for each, field in pairs)
        )
        dialog.accept()
        use(given)

    about = "Give the new place of each, or a new version. Verdicts carry over wherever the annotations say the same."
    confirm = button("Use These", accept, "primary")
    confirm.setDefault(True)
    buttons = row(None, button("Cancel", dialog.reject), confirm)
    dialog.setLayout(column(label(about, wrap=True), rows, buttons, margins=(16, 14), spacing=10))
    dialog.resize(720, 0)
    fields[sources.inputs.index(missing[0]) if missing else 0].setFocus()
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
