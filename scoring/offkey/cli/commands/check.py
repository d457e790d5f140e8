"""`offkey check`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from offkey.campaigns.correcting import write_corrected
from offkey.campaigns.loading import assemble, collector_paused, prepare, with_lone_input_placed
from offkey.cli.options import format_option, input_options, inputs_from, with_wildcards_expanded
from offkey.cli.printing import print_json, print_line, print_table, print_tsv, progress_line, report, status_of
from offkey.files.output import refuse_overwriting
from offkey.model import Code, Evaluation, Inputs, OffkeyError, Problem, Progress, Severity, Span
from offkey.model.annotation import format_spans
from offkey.model.records import problem_record
from offkey.model.wording import counted, listed
from offkey.offsets import has_offsets
from offkey.offsets.checking import Findings, advice, check_offsets, texts_at
from offkey.offsets.diagnosis import Diagnosis
from offkey.offsets.mending import Asked

_COLUMNS = ("severity", "file", "line", "document", "message", "code")


@click.command("check")
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, callback=with_wildcards_expanded)
@click.option("--key", metavar="KEY", help="Check the run against this key, and check the key too.")
@click.option("--fix", metavar="OUT", type=Path, help="Write a copy of the run with its offsets corrected.")
@click.option("--run-text", metavar="PATH", help="The copies of the texts that the system read, if it read others.")
@click.option("--snap", is_flag=True, help="Also widen the spans that cut a word. This changes predictions.")
@format_option
@input_options
def command(
    runs: tuple[str, ...],
    key: str | None,
    fix: Path | None,
    run_text: str | None,
    snap: bool,
    output_format: str,
    **given: Any,
) -> int:
    """Validate a run, and diagnose its offsets.

    To check or correct a key, give it in place of RUN. Several score bundles are also held against each other.
    """
    is_alone = not (key or runs[1:])
    inputs = with_lone_input_placed(inputs_from(runs[0], [], given)) if is_alone else inputs_from(key, runs, given)
    if fix and runs[1:]:
        raise OffkeyError("--fix corrects one run at a time.")
    if fix:
        refuse_overwriting(fix, [*inputs.paths, *filter(None, [run_text])])
    with progress_line() as progress, collector_paused():
        evaluation = _checked(inputs, progress)
        findings = []
        for run in evaluation.runs if has_offsets(evaluation) else ():
            copy_of = texts_at(run_text, run, inputs.encoding) if run_text else None
            findings.append(check_offsets(run, progress, Asked(copy_of, snap, takes_strays=bool(fix))))
        diagnoses = [diagnosis for each in findings for diagnosis in each.diagnoses]
        problems = _problems(evaluation, findings)
        for each in diagnoses:
            problems += each.left_alone()
            problems.append(each.problem("" if fix and each.role == "run" else advice(each, evaluation.options)))
        if fix:
            problems.append(_fix(evaluation, diagnoses, fix))
    records = list(map(problem_record, problems))
    if output_format == "json":
        offsets = [{**each.record(), "moves": each.move_records()} for each in diagnoses]
        print_json({"task": evaluation.task, "problems": records, "offsets": offsets})
    elif output_format == "tsv":
        print_tsv(records, _COLUMNS)
    else:
        for each in diagnoses:
            _print_details(each, with_moves=bool(fix) and each.role == "run")
        for problem in problems:
            print_line(f"{problem.severity}: {problem}")
        print_line(_summary(problems))
    return status_of(problems)


def _print_details(diagnosis: Diagnosis, with_moves: bool) -> None:
    if with_moves and (moves := diagnosis.move_records()):
        rows = (
            [
                each["document"],
                str(each["line"] or ""),
                each["label"],
                _offsets(each["from"]),
                _offsets(each["to"]),
                each["why"],
            ]
            for each in moves
        )
        print_table(["Document", "Line", "Label", "From", "To", "Why"], rows, "<><<<<")
        print_line()
    states = [each for each in diagnosis.states if each.cause]
    if states and not (diagnosis.has_one_rule or diagnosis.snapped):
        print_table(["Document", "Moves", "Cause"], ([s.name, f"{s.moved:,}", s.cause] for s in states), "<><")
        print_line()


def _offsets(place: Sequence[int]) -> str:
    return format_spans([Span(place[0], place[1])])


def _problems(evaluation: Evaluation, findings: Sequence[Findings]) -> list[Problem]:
    sides = filter(None, [evaluation.key, *(run.side for run in evaluation.runs)])
    problems = [problem for side in sides for problem in side.problems]
    problems += [fault.problem for each in findings for fault in (*each.key_faults, *each.run_faults)]
    problems += [problem for run in evaluation.runs for problem in run.unreadable_texts]
    for run, each in zip(evaluation.runs, findings, strict=False):
        if each.unchecked:
            problems.append(Code.UNCHECKED.problem(each.unchecked, run.side.path))
    return list(dict.fromkeys(problems))


def _fix(evaluation: Evaluation, diagnoses: Sequence[Diagnosis], target: Path) -> Problem:
    diagnosis = next((each for each in reversed(diagnoses) if each.role == "run"), None)
    if not has_offsets(evaluation):
        return Code.CORRECTION.problem("Nothing was written, as these files hold no offsets to correct.", str(target))
    if diagnosis is None:
        return Code.CORRECTION.problem("Nothing was written, as no correction is called for.", str(target))
    if diagnosis.after is None:
        return Code.NO_CORRECTION.problem("Nothing was written, as no rule explains the damage.", str(target))
    try:
        return Code.CORRECTION.problem(write_corrected(evaluation, diagnosis.repair, target), str(target))
    except OffkeyError:
        report([each.problem() for each in diagnoses])
        raise


def _checked(inputs: Inputs, progress: Progress) -> Evaluation:
    task, request = prepare(inputs, progress)
    reading = (task.check or task.read)(request)
    try:
        return assemble(task, inputs, request, reading)
    except OffkeyError:
        # What the check found may be the very reason why run and key do not go together.
        report([problem for side in reading.runs for problem in side.problems])
        raise


def _summary(problems: Sequence[Problem]) -> str:
    found = Counter(problem.severity for problem in problems)
    parts = [counted(found[severity], severity) for severity in Severity if found[severity]]
    return f"{listed(parts)}." if parts else "No problems found."
