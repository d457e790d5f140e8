"""Tabs that are built when first shown, and hidden where they do not apply."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from PySide6.QtWidgets import QTabWidget, QWidget

from offkey_gui.widgets.basic import boxed, column

Prepare: TypeAlias = Callable[[Callable[[], object]], object]
"""Does what must come before a tab is built, and then calls what it is given."""


@dataclass
class _Tab:
    title: str
    order: int
    build: Callable[[], QWidget]
    applies: Callable[[], object]
    prepare: Prepare
    needs_run: bool
    holder: QWidget
    widget: QWidget | None = None


class LazyTabs(QTabWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._tabs: list[_Tab] = []
        self._is_live = False
        self.setDocumentMode(True)
        self.tabBar().setDrawBase(False)
        self.tabBar().setAccessibleName(name)
        self.currentChanged.connect(self._build_current)

    def add(
        self,
        title: str,
        build: Callable[[], QWidget],
        order: int,
        applies: Callable[[], object] = lambda: True,
        prepare: Prepare = lambda then: then(),
        needs_run: bool = True,
    ) -> None:
        """Do heavy imports inside `build`. `applies` is asked again whenever something is opened."""
        tab = _Tab(title, order, build, applies, prepare, needs_run, boxed(column()))
        index = sum(other.order <= order for other in self._tabs)
        self._tabs.insert(index, tab)
        self.insertTab(index, tab.holder, title)

    def refresh(self, has_run: bool = True) -> None:
        """Sites' requests can be on screen in a run's place, and most tabs have nothing to say of those."""
        was_live, self._is_live = self._is_live, False
        current = self.currentIndex()
        shown = [index for index, tab in enumerate(self._tabs) if tab.applies() and (has_run or not tab.needs_run)]
        for index in range(len(self._tabs)):
            self.setTabVisible(index, index in shown)
        self.setCurrentIndex(current if was_live and current in shown else shown[0])
        self._is_live = True
        self._build_current()

    def show_tab(self, title: str) -> QWidget:
        """Gives what to put the focus on."""
        index = self._index(title)
        self.setCurrentIndex(index)
        self._build(self._tabs[index])
        return self._tabs[index].widget or self._tabs[index].holder

    def show_nth(self, position: int) -> None:
        for title in self.shown_titles[position : position + 1]:
            self.show_tab(title).setFocus()

    @property
    def shown_titles(self) -> list[str]:
        return [tab.title for index, tab in enumerate(self._tabs) if self.isTabVisible(index)]

    def set_badge(self, title: str, count: int) -> None:
        self.setTabText(self._index(title), f"{title} ({count:,})" if count else title)

    @property
    def current_title(self) -> str:
        return self._tabs[self.currentIndex()].title

    def _index(self, title: str) -> int:
        return [tab.title for tab in self._tabs].index(title)

    def _build_current(self) -> None:
        if self._is_live:
            self._build(self._tabs[self.currentIndex()])

    def _build(self, tab: _Tab) -> None:
        def build() -> None:
            if tab.widget is None and (layout := tab.holder.layout()):
                tab.widget = tab.build()
                layout.addWidget(tab.widget)
                if self.window().focusWidget() is tab.holder:
                    tab.widget.setFocus()

        if tab.widget is None:
            tab.prepare(build)
