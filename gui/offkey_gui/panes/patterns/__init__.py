"""Where the points go: the differences in groups, and a label confusion matrix."""

from PySide6.QtWidgets import QWidget

from offkey_gui.window import Window


def install(window: Window) -> None:
    def build() -> QWidget:
        from offkey_gui.panes.patterns.pane import PatternsPane

        return PatternsPane(window)

    def applies() -> bool:
        """Groups are ranked by F1, which says little where a campaign is scored by a cost."""
        evaluation = window.state.evaluation
        return bool(evaluation and evaluation.key and evaluation.runs[0].measure.higher_is_better)

    window.tabs.add("Patterns", build, 24, applies)
