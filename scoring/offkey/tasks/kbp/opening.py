"""From a request to a key, its runs, their documents and the rules."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from offkey.files.source import Source
from offkey.model import OffkeyError, Problem, Rules, Severity, Side
from offkey.tasks.kbp.annotations import OFFICIAL, Annotations, Annotator, Origin, is_nil
from offkey.tasks.kbp.corpus.texts import Corpus
from offkey.tasks.kbp.filling.pool import Matching, right_answers
from offkey.tasks.kbp.filling.rules import FillingRules
from offkey.tasks.kbp.filling.scope import scope_of
from offkey.tasks.kbp.overruns import overruns
from offkey.tasks.kbp.queries import Query, read_queries, read_slot_list
from offkey.tasks.kbp.read import read_rows
from offkey.tasks.kbp.respelling import lookalikes
from offkey.tasks.kbp.rows import Kind, Row
from offkey.tasks.kbp.sheet import Sheet, read_sheet
from offkey.tasks.kbp.write import Layout
from offkey.tasks.task import Reading, Request


class _Read(NamedTuple):
    source: Source
    sheet: Sheet
    kind: Kind
    rows: list[Row]
    problems: list[Problem]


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
    if request.key:
        files[1:] = [_against(files[0], file) for file in files[1:]]
    else:
        # With no key, a NIL has nothing to show.
        files = [file._replace(rows=[row for row in file.rows if not is_nil(row)]) for file in files]
    cited = {row.document for file in files for row in file.rows} - {""}
    annotator = Annotator(Corpus(request, cited))
    key = _side(files.pop(0), annotator, options["key_offsets"]) if request.key else None
    runs = [_side(file, annotator, options["offsets"]) for file in files]
    shared = list(annotator.corpus.problems)
    rules: Rules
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
        from offkey.tasks.kbp.temporal.rules import TemporalRules

        rules = TemporalRules(annotator, kinds[0], queries or {}, matching.nocase)
    for index, (file, run) in enumerate(zip(files, runs, strict=True)):
        found = _validated(file, request, queries) if validate else file.problems
        runs[index] = replace(run, problems=[*_by_line([*found, *overruns(run, annotator)]), *shared])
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
    note = file.sheet.problem(None, message, Severity.NOTE)
    return file._replace(rows=right_answers(file.rows), problems=[*file.problems, note])


def _side(file: _Read, annotator: Annotator, declared: Sequence[str]) -> Side:
    convention = OFFICIAL.declared(declared)
    rows = file.rows if convention == OFFICIAL else [annotator.officially_counted(row, convention) for row in file.rows]
    by_query: defaultdict[str, list[Row]] = defaultdict(list)
    for row in rows:
        by_query[row.query].append(row)
    origin = Origin(file.sheet.label, convention)
    units = {query: Annotations(by_query[query], annotator, origin) for query in sorted(by_query)}
    layout = Layout(file.source, file.sheet, file.kind, annotator)
    name, path, is_pooled = file.source.name, file.source.label, file.kind is Kind.ASSESSMENTS
    return Side(name, units, file.problems, path, file.kind.value, str(convention), layout, is_pooled)


def _validated(file: _Read, request: Request, queries: Mapping[str, Query] | None) -> list[Problem]:
    if file.kind not in (Kind.RESPONSES, Kind.TEMPORAL):
        return file.problems
    from offkey.tasks.kbp.validation.submission import validate

    doc_ids = request.options["doc_ids"] or request.options["doc_offsets"]
    return validate(file.sheet, file.kind, queries, doc_ids, request.encoding)


def _by_line(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda problem: (problem.line is None, problem.line or 0))
