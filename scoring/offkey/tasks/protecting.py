"""What no output may replace."""

from pathlib import Path

from offkey.files.output import refuse_overwriting
from offkey.files.reviews import is_review
from offkey.model import Evaluation, OffkeyError
from offkey.tasks.registry import task_named


def refuse_replacing(target: Path, evaluation: Evaluation) -> None:
    """Any review, and all that was read: also the files that options name, and texts that were found unasked."""
    named = [evaluation.options[each.name] for each in task_named(evaluation.task).options if each.kind == "path"]
    refuse_overwriting(target, [*evaluation.inputs.paths, *named])
    if not target.is_file():
        return
    if is_review(target):
        raise OffkeyError("This is a review, which is never replaced. Choose another name.", str(target))
    texts = {document.file for document in evaluation.documents.values()}
    refuse_overwriting(target, (text for text in texts if text.endswith(target.name)))
