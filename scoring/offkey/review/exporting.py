"""What a review hands over."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from offkey.campaigns.converting import write_side
from offkey.campaigns.correcting import write_edited
from offkey.campaigns.protecting import refuse_replacing
from offkey.files.output import write_file
from offkey.files.sheets import Sheet, content_for
from offkey.files.staging import staged
from offkey.model import Code, Evaluation, OffkeyError, Problem, Progress, no_progress
from offkey.model.wording import counted, listed
from offkey.review.adjudication import Adjudication
from offkey.review.aftermath import new_differences, without_effect
from offkey.review.conflicts import at_odds
from offkey.review.decision import CONFLICT, UNDECIDED
from offkey.review.describing import EVERYTHING, Disclosure
from offkey.review.hearing import real_runs
from offkey.review.importing import is_untouched
from offkey.review.log import History
from offkey.review.outcome import changes_sheet, ranking_sheet, ranks
from offkey.review.replies import reply_texts
from offkey.review.requests import find_requests, requests_text
from offkey.review.table import table_rows, write_table

Export: TypeAlias = Literal["requests", "key", "table", "changes", "ranking", "replies"]


class Exported(NamedTuple):
    summary: str
    problems: Sequence[Problem] = ()


class Exporter(NamedTuple):
    evaluation: Evaluation
    adjudication: Adjudication
    history: History
    disclosure: Disclosure = EVERYTHING
    site: str | None = None
    progress: Progress = no_progress
    to: str | None = None
    """The format in which to write the key anew, instead of correcting a copy."""

    def export(self, kind: Export, target: Path) -> Exported:
        adjudication = self.adjudication
        refuse_replacing(
            target, self.evaluation, lambda: kind == "table" and is_untouched(target, self.history, adjudication)
        )
        writers = {
            "requests": self._requests,
            "key": self._key,
            "table": self._table,
            "changes": self._changes,
            "ranking": self._ranking,
            "replies": self._replies,
        }
        summary, problems = writers[kind](target)
        if conflicts := sum(bool(each.rivals) for own in adjudication.decisions.values() for each in own.values()):
            message = (
                f"The review has {counted(conflicts, 'conflict')} with no verdict yet, where the key stays as it is."
            )
            problems = [*problems, Code.CONFLICTS.problem(message)]
        return Exported(summary, problems)

    def _requests(self, target: Path) -> Exported:
        entries = find_requests(self.adjudication, self.disclosure, self.progress)
        write_file(target, requests_text(self.evaluation, self.adjudication, entries, self.site))
        return Exported(f"Wrote {counted(len(entries), 'request')} to {target}.", self._idle())

    def _table(self, target: Path) -> Exported:
        rows = table_rows(self.adjudication, self.disclosure, self.progress)
        return Exported(f"Wrote {counted(len(rows), 'row')} to {target}.", write_table(rows, target))

    def _changes(self, target: Path) -> Exported:
        sheet = changes_sheet(self.adjudication, self.disclosure, self.progress)
        _write_sheet(sheet, target)
        return Exported(f"Wrote {counted(len(sheet.items), 'change')} to {target}.")

    def _ranking(self, target: Path) -> Exported:
        if not (runs := real_runs(self.evaluation)):
            raise OffkeyError("This review has no runs to score. Add them with `offkey review locate --run`.")
        _write_sheet(ranking_sheet(ranks(self.adjudication, runs, self.progress)), target)
        return Exported(f"Wrote the scores and ranks of {counted(len(runs), 'run')} to {target}.")

    def _replies(self, target: Path) -> Exported:
        texts = reply_texts(self.evaluation, self.adjudication, self.disclosure)
        with staged(target) as folder:
            folder.mkdir()
            for name, text in texts.items():
                (folder / name).write_bytes(text.encode(errors="backslashreplace"))
        return Exported(f"Wrote {counted(len(texts), 'reply')} to {target}.{self._left()}")

    def _key(self, target: Path) -> Exported:
        if not self.disclosure.text:
            raise OffkeyError("A corrected key keeps all that the key holds, so the text cannot be left out of it.")
        self._refuse_unfulfilled()
        if self.to:
            amended = self.adjudication.rescored(self.adjudication.runs[0]).key
            summary, problems = write_side(self.evaluation, amended, list(amended.units), self.to, target)
            return Exported(summary + self._left(), [*problems, *self._idle(), *self._overruled()])
        edits = self.adjudication.edits(self.progress)
        problems = write_edited(self.evaluation, self.adjudication.runs[0].key, edits, target)
        removed = sum(new is None for new in edits.replaced.values())
        changes = f"{len(edits.added):,} added, {len(edits.replaced) - removed:,} changed, {removed:,} removed"
        summary = f"Wrote the corrected key to {target}: {changes}.{self._left()}"
        return Exported(summary, [*problems, *self._idle(), *self._overruled()])

    def _left(self) -> str:
        """What still waits for a verdict. Runs that make the same claim share one."""
        adjudication, hearing = self.adjudication, self.adjudication.hearing
        waiting: dict[str, str] = {}
        for run in [hearing] if hearing else adjudication.runs:
            standings = adjudication.standings(run)
            new = new_differences(adjudication, run, self.progress)
            for judgment in (*(each for each in run.judgments() if each.differs), *new):
                waiting[run.id_of(judgment)] = standings[judgment].status if judgment in standings else UNDECIDED
        tally, noun = Counter(waiting.values()), "request" if hearing else "difference"
        undecided, unsure = tally[UNDECIDED] + tally[CONFLICT], tally["unsure"]
        if not undecided + unsure:
            return f" Every {noun} is decided."
        left = f" {counted(undecided + unsure, noun)} {'is' if undecided + unsure == 1 else 'are'} still undecided"
        return f"{left}, {unsure:,} of them marked unsure." if unsure else f"{left}."

    def _idle(self) -> list[Problem]:
        runs = self.adjudication.runs
        names = list(dict.fromkeys(run.id_of(each) for run in runs for each in without_effect(self.adjudication, run)))
        message = f"{counted(len(names), 'verdict')} had no effect: {listed(names)}. `offkey review show` says why."
        return [Code.NO_EFFECT.problem(message)] if names else []

    def _overruled(self) -> list[Problem]:
        """Verdicts that were stored before such pairs became conflicts."""
        every = (each for own in self.adjudication.decisions.values() for each in own.values())
        pairs = ((one, other) for one, other, is_strict in at_odds(self.adjudication, every) if is_strict)
        names = [one.subject.id for one, other in pairs if one.time < other.time]
        message = f"A later verdict on the same annotation overrules {listed(list(dict.fromkeys(names)))}."
        return [Code.OVERRULED.problem(message)] if names else []

    def _refuse_unfulfilled(self) -> None:
        if unfulfilled := [
            each for unit in self.adjudication.units(progress=self.progress) for each in unit.unfulfilled
        ]:
            names = [
                f"{each.subject.id} ({each.verdict} on {each.label} {each.offsets} in {each.subject.unit})"
                for each in unfulfilled
            ]
            raise OffkeyError(
                f"The key is not written, as it would lack what {counted(len(names), 'verdict')} decided: "
                f"{listed(names, 10)}. The annotation is in none of the review's runs, or its span cannot be accepted. "
                "Give the run that had it with `offkey review locate --run`, or withdraw the verdict."
            )


def _write_sheet(sheet: Sheet[Any], target: Path) -> None:
    write_file(target, content_for(sheet, target))
