"""The source text, with every judgment highlighted."""

from offkey_gui.panes.text import insets
from offkey_gui.panes.text.pane import TextPane
from offkey_gui.window import Window

TITLE = "Text"


def install(window: Window) -> None:
    pane = TextPane(window)
    state = window.state
    window.tabs.add(
        TITLE, lambda: pane, 10, lambda: state.evaluation and state.evaluation.rules.has_text, needs_run=False
    )

    def find() -> None:
        window.tabs.show_tab(TITLE)
        pane.finder.start()

    add = window.menus.add
    add("Edit", "Find in the Text…", find, "Ctrl+F", section=30)
    add("Edit", "Find Next", lambda: pane.finder.step(True), "F3", section=30)
    add("Edit", "Find Previous", lambda: pane.finder.step(False), "Shift+F3", section=30)
    add("Go", "Far End of the Arrow, and Back", pane.visit_far_end, insets.KEY, section=10)
    add("View", "Side by Side or Overlaid", pane.switch_layout, "O", section=10)
    add("View", "Zoom In", lambda: pane.zoom(1), ["Ctrl++", "Ctrl+="], section=20)
    add("View", "Zoom Out", lambda: pane.zoom(-1), "Ctrl+-", section=20)
    add("View", "Normal Size", lambda: pane.zoom(0), "Ctrl+0", section=20)
