"""A key and its runs, with the queries, the slots and the corpus that the options name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from offkey.campaigns.campaign import Reading
from offkey.campaigns.kbp.citing import CitingRules
from offkey.campaigns.kbp.filling.rules import FillingRules
from offkey.campaigns.kbp.filling.scope import scope_of
from offkey.corpus.contents import read_contents
from offkey.corpus.request import Request
from offkey.files.source import Source
from offkey.formats.kbp.annotations import OFFICIAL, Annotator
from offkey.formats.kbp.corpus.texts import Corpus
from offkey.formats.kbp.queries import Query, read_queries, read_slot_list
from offkey.formats.kbp.read import read_rows
from offkey.formats.kbp.reader import KbpReader
from offkey.formats.kbp.respelling import lookalikes
from offkey.formats.kbp.sheet import Sheet, read_sheet
from offkey.formats.kbp.write import Layout
from offkey.measures.slots.pool import Matching, right_answers
from offkey.model import Code, OffkeyError, Problem, Severity, Side
from offkey.model.schemes.kbp import SENTIMENT, Kind, Row, is_nil, spans_of


def overruns(side: Side, annotator: Annotator, is_submission: bool = False) -> Iterator[Problem]:
    """Spans that leave their document. The official extractor then shows the next one, with no warning.

    In a submission it is an error if the extractor would stop at it, or show nothing of its document.
    """
    for annotations in side.units.values():
        for row in annotator.view(annotations).rows:
            extent = annotator.corpus.extent(row.document)
            if extent is None:
                continue
            spans = spans_of(row.offsets)
            for span, written in zip(spans, spans_of(row.written) or spans, strict=True):
                if span.end >= extent.length:
                    where = "runs past the end of" if extent.is_last else "runs into the next document, out of"
                    where = "lies wholly beyond the end of" if span.start >= extent.length else where
                    message = (
                        f"The {span.role} span {written.start}-{written.end} {where} {row.document}, "
                        f"whose last offset is {extent.length - 1}."
                    )
                    problem = Code.OVERRUN.problem(message, side.reader.layout.sheet.label, row.line, row.document)
                    is_fatal = span.start >= extent.length or (extent.is_last and span.end > extent.length)
                    yield problem._replace(severity=Severity.ERROR) if is_submission and is_fatal else problem


class _Read(NamedTuple):
    source: Source
    sheet: Sheet
    kind: Kind
    rows: list[Row]
    problems: list[Problem]


def check_inputs(request: Request) -> Reading:
    return open_inputs(request, validate=True)


def open_inputs(request: Request, validate: bool = False) -> Reading:
    options = request.options
    matching = Matching(options["nocase"], options["ignore_offsets"], options["any_doc"])
    queries = read_queries(options["queries"], request.encoding) if options["queries"] else None
    sheets = [read_sheet(source.only_file()) for source in request.sources]
    kinds = _kinds(sheets, request.key is not None, queries)
    files = [
        _Read(source, sheet, kind, *read_rows(sheet, kind, matching.needs_offsets))
        for source, sheet, kind in zip(request.sources, sheets, kinds, strict=True)
    ]
    if (
        queries
        and (slots := {row.slot for file in files[bool(request.key) :] for row in file.rows})
        and slots <= SENTIMENT
    ):
        queries = {name: query.for_sentiment() for name, query in queries.items()}
    if request.key:
        files[1:] = [_against(files[0], file) for file in files[1:]]
    else:
        # With no key, a NIL has nothing to show.
        files = [file._replace(rows=[row for row in file.rows if not is_nil(row)]) for file in files]
    cited = {row.document for file in files for row in file.rows} - {""}
    annotator = Annotator(Corpus(request.texts(), cited, options["doc_offsets"], request.progress))
    key = _side(request, files.pop(0), annotator) if request.key else None
    runs = [_side(request, file, annotator) for file in files]
    shared = list(annotator.corpus.problems)
    rules: CitingRules
    if kinds[0] in (Kind.ASSESSMENTS, Kind.RESPONSES):
        listed: Mapping[str, set[str]] | None
        listed = None if queries is None else {name: set(query.slots) for name, query in queries.items()}
        if options["slots"]:
            listed, problems = read_slot_list(options["slots"], request.encoding)
            shared += problems
        if key and key.units and listed and key.units.keys().isdisjoint(listed):
            message = f"None of its queries is in the key. It has {next(iter(listed))}; the key has {min(key.units)}."
            raise OffkeyError(message, options["slots"] or options["queries"])
        scope = scope_of(listed, [file.rows for file in files])
        rules = FillingRules(annotator, matching, scope, key, queries or {})
        for file in files:
            file.problems.extend(scope.faults(file.sheet, file.rows) if key else ())
    else:
        from offkey.campaigns.kbp.temporal.rules import TemporalRules

        rules = TemporalRules(annotator, kinds[0], queries or {}, matching.nocase)
    for index, (file, run) in enumerate(zip(files, runs, strict=True)):
        found = _validated(file, request, queries) if validate else file.problems
        runs[index] = replace(run, problems=[*_by_line([*found, *overruns(run, annotator, validate)]), *shared])
    return Reading(key, runs, annotator.corpus.documents, rules)


def _kinds(sheets: Sequence[Sheet], has_key: bool, queries: Mapping[str, Query] | None) -> list[Kind]:
    first = sheets[0]
    if has_key and first.kind is Kind.RESPONSES:
        raise OffkeyError("This is a run, but the assessments come first and the runs after them.", first.label)
    asked = queries and (Kind.RESPONSES if next(iter(queries.values())).entity_type else Kind.TEMPORAL)
    guess = Kind.TEMPORAL if first.lines[0].cell(0).startswith("TEMP") else Kind.RESPONSES
    leading = next((sheet.kind for sheet in sheets if sheet.kind), asked or guess)
    wanted = Kind.RESPONSES if leading is Kind.ASSESSMENTS and has_key else leading
    if asked and (asked is Kind.RESPONSES) != (leading in (Kind.ASSESSMENTS, Kind.RESPONSES)):
        raise OffkeyError(f"It holds {leading.value}, but --queries is for the other task.", first.label)
    for sheet in sheets[1:]:
        if sheet.kind not in (None, wanted, leading) and sheet.kind:
            raise OffkeyError(f"It holds {sheet.kind.value}, but {first.label} calls for {wanted.value}.", sheet.label)
    return [sheet.kind or wanted for sheet in sheets]


def _against(key: _Read, file: _Read) -> _Read:
    if file.kind is not Kind.ASSESSMENTS:
        return file._replace(problems=[*file.problems, *lookalikes(file.sheet, file.rows, key.rows)])
    message = "These are assessments, so they are scored as a run that gives each of their right answers once."
    note = file.sheet.problem(None, message, Code.ASSESSMENTS)
    return file._replace(rows=right_answers(file.rows), problems=[*file.problems, note])


def _side(request: Request, file: _Read, annotator: Annotator) -> Side:
    reader = KbpReader(request.opening(file.source), Layout(file.sheet, file.kind, annotator), file.rows, file.problems)
    return read_contents(reader).side(
        is_pooled=file.kind is Kind.ASSESSMENTS, is_converted=reader.convention != OFFICIAL
    )


def _validated(file: _Read, request: Request, queries: Mapping[str, Query] | None) -> list[Problem]:
    if file.kind not in (Kind.RESPONSES, Kind.TEMPORAL):
        return file.problems
    from offkey.campaigns.kbp.validation.submission import validate

    doc_ids = request.options["doc_ids"] or request.options["doc_offsets"]
    return validate(file.sheet, file.kind, queries, doc_ids, request.encoding)


def _by_line(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda problem: (problem.line is None, problem.line or 0))
