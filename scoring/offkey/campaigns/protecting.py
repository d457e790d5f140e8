"""What no output may replace."""

from collections.abc import Callable
from pathlib import Path

from offkey.campaigns.registry import CAMPAIGNS
from offkey.files.output import refuse_overwriting
from offkey.files.reviews import is_review, is_review_table
from offkey.model import Evaluation, OffkeyError


def refuse_replacing(target: Path, evaluation: Evaluation, is_untouched: Callable[[], bool] = bool) -> None:
    """Any review or its table, and all that was read: also the files that options name, and texts found unasked.

    Only the review that exported a table can say that it `is_untouched`.
    """
    if evaluation.pending:
        raise OffkeyError("Only some of the documents have been read so far. Save this once all have.")
    named = [evaluation.options[each.name] for each in CAMPAIGNS[evaluation.task].options if each.kind == "path"]
    refuse_overwriting(target, [*evaluation.inputs.paths, *named])
    if not target.is_file():
        return
    if is_review(target):
        raise OffkeyError("This is a review, which is never replaced. Choose another name.", str(target))
    refuse_overwriting(target, {document.file for document in evaluation.documents.values() if document.file})
    if is_review_table(target) and not is_untouched():
        raise OffkeyError("Someone may have filled in this table, so it is kept. Choose another name.", str(target))
