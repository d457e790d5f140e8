"""The campaign's options, changed in place."""

from PySide6.QtWidgets import QWidget

from offkey_gui.window import Window

TITLE = "Options"


def install(window: Window) -> None:
    def build() -> QWidget:
        from offkey_gui.panes.options.pane import OptionsPane

        return OptionsPane(window)

    window.side_tabs.add(TITLE, build, 90)
    window.menus.add(
        "Edit", "Scoring Options", lambda: window.side_tabs.show_tab(TITLE).setFocus(), "Ctrl+,", section=90
    )
