"""What no output may replace."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from offkey.campaigns.registry import CAMPAIGNS
from offkey.files.output import refuse_overwriting
from offkey.files.reviews import is_review, is_review_table
from offkey.model import Document, Evaluation, Inputs, OffkeyError, Options

if TYPE_CHECKING:
    from offkey.campaigns.team import Team


def refuse_replacing(target: Path, evaluation: Evaluation, is_untouched: Callable[[], bool] = bool) -> None:
    """Any review or its table, and all that was read: also the files that options name, and texts found unasked.

    Only the review that exported a table can say that it `is_untouched`.
    """
    if evaluation.pending:
        raise OffkeyError("Only some of the documents have been read so far. Save this once all have.")
    _refuse(target, evaluation.task, evaluation.inputs, evaluation.options, evaluation.documents, is_untouched)


def refuse_replacing_team(target: Path, team: "Team") -> None:
    _refuse(target, team.campaign.name, team.inputs, team.request.options, team.documents, bool)


def _refuse(
    target: Path,
    task: str,
    inputs: Inputs,
    options: Options,
    documents: Mapping[str, Document],
    is_untouched: Callable[[], bool],
) -> None:
    named = [options[each.name] for each in CAMPAIGNS[task].options if each.kind == "path"]
    refuse_overwriting(target, [*inputs.paths, *named])
    if not target.is_file():
        return
    if is_review(target):
        raise OffkeyError("This is a review, which is never replaced. Choose another name.", str(target))
    refuse_overwriting(target, {document.file for document in documents.values() if document.file})
    if is_review_table(target) and not is_untouched():
        raise OffkeyError("Someone may have filled in this table, so it is kept. Choose another name.", str(target))
