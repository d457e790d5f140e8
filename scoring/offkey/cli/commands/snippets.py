"""`offkey snippets`."""

from collections.abc import Iterator
from typing import Any

import click

from offkey.campaigns.loading import with_lone_input_placed
from offkey.cli.options import format_option, input_options, inputs_from, load_with_progress
from offkey.cli.printing import print_json, print_table, print_tsv, report_briefly
from offkey.model import Annotation, Code, ScoredRun
from offkey.model.records import Record, problem_record
from offkey.offsets.checking import unchecked
from offkey.offsets.snippets import bracketed, snippet


@click.command("snippets")
@click.argument("run_path", metavar="RUN")
@click.option(
    "--context", metavar="N", type=click.IntRange(min=0), default=0, help="Also show N characters on each side."
)
@format_option
@input_options
def command(run_path: str, context: int, output_format: str, **given: Any) -> int:
    """List each annotation with the text that its offsets select."""
    evaluation = load_with_progress(with_lone_input_placed(inputs_from(run_path, [], given)))
    run = evaluation.runs[0]
    records = [
        record for unit in run.units for each in run.annotations(unit)[1] for record in _records(run, each, context)
    ]
    problems = evaluation.problems
    if evaluation.rules.has_text and (note := unchecked(run)):
        problems.append(Code.UNCHECKED.problem(note, run.side.path))
    if output_format == "json":
        print_json({"task": evaluation.task, "snippets": records, "problems": list(map(problem_record, problems))})
    elif output_format == "tsv":
        print_tsv([{name: value for name, value in record.items() if name != "spans"} for record in records])
    else:
        print_table(["Document", "Line", "Label", "Offsets", "Snippet"], map(_cells, records), "<><<<")
    return report_briefly(problems, "snippets")


def _records(run: ScoredRun, annotation: Annotation, context: int) -> Iterator[Record]:
    """One for each role that its spans play, such as filler and justification."""
    text = run.text(annotation.document)
    for role in dict.fromkeys(span.role for span in annotation.spans) or [""]:
        part = annotation
        if annotation.spans:
            spans = tuple(span for span in annotation.spans if span.role == role)
            written = tuple(span for span in annotation.written or spans if span.role == role)
            part = Annotation(annotation.document, annotation.label, spans, written=written)
        before = selected = after = whole = None
        if text is not None and part.anchors:
            before, selected, after = snippet(part, text, context)
            whole = bracketed(part.anchors, text, context)
        yield {
            "document": annotation.document or None,
            "file": annotation.file or None,
            "line": annotation.line,
            "label": annotation.label,
            "role": role or None,
            "spans": [[span.start, span.end] for span in part.anchors],
            "offsets": part.offsets,
            "before": before,
            "text": selected,
            "after": after,
            "passage": whole,
        }


def _cells(record: Record) -> list[str]:
    words = record["passage"] or ("(no text)" if record["spans"] else "")
    label = " ".join(filter(None, [record["label"], record["role"]]))
    return [record["document"] or "", str(record["line"] or ""), label, record["offsets"], words]
