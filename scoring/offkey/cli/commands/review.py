"""`offkey review`."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import Any, get_args

import click

from offkey.cli import among
from offkey.cli.among import by_option, review_argument
from offkey.cli.options import (
    format_option,
    input_options,
    inputs_from,
    load_with_progress,
    sheet_format_option,
    with_wildcards_expanded,
)
from offkey.cli.printing import (
    print_json,
    print_line,
    print_paragraph,
    print_sheet,
    print_tsv,
    progress_line,
    report,
    report_briefly,
)
from offkey.cli.review_output import (
    flat_request_record,
    print_requests,
    print_review,
    print_summary,
    print_what_waits,
    request_records,
    review_record,
    verdict_records,
)
from offkey.files.reviews import is_review
from offkey.files.source import open_source
from offkey.files.text import check_encoding, decode
from offkey.measures.verdicts import Verdict
from offkey.model import Evaluation, OffkeyError, Problem, Severity
from offkey.model.wording import counted
from offkey.review.adjudication import Adjudication
from offkey.review.checking import DoubtfulCorrection
from offkey.review.conflicts import with_conflicts
from offkey.review.decision import Decision, StepKind, login_name, parse_verdict
from offkey.review.describing import Disclosure
from offkey.review.exporting import Export, Exporter
from offkey.review.hearing import load_with_requests
from offkey.review.importing import read_verdicts
from offkey.review.merging import merge_into_new
from offkey.review.opening import Opened, changes, keep_from_present_runs, lapses, open_inputs, relocated
from offkey.review.requests import default_name
from offkey.review.review_file import WAIT_MS, ReviewFile
from offkey.review.sources import Sources
from offkey.review.tagging import categories_sheet
from offkey.review.typed import Typed, TypedVerdictReader, parse_field

_MOST_LISTED = 20

anyway_option = click.option(
    "--anyway", is_flag=True, help="Take a correction that departs from the schema or from the key's own labels."
)
field_option = click.option(
    "--field",
    "fields",
    metavar="NAME=VALUE",
    multiple=True,
    help="A corrected field, or what the campaign asks for. A link takes the offsets of what it leads to.",
)


@click.group("review")
def command() -> None:
    """Record verdicts on the differences, and hand over the result.

    A review is a file that ends in .offkey. `offkey view REVIEW` opens it in the window.
    """


for each in among.COMMANDS:
    command.add_command(each)


@command.command("new")
@review_argument
@click.argument("key")
@click.argument("runs", metavar="RUN...", nargs=-1)
@input_options
def new(path: Path, key: str, runs: tuple[str, ...], **given: Any) -> int:
    """Start a review of runs against a key.

    Sites' requests, or a folder of them, may stand among the runs. Each is then granted, denied or amended.
    """
    if path.exists() and not is_review(path):
        raise OffkeyError(
            "This exists already. Give a name for the new review first, then the key and the run.", str(path)
        )
    evaluation = load_with_progress(inputs_from(key, runs, given), loader=load_with_requests)
    ReviewFile.create(path, Sources.of(evaluation).hashed()).close()
    print_line(f"Started {path}.")
    print_summary(evaluation, Adjudication.of(evaluation))
    return report_briefly(evaluation.problems)


@command.command("set")
@review_argument
@click.argument("verdict")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option("--note", metavar="TEXT", help="Why. Else any note that is there is kept.")
@click.option("--label", metavar="LABEL", default="", help="With neither: the right label.")
@click.option("--span", metavar="START-END", default="", help="With neither: the right offsets, as the key counts.")
@field_option
@click.option("--reverse", is_flag=True, help="With neither: a link's ends change places.")
@anyway_option
@by_option
def set_(
    path: Path,
    verdict: str,
    ids: tuple[str, ...],
    note: str | None,
    label: str,
    span: str,
    fields: tuple[str, ...],
    reverse: bool,
    anyway: bool,
    who: str,
) -> int:
    """Give judgments a verdict, as one step.

    VERDICT is key-right, run-right, both, neither, unsure, or undecided to withdraw one; for a request, it is grant,
    deny or amend. The ids are those of `offkey judgments` or `offkey review requests`,
    and - reads them from standard input. If any is unknown, nothing is recorded.
    """
    typed = Typed(parse_verdict(verdict), note, label.strip(), span, dict(map(parse_field, fields)), reverse)
    names = dict.fromkeys(word.lower() for given in ids for word in (_piped_words() if given == "-" else given.split()))
    with ReviewFile(path) as review:
        review.claim(WAIT_MS)
        opened = _open(review)
        typed_reader = TypedVerdictReader(opened.adjudication, not anyway)
        decisions = []
        for name in names:
            try:
                decisions += typed_reader.decide(name, typed, who)
            except OffkeyError as error:
                about = f"{name}: " if name in typed_reader.judgments else ""
                raise _refusal(about, error, path) from None
        _record(review, opened, decisions, who, "decide")
        print_line(f"{'Recorded' if typed.verdict else 'Withdrew'} {counted(len(decisions), 'verdict')}.")
        return _finish(review, opened)


@command.command("add")
@review_argument
@click.argument("document")
@click.option("--label", metavar="LABEL", required=True, help="Its label.")
@click.option("--span", metavar="START-END", default="", help="Its offsets, as the key counts. A link has none.")
@field_option
@click.option("--note", metavar="TEXT", help="Why.")
@anyway_option
@by_option
def add(
    path: Path, document: str, label: str, span: str, fields: tuple[str, ...], note: str | None, anyway: bool, who: str
) -> int:
    """Add an annotation or a link that both sides missed."""
    typed = Typed(Verdict.NEITHER, note, label.strip(), span, dict(map(parse_field, fields)))
    with ReviewFile(path) as review:
        review.claim(WAIT_MS)
        opened = _open(review)
        try:
            decision = TypedVerdictReader(opened.adjudication, not anyway).add(document, typed, who)
        except OffkeyError as error:
            raise _refusal("", error, path) from None
        _record(review, opened, [decision], who, "decide")
        print_line(
            f"Added {decision.label} {decision.offsets} to the key as amended, with the id {decision.subject.id}."
        )
        return _finish(review, opened)


@command.command("requests")
@review_argument
@format_option
def requests(path: Path, output_format: str) -> int:
    """List the sites' requests: who asked, what contradicts what, and how each stands."""
    with ReviewFile(path) as review:
        evaluation, adjudication, _, _ = _open(review)
    if adjudication.hearing is None:
        raise OffkeyError("This review has no requests. Give them after the key to `offkey review new`.", str(path))
    records = request_records(adjudication.hearing, adjudication)
    if output_format == "json":
        print_json({"task": evaluation.task, "requests": records})
    elif output_format == "tsv":
        print_tsv([flat_request_record(each) for each in records])
    else:
        print_requests(records, evaluation.rules.unit_noun)
    return report_briefly(_errors(evaluation))


