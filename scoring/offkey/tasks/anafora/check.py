"""`offkey check` for SemEval-2018 submissions, of either track."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from offkey.files.source import file_at
from offkey.tasks.anafora import FORMAT
from offkey.tasks.anafora.schema import Schema
from offkey.tasks.anafora.submission import domains_by_document, submission_problems
from offkey.tasks.task import Reading, Request


def check_submission(
    request: Request, read: Callable[[Request], Reading], endings: Sequence[str] = (".xml",)
) -> Reading:
    """Read, and add to each run what is wrong with its folders and, given a `schema` option, its annotations."""
    path = request.options.get("schema")
    schema = Schema(file_at(path, request.encoding)) if path else None
    reading = read(request)
    known = domains_by_document(request.key) if request.key else None
    runs = []
    for source, run in zip(request.runs, reading.runs, strict=True):
        # A key that is checked in place of a run holds its texts, and is nobody's submission.
        is_key = not request.key and {".gold." in file.name for file in source.files if file.suffix == ".xml"} == {True}
        problems = [*(() if is_key else submission_problems(source, endings, known)), *run.problems]
        if schema and run.format == FORMAT:
            problems += [problem for annotation in run.annotations() for problem in schema.problems(annotation)]
        runs.append(replace(run, problems=problems))
    return reading._replace(runs=runs)
