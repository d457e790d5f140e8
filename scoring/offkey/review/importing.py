"""Reading back a table that a colleague has filled in, or an organiser's reply."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from offkey.corpus.presuming import presumption_note
from offkey.files.columns import Column, Layout, by_header
from offkey.files.output import spreadsheet_cell
from offkey.files.reviews import FILLED_IN, TABLE_COLUMNS
from offkey.files.source import SourceFile, file_at
from offkey.files.table import decimal_number, read_table, whole_number
from offkey.files.workbook import LONGEST_CELL, has_comments
from offkey.measures.verdicts import Verdict
from offkey.model import Code, OffkeyError, Problem
from offkey.model.wording import counted
from offkey.review.adjudication import Adjudication
from offkey.review.checking import DoubtfulCorrection
from offkey.review.decision import Decision, Subject, parse_verdict
from offkey.review.describing import Describer, Disclosure
from offkey.review.log import History
from offkey.review.replies import is_reply, read_reply
from offkey.review.table import IN_CONFLICT, SETTLED, Cells, added_annotation, decision_cells, place_cells, time_cell
from offkey.review.typed import Typed, TypedVerdictReader, parse_field

_OTHER_NAMES = {"note": ("notes", "comment", "comments"), "who": ("reviewer", "by"), "fields": ("corrected_fields",)}
_COLUMNS = [Column(name, _OTHER_NAMES.get(name, ()), required=name in ("id", "verdict")) for name in TABLE_COLUMNS]
_BETWEEN_FIELDS = re.compile(r"\s*[;\n]\s*(?=[^;=\n]+=|$)")
_INTO_THE_KEY = ("corrected_label", "fields")
_GUARD = re.compile(r"^'(?=\s*[-=+@])")


class Imported(NamedTuple):
    decisions: Sequence[Decision]
    problems: Sequence[Problem]
    summary: str


def read_verdicts(
    file: SourceFile, history: History, adjudication: Adjudication, who: str, is_checked: bool = True
) -> Imported:
    """What a table or a reply says that is new. What cannot be understood is reported, and the rest is read."""
    if is_reply(file):
        return Imported(*read_reply(file, history, adjudication))
    layout = _layout(file)
    rows, has_notes = _rows(layout), "note" in layout.places
    reader = _RowReader(history, adjudication, who, is_checked)
    found: dict[Subject, tuple[int, Decision]] = {}
    problems = []
    if doubt := file.doubt:
        if not all(cells[name].isascii() for _, cells in rows if _says_something(cells) for name in _INTO_THE_KEY):
            raise doubt
        problems.append(presumption_note(doubt))
    for line, cells in rows:
        try:
            for decision in reader.decisions(cells, has_notes):
                other, earlier = found.get(decision.subject, (line, decision))
                if other != line and earlier.substance != decision.substance:
                    raise OffkeyError(f"Line {other} has another verdict on the same judgment.")
                found[decision.subject] = line, decision
        except DoubtfulCorrection as error:
            message = f"{error} This row is left out. Import with --anyway to take it as it is."
            problems.append(Code.DOUBTFUL_CORRECTION.problem(message, file.label, line))
        except OffkeyError as error:
            problems.append(Code.FAULTY_LINE.problem(f"{error} This row is left out.", file.label, line))
    decisions = [decision for _, decision in found.values() if not reader.is_current(decision)]
    before = [(reader.current(decision.subject), decision) for decision in decisions]
    if replaced := sum(bool(old and old.verdict and old.substance != new.substance) for old, new in before):
        message = f"The table overrules {counted(replaced, 'earlier verdict')}, which the review's history keeps."
        problems.append(Code.OVERRULED.problem(message, file.label))
    return Imported(decisions, problems, f"Imported {counted(len(decisions), 'verdict')}.")


def is_untouched(path: Path, history: History, adjudication: Adjudication) -> bool:
    """Whether a table holds only what this review once exported, so that nothing is lost with it."""
    try:
        layout = _layout(file := file_at(path))
    except OffkeyError:
        return False
    table, reader = layout.table, _RowReader(history, adjudication, "")
    has_own_shape = (
        layout.header == table.rows[0]
        and layout.places.keys() == set(TABLE_COLUMNS)
        and not any(cell.strip() for row in table.rows for cell in row.cells[len(TABLE_COLUMNS) :])
        and not (table.other_sheets or has_comments(file))
    )
    return has_own_shape and all(reader.is_as_exported(cells) for _, cells in _rows(layout))


def _layout(file: SourceFile) -> Layout:
    table = read_table(file, suits=lambda sheet: by_header(sheet, _COLUMNS), presuming=True)
    layout = by_header(table, _COLUMNS)
    if layout is None:
        raise OffkeyError("No header names the columns id and verdict, as `review export table` does.", file.label)
    return layout


def _rows(layout: Layout) -> list[tuple[int, Cells]]:
    """Each with its line."""
    places = {name: layout.places.get(name) for name in TABLE_COLUMNS}
    return [(row.line, {name: _GUARD.sub("", row.cell(at)) for name, at in places.items()}) for row in layout.body]


def _says_something(cells: Cells) -> bool:
    return any(cells[name] for name in FILLED_IN)


class _RowReader:
    def __init__(self, history: History, adjudication: Adjudication, who: str, is_checked: bool = True) -> None:
        self._history = history
        self._adjudication = adjudication
        self._who = who
        self._typed_reader = TypedVerdictReader(adjudication, is_checked)
        disclosures = Disclosure(), Disclosure(text=False), Disclosure(text=False, notes=False)
        self._describers = [Describer(adjudication.runs[0], each) for each in disclosures]

    def current(self, subject: Subject) -> Decision | None:
        return self._adjudication.decisions.get(subject.unit, {}).get(subject)

    def is_current(self, decision: Decision) -> bool:
        old = self.current(decision.subject)
        return (
            (old.status, old.substance, old.note) == (decision.status, decision.substance, decision.note)
            if old
            else not decision.verdict
        )

    def is_as_exported(self, cells: Cells) -> bool:
        if not cells["id"] or (cells["remark"] and not cells["remark"].startswith((SETTLED, IN_CONFLICT))):
            return False
        exported = [*self._as_exported(self._id(cells), cells), dict.fromkeys(cells, "")]
        return any(all(_alike(each[name], cells[name]) for name in (*FILLED_IN, "who")) for each in exported)

    def decisions(self, cells: Cells, has_notes: bool) -> list[Decision]:
        if not _says_something(cells):
            return []
        name = self._id(cells)
        exported = self._as_exported(name, cells)
        if any(all(_alike(each[column], cells[column]) for column in FILLED_IN) for each in exported):
            return []
        is_correction = any(cells[column] for column in FILLED_IN[2:])
        number = whole_number(cells["verdict"])
        verdict = Verdict.NEITHER if is_correction else Verdict.UNSURE
        note = (
            cells["note"] if has_notes and not any(_alike(each["note"], cells["note"]) for each in exported) else None
        )
        typed = Typed(
            parse_verdict(cells["verdict"] if number is None else str(number)) if cells["verdict"] else verdict,
            *(note or (note if exported else None), cells["corrected_label"], cells["corrected_offsets"]),
            dict(map(parse_field, filter(None, _BETWEEN_FIELDS.split(cells["fields"])))),
        )
        # A name that came with the export is that of whoever decided before.
        who = self._who if not cells["who"] or any(each["who"] == cells["who"] for each in exported) else cells["who"]
        if name:
            return self._typed_reader.decide(name, typed, who)
        if not (cells["document"] and typed.verdict is Verdict.NEITHER):
            raise OffkeyError(
                "It has no id. To add an annotation, give document, corrected_label and corrected_offsets."
            )
        return [self._typed_reader.add(cells["document"], typed, who)]

    def _id(self, cells: Cells) -> str:
        name = cells["id"].lower()
        if name in self._typed_reader.judgments or (decimal_number(name) is None and name != "inf"):
            return name
        # A spreadsheet turns an id such as 12345e6789012345 into a number, so the row is known by its other cells.
        found = self._by_place.get(tuple(cells[column] for column in ("document", "offsets", "outcome", "label")), [])
        return found[0] if len(found) == 1 else name

    @cached_property
    def _by_place(self) -> dict[tuple[str, ...], list[str]]:
        places: dict[tuple[str, ...], list[str]] = {}
        for name, (_, judgment) in self._typed_reader.judgments.items():
            places.setdefault(tuple(place_cells(judgment).values()), []).append(name)
        return places

    def _as_exported(self, name: str, cells: Cells) -> list[Cells]:
        """The row as it may have gone out, so that what the colleague left alone overrules nothing decided since."""
        adjudication = self._adjudication
        if not cells["time"]:
            return []
        if name in self._typed_reader.judgments:
            run, judgment = self._typed_reader.judgments[name]
            standing = adjudication.standing(run, judgment)
            past = [*self._history.get(adjudication.index(judgment.unit).subject_of(judgment), ())]
            past += [each._replace(verdict=standing.verdict) for each in standing.decisions]
            about = judgment.key + judgment.run
        elif (decision := self._typed_reader.decisions.get(name)) and (
            added := added_annotation(adjudication, decision)
        ):
            past, about = [*self._history.get(decision.subject, ())], (added,)
        else:
            return []
        sent = [decision for decision in past if time_cell(decision) == cells["time"]]
        return [
            decision_cells(decision, about, adjudication.unit(decision.subject.unit), describer)
            for decision in sent
            for describer in self._describers
        ]


def _alike(sent: str, cell: str) -> bool:
    is_cut_off = len(cell) > LONGEST_CELL // 2 and sent.startswith(cell[:-7])
    return is_cut_off or any(each.split() == cell.split() for each in (sent, _GUARD.sub("", spreadsheet_cell(sent))))
