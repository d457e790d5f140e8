"""Writing a copy of a key or a run with its offsets corrected."""

from pathlib import Path

from offkey.files.source import bare_name
from offkey.model import Evaluation, Inputs, Side
from offkey.model.wording import counted
from offkey.offsets.diagnosis import Diagnosis
from offkey.tasks.protecting import refuse_replacing
from offkey.tasks.registry import task_named


def copy_name(side: Side) -> str:
    """A path to suggest, beside the original. An archive's copy is a folder."""
    path = Path(side.path)
    name = Path(path.name.removesuffix(".gz"))
    is_plain_file = path.is_file() and name.suffix.lower() not in (".zip", ".tar", ".tgz")
    return str(
        path.parent / (f"{name.stem}-corrected{name.suffix}" if is_plain_file else f"{bare_name(path.name)}-corrected")
    )


def inputs_with_copy(evaluation: Evaluation, diagnosis: Diagnosis, copy: Path) -> Inputs | None:
    """What opens the copy in place of its original, unless one file held several sides."""
    inputs = evaluation.inputs
    if len(inputs.runs) != len(evaluation.runs):
        return None
    if diagnosis.role == "key":
        return inputs._replace(key=str(copy))
    runs = zip(inputs.runs, evaluation.runs, strict=True)
    return inputs._replace(runs=tuple(str(copy) if run.side is diagnosis.side else given for given, run in runs))


def write_corrected(evaluation: Evaluation, diagnosis: Diagnosis, target: Path) -> str:
    """Gives a sentence that says what was written."""
    refuse_replacing(target, evaluation)
    task_named(evaluation.task).write(diagnosis.side, diagnosis.edits, evaluation.documents, target)
    return (
        f"Wrote a copy of {diagnosis.side.name} with {counted(len(diagnosis.edits.replaced), 'annotation')} corrected."
    )
