"""Why offsets are wrong: a notice when they are, the Offsets tab, and the character inspector."""

from functools import cache

from PySide6.QtWidgets import QWidget

from offkey.offsets import has_offsets
from offkey_gui.panes.offsets.checker import TITLE, Checker
from offkey_gui.window import Window


def install(window: Window) -> None:
    state = window.state

    def build() -> QWidget:
        from offkey_gui.panes.offsets.pane import OffsetsPane

        return OffsetsPane(window, checker)

    @cache
    def inspector() -> QWidget:
        from offkey_gui.panes.offsets.characters import CharacterInspector

        strip = CharacterInspector(window)
        window.bottom.insertWidget(0, strip)
        return strip

    def has_text() -> bool:
        return bool(state.evaluation and state.evaluation.rules.has_text)

    def place_inspector() -> None:
        """The Offsets tab has one of its own."""
        if inspect.isChecked() or inspector.cache_info().currsize:
            inspector().setVisible(inspect.isChecked() and has_text() and window.tabs.current_title != TITLE)

    window.tabs.add(TITLE, build, 40, lambda: state.evaluation and has_offsets(state.evaluation))
    checker = Checker(window)
    inspect = window.menus.add(
        "View", "Character Inspector", place_inspector, "Ctrl+U", section=30, checked=False, enabled=has_text
    )
    window.tabs.currentChanged.connect(place_inspector)
    window.tabs.currentChanged.connect(lambda: window.make_room(window.tabs.current_title == TITLE))
    state.opened.connect(place_inspector)
