"""The three things that a review hands over."""

from pathlib import Path
from typing import Literal, TypeAlias

from offkey.files.output import write_file
from offkey.model import Evaluation, OffkeyError, Progress, no_progress
from offkey.model.wording import counted
from offkey.review.adjudication import Adjudication
from offkey.review.importing import is_filled_in
from offkey.review.requests import find_requests, requests_text
from offkey.review.table import table_rows, write_table
from offkey.tasks.protecting import refuse_replacing
from offkey.tasks.registry import task_named

Export: TypeAlias = Literal["requests", "key", "table"]


def export(
    kind: Export,
    evaluation: Evaluation,
    adjudication: Adjudication,
    target: Path,
    with_text: bool = True,
    progress: Progress = no_progress,
) -> str:
    """Write it, and say what was written."""
    refuse_replacing(target, evaluation)
    if kind == "requests":
        requests = find_requests(adjudication, with_text, progress)
        write_file(target, requests_text(evaluation, adjudication, requests))
        return f"Wrote {counted(len(requests), 'request')} to {target}."
    if kind == "table":
        rows = table_rows(adjudication, with_text, progress)
        if target.is_file() and is_filled_in(target, rows):
            raise OffkeyError("Someone has filled in this table, so it is kept. Choose another name.", str(target))
        write_table(rows, target)
        return f"Wrote {counted(len(rows), 'row')} to {target}."
    if not with_text:
        raise OffkeyError("A corrected key keeps all that the key holds, so the text cannot be left out of it.")
    edits = adjudication.edits(progress)
    task_named(evaluation.task).write(adjudication.runs[0].key, edits, evaluation.documents, target)
    removed = sum(new is None for new in edits.replaced.values())
    changes = f"{len(edits.added):,} added, {len(edits.replaced) - removed:,} changed, {removed:,} removed"
    return f"Wrote the corrected key to {target}: {changes}."
