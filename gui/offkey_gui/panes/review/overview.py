"""The Review tab: progress, the two scores, the file, and the verdicts that the table cannot list."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from offkey.model import Progress
from offkey.model.measure import score_text, score_title
from offkey.model.wording import counted
from offkey.review.decision import STATUSES, Decision
from offkey.review.describing import decided, said
from offkey.review.effort import Effort, effort_on
from offkey.review.exporting import Export
from offkey.review.hearing import real_runs
from offkey.review.outcome import Rank, ranking_sheet, ranks
from offkey_gui.panes.review.export_commands import ExportCommands
from offkey_gui.panes.review.open_review import OpenReview, Summary
from offkey_gui.panes.review.queue import Queue
from offkey_gui.panes.review.recording import VerdictRecorder
from offkey_gui.panes.review.saving import ReviewSaver
from offkey_gui.widgets.basic import column
from offkey_gui.widgets.explanation import ExplanationView, escaped
from offkey_gui.widgets.figures import standing_of
from offkey_gui.widgets.on_show import RefreshedWhenShown

_MOST_LISTED = 200
_INTRODUCTION = (
    "Select a difference and press 1 if the key is right, 2 if the run is, 3 if both are acceptable, 4 if neither is, "
    "or U if unsure. Each verdict is saved at once, and your files are never changed."
)
_FOR_ORGANISERS = (
    "Select a request and press 2 to grant it, 1 to deny it, or 4 to amend it. C writes the reason for the reply. "
    "Each answer is saved at once, and the key itself is never changed."
)


class _Lists(NamedTuple):
    effort: Effort
    additions: Sequence[Decision]
    outlasting: Sequence[Decision]
    lapsed: Sequence[Decision]
    ranks: Sequence[Rank]


class Overview(RefreshedWhenShown):
    def __init__(
        self,
        open_review: OpenReview,
        saver: ReviewSaver,
        queue: Queue,
        verdicts: VerdictRecorder,
        exports: ExportCommands,
        ask_for_name: Callable[[], object],
    ) -> None:
        super().__init__(open_review.state)
        self._open_review, self._saver, self._queue, self._verdicts = open_review, saver, queue, verdicts
        self._exports, self._ask_for_name = exports, ask_for_name
        self._view = ExplanationView("The review", open_review.window.theme, open_review.state.follow)
        self.setLayout(column(self._view))
        self.setFocusProxy(self._view)
        open_review.summarised.connect(self.invalidate)
        open_review.window.theme.changed.connect(self.invalidate)

    def refresh(self) -> None:
        review, adjudication, summary = (
            self._open_review.review,
            self._open_review.adjudication,
            self._open_review.summary,
        )
        background = self._open_review.state.background
        if not (review and adjudication and summary):
            background.cancel("review overview")
            introduction = _FOR_ORGANISERS if self._open_review.is_hearing else _INTRODUCTION
            self._view.begin()
            self._view.setHtml(f"<p>{introduction}</p>{self._file()}{self._exchange()}" if review is None else "")
            return

        history = review.history()
        runs = real_runs(evaluation) if (evaluation := self._state.evaluation) and self._open_review.is_hearing else ()

        def work(progress: Progress) -> _Lists:
            lapsed = adjudication.lapsed(progress)
            return _Lists(
                effort_on(summary.listing.run, history, adjudication),
                adjudication.additions(),
                adjudication.outlasting(),
                lapsed,
                ranks(adjudication, runs, progress),
            )

        background.submit("review overview", work, partial(self._show, summary), quiet=True)

    def _show(self, summary: Summary, lists: _Lists) -> None:
        self._view.begin()
        position = self._view.verticalScrollBar().value()
        parts = [
            self._progress(summary),
            self._ranks(lists.ranks) if self._open_review.is_hearing else self._scores(summary),
            f"<p>{lists.effort}.</p>" if lists.effort.predictions else "",
            self._file(),
            self._exchange(),
            self._decisions("Added, as both sides missed them", lists.additions),
            self._decisions("Kept from an earlier run", lists.outlasting),
            self._decisions("No longer applying", lists.lapsed),
        ]
        self._view.setHtml("".join(parts))
        self._view.verticalScrollBar().setValue(position)

    def _progress(self, summary: Summary) -> str:
        tally = summary.tally
        counts = (
            self._view.link(
                f"{tally[status]:,}\u00a0{self._open_review.title_of(status).lower()}",
                partial(self._queue.list_all, status),
            )
            for status in STATUSES
            if tally[status]
        )
        heading = f"<h3 style='margin: 0'>{decided(tally):,} of {tally.total():,} decided</h3>"
        new = self._view.link(counted(len(summary.new_differences), "new difference"), self._queue.list_new_differences)
        made = f"<p>Your verdicts have made {new}, to be decided too.</p>" if summary.new_differences else ""
        return f"{heading}<p>{' · '.join(counts)}</p>{made}"

    def _ranks(self, found: Sequence[Rank]) -> str:
        if not found:
            return "<p>Open the sites' runs too, to see their scores and ranks.</p>"
        sheet = ranking_sheet(found)
        header = f"<th></th><th align='right'>{score_title(found[0].run.measure.lead)}</th><th align='right'>Rank</th>"
        lines = (
            f"<tr><td>{escaped(name)}</td><td align='right'>{before} → {after}</td>"
            f"<td align='right'>{was} → {now}</td></tr>"
            for name, before, after, was, now in sheet.rows
        )
        return f"<table width='100%' cellspacing='0' style='margin-top: 10px'><tr>{header}</tr>{''.join(lines)}</table>"

    def _scores(self, summary: Summary) -> str:
        measure, evaluation = summary.listing.run.measure, self._state.evaluation
        standing = standing_of(summary.listing.run, evaluation) if evaluation else ""
        names = list(dict.fromkeys(["precision", "recall", measure.lead]))
        rows = {standing.capitalize(): summary.listing.headline, "What if": summary.what_if}
        header = "".join(f"<th align='right'>{score_title(name)}</th>" for name in names)
        lines = (
            f"<tr><td>{title}</td>"
            + "".join(f"<td align='right'>{score_text(name, row.scores[name], measure.places)}</td>" for name in names)
            + "</tr>"
            for title, row in rows.items()
        )
        body = f"<tr><th></th>{header}</tr>{''.join(lines)}"
        return f"<table width='100%' cellspacing='0' style='margin-top: 10px'>{body}</table>"

    def _file(self) -> str:
        link, review = self._view.link, self._open_review.review
        who = f"Verdicts are signed {link(self._open_review.who, self._ask_for_name)}."
        if review and not self._saver.is_draft:
            return f"<p>Saved in {escaped(review.path.name)}. {who}</p>"
        name = link("Give it a name", self._saver.save_as)
        draft = f"Saved as a draft, which comes back with these files. {name} to send it on. "
        return f"<p>{draft}{who}</p>" if review else f"<p>{who}</p>"

    def _exchange(self) -> str:
        link, exports = self._view.link, self._exports
        if self._open_review.is_hearing:
            titles: dict[Export, str] = {
                "key": "the new key",
                "changes": "its changes",
                "replies": "a reply to each site",
            }
            links = [link(title, partial(exports.export, kind)) for kind, title in titles.items()]
            ranking, more = (
                link("the ranking", partial(exports.export, "ranking")),
                link("more requests", exports.add_requests),
            )
            return f"<p>Export {', '.join(links)} or {ranking}.</p><p>Bring in {more}.</p>"
        requests, key, table = (
            link("requests", partial(exports.export, "requests")),
            link("the corrected key", partial(exports.export, "key")),
            link("a table to fill in", partial(exports.export, "table")),
        )
        filled, other = (
            link("a filled-in table or a reply", exports.import_table),
            link("another review", exports.merge),
        )
        return f"<p>Export {requests}, {key} or {table}.</p><p>Bring in {filled} or {other}.</p>"

    def _decisions(self, title: str, decisions: Sequence[Decision]) -> str:
        link = self._view.link
        lines = [
            f"<p>{link(f'{each.label} {each.offsets}', partial(self._verdicts.show, each))} in "
            f"{escaped(each.document or each.subject.unit)}: {escaped('; '.join(map(said, each.rivals or [each])))}. "
            + "".join(
                f"{link(f'Keep that of {rival.who}', partial(self._verdicts.adopt, rival))} · " for rival in each.rivals
            )
            + f"{link('Withdraw', partial(self._verdicts.discard, each))}</p>"
            for each in decisions[:_MOST_LISTED]
        ]
        rest = f"<p>“offkey review show” lists all {len(decisions):,}.</p>" if len(decisions) > _MOST_LISTED else ""
        return f"<h4>{title} ({len(decisions):,})</h4>{''.join(lines)}{rest}" if decisions else ""
