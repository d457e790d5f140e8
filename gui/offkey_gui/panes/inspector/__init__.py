"""The selected judgment, in words."""

from functools import partial
from pathlib import Path

from offkey.model import Judgment, Outcome
from offkey.model.statement import Speaker
from offkey_gui.theme import GLYPHS, MEANINGS
from offkey_gui.widgets.basic import boxed, column
from offkey_gui.widgets.explanation import ExplanationView, escaped
from offkey_gui.window import Window

TITLE = "Judgment"


class Inspector(ExplanationView):
    def __init__(self, window: Window) -> None:
        super().__init__("The selected judgment", window.theme, window.state.follow)
        self._window = window
        self._state = window.state
        self._state.moved.connect(self._show)
        window.theme.changed.connect(self._show)

    def _show(self) -> None:
        self.begin()
        judgment, faint = self._state.place.judgment, self._window.theme.colours.faint
        if judgment is None and (added := self._state.place.annotation) and (listing := self._state.listing):
            title = f"<h3 style='margin: 2px 0'>{escaped(listing.speaker.line([added]))}</h3>"
            self.setHtml(f"<div><b>Added to the key</b></div>{title}<p>{escaped(added.offsets)}</p>")
            return
        if judgment is None:
            self.setHtml(
                f"<p style='color: {faint}'>Click a highlight or a row, or press N for the next difference.</p>"
            )
            return
        general, *others = self._state.explanations
        parts = [
            self._outcome(judgment),
            self._title(judgment, general.title),
            self.body(general),
        ]
        parts += [(f"<h4>{escaped(each.title)}</h4>" if each.title else "") + self.body(each) for each in others]
        if judgment.differs and judgment.reason and not judgment.request:
            parts.append(
                f"<p>{self.link('Show all differences like this one', partial(self._show_alike, judgment))}</p>"
            )
        self.setHtml("".join([*parts, f"<p style='color: {faint}'>{self._sources(judgment)}</p>"]))

    def _title(self, judgment: Judgment, title: str) -> str:
        colours, listing = self._window.theme.colours, self._state.listing
        shown = escaped(title)
        if listing and judgment.differs and judgment.key and judgment.run:
            inks = {"": colours.text, "key": colours.fn, "run": colours.fp}
            pieces = Speaker(listing.run).judgment(judgment)
            shown = "".join(f"<span style='color: {inks[each.side]}'>{escaped(each.text)}</span>" for each in pieces)
        return f"<h3 style='margin: 2px 0'>{shown}</h3>"

    def _outcome(self, judgment: Judgment) -> str:
        colours = self._window.theme.colours

        def coloured(outcome: Outcome, text: str) -> str:
            return f"<b style='color: {colours.of(outcome)}'>{GLYPHS[outcome]} {text}</b>"

        if judgment.request:
            return f"<div><b>Request</b> <span style='color: {colours.faint}'>{escaped(judgment.request)}</span></div>"
        if judgment.outcome is Outcome.NEAR_MISS:
            outcome = f"<b>Near miss:</b> {coloured(Outcome.FN, 'FN')} {coloured(Outcome.FP, 'FP')}"
        else:
            meaning = MEANINGS[judgment.outcome]
            outcome = coloured(judgment.outcome, meaning[0].upper() + meaning[1:])
        return f"<div>{outcome} <span style='color: {colours.faint}'>{escaped(judgment.code)}</span></div>"

    def _sources(self, judgment: Judgment) -> str:
        sources = []
        for side, annotations in (("Key", judgment.key), ("Run", () if judgment.request else judgment.run)):
            for first in filter(lambda each: each.file, annotations[:1]):
                words = f"{side} file" + (f", line {first.line}" if first.line else "")
                is_on_disk = Path(first.file).is_file()
                sources.append(
                    self.link(words, partial(self._show_source, first.file, first.line)) if is_on_disk else words
                )
        return " · ".join(sources)

    def _show_source(self, file: str, line: int | None) -> None:
        from offkey_gui.widgets.source_viewer import show_source

        show_source(self._window, file, line)

    def _show_alike(self, judgment: Judgment) -> None:
        if listing := self._state.listing:
            kind, reason = listing.run.rules.notation.kind(judgment.first), judgment.reason
            alike = listing.where(lambda shape: shape.reason == reason and shape.kind == kind)
            self._state.show_only(f"{kind}: {reason}", alike)


def install(window: Window) -> None:
    inspector = Inspector(window)
    layout = column(inspector, window.under_inspector)
    layout.setStretch(0, 1)
    pane = boxed(layout)
    pane.setFocusProxy(inspector)
    window.side_tabs.add(TITLE, lambda: pane, 10)
    window.menus.add("Go", "Inspector", lambda: window.side_tabs.show_tab(TITLE).setFocus(), "Ctrl+I", section=40)
