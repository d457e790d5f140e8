"""`offkey review`."""

import sys
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any, get_args

import click

from offkey.cli.options import format_option, input_options, inputs_from, load_with_progress
from offkey.cli.printing import print_json, print_line, print_tsv, progress_line, report, report_briefly
from offkey.cli.review_output import print_review, print_summary, review_record, verdict_records
from offkey.files.reviews import is_review
from offkey.files.source import open_source
from offkey.files.text import check_encoding, decode
from offkey.model import Code, Evaluation, OffkeyError, Problem, Severity
from offkey.model.wording import counted
from offkey.review.adjudication import Adjudication
from offkey.review.decision import Decision, StepKind, login_name, parse_verdict
from offkey.review.describing import Disclosure
from offkey.review.exporting import Export, export
from offkey.review.importing import read_verdicts
from offkey.review.merging import merge_into_new
from offkey.review.opening import Opened, changes, keep_from_present_runs, lapses, open_inputs, relocated
from offkey.review.requests import default_name
from offkey.review.review_file import ReviewFile
from offkey.review.sources import Sources
from offkey.review.typed import Typed, TypedVerdictReader, parse_field

_WAIT_MS = 2000

review_argument = click.argument("path", metavar="REVIEW", type=click.Path(path_type=Path))
by_option = click.option("--by", "who", metavar="NAME", default=login_name, help="Who decided. Else your login name.")


@click.group("review")
def command() -> None:
    """Record verdicts on the differences, and hand over the result.

    A review is a file that ends in .offkey. `offkey view REVIEW` opens it in the window.
    """


@command.command("new")
@review_argument
@click.argument("key")
@click.argument("runs", metavar="RUN...", nargs=-1)
@input_options
def new(path: Path, key: str, runs: tuple[str, ...], **given: Any) -> int:
    """Start a review of a run against a key."""
    if path.exists() and not is_review(path):
        raise OffkeyError(
            "This exists already. Give a name for the new review first, then the key and the run.", str(path)
        )
    evaluation = load_with_progress(inputs_from(key, runs, given))
    ReviewFile.create(path, Sources.of(evaluation).hashed()).close()
    print_line(f"Started {path}.")
    print_summary(Adjudication(evaluation.runs, {}))
    return report_briefly(evaluation.problems)


@command.command("set")
@review_argument
@click.argument("verdict")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option("--note", metavar="TEXT", help="Why. Else any note that is there is kept.")
@click.option("--label", metavar="LABEL", default="", help="With neither: the right label.")
@click.option("--span", metavar="START-END", default="", help="With neither: the right offsets, as the key counts.")
@click.option(
    "--field", "fields", metavar="NAME=VALUE", multiple=True, help="A corrected field, or what the campaign asks for."
)
@by_option
def set_(
    path: Path,
    verdict: str,
    ids: tuple[str, ...],
    note: str | None,
    label: str,
    span: str,
    fields: tuple[str, ...],
    who: str,
) -> int:
    """Give judgments a verdict, as one step.

    VERDICT is key-right, run-right, both, neither, unsure, or undecided to withdraw one. The ids are those of
    `offkey judgments`, and - reads them from standard input. If any is unknown, nothing is recorded.
    """
    typed = Typed(parse_verdict(verdict), note, label.strip(), span, dict(map(parse_field, fields)))
    names = dict.fromkeys(word.lower() for given in ids for word in (_piped_words() if given == "-" else given.split()))
    with ReviewFile(path) as review:
        review.claim(_WAIT_MS)
        opened = _open(review)
        typed_reader = TypedVerdictReader(opened.adjudication)
        decisions = []
        for name in names:
            try:
                decisions += typed_reader.decide(name, typed, who)
            except OffkeyError as error:
                about = f"{name}: " if name in typed_reader.judgments else ""
                raise OffkeyError(f"{about}{error} Nothing was recorded.", str(path)) from None
        _record(review, opened, decisions, who, "decide")
        print_line(f"{'Recorded' if typed.verdict else 'Withdrew'} {counted(len(decisions), 'verdict')}.")
        return _finish(review, opened)


@command.command("import")
@review_argument
@click.argument("table")
@click.option("--encoding", metavar="NAME", help="That of the files that are not Unicode.")
@by_option
def import_(path: Path, table: str, encoding: str | None, who: str) -> int:
    """Read the verdicts from a table that `export` wrote and someone filled in."""
    if encoding:
        check_encoding(encoding)
    file = open_source(table, encoding=encoding).only_file()
    with ReviewFile(path) as review:
        review.claim(_WAIT_MS)
        opened = _open(review)
        decisions, problems = read_verdicts(file, review.history(), opened.adjudication, who)
        _record(review, opened, decisions, who, "import")
        print_line(f"Imported {counted(len(decisions), 'verdict')}.")
        return max(_finish(review, opened), report(problems))


