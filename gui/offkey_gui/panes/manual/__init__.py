"""Help's way to the manual, which comes with the program."""

from functools import cache
from typing import TYPE_CHECKING

from offkey_gui.window import Window

if TYPE_CHECKING:
    from offkey_gui.panes.manual.reader import ManualReader


def install(window: Window) -> None:
    @cache
    def reader() -> "ManualReader":
        from offkey_gui.panes.manual.reader import ManualReader

        return ManualReader(window)

    window.menus.add("Help", "Manual", lambda: reader().come_forward(), "Shift+F1", section=10, on_start_page=True)
