"""The source text, with every judgment highlighted."""

from functools import cache, partial
from typing import TYPE_CHECKING

from offkey.model import Judgment, OffkeyError
from offkey_gui.panes.text import insets
from offkey_gui.panes.text.pane import TextPane
from offkey_gui.widgets.saving import save_figure
from offkey_gui.window import Window

if TYPE_CHECKING:
    from offkey_gui.panes.text.concordance import ConcordanceView

TITLE = "Text"

_LONGEST_SEARCH = 200


def install(window: Window) -> None:
    pane = TextPane(window)
    state = window.state
    window.tabs.add(
        TITLE, lambda: pane, 10, lambda: state.evaluation and state.evaluation.rules.has_text, needs_run=False
    )

    def find() -> None:
        window.tabs.show_tab(TITLE)
        pane.finder.start()

    def find_everywhere() -> None:
        span = pane.view.selection
        window.tabs.show_tab(TITLE)
        pane.finder.start(" ".join(pane.view.text[span.start : span.end][:_LONGEST_SEARCH].split()) if span else "")
        pane.finder.everywhere.setChecked(True)

    @cache
    def places() -> "ConcordanceView":
        from offkey_gui.panes.text.concordance import ConcordanceView

        pane.add_below(view := ConcordanceView(window))
        return view

    def list_places() -> None:
        is_listing = pane.finder.everywhere.isChecked()
        places().setVisible(is_listing)
        places().search(pane.view.pattern if is_listing else None)
        window.make_room(is_listing)

    pane.finder.everywhere_changed.connect(list_places)
    add = window.menus.add
    add("Edit", "Find in the Text…", find, "Ctrl+F", section=30)
    add("Edit", "Find in All the Texts…", find_everywhere, "Ctrl+Alt+F", section=30)
    add(
        "File",
        "Save the Passage as a Figure…",
        partial(_save_passage, window),
        section=30,
        enabled=lambda: state.place.document,
    )
    add("Edit", "Find Next", lambda: pane.finder.step(True), "F3", section=30)
    add("Edit", "Find Previous", lambda: pane.finder.step(False), "Shift+F3", section=30)
    add("Go", "Far End of the Arrow, and Back", pane.visit_far_end, insets.KEY, section=10)
    add("View", "Side by Side or Overlaid", pane.switch_layout, "O", section=10)
    add("View", "Zoom In", lambda: pane.zoom(1), ["Ctrl++", "Ctrl+="], section=20)
    add("View", "Zoom Out", lambda: pane.zoom(-1), "Ctrl+-", section=20)
    add("View", "Normal Size", lambda: pane.zoom(0), "Ctrl+0", section=20)


def _save_passage(window: Window) -> None:
    """The words that are selected, or else the sentences of the selected judgment."""
    from offkey.report.figures.passage import passage_figure, passage_round

    listing, (_, document, judgment, _), span = window.state.listing, window.state.place, window.state.text_selection
    if not (listing and (span or judgment)):
        window.say("Select a judgment, or some of the text.")
        return
    run = listing.run

    def is_drawn(each: Judgment) -> bool:
        """Relations would crowd it, so only the selected one is, or those of a selection that pass the filters."""
        return (
            each is judgment
            or run.rules.notation.has_highlight(each.first)
            or bool(span and window.state.position(each) is not None)
        )

    try:
        stretch = passage_round(run, judgment) if judgment and not span else span[:2] if span else (0, 0)
        drawing = passage_figure(
            run, document, filter(is_drawn, listing.by_document.get(document, ())), stretch, judgment
        )
    except OffkeyError as error:
        window.tell(error)
    else:
        save_figure(window, "passage", lambda: drawing)
