"""A table of results, described once for the screen and for every way to export it."""

import html
import math
import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from offkey.files import latex
from offkey.files.output import harmless, tsv_text
from offkey.model import Code, OffkeyError

Item = TypeVar("Item")

KINDS = {".tsv": "TSV", ".xlsx": "Workbook", ".csv": "CSV", ".md": "Markdown", ".tex": "LaTeX"}

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$]")
_LINES_IN_A_FLOAT = 42
_FLOATS_PENDING = 10
"""LaTeX stops if many more wait for a place."""
_CHARACTERS_IN_A_LINE = 72
_SHORT_COLUMN = 14


class Heading(NamedTuple, Generic[Item]):
    title: str
    value: Callable[[Item], Any]
    """Text, a number, None or, for an interval, a pair of numbers."""
    number: Callable[[Any], str] | None = None
    """How people read the value, if it is not text."""
    is_interval: bool = False
    shown: Callable[[Item], str] | None = None
    """What people read, where that says more than the value."""

    def text(self, item: Item) -> str:
        if self.shown:
            return self.shown(item)
        value = self.value(item)
        if value is None or self.number is None:
            return value or ""
        return "–".join(map(self.number, value)) if self.is_interval else self.number(value)


class Sheet(NamedTuple, Generic[Item]):
    title: str
    headings: Sequence[Heading[Item]]
    items: Sequence[Item]
    caption: str = ""

    @property
    def header(self) -> list[str]:
        return [heading.title for heading in self.headings]

    @property
    def rows(self) -> list[list[str]]:
        return [[heading.text(item) for heading in self.headings] for item in self.items]

    def alignment(self, left: str, right: str) -> list[str]:
        return [right if heading.number else left for heading in self.headings]


def as_tsv(sheet: Sheet[Any], delimiter: str = "\t") -> str:
    header, *rows = _values(sheet)
    return tsv_text(header, rows, delimiter)


def as_workbook(sheet: Sheet[Any]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    from offkey.files.workbook import LAST_ROW, LONGEST_CELL, put_text, saved

    if len(sheet.items) >= LAST_ROW:
        raise OffkeyError(f"A workbook holds at most {LAST_ROW:,} rows. Save this as TSV.", code=Code.LIMIT)
    workbook = Workbook()
    page, widths = workbook.worksheets[0], dict[int, int]()
    for line, values in enumerate(_values(sheet), 1):
        for place, value in enumerate(values, 1):
            cell = page.cell(line, place)
            if isinstance(value, int | float) and math.isfinite(value):
                cell.value = value
            elif value not in (None, ""):
                widths[place] = max(widths.get(place, 8), len(str(value)))
                if not put_text(cell, str(value)):
                    message = f"A workbook's cell holds at most {LONGEST_CELL:,} characters. Save this as TSV."
                    raise OffkeyError(message, code=Code.LIMIT)
    for cell in page[1]:
        cell.font = Font(bold=True)
    for place, width in widths.items():
        page.column_dimensions[get_column_letter(place)].width = min(width, 60) + 2
    page.freeze_panes = "A2"
    if sheet.caption:
        put_text(workbook.create_sheet("About").cell(1, 1), sheet.caption)
    return saved(workbook)


def _values(sheet: Sheet[Any]) -> Iterator[list[Any]]:
    """The header, and the rows unrounded. Each end of an interval has a column of its own."""
    headings = sheet.headings
    yield [each.title + end for each in headings for end in ((" low", " high") if each.is_interval else ("",))]
    for item in sheet.items:
        cells = ((each.value(item) or (None, None)) if each.is_interval else (each.value(item),) for each in headings)
        yield [value for values in cells for value in values]


def as_html(sheet: Sheet[Any]) -> str:
    """For the clipboard, from which a word processor takes it as a table."""
    rows = ("".join(f"<td>{html.escape(harmless(cell))}</td>" for cell in row) for row in (sheet.header, *sheet.rows))
    return f"<meta charset='utf-8'><table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def as_markdown(sheet: Sheet[Any]) -> str:
    def escaped(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", _BLANKS.sub(" ", text))

    header, *rows = (list(map(escaped, cells)) for cells in (sheet.header, *sheet.rows))
    lines = [f"| {' | '.join(cells)} |" for cells in (header, sheet.alignment("---", "--:"), *rows)]
    return "\n".join(lines) + "\n" + (f"\n{escaped(sheet.caption)}\n" if sheet.caption else "")


def as_latex(sheet: Sheet[Any]) -> str:
    """It needs the booktabs package. Long texts are wrapped, and a table too long for a page is cut into several."""
    rows = sheet.rows
    widths = _wrapped_widths(sheet, rows)
    columns = "".join(
        rf"p{{{widths[index] / _CHARACTERS_IN_A_LINE:.2f}\linewidth}}" if index in widths else side
        for index, side in enumerate(sheet.alignment("l", "r"))
    )
    pages: list[list[list[str]]] = [[]]
    used = 0
    for row in rows:
        height = max((math.ceil(1.2 * len(row[index]) / width) for index, width in widths.items()), default=1) or 1
        if used and used + height > _LINES_IN_A_FLOAT:
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += height
    lines = []
    for number, page in enumerate(pages):
        header, *body = (_latex_row(cells, widths) for cells in (sheet.header, *page))
        caption = latex.escaped(f"{sheet.title}, continued." if number else f"{sheet.title}. {sheet.caption}".strip())
        lines += [r"\clearpage"] if number and not number % _FLOATS_PENDING else []
        lines += [r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header]
        lines += [r"\midrule", *body, r"\bottomrule", r"\end{tabular}", rf"\caption{{{caption}}}", r"\end{table}"]
    text = "\n".join(lines) + "\n"
    return f"{latex.UNICODE_DEFINITION}\n{text}" if latex.UNICODE_COMMAND in text else text


def _latex_row(cells: Sequence[str], wrapped: Container[int]) -> str:
    """`\\raggedright` gives `\\\\` another meaning."""
    spelt = ((r"\raggedright " if index in wrapped else "") + latex.escaped(cell) for index, cell in enumerate(cells))
    return " & ".join(spelt) + (r" \tabularnewline" if wrapped else r" \\")


def _wrapped_widths(sheet: Sheet[Any], rows: Sequence[Sequence[str]]) -> dict[int, int]:
    """In characters, for the columns of long texts, which share what the others leave of a line."""
    widths = [max(map(len, cells)) for cells in zip(sheet.header, *rows, strict=True)]
    long = {index: width for index, width in enumerate(widths) if width > _SHORT_COLUMN}
    long = {index: width for index, width in long.items() if not sheet.headings[index].number}
    room = _CHARACTERS_IN_A_LINE - 2 * len(widths) - (sum(widths) - sum(long.values()))
    if sum(long.values()) <= room:
        return {}
    shares = {index: math.sqrt(width) for index, width in long.items()}
    return {index: max(int(room * share / sum(shares.values())), _SHORT_COLUMN) for index, share in shares.items()}


def content_for(sheet: Sheet[Any], target: Path) -> bytes | str:
    """As the file's name ends, and otherwise as TSV."""
    match target.suffix.lower():
        case ".xlsx":
            return as_workbook(sheet)
        case ".md":
            return as_markdown(sheet)
        case ".tex":
            return as_latex(sheet)
    # Spreadsheets take a file for UTF-8 only if it starts with a byte order mark.
    return "\ufeff" + as_tsv(sheet, "," if target.suffix.lower() == ".csv" else "\t")


FORMATS: Mapping[str, Callable[[Sheet[Any]], str]] = {"tsv": as_tsv, "markdown": as_markdown, "latex": as_latex}
