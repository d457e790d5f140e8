"""The Runs pane: its pages, and the comparison that they share."""

from PySide6.QtWidgets import QWidget

from offkey_gui.panes.runs.changes import ChangesPage
from offkey_gui.panes.runs.comparing import Comparing
from offkey_gui.panes.runs.curves import CurvesPage
from offkey_gui.panes.runs.key_errors import KeyErrorsPage
from offkey_gui.panes.runs.ranking import RankingPage
from offkey_gui.panes.runs.threshold import ThresholdBar
from offkey_gui.widgets.basic import column
from offkey_gui.widgets.tabs import LazyTabs


class RunsPane(QWidget):
    def __init__(self, comparing: Comparing, threshold: ThresholdBar) -> None:
        super().__init__()
        state = comparing.window.state

        def has_several() -> bool:
            return bool(state.evaluation and len(state.evaluation.runs) > 1)

        self.pages = LazyTabs("Ways to compare")
        self.pages.add("Ranking", lambda: RankingPage(comparing), 1, has_several)
        self.pages.add("Fixed and broken", lambda: ChangesPage(comparing), 2, has_several)
        self.pages.add("Curves", lambda: CurvesPage(comparing, threshold), 3)
        self.pages.add("Likely key errors", lambda: KeyErrorsPage(comparing), 4, has_several)
        self.setLayout(column(self.pages))
        self.setFocusProxy(self.pages)
        state.opened.connect(self.pages.refresh)
        self.pages.refresh()
