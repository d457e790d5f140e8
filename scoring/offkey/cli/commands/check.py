"""`offkey check`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import click

from offkey.cli.options import format_option, input_options, inputs_from
from offkey.cli.printing import DONE, INPUT_HAS_ERRORS, print_json, print_line, progress_line, report
from offkey.files.output import tsv_text
from offkey.model import Evaluation, Inputs, OffkeyError, Problem, Severity
from offkey.model.records import problem_record
from offkey.model.wording import counted, listed
from offkey.tasks.loading import assemble, collector_paused, prepare, with_lone_input_placed

_COLUMNS = ("severity", "file", "line", "document", "message")


@click.command("check")
@click.argument("run_path", metavar="RUN")
@click.option("--key", metavar="KEY", help="Check the run against this key, and check the key too.")
@format_option
@input_options
def command(run_path: str, key: str | None, output_format: str, **given: Any) -> int:
    """Validate a run."""
    inputs = inputs_from(key, [run_path], given) if key else with_lone_input_placed(inputs_from(run_path, [], given))
    evaluation = _checked(inputs)
    sides = filter(None, [evaluation.key, *(run.side for run in evaluation.runs)])
    problems = list(dict.fromkeys(problem for side in sides for problem in side.problems))
    records = list(map(problem_record, problems))
    if output_format == "json":
        print_json({"task": evaluation.task, "problems": records, "offsets": []})
    elif output_format == "tsv":
        print(tsv_text(_COLUMNS, ([record[name] for name in _COLUMNS] for record in records)), end="")
    else:
        for problem in problems:
            print_line(f"{problem.severity}: {problem}")
        print_line(_summary(problems))
    return INPUT_HAS_ERRORS if any(problem.severity is Severity.ERROR for problem in problems) else DONE


def _checked(inputs: Inputs) -> Evaluation:
    with progress_line() as progress, collector_paused():
        task, request = prepare(inputs, progress)
        reading = task.check(request)
    try:
        return assemble(task, inputs, request.options, reading)
    except OffkeyError:
        # What the check found may be the very reason why run and key do not go together.
        report(problem for side in reading.runs for problem in side.problems)
        raise


def _summary(problems: Sequence[Problem]) -> str:
    found = Counter(problem.severity for problem in problems)
    parts = [counted(found[severity], severity) for severity in Severity if found[severity]]
    return f"{listed(parts)}." if parts else "No problems found."