@command.command("import")
@review_argument
@click.argument("table", metavar="TABLE|REPLY")
@click.option("--encoding", metavar="NAME", help="That of the files that are not Unicode.")
@anyway_option
@by_option
def import_(path: Path, table: str, encoding: str | None, anyway: bool, who: str) -> int:
    """Read a table that `export` wrote and someone filled in, or the organiser's reply to your requests."""
    if encoding:
        check_encoding(encoding)
    file = open_source(table, encoding=encoding).only_file()
    with ReviewFile(path) as review:
        review.claim(WAIT_MS)
        opened = _open(review)
        decisions, problems, summary = read_verdicts(file, review.history(), opened.adjudication, who, not anyway)
        _record(review, opened, decisions, who, "import")
        print_line(summary)
        return max(_finish(review, opened), report(problems))


@command.command("export")
@review_argument
@click.argument("kind", metavar="KIND", type=click.Choice([*get_args(Export), "feedback"], case_sensitive=False))
@click.option("-o", "--output", metavar="OUT", type=click.Path(path_type=Path), help="Where to write it.")
@click.option(
    "--no-text", is_flag=True, help="Leave out all source text and notes, for a corpus that may not be shared."
)
@click.option("--keep-notes", is_flag=True, help="With --no-text, include the notes as they were typed.")
@click.option("--to", metavar="FORMAT", help="For the key: write it anew in this format.")
@click.option("--site", metavar="NAME", help="Who makes the requests. Else the run's name.")
def export_(
    path: Path, kind: Export, output: Path | None, no_text: bool, keep_notes: bool, to: str | None, site: str | None
) -> int:
    """Write requests, a corrected key, a table to fill in, or what an organiser hands out. KIND is one of these.

    requests: the cases in which the key was judged wrong. With no OUT, or a folder, the file is named like
    MySite-NE-adjudication.13oct.

    key: a corrected copy, in the key's own format.

    table: .xlsx, .tsv or .csv, as OUT ends.

    changes: each change to the key. ranking: each run's score and rank, before and after. Both are any kind of table.

    replies: a folder, with a reply to each site.

    Among annotators, key is the gold, table says who marked and who decided each annotation, and feedback is a folder
    with a page for each annotator.
    """
    if to and kind != "key":
        raise OffkeyError("--to goes only with the key. A table's kind follows from the ending of its name.")
    if among.is_among(path):
        return among.export(path, kind, output, to, not no_text)
    if kind not in get_args(Export):
        raise OffkeyError("Only a review among annotators has feedback for them.", str(path))
    if output is None and kind != "requests":
        raise OffkeyError(f"Say where to write the {kind}, with -o OUT.")
    with ReviewFile(path) as review:
        evaluation, adjudication, _, problems = _open(review)
    target = output or Path()
    if kind == "requests" and target.is_dir():
        target /= default_name(evaluation, adjudication, site, date.today())
    with progress_line() as progress:
        disclosure = Disclosure(text=not no_text, notes=keep_notes or not no_text)
        written = Exporter(evaluation, adjudication, review.history(), disclosure, site, progress, to).export(
            kind, target
        )
    print_line(written.summary)
    return report_briefly([*problems, *written.problems, *_errors(evaluation)])


