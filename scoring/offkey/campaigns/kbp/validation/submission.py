"""Checking a whole submission, in one pass."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from offkey.campaigns.kbp.validation.cells import line_faults
from offkey.files.table import TableRow
from offkey.formats.kbp.corpus.lists import listed_ids
from offkey.formats.kbp.queries import Query
from offkey.formats.kbp.sheet import Sheet
from offkey.model import Code, Problem, Severity
from offkey.model.schemes.kbp import NIL, REGULAR, SENTIMENT, SINGLE_VALUED, TEMPORAL, Kind, parse_date
from offkey.model.wording import listed

_RULE = Code.SUBMISSION_RULE
_RUN_ID = re.compile(r"\S+[1-5]")


def validate(
    sheet: Sheet, kind: Kind, queries: Mapping[str, Query] | None, doc_ids: str | None, encoding: str | None = None
) -> list[Problem]:
    """Faults by line, then those of the whole file, then what was not checked."""
    is_temporal = kind is Kind.TEMPORAL
    lines = [line for line in sheet.lines if len(line.cells) >= 4]
    problems = [*_form(sheet), *_run_ids(sheet, lines), *_repeats(sheet, lines, is_temporal)]
    for line in sheet.lines:
        faults = line_faults([cell.strip() for cell in line.cells], is_temporal)
        problems += [sheet.problem(line.line, message, code) for code, message in faults]
    is_sentiment = 2 * sum(line.cell(1) in SENTIMENT for line in lines) > len(lines)
    slots = TEMPORAL if is_temporal else SENTIMENT if is_sentiment else REGULAR
    problems += _disordered_dates(sheet, lines) if is_temporal else ()
    for line in lines:
        if message := _slot_fault(line.cell(0), line.cell(1), queries, slots):
            problems.append(sheet.problem(line.line, message, _RULE))
    if queries is None:
        message = "Not checked, for want of --queries: the query ids, their types and ignore lists, and missing slots."
        message = "Not checked, for want of --queries: the query ids, and missing queries." if is_temporal else message
        problems.append(sheet.problem(None, message, Code.UNCHECKED))
    else:
        problems += _missing(sheet, queries, is_temporal)
    if doc_ids is None:
        problems.append(sheet.problem(None, "Not checked, for want of --doc-ids: the document ids.", Code.UNCHECKED))
    else:
        cited = {line.line: line.cell(4 if is_temporal else 3) for line in lines if line.cell(3) != NIL}
        known = listed_ids(doc_ids, set(cited.values()) - {""}, encoding)
        unknown = ((number, name) for number, name in cited.items() if name not in known)
        problems += [sheet.problem(number, f"The corpus has no document “{name}”.", _RULE) for number, name in unknown]
    return sorted(problems, key=lambda each: (each.line is None, each.line or 0, each.severity is not Severity.ERROR))


def _form(sheet: Sheet) -> Iterator[Problem]:
    """What offkey reads, but the official tools do not."""
    if sheet.table.delimiter != "\t":
        yield sheet.problem(None, "A submission must be plain text with tabs between its columns.", _RULE)
    elif quoted := next((line for line in sheet.lines if line.cells != line.written), None):
        yield sheet.problem(
            quoted.line, "Cells are in quotation marks, as a spreadsheet saves them. None may be.", _RULE
        )
    for line in (*sheet.headings, *sheet.comments):
        yield sheet.problem(line.line, "A submission may have no header, title or comment.", _RULE)


def _run_ids(sheet: Sheet, lines: Sequence[TableRow]) -> Iterator[Problem]:
    used = Counter(line.cell(2) for line in lines)
    for usual, _ in used.most_common(1):
        if not _RUN_ID.fullmatch(usual):
            first = next(line for line in lines if line.cell(2) == usual)
            yield sheet.problem(
                first.line, f"The run id “{usual}” must be the team's id and a number from 1 to 5.", _RULE
            )
        for line in lines:
            if line.cell(2) != usual:
                yield sheet.problem(
                    line.line, f"The run id is “{line.cell(2)}” here, but “{usual}” on other lines.", _RULE
                )


def _repeats(sheet: Sheet, lines: Sequence[TableRow], is_temporal: bool) -> Iterator[Problem]:
    firsts: dict[tuple[str, ...], TableRow] = {}
    for line in lines:
        query, slot, fourth = line.cell(0), line.cell(1), line.cell(3)
        first = firsts.setdefault((query, slot), line)
        same = firsts.setdefault((query, slot, fourth), line)
        if first is line:
            continue
        if slot in SINGLE_VALUED:
            yield sheet.problem(line.line, f"{slot} takes one line, and {query} has one at line {first.line}.", _RULE)
        elif NIL in (fourth, first.cell(3)):
            yield sheet.problem(
                line.line, f"NIL must stand alone, but line {first.line} is for {query} {slot} too.", _RULE
            )
        elif is_temporal and same is not line:
            message = f"{query} has a {fourth} at line {same.line} too. The later one counts."
            yield sheet.problem(line.line, message, Code.SUBMISSION_ADVICE)


def _disordered_dates(sheet: Sheet, lines: Sequence[TableRow]) -> Iterator[Problem]:
    given = {(line.cell(0), line.cell(3)): line for line in lines}
    for query in dict.fromkeys(query for query, _ in given):
        for names in (("T1", "T2"), ("T3", "T4"), ("T1", "T4")):
            first, second = (given.get((query, name)) for name in names)
            if first and second:
                early, late = (parse_date(line.cell(8), line.cell(3)) for line in (first, second))
                if early and late and early > late:
                    message = (
                        f"{query} has {names[0]} ({first.cell(8)}) after {names[1]} ({second.cell(8)}, line "
                        f"{second.line}), so no relation can fit its dates."
                    )
                    yield sheet.problem(first.line, message, Code.SUBMISSION_ADVICE)


def _slot_fault(name: str, slot: str, queries: Mapping[str, Query] | None, slots: frozenset[str]) -> str:
    query = queries.get(name) if queries else None
    if queries and query is None:
        return f"There is no query “{name}”."
    if slot not in slots:
        return f"“{slot}” is not a slot of this task."
    if query is None or slot in query.slots:
        return ""
    if slot in query.ignored:
        return f"{slot} is on the ignore list of {name}, so it must have no line."
    if len(query.slots) == 1:
        return f"{name} asks for {query.slots[0]}, not {slot}."
    return f"{slot} is not a slot for {name}, which is of type {query.entity_type}."


def _missing(sheet: Sheet, queries: Mapping[str, Query], is_temporal: bool) -> Iterator[Problem]:
    answered = {(line.cell(0), "" if is_temporal else line.cell(1)) for line in sheet.lines}
    for name, query in queries.items():
        if missing := [slot for slot in query.slots if (name, "" if is_temporal else slot) not in answered]:
            yield sheet.problem(
                None, f"{name} has no line for {listed(missing, 25)}. Where there is no answer, say NIL.", _RULE
            )
