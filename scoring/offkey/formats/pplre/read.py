"""The three tables: curated examples, predictions and sentences."""

import re
from collections.abc import Mapping
from functools import lru_cache
from operator import itemgetter
from statistics import mode
from typing import NamedTuple
from unicodedata import normalize

from offkey.files.columns import Column, Layout, columns_for, find_columns
from offkey.files.source import SourceFile
from offkey.files.table import Table, TableRow, decimal_number, read_table, unquoted, whole_number
from offkey.formats.format import Ledger
from offkey.model import Code, OffkeyError, Options, Problem
from offkey.model.schemes.pplre import ARGUMENTS, LOCATION, ORGANISM, PROTEIN, tokens
from offkey.model.wording import counted

_PSID = Column("psid", ("A.PSID",), required=True)
_SENTENCE = Column("sentence", ("SENTENCE_ID", "A.SENTENCE_ID", "SENTENCE_IDS"), required=True)
_PREDICTION_COLUMNS = (
    Column("id", ("TUPLE_ID",)),
    Column("protein", ("P.PROTEIN", "PROTEIN_NAME"), required=True),
    Column("protein_psid", required=True),
    Column("protein_sentence", ("PROTEIN_SENTENCE_ID",), required=True, numeric=True),
    Column("other", ("LOCATION", "ORGANISM", "P.LOCATION", "P.ORGANISM", "P.ORGANISISM"), required=True),
    Column("other_psid", ("LOCATION_PSID", "ORGANISM_PSID"), required=True),
    Column("other_sentence", ("LOCATION_SENTENCE_ID", "ORGANISM_SENTENCE_ID"), required=True, numeric=True),
    Column("confidence", ("P.CONFIDENCE", "SCORE"), required=True, numeric=True),
)
_AS_A_SPREADSHEET_WRITES = re.compile(r"\d+\.0+|\d\.\d+[eE]\+\d+")
_LABELS = {"1": True, "1.0": True, "true": True, "0": False, "0.0": False, "false": False}


class Example(NamedTuple):
    id: str
    psid: str
    passage: str
    """Sentence numbers, joined by commas."""
    names: Mapping[str, str]
    holds: bool
    line: int


class Named(NamedTuple):
    name: str
    psid: str
    sentence: int

    @property
    def identity(self) -> tuple[object, ...]:
        return tokens(self.name), self.psid, self.sentence


class Prediction(NamedTuple):
    id: str
    arguments: Mapping[str, Named]
    confidence: float
    written_confidence: str
    file: str
    line: int


def table_of(file: SourceFile) -> Table:
    """PPLRE's files open quotation marks that they never close, so these are CSV's only if every cell has them."""
    table = read_table(file, quoting=False)
    is_quoted = table.rows and all(unquoted(cell) != cell for cell in table.rows[-1].cells)
    return read_table(file) if is_quoted else table


def read_examples(file: SourceFile, relation: str, options: Options) -> tuple[list[Example], Layout, list[Problem]]:
    names = [Column(each, (f"A.{each}",), required=each in ARGUMENTS[relation]) for each in ARGUMENTS["OPL"]]
    columns = (Column("id", ("TUPLE_ID", "A.TUPLE_ID")), _PSID, _SENTENCE, *names, Column("label"))
    layout = columns_for(table_of(file), columns, options, is_key=True)
    examples, problems = [], layout.table.problems
    for row in layout.body:
        try:
            examples.append(example_in(row.line, layout.cells(row)))
        except ValueError as error:
            problems.append(Code.FAULTY_LINE.problem(f"{error} The row is left out.", file.label, row.line))
    if not examples:
        raise OffkeyError(f"The key has no examples. {problems[0].message if problems else ''}".strip(), file.label)
    odd = [example for example in examples if not example.psid.isdecimal()]
    for example in odd if 2 * len(odd) < len(examples) else ():
        message = f"The PSID “{example.psid}” is not a number, as the others are. It counts as an abstract of its own."
        problems.append(Code.DOUBTFUL_VALUE.problem(message, file.label, example.line))
    return examples, layout, problems


