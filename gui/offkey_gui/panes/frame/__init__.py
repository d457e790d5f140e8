"""What belongs to the window as a whole: themes, progress, reloading, help and quitting."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QDialog, QMessageBox, QProgressBar

from offkey.model.version import __version__
from offkey_gui.theme import THEMES
from offkey_gui.widgets.basic import ElidedLabel, boxed, button, column, label, row
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window


def install(window: Window) -> None:
    add, state = window.menus.add, window.state
    add("File", "Reload", state.reopen, "F5", section=10)
    add("File", "Close", state.close, "Ctrl+W", section=90)
    add("File", "Quit", window.close, "Ctrl+Q", section=90, on_start_page=True)
    for position in range(7):
        show = add(
            "Go", f"Tab {position + 1}", partial(window.tabs.show_nth, position), f"Ctrl+{position + 1}", section=90
        )
        show.setData(position)
    state.opened.connect(lambda: QTimer.singleShot(0, window, partial(_name_tab_commands, window)))
    themes = QActionGroup(window)
    for name in THEMES:
        use = partial(_use_theme, window, name)
        themes.addAction(
            add("View", f"{name.title()} Theme", use, section=90, checked=name == window.theme.name, on_start_page=True)
        )
    add("Help", "Keyboard Shortcuts", partial(_show_shortcuts, window), ["F1", "?"], on_start_page=True)
    add("Help", "About offkey", partial(_show_about, window), on_start_page=True)
    _add_status(window)


def _name_tab_commands(window: Window) -> None:
    titles = window.tabs.shown_titles
    for _, command in window.menus.commands():
        if isinstance(position := command.data(), int):
            command.setVisible(position < len(titles))
            command.setText(f"{titles[position]} Tab" if position < len(titles) else "")


def _use_theme(window: Window, name: str) -> None:
    window.preferences.set("theme", name)
    window.theme.use(name)


def _add_status(window: Window) -> None:
    background = window.state.background
    hint = ElidedLabel("F1: all shortcuts", faint=True)
    steps = "N, P: next and previous difference     F1: all shortcuts"
    window.state.opened.connect(lambda: hint.setText(steps if window.state.evaluation else "F1: all shortcuts"))
    doing, bar = label(), QProgressBar()
    bar.setAccessibleName("Progress")
    bar.setTextVisible(False)
    bar.setFixedSize(140, 10)
    progress = boxed(row(doing, bar, button("Cancel", background.cancel, "link")))
    window.statusBar().setSizeGripEnabled(False)
    window.statusBar().setContentsMargins(6, 0, 4, 0)
    window.statusBar().addWidget(hint, 1)
    window.statusBar().addPermanentWidget(progress)
    window.statusBar().setFixedHeight(progress.sizeHint().height() + 5)
    progress.hide()
    # Most work is over before a progress bar could be read, and one that flickers only distracts.
    delay = QTimer(progress, singleShot=True, interval=200)
    delay.timeout.connect(progress.show)

    def busy_changed() -> None:
        if not background.busy:
            delay.stop()
            progress.hide()
            doing.setText("Working")
            bar.setRange(0, 0)
        elif not (delay.isActive() or progress.isVisible()):
            delay.start()

    def progressed(what: str, done: int, steps: int) -> None:
        doing.setText(what)
        bar.setRange(0, steps)
        bar.setValue(done)

    background.busy_changed.connect(busy_changed)
    background.progressed.connect(progressed)
    window.menus.add("File", "Cancel Work in Progress", background.cancel, "Ctrl+.", section=10, on_start_page=True)


def _show_shortcuts(window: Window) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    table: ItemTable[tuple[str, str, str]] = ItemTable("Shortcuts")
    table.set_columns(
        [
            Column("Menu", lambda item: item[0], 8),
            Column("Command", lambda item: item[1]),
            Column("Keys", lambda item: item[2], 22),
        ]
    )
    table.set_items(
        [
            (menu, command.iconText(), "  or  ".join(keys.toString(native) for keys in command.shortcuts()))
            for menu, command in window.menus.commands()
            if command.shortcuts() and command.isVisible()
        ]
    )
    dialog = QDialog(window)
    dialog.setWindowTitle("Keyboard shortcuts")
    dialog.setLayout(column(table))
    dialog.resize(560, min(640, window.height()))
    dialog.finished.connect(dialog.deleteLater)
    dialog.show()


def _show_about(window: Window) -> None:
    about = "It shows every hit and miss of a run in the text, with the official score.\nIt never uses the network."
    QMessageBox.about(window, "About offkey", f"offkey {__version__}\n\n{about}")
