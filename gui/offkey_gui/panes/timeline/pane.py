"""The timeline of the document on screen, kept in step with the selection."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QLabel

from offkey.analysis.timeline.rows import rows_of
from offkey.model import Judgment, ScoredRun
from offkey_gui.panes.timeline.plot import TimelinePlot
from offkey_gui.widgets.basic import ElidedLabel, button, column, local_shortcut, row, tool_row
from offkey_gui.widgets.on_show import RefreshedWhenShown
from offkey_gui.widgets.saving import figure_button
from offkey_gui.window import Window

# Working out bars takes time, so a long document is shown in pages.
_PAGE = 500


class TimelinePane(RefreshedWhenShown):
    def __init__(self, window: Window) -> None:
        super().__init__(window.state)
        self._theme = window.theme
        self._shown: tuple[ScoredRun, str, int] | None = None
        self._lit: list[int] | None = None
        self.plot = plot = TimelinePlot(window.theme, self._state.select)
        self._legend, self._caption = QLabel(), ElidedLabel(faint=True)
        self._caption.setAccessibleName("About the timeline")
        actions: dict[str, Callable[[], object]] = {
            "Up": partial(self._step, -1),
            "Down": partial(self._step, 1),
            "Left": partial(plot.pan, -0.2),
            "Right": partial(plot.pan, 0.2),
            "+": partial(plot.zoom, 2),
            "=": partial(plot.zoom, 2),
            "-": partial(plot.zoom, 0.5),
            "Home": self._fit_selected,
            "End": lambda: plot.fit(plot.rows),
        }
        for key, action in actions.items():
            local_shortcut(key, self, action)
        titles = {"+": "Zoom in", "-": "Zoom out", "Home": "Fit selected", "End": "Fit all"}
        buttons = [button(title, actions[key], "link", f"{title} ({key})") for key, title in titles.items()]
        tools = row(
            self._legend,
            None,
            *buttons,
            figure_button(window, "timeline", plot.figure, "Figure…"),
            margins=(6, 3),
            spacing=2,
        )
        self.setLayout(column(tools, row(plot, plot.scroll_bar, spacing=0), tool_row(self._caption)))
        self.setFocusProxy(plot.view)
        self._state.moved.connect(self.invalidate)
        self._state.text_selected.connect(self.invalidate)
        window.theme.changed.connect(self._show_legend)
        self._show_legend()

    def forget(self) -> None:
        self._shown = self._lit = None
        self.plot.show_rows((), ())

    def refresh(self) -> None:
        run, (shelf, _, selected, _) = self._state.run, self._state.place
        if run is None:
            return
        unit = selected.unit if selected else shelf
        judgments = run.judgments(unit) if selected or unit in run.units else ()
        page = judgments.index(selected) // _PAGE if selected in judgments else 0
        if self._shown != (run, unit, page):
            self._shown, self._lit = (run, unit, page), None
            self._show_page(run, unit, judgments, page)
        span, rows = self._state.text_selection, list(enumerate(self.plot.rows))
        under_text = [index for index, each in rows if span and each.touches(span)]
        lit = under_text or [index for index, each in rows if each.judgment is selected]
        if lit != self._lit:
            is_new, self._lit = self._lit is None, lit
            self.plot.select(lit)
            if lit or is_new:
                self._fit_selected()

    def _show_page(self, run: ScoredRun, unit: str, judgments: Sequence[Judgment], page: int) -> None:
        on_page, listing = judgments[page * _PAGE : (page + 1) * _PAGE], self._state.listing
        rows = list(rows_of(run, on_page))
        names = [each.name(listing.run.quick_text(each.judgment.document) if listing else None) for each in rows]
        self.plot.show_rows(rows, names)
        placed = len({each.judgment for each in rows})
        facts = [unit, f"{placed:,} of {len(on_page):,} on the timeline"]
        if len(on_page) < len(judgments):
            facts.append(f"judgments {page * _PAGE + 1:,} to {page * _PAGE + len(on_page):,} of {len(judgments):,}")
        if times := [each.document_time for each in rows if each.document_time]:
            facts.append(f"document time {times[0]}")
        self._caption.setText(" · ".join(filter(None, facts)))

    def _fit_selected(self) -> None:
        self.plot.fit([self.plot.rows[index] for index in self._lit or ()] or self.plot.rows)

    def _step(self, way: int) -> None:
        rows, lit = self.plot.rows, self._lit
        index = (lit[-1] + 1 if way > 0 else lit[0] - 1) if lit else 0
        if 0 <= index < len(rows):
            self._state.select_text(None)
            self._state.select(rows[index].judgment)

    def _show_legend(self) -> None:
        colours = self._theme.colours
        entries = (
            (colours.tp, "■", "both"),
            (colours.fn, "□", "key only"),
            (colours.fp, "□", "run only"),
            (colours.accent, "▌", "document time"),
        )
        marked = (f"<b style='color: {colour}'>{mark}</b> {text}" for colour, mark, text in entries)
        self._legend.setText(" &nbsp; ".join(marked))