@command.command("merge")
@click.argument("paths", metavar="REVIEW REVIEW...", nargs=-1, required=True, callback=with_wildcards_expanded)
@click.option("-o", "--output", metavar="OUT", required=True, type=click.Path(path_type=Path), help="The new review.")
def merge(paths: tuple[str, ...], output: Path) -> int:
    """Join reviews, and queue the cases on which they disagree."""
    if len(paths) < 2:
        raise OffkeyError("Give at least two reviews to join.")
    with ExitStack() as stack, progress_line() as progress:
        reviews = [stack.enter_context(ReviewFile(path)) for path in paths]
        merger = merge_into_new(reviews, output, login_name(), progress)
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
    if among.is_among(path):
        return among.show(path, output_format)
    with ReviewFile(path) as review:
        evaluation, adjudication, _, problems = _open(review)
    if output_format == "json":
        print_json(review_record(review, evaluation, adjudication))
    elif output_format == "tsv":
        print_tsv(verdict_records(review, adjudication))
    else:
        print_review(review, evaluation, adjudication)
    return report_briefly([*(each for each in problems if each.severity is Severity.NOTE), *_errors(evaluation)])


@command.command("tags")
@review_argument
@sheet_format_option
def tags(path: Path, output_format: str) -> int:
    """Give the table of categories for each sample that was tagged in the window."""
    with ReviewFile(path) as review:
        evaluation, tagging = _open(review).evaluation, review.tagging
    measured = [
        (sample, run.but(measure=sample.measure))
        for run in evaluation.runs
        for sample in tagging.samples
        if sample.run == run.name
    ]
    sheets = [categories_sheet(tagging, sample, run) for sample, run in measured]
    if not sheets:
        raise OffkeyError(
            "It has no sample of these runs. Draw one in the window, with Review > Tag a Sample.", str(path)
        )
    if output_format == "json":
        titles = ("category", "count", "share", "interval", "example")
        records = [
            {
                "run": sample.run,
                "method": sheet.caption,
                "categories": [
                    {title: heading.value(row) for title, heading in zip(titles, sheet.headings, strict=True)}
                    for row in sheet.items
                ],
            }
            for (sample, _), sheet in zip(measured, sheets, strict=True)
        ]
        print_json({"samples": records})
    for sheet in sheets if output_format != "json" else ():
        print_sheet(sheet, output_format)
        if output_format == "table":
            print_paragraph(sheet.caption)
    return report_briefly(_errors(evaluation))


@command.command("locate")
@review_argument
@click.option("--key", metavar="PATH", help="Where the key is now.")
@click.option(
    "--run", "runs", metavar="PATH", multiple=True, help="Where a run is now, or a new version; or all the requests."
)
@input_options
def locate(path: Path, key: str | None, runs: tuple[str, ...], **given: Any) -> int:
    """Point a review to inputs that have moved, or to new versions.

    What is not given stays as it was. The verdicts carry over wherever the annotations say the same.
    """
    with ReviewFile(path) as review:
        review.claim(WAIT_MS)
        keep_from_present_runs(review)
        evaluation = load_with_progress(relocated(review, inputs_from(key, runs, given)), loader=load_with_requests)
        sources = Sources.of(evaluation).hashed()
        problems = changes(review, sources)
        review.save_sources(sources)
        adjudication = Adjudication.of(evaluation, review)
        review.save_kept(adjudication.to_keep())
        print_summary(evaluation, adjudication)
        return report_briefly([*problems, *lapses(review, adjudication), *_errors(evaluation)])


def _open(review: ReviewFile) -> Opened:
    with progress_line() as progress:
        return open_inputs(review, progress)


def _refusal(about: str, error: OffkeyError, path: Path) -> OffkeyError:
    advice = " Give --anyway if you mean it." if isinstance(error, DoubtfulCorrection) else ""
    return OffkeyError(f"{about}{error} Nothing was recorded.{advice}", str(path), code=error.problem.code)


def _record(review: ReviewFile, opened: Opened, decisions: Sequence[Decision], who: str, kind: StepKind) -> None:
    kept = opened.adjudication.to_keep([*review.current(), *decisions])
    review.record(with_conflicts(opened.adjudication, decisions, who), who, kind, opened.sources, kept)


def _finish(review: ReviewFile, opened: Opened) -> int:
    adjudication = opened.adjudication.with_decisions(review.decisions, review.kept)
    print_summary(opened.evaluation, adjudication)
    print_what_waits(adjudication, most=_MOST_LISTED)
    return report_briefly([*opened.problems, *_errors(opened.evaluation)])


def _errors(evaluation: Evaluation) -> list[Problem]:
    """`new` has given the warnings already, but errors make every score incomplete."""
    sides = (side for run in (*evaluation.runs, evaluation.hearing) if run for side in (run.key, run.side))
    return list(dict.fromkeys(each for side in sides for each in side.problems if each.severity is Severity.ERROR))


def _piped_words() -> list[str]:
    content = sys.stdin.buffer.read() if hasattr(sys.stdin, "buffer") else sys.stdin.read().encode()
    return decode(content, "standard input").text.replace('"', " ").replace(",", " ").split()
