"""Writing a copy of a key or a run with its offsets corrected."""

from pathlib import Path

from offkey.files.output import refuse_overwriting
from offkey.model import Evaluation
from offkey.model.wording import counted
from offkey.offsets.diagnosis import Diagnosis
from offkey.tasks.registry import task_named


def write_corrected(evaluation: Evaluation, diagnosis: Diagnosis, target: Path) -> str:
    """Gives a sentence that says what was written."""
    refuse_overwriting(target, evaluation.inputs.paths)
    task_named(evaluation.task).write(diagnosis.side, diagnosis.edits, evaluation.documents, target)
    return (
        f"Wrote a copy of {diagnosis.side.name} with {counted(len(diagnosis.edits.replaced), 'annotation')} corrected."
    )
