"""Asking which column of a table is which, when its header does not say."""

from offkey.files.columns import ColumnsNeeded
from offkey.model import Inputs, OffkeyError
from offkey_gui.window import Window


def install(window: Window) -> None:
    def ask(error: OffkeyError, inputs: Inputs) -> None:
        if isinstance(error, ColumnsNeeded):
            from offkey_gui.panes.columns.dialog import ColumnsDialog

            for earlier in window.findChildren(ColumnsDialog):
                earlier.close()
            ColumnsDialog(window, error, inputs).open()

    window.state.open_failed.connect(ask)
