"""`offkey judgments`."""

from typing import Any

import click

from offkey.cli.options import format_option, input_options, load_one_run
from offkey.cli.printing import print_long_json, print_long_tsv, print_table, report_briefly
from offkey.model import Judgment, ScoredRun
from offkey.model.records import flat_judgment_record, judgment_record, problem_record
from offkey.model.statement import Speaker
from offkey.offsets.snippets import in_context


@click.command("judgments")
@click.argument("key")
@click.argument("run_path", metavar="RUN", required=False)
@click.option("--differences", is_flag=True, help="List only the FPs, FNs and near misses.")
@format_option
@input_options
def command(key: str, run_path: str | None, differences: bool, output_format: str, **given: Any) -> int:
    """List every hit and miss, with its cause."""
    evaluation = load_one_run(key, run_path, given)
    run = evaluation.runs[0]
    judgments = [judgment for judgment in run.judgments() if judgment.differs or not differences]
    if output_format == "json":
        problems = list(map(problem_record, evaluation.problems))
        about = {"task": evaluation.task, "signature": evaluation.signature, "problems": problems}
        print_long_json(about, "judgments", (judgment_record(run, judgment) for judgment in judgments))
    elif output_format == "tsv":
        print_long_tsv(flat_judgment_record(run, judgment) for judgment in judgments)
    else:
        header = ["Id", run.rules.unit_noun.capitalize(), "Offsets", "Outcome", "Statement", "Cause", "Snippet"]
        print_table(header, (_cells(run, judgment) for judgment in judgments), "<" * len(header))
    return report_briefly(evaluation.problems)


def _cells(run: ScoredRun, judgment: Judgment) -> list[str]:
    return [
        run.id_of(judgment),
        judgment.unit,
        judgment.first.offsets,
        f"{judgment.outcome} {judgment.code}".rstrip(),
        str(Speaker(run).judgment(judgment)),
        judgment.reason,
        in_context(judgment.first, run, 20),
    ]
