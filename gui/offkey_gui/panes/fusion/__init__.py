"""Fusing score bundles from the window."""

from functools import cache

from PySide6.QtWidgets import QDialog

from offkey_gui.window import Window


def install(window: Window) -> None:
    @cache
    def dialog() -> QDialog:
        from offkey_gui.panes.fusion.dialog import FusionDialog

        return FusionDialog(window)

    def show() -> None:
        dialog().show()
        dialog().activateWindow()

    window.menus.add("File", "Fuse Score Bundles…", show, section=60, on_start_page=True)
