"""Under the selected judgment: what the model replied for this document, and what was found in placing its strings."""

from collections.abc import Iterable, Sequence
from functools import partial

from offkey.model import ScoredRun
from offkey.model.grounding import Finding, findings_of, own_string
from offkey_gui.state.filtering import EVERYTHING
from offkey_gui.widgets.explanation import ExplanationView, escaped
from offkey_gui.window import Window

_SHOWN, _BEFORE = 1_900, 600
_FAULTS = {
    Finding.TRUNCATED: "This reply is cut off. What is complete is scored.",
    Finding.UNREADABLE: "This reply is neither a list nor a copy of the text.",
}


class ReplyView(ExplanationView):
    def __init__(self, window: Window) -> None:
        super().__init__("The model's reply", window.theme, window.state.follow)
        self._state = window.state
        for signal in (self._state.judged, self._state.moved, self._state.filtered, window.theme.changed):
            signal.connect(self.show_reply)

    def show_reply(self) -> None:
        self.begin()
        run = self._state.run
        self.setVisible(bool(run and (run.side.replies or run.side.findings)))
        if run is None or self.isHidden():
            return
        links = [
            self.link(f"{number:,} {finding}", partial(self.list_only, finding))
            for finding, number in run.side.findings.items()
        ]
        found = " · ".join(links) or "every string is as the text has it"
        parts = [f"<p style='margin: 0'><b>In the whole run:</b> {found}</p>"]
        if reply := run.side.replies.get(self._state.place.document):
            parts.append("<h4>The reply for this document</h4>")
            parts += [f"<p><b>{_FAULTS[reply.fault]}</b></p>"] if reply.fault else []
            parts.append(f"<p>{self._marked(reply.written, run)}</p>")
        self.setHtml("".join(parts))

    def _marked(self, written: str, run: ScoredRun) -> str:
        """With the selected judgment's string in it shaded, and cut to the part around that."""
        judgment = self._state.place.judgment
        string = own_string(judgment.run[0], run.text(judgment.document)) if judgment and judgment.run else ""
        at = written.find(string) if string else -1
        start = max(at - _BEFORE, 0) if len(written) > _SHOWN else 0
        opening, closing = "…" if start else "", "…" if written[start + _SHOWN :] else ""
        pieces = written[start : start + _SHOWN].split(string) if at >= 0 else [written[:_SHOWN]]
        shaded = f"<b style='background: {self._theme.colours.stress}'>{escaped(string)}</b>"
        return opening + shaded.join(map(escaped, pieces)) + closing

    def list_only(self, finding: Finding) -> None:
        if run := self._state.wanted_run:
            tests = {"reply": partial(_having, finding)}
            self._state.show_run(
                run, self._state.filter.cleared(outcomes=EVERYTHING, tests=tests, whole_corpus=True), self._go_to_first
            )

    def _go_to_first(self) -> None:
        if self._state.passing:
            self._state.select(self._state.passing[0])


def _having(finding: Finding, run: ScoredRun, unit: str, places: Sequence[int]) -> Iterable[int]:
    if (reply := run.side.replies.get(unit)) and reply.fault is finding:
        return places
    judgments = run.judgments(unit)
    return [place for place in places if any(finding in findings_of(each) for each in judgments[place].run)]


def install(window: Window) -> None:
    def add_view() -> None:
        evaluation = window.state.evaluation
        if evaluation and any(run.side.replies or run.side.findings for run in evaluation.runs):
            window.state.opened.disconnect(add_view)
            window.under_inspector.insertWidget(0, view := ReplyView(window))
            view.show_reply()

    window.state.opened.connect(add_view)