@command.command("export")
@review_argument
@click.argument("kind", metavar="requests|key|table", type=click.Choice(get_args(Export), case_sensitive=False))
@click.option("-o", "--output", metavar="OUT", type=click.Path(path_type=Path), help="Where to write it.")
@click.option(
    "--no-text", is_flag=True, help="Leave out all source text and notes, for a corpus that may not be shared."
)
@click.option("--keep-notes", is_flag=True, help="With --no-text, include the notes as they were typed.")
@click.option("--site", metavar="NAME", help="For the default name of requests. Else the run's name.")
def export_(path: Path, kind: Export, output: Path | None, no_text: bool, keep_notes: bool, site: str | None) -> int:
    """Write requests, a corrected key, or a table to fill in.

    requests: the cases in which the key was judged wrong. With no OUT, or a folder, the file is named like
    MySite-NE-adjudication.13oct.

    key: a corrected copy, in the key's own format.

    table: .xlsx, .tsv or .csv, as OUT ends.
    """
    if output is None and kind != "requests":
        raise OffkeyError(f"Say where to write the {kind}, with -o OUT.")
    with ReviewFile(path) as review:
        evaluation, adjudication, _, problems = _open(review)
    target = output or Path()
    if kind == "requests" and target.is_dir():
        target /= default_name(evaluation, adjudication, site, date.today())
    with progress_line() as progress:
        disclosure = Disclosure(text=not no_text, notes=keep_notes or not no_text)
        written = export(
            kind, evaluation, adjudication, review.history(), target, disclosure=disclosure, progress=progress
        )
    print_line(written.summary)
    problems = [*problems, *written.problems]
    if conflicts := sum(bool(decision.rivals) for decision in review.current()):
        message = f"A merge left {counted(conflicts, 'conflict')} with no verdict yet, where the key stays as it is."
        problems = [*problems, Code.CONFLICTS.problem(message, str(path))]
    return report_briefly([*problems, *_errors(evaluation)])


@command.command("merge")
@click.argument("first", metavar="A", type=click.Path(path_type=Path))
@click.argument("second", metavar="B", type=click.Path(path_type=Path))
@click.option("-o", "--output", metavar="OUT", required=True, type=click.Path(path_type=Path), help="The new review.")
def merge(first: Path, second: Path, output: Path) -> int:
    """Join two reviews, and queue the cases on which they disagree."""
    with ReviewFile(first) as ours, ReviewFile(second) as theirs:
        merger = merge_into_new(ours, theirs, output, login_name())
    print_line(f"Wrote {output}. {merger.summary}")
    if merger.conflicts:
        print_line("`offkey view` opens it at the conflicts, and `offkey review show` lists them.")
    return report(merger.problems)


@command.command("show")
@review_argument
@format_option
def show(path: Path, output_format: str) -> int:
    """Give the progress, the what-if score, conflicts, and verdicts that no longer apply.

    As JSON or TSV it lists every verdict.
    """
    with ReviewFile(path) as review:
        evaluation, adjudication, _, problems = _open(review)
    if output_format == "json":
        print_json(review_record(review, evaluation, adjudication))
    elif output_format == "tsv":
        print_tsv(verdict_records(review, adjudication))
    else:
        print_review(review, adjudication)
    return report_briefly([*(each for each in problems if each.severity is Severity.NOTE), *_errors(evaluation)])


@command.command("locate")
@review_argument
@click.option("--key", metavar="PATH", help="Where the key is now.")
@click.option("--run", "runs", metavar="PATH", multiple=True, help="Where the run is now, or a new version of it.")
@input_options
def locate(path: Path, key: str | None, runs: tuple[str, ...], **given: Any) -> int:
    """Point a review to inputs that have moved, or to new versions.

    What is not given stays as it was. The verdicts carry over wherever the annotations say the same.
    """
    with ReviewFile(path) as review:
        review.claim(_WAIT_MS)
        keep_from_present_runs(review)
        evaluation = load_with_progress(relocated(review, inputs_from(key, runs, given)))
        sources = Sources.of(evaluation).hashed()
        problems = changes(review, sources)
        review.save_sources(sources)
        adjudication = Adjudication(evaluation.runs, review.decisions, review.kept)
        review.save_kept(adjudication.to_keep())
        print_summary(adjudication)
        return report_briefly([*problems, *lapses(review, adjudication), *_errors(evaluation)])


def _open(review: ReviewFile) -> Opened:
    with progress_line() as progress:
        return open_inputs(review, progress)


def _record(review: ReviewFile, opened: Opened, decisions: Sequence[Decision], who: str, kind: StepKind) -> None:
    kept = opened.adjudication.to_keep([*review.current(), *decisions])
    review.record(decisions, who, kind, opened.sources, kept)


def _finish(review: ReviewFile, opened: Opened) -> int:
    print_summary(opened.adjudication.with_decisions(review.decisions))
    return report_briefly([*opened.problems, *_errors(opened.evaluation)])


def _errors(evaluation: Evaluation) -> list[Problem]:
    """`new` has given the warnings already, but errors make every score incomplete."""
    sides = (side for run in evaluation.runs for side in (run.key, run.side))
    return list(dict.fromkeys(each for side in sides for each in side.problems if each.severity is Severity.ERROR))


def _piped_words() -> list[str]:
    content = sys.stdin.buffer.read() if hasattr(sys.stdin, "buffer") else sys.stdin.read().encode()
    return decode(content, "standard input").text.replace('"', " ").replace(",", " ").split()
