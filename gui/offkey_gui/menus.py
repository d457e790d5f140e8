"""Every command of the window, described once for menus, buttons and the list of shortcuts."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolButton

from offkey_gui.theme import Theme
from offkey_gui.widgets.held_keys import HeldKeys

_MENUS = ("&File", "&Edit", "&View", "&Go", "&Review", "&Help")


class Menus:
    def __init__(self, window: QMainWindow, theme: Theme) -> None:
        self._window = window
        self._theme = theme
        self._menus = {title.replace("&", ""): window.menuBar().addMenu(title) for title in _MENUS}
        self._sections: dict[str, dict[int, QAction]] = {name: {} for name in self._menus}
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self._icons: dict[QToolButton, str] = {}
        self._is_open = False
        self._held = HeldKeys(window)
        for menu in self._menus.values():
            menu.menuAction().setVisible(False)
        theme.changed.connect(self._draw_icons)

    def add(
        self,
        menu: str,
        title: str,
        action: Callable[[], object],
        keys: str | Sequence[str] = (),
        *,
        section: int = 50,
        checked: bool | None = None,
        enabled: Callable[[], object] = lambda: True,
        on_start_page: bool = False,
        repeats: bool = True,
    ) -> QAction:
        """Sections are set apart, lowest first. Unless it `repeats`, a key that is held down acts once."""
        item = QAction(title, self._window)
        item.setShortcuts([QKeySequence(key) for key in ([keys] if isinstance(keys, str) else keys)])
        item.triggered.connect(lambda: action() if repeats or not self._held.is_repeating else None)
        if checked is not None:
            item.setCheckable(True)
            item.setChecked(checked)
        self._conditions[item] = lambda: (on_start_page or self._is_open) and enabled()
        self._menus[menu].insertAction(self._end_of(menu, section), item)
        self._menus[menu].menuAction().setVisible(True)
        return item

    def tool_button(self, item: QAction, icon: str) -> QToolButton:
        keys = item.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        item.setToolTip(f"{item.iconText()} ({keys})" if keys else item.iconText())
        item.setIconVisibleInMenu(False)
        item.setIcon(self._theme.icon(icon))
        tool = QToolButton()
        tool.setDefaultAction(item)
        tool.setAutoRaise(True)
        tool.setAccessibleName(item.iconText())
        self._icons[tool] = icon
        return tool

    def refresh(self, is_open: bool | None = None) -> None:
        """Ask each command whether it is enabled. The window does so whenever the state moves."""
        if is_open is not None:
            self._is_open = is_open
        if is_open and (handle := self._window.windowHandle()):
            handle.installEventFilter(self._held)
        for item, condition in self._conditions.items():
            item.setEnabled(bool(condition()))

    def commands(self) -> Iterator[tuple[str, QAction]]:
        for name, menu in self._menus.items():
            yield from ((name, item) for item in menu.actions() if not item.isSeparator())

    def _end_of(self, name: str, section: int) -> QAction:
        menu: QMenu = self._menus[name]
        ends = self._sections[name]
        if section not in ends:
            earlier = [ends[each] for each in sorted(ends) if each < section]
            following = menu.actions()[menu.actions().index(earlier[-1]) + 1 if earlier else 0 :]
            ends[section] = menu.insertSeparator(following[0]) if following else menu.addSeparator()
        return ends[section]

    def _draw_icons(self) -> None:
        for tool, icon in self._icons.items():
            tool.defaultAction().setIcon(self._theme.icon(icon))
