"""Everything that is wrong with the input, in one place."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from textwrap import shorten
from typing import cast

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from offkey.campaigns.registry import CAMPAIGNS
from offkey.corpus.coverage import RUN_ONLY
from offkey.model import Code, Problem, Severity
from offkey.model.wording import counted
from offkey_gui.widgets.basic import button
from offkey_gui.widgets.explanation import ExplanationView, escaped
from offkey_gui.widgets.remarks import worst_first
from offkey_gui.window import Window

TITLE = "Problems"

_MOST_LISTED, _LONGEST_NOTICE = 500, 130
_SIGNS = {Severity.ERROR: "✕ Error", Severity.WARNING: "▲ Warning", Severity.NOTE: "● Note"}


class Problems(QObject):
    """Gathers them in the background, since remarks on the score can mean scoring again."""

    changed = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.found: Sequence[Problem] = ()
        self._window = window
        self._own: Sequence[Problem] = ()
        self._further: Sequence[Problem] = ()
        self._announced: object = None
        self._link = button("", self.show_tab, "link")
        self._link.hide()
        window.statusBar().addPermanentWidget(self._link)
        window.state.opened.connect(self._forget)
        window.state.judged.connect(self._gather)
        window.problems_found.connect(self._add)

    def show_tab(self) -> None:
        self._window.tabs.show_tab(TITLE)

    def _remedies(self, problem: Problem) -> dict[str, Callable[[], object]]:
        state = self._window.state
        if problem.code is Code.LACKING_DOCUMENTS:
            return {"Score only the rest": lambda: state.reopen(documents=RUN_ONLY)}
        if problem.code is Code.SWAPPED and (evaluation := state.evaluation):
            return {"Swap them": lambda: self._window.open(evaluation.inputs.swapped_with(problem.file))}
        return {}

    def actions(self, problem: Problem) -> dict[str, Callable[[], object]]:
        """Its remedy or, with none, the way to the field of each option that bears on it."""
        from offkey_gui.widgets.option_form import named_in

        evaluation = self._window.state.evaluation
        if (remedies := self._remedies(problem)) or not evaluation:
            return remedies
        options = named_in(problem, CAMPAIGNS[evaluation.task].options)
        return {f"Set “{option.title}”": partial(self._go_to_field, option.title) for option in options}

    def _go_to_field(self, name: str) -> None:
        pane = cast(QScrollArea, self._window.side_tabs.show_tab("Options"))
        field = next(each for each in (pane.widget() or pane).findChildren(QWidget) if each.accessibleName() == name)
        field.setFocus()
        pane.ensureWidgetVisible(field)

    def _forget(self) -> None:
        self._announced = None

    def _gather(self) -> None:
        run = self._window.state.run
        self._link.setVisible(run is not None and not run.side.is_partial)
        if run and not run.side.is_partial:
            self._window.state.background.submit("problems", lambda progress: run.problems, self._show, quiet=True)

    def _add(self, further: Sequence[Problem]) -> None:
        if further != self._further:
            self._further = further
            self._list()

    def _list(self) -> None:
        self.found = worst_first([*self._own, *self._further])
        kinds = Counter(problem.severity for problem in self.found)
        summary = ", ".join(counted(number, severity) for severity, number in kinds.items())
        self._link.setText(summary or "No problems in the input")
        self._window.tabs.set_badge(TITLE, len(self.found))
        self.changed.emit()

    def _show(self, problems: Sequence[Problem]) -> None:
        self._own = problems
        self._list()
        further = set(self._further)
        grave = [each for each in worst_first(problems) if each.severity is not Severity.NOTE and each not in further]
        if grave != self._announced:
            self._announced = grave
            self._announce(grave)

    def _announce(self, grave: Sequence[Problem]) -> None:
        self._window.notices.withdraw("problems")
        if grave:
            first = next((problem for problem in grave if self._remedies(problem)), grave[0])
            text = shorten(first.message, _LONGEST_NOTICE, placeholder=" …")
            # A message may speak of its file as "it".
            subject = first.document or Path(first.file).name
            where = f"{subject}: " if subject else ""
            show = {"Show the problem" if len(grave) == 1 else f"Show all {len(self.found):,} problems": self.show_tab}
            self._window.notices.post("problems", where + text, self.actions(first) | show)


class ProblemList(ExplanationView):
    def __init__(self, window: Window, problems: Problems) -> None:
        super().__init__("Problems", window.theme, window.state.follow)
        self._window = window
        self._problems = problems
        self._first = 0
        problems.changed.connect(partial(self._turn_to, 0))
        window.theme.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self.begin()
        found = self._problems.found
        first, stop = self._first, min(self._first + _MOST_LISTED, len(found))
        rows = "".join(map(self._row, found[first:stop]))
        turns = [self.link("Previous", partial(self._turn_to, first - _MOST_LISTED))] if first else []
        if stop < len(found):
            turns.append(self.link("Next", partial(self._turn_to, stop)))
        pages = f"<p>{first + 1:,} to {stop:,} of {len(found):,}. {' · '.join(turns)}</p>" if turns else ""
        self.setHtml(f"{pages}<table cellpadding='5'>{rows}</table>" if found else "<p>No problems in the input.</p>")

    def _turn_to(self, first: int) -> None:
        self._first = first
        self._show()

    def _row(self, problem: Problem) -> str:
        from offkey_gui.widgets.source_viewer import show_source

        colours, window = self._window.theme.colours, self._window
        links = [self.link(title, action) for title, action in self._problems.actions(problem).items()]
        listing = window.state.listing
        if listing and any(problem.document in shelf for shelf in listing.shelves.values()):
            links.append(self.link(f"Go to {problem.document}", partial(self._go_to, problem.document)))
        if problem.file and Path(problem.file).is_file():
            links.append(self.link(problem.place, partial(show_source, window, problem.file, problem.line)))
        elif problem.place:
            links.append(escaped(problem.place))
        colour = colours.fp if problem.severity is Severity.ERROR else colours.text
        return (
            f"<tr><td style='color: {colour}; white-space: nowrap'><b>{_SIGNS[problem.severity]}</b></td>"
            f"<td>{escaped(problem.message)}<br>"
            f"<span style='color: {colours.faint}'>{' · '.join(links)}</span></td></tr>"
        )

    def _go_to(self, document: str) -> None:
        self._window.state.show_document(document)
        self._window.tabs.show_nth(0)


def install(window: Window) -> None:
    problems = Problems(window)
    window.tabs.add(TITLE, lambda: ProblemList(window, problems), 90, needs_run=False)
