"""The three things that a review hands over."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from offkey.campaigns.correcting import write_edited
from offkey.campaigns.protecting import refuse_replacing
from offkey.files.output import write_file
from offkey.model import Evaluation, OffkeyError, Problem, Progress, no_progress
from offkey.model.wording import counted, listed
from offkey.review.adjudication import Adjudication
from offkey.review.describing import EVERYTHING, Disclosure
from offkey.review.importing import is_untouched
from offkey.review.requests import find_requests, requests_text
from offkey.review.review_file import History
from offkey.review.table import table_rows, write_table

Export: TypeAlias = Literal["requests", "key", "table"]


class Exported(NamedTuple):
    summary: str
    problems: Sequence[Problem] = ()


def export(
    kind: Export,
    evaluation: Evaluation,
    adjudication: Adjudication,
    history: History,
    target: Path,
    disclosure: Disclosure = EVERYTHING,
    progress: Progress = no_progress,
) -> Exported:
    refuse_replacing(target, evaluation, lambda: kind == "table" and is_untouched(target, history, adjudication))
    if kind == "requests":
        requests = find_requests(adjudication, disclosure, progress)
        write_file(target, requests_text(evaluation, adjudication, requests))
        return Exported(f"Wrote {counted(len(requests), 'request')} to {target}.")
    if kind == "table":
        rows = table_rows(adjudication, disclosure, progress)
        return Exported(f"Wrote {counted(len(rows), 'row')} to {target}.", write_table(rows, target))
    if not disclosure.text:
        raise OffkeyError("A corrected key keeps all that the key holds, so the text cannot be left out of it.")
    _refuse_unfulfilled(adjudication, progress)
    edits = adjudication.edits(progress)
    write_edited(evaluation, adjudication.runs[0].key, edits, target)
    removed = sum(new is None for new in edits.replaced.values())
    changes = f"{len(edits.added):,} added, {len(edits.replaced) - removed:,} changed, {removed:,} removed"
    return Exported(f"Wrote the corrected key to {target}: {changes}.")


def _refuse_unfulfilled(adjudication: Adjudication, progress: Progress) -> None:
    if unfulfilled := [each for unit in adjudication.units(progress=progress) for each in unit.unfulfilled]:
        names = [
            f"{each.subject.id} ({each.verdict} on {each.label} {each.offsets} in {each.document or each.subject.unit})"
            for each in unfulfilled
        ]
        raise OffkeyError(
            f"The key is not written, as it would lack what {counted(len(names), 'verdict')} decided: "
            f"{listed(names, 10)}. The annotation is in none of the review's runs, or its span cannot be accepted. "
            "Give the run that had it with `offkey review locate --run`, or withdraw the verdict."
        )
