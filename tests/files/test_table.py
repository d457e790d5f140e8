import csv
import io
import random

import pytest
from openpyxl import Workbook

from offkey.files.columns import Column, ColumnsNeeded, by_header, columns_for, find_columns
from offkey.files.source import SourceFile
from offkey.files.table import decimal_number, read_table, whole_number
from offkey.model import OffkeyError

COLUMNS = [
    Column("document", ("filename",), required=True),
    Column("start", ("off0",), required=True, numeric=True),
    Column("end", ("off1",), required=True, numeric=True),
    Column("text"),
]
USUAL = ["document", "start", "end", "text"]


def table(content, name="t.tsv", **options):
    data = content.encode() if isinstance(content, str) else content
    return read_table(SourceFile((name,), name, content=data), **options)


def records(layout):
    return [(row.line, *(row.cell(layout.places.get(name)) for name in USUAL)) for row in layout.body]


@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_reads_what_a_csv_writer_writes(delimiter, quoting):
    texts = ['say "no"', "a,b;c", "two\nlines", "a\tb", "NA", '"', "", "end\n"]
    rows = [USUAL, *(["d", "1", "2", text] for text in texts)]
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, quoting=quoting).writerows(rows)
    read = table(buffer.getvalue())
    assert [row.cells for row in read.rows] == rows
    assert [row.line for row in read.rows] == [1, 2, 3, 4, 6, 7, 8, 9, 10]


def test_quotes_between_tabs_are_text_unless_a_writer_needed_them():
    read = table('d\t1\t2\t"North\nd\t3\t4\tStar"\nd\t1\t4\t"North Star"\nd\t1\t4\t"a ""b"""\n')
    assert [row.cells[3] for row in read.rows] == ['"North', 'Star"', '"North Star"', 'a "b"']
    assert read.rows[3].written[3] == '"a ""b"""'
    assert table('d\t"a ""b"""', quoting=False).rows[0].cells[1] == '"a ""b"""'


def test_title_blank_rows_letter_case_and_a_repeated_header():
    content = "sep=;\nMy run, final\n;;\nOff1;FILE NAME; off0 \n\n2,0;d;1\nOff1;FILE NAME; off0 \n4;e;3\n"
    assert records(find_columns(table(content), COLUMNS)) == [(6, "d", "1", "2,0", ""), (8, "e", "3", "4", "")]


def test_without_a_header_the_usual_order_holds_and_a_bad_first_row_is_kept():
    layout = find_columns(table("d\tx\t2\nd\t3\t4\n"), COLUMNS, usual=USUAL)
    assert records(layout) == [(1, "d", "x", "2", ""), (2, "d", "3", "4", "")]


@pytest.mark.parametrize(
    "declared", [["document=C", "start=a", "end=b"], ["document=3", "start=1", "end=2"], ["start", "end", "document"]]
)
def test_unknown_headers_must_be_declared(declared):
    unknown = table("a,b,c\n1,2,d\n")
    with pytest.raises(ColumnsNeeded, match=r"t\.tsv:1: .*--columns document=N") as caught:
        find_columns(unknown, COLUMNS, usual=USUAL)
    assert [row.cells for row in caught.value.preview] == [["a", "b", "c"], ["1", "2", "d"]]
    assert records(find_columns(unknown, COLUMNS, declared)) == [(2, "d", "1", "2", "")]


def test_a_declaration_need_only_add_to_the_header():
    layout = find_columns(table("story,start,end,text\nd,1,2,x\n"), COLUMNS, ["document=story"])
    assert records(layout) == [(2, "d", "1", "2", "x")]


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        (["document=9"], "columns 1 to 3"),
        (["document=z"], "No header has “z”"),
        (["colour=1"], "Choose from"),
        (["document=1"], "holds start and end"),
        (["document", "start", "end"], "no numbers"),
    ],
)
def test_wrong_declarations_are_explained(declared, message):
    with pytest.raises(OffkeyError, match=message):
        find_columns(table("1,2,d\n"), COLUMNS, declared)


def test_columns_serve_the_key_only_where_its_own_header_does_not():
    options = {"columns": ["start", "end", "document"], "key_columns": ()}
    for content in ("document,start,end\nd,1,2", "\n1,2,d", "\nd,1,2"):
        assert records(columns_for(table(content), COLUMNS, options, True, USUAL)) == [(2, "d", "1", "2", "")]


def test_workbook_reads_the_sheet_that_suits():
    workbook, stream = Workbook(), io.BytesIO()
    workbook.active.append(["Notes"])
    sheet = workbook.create_sheet("Spans")
    for row in ([], USUAL, [7, 1.0, 2, None]):
        sheet.append(row)
    workbook.save(stream)
    read = table(stream.getvalue(), "t.xlsx", suits=lambda each: by_header(each, COLUMNS))
    assert records(find_columns(read, COLUMNS)) == [(3, "7", "1", "2", "")]
    assert read.other_sheets == ("Sheet",)
    with pytest.raises(OffkeyError, match="cannot be read as an"):
        table(stream.getvalue()[:-40], "t.xlsx")


def test_numbers():
    wholes = {"12": 12, " 12.0 ": 12, "12,00": 12, "-3": -3, "1,234": 1234, "1 234": 1234, "1.2E+02": 120}
    assert {cell: whole_number(cell) for cell in wholes} == wholes
    assert {whole_number(cell) for cell in ("1.000", "1.5", "", "x", "nan", "1_0", "²", "9" * 5000)} == {None}
    assert [decimal_number(cell) for cell in ("0,5", "50%", "-1e2", "nan", "1e999")] == [0.5, 0.5, -100, None, None]


def test_no_text_breaks_the_reader():
    rng = random.Random(1)
    for _ in range(1500):
        content = "".join(rng.choices(['"', '"', "\t", ",", ";", "\n", "\r", " ", "1", "start", "end", "d"], k=25))
        read = table(content)
        assert all(
            read.delimiter.join(row.written) in content.replace("\r\n", "\n").replace("\r", "\n") for row in read.rows
        )
        try:
            find_columns(read, COLUMNS, rng.choice([(), ["document=1", "start=2", "end=end"]]), USUAL)
        except OffkeyError as error:
            assert error.problem.file == "t.tsv"