def example_in(line: int, cells: Mapping[str, str]) -> Example:
    label = unquoted(cells.get("label", "1")).lower()
    if label not in _LABELS:
        raise ValueError(f"The label is “{label}”, but must be 1 for a true relation or 0 for a negative example.")
    passage = ",".join([str(_sentence(part)) for part in cells["sentence"].strip('"“” ').split(",")])
    names = {name: cells.get(name, "") for name in ARGUMENTS["OPL"]}
    return Example(cells.get("id", ""), _psid(cells["psid"]), passage, names, _LABELS[label], line)


def read_predictions(
    file: SourceFile, relation: str, options: Options, ledger: Ledger
) -> tuple[list[Prediction], list[Problem]]:
    usual = [column.name for column in _PREDICTION_COLUMNS]
    table = table_of(file)
    # A header of unknown names may stand above the usual eight columns, unless the user says otherwise.
    is_usual = not options["columns"] and any(_is_unknown_header(row) for row in table.rows[:3])
    declared = {**options, "columns": usual} if is_usual else options
    layout = columns_for(table, _PREDICTION_COLUMNS, declared, is_key=False, usual=usual)
    other = LOCATION if relation == "PL" else ORGANISM
    predictions, problems = [], table.problems
    ledger.unread.update(layout.unread())
    width = max(mode([len(row.cells) for row in layout.body] or [0]), len(layout.header.cells if layout.header else ()))
    last_place = max(layout.places.values(), default=0)
    for row in layout.body:
        cells = layout.cells(row)
        if '"' in "".join(row.cells):
            cells = {name: unquoted(cell) for name, cell in cells.items()}
        try:
            if len(row.cells) <= last_place or any(map(str.strip, row.cells[width:])):
                raise ValueError(f"The row has {counted(len(row.cells), 'cell')}, where the others have {width}.")
            if (confidence := decimal_number(cells["confidence"])) is None:
                raise ValueError(f"The confidence “{cells['confidence']}” is not a finite number.")
            arguments = {PROTEIN: _named(cells, "protein"), other: _named(cells, "other")}
        except ValueError as error:
            problems.append(Code.FAULTY_LINE.problem(f"{error} The prediction is left out.", file.label, row.line))
        else:
            name = cells.get("id", "")
            predictions.append(Prediction(name, arguments, confidence, cells["confidence"], file.label, row.line))
    if nameless := [each for each in predictions if not all(tokens(one.name) for one in each.arguments.values())]:
        message = f"A name is empty in {counted(len(nameless), 'prediction')}, which can match nothing."
        problems.append(Code.DOUBTFUL_VALUE.problem(message, file.label, nameless[0].line))
    return predictions, problems


def _is_unknown_header(row: TableRow) -> bool:
    """One that calls both PSIDs alike says no more than their places do."""
    return len(row.cells) == len(_PREDICTION_COLUMNS) and row.cell(2).lower() == row.cell(5).lower() == "psid"


def _named(cells: Mapping[str, str], column: str) -> Named:
    return Named(cells[column], _psid(cells[f"{column}_psid"]), _sentence(cells[f"{column}_sentence"]))


def read_sentences(file: SourceFile) -> tuple[dict[str, dict[int, str]], list[Problem]]:
    """By PSID, then by number."""
    columns = (_PSID, _SENTENCE._replace(numeric=True), Column("text", ("SENTENCE_TEXT",), required=True))
    layout = find_columns(table_of(file), columns, usual=("psid", "sentence", "text"))
    abstracts: dict[str, dict[int, str]] = {}
    problems, named = [], itemgetter("psid", "sentence", "text")
    for row in layout.body:
        psid, number, text = named(layout.cells(row))
        try:
            if abstracts.setdefault(_psid(psid), {}).setdefault(_sentence(number), text) != text:
                raise ValueError(f"Sentence {number} of {psid} is given twice.")
        except ValueError as error:
            problems.append(Code.NO_TEXT.problem(f"{error} This text is not shown.", file.label, row.line))
    return abstracts, problems


@lru_cache(maxsize=1024)
def _psid(cell: str) -> str:
    if not cell:
        raise ValueError("The PSID is empty.")
    psid = normalize("NFKC", unquoted(cell))
    number = whole_number(psid) if _AS_A_SPREADSHEET_WRITES.fullmatch(psid) else None
    return psid if number is None else str(number)


@lru_cache(maxsize=1024)
def _sentence(cell: str) -> int:
    number = whole_number(unquoted(cell.strip()))
    if number is None or number < 0:
        raise ValueError(f"The sentence id “{cell}” is not a whole number from 0.")
    return number
