"""A table of results, described once for the screen, TSV, Markdown and LaTeX."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from offkey.files.output import tsv_text

Item = TypeVar("Item")

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$]")
_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"–": "--", "−": "$-$", "≤": r"$\leq$", "≥": r"$\geq$", "→": r"$\rightarrow$", "↵": r"$\hookleftarrow$"}
)


class Heading(NamedTuple, Generic[Item]):
    title: str
    value: Callable[[Item], Any]
    """Text, a number, None or, for an interval, a pair of numbers."""
    number: Callable[[Any], str] | None = None
    """How people read the value, if it is not text."""
    is_interval: bool = False

    def text(self, item: Item) -> str:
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


def as_tsv(sheet: Sheet[Any]) -> str:
    """Unrounded, with each end of an interval in a column of its own."""
    header = [each.title + end for each in sheet.headings for end in ((" low", " high") if each.is_interval else ("",))]
    rows = (
        [part for each in sheet.headings for part in (each.value(item) if each.is_interval else [each.value(item)])]
        for item in sheet.items
    )
    return tsv_text(header, rows)


def as_markdown(sheet: Sheet[Any]) -> str:
    def escaped(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", _BLANKS.sub(" ", text))

    header, *rows = (list(map(escaped, cells)) for cells in (sheet.header, *sheet.rows))
    lines = [f"| {' | '.join(cells)} |" for cells in (header, sheet.alignment("---", "--:"), *rows)]
    return "\n".join(lines) + "\n" + (f"\n{escaped(sheet.caption)}\n" if sheet.caption else "")


def as_latex(sheet: Sheet[Any]) -> str:
    """It needs the booktabs package."""

    def escaped(text: str) -> str:
        return _BLANKS.sub(" ", text).translate(_LATEX)

    header, *rows = (" & ".join(map(escaped, cells)) + r" \\" for cells in (sheet.header, *sheet.rows))
    tabular = [rf"\begin{{tabular}}{{{''.join(sheet.alignment('l', 'r'))}}}", r"\toprule", header, r"\midrule", *rows]
    caption = rf"\caption{{{escaped(f'{sheet.title}. {sheet.caption}'.strip())}}}"
    lines = [r"\begin{table}", r"\centering", *tabular, r"\bottomrule", r"\end{tabular}", caption, r"\end{table}"]
    return "\n".join(lines) + "\n"


FORMATS: Mapping[str, Callable[[Sheet[Any]], str]] = {"tsv": as_tsv, "markdown": as_markdown, "latex": as_latex}
