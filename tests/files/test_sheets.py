"""Tables as TSV, a workbook, Markdown and LaTeX."""

import io

import pytest
from openpyxl import load_workbook

from offkey.files.latex import PRINTABLE
from offkey.files.sheets import Heading, Sheet, as_latex, as_markdown, as_tsv, as_workbook
from tests.support.latex import compiled

SHEET = Sheet(
    "Scores",
    [
        Heading("Run", lambda item: item[0]),
        Heading("F1", lambda item: item[1], "{:.2f}".format),
        Heading("95%", lambda item: item[2], "{:.1f}".format, is_interval=True),
    ],
    [("=a_b|<i>\n\\input{x} & 5%", 0.125, (0.1, 0.75)), ("[x]", None, (0, 0))],
    "At p ≤ 0.05.",
)


def test_tsv_is_unrounded_and_holds_no_formula():
    assert as_tsv(SHEET) == (
        'Run\tF1\t95% low\t95% high\n"\'=a_b|<i>\n\\input{x} & 5%"\t0.125\t0.1\t0.75\n[x]\t\t0\t0\n'
    )


def test_markdown_keeps_names_as_text():
    assert as_markdown(SHEET).splitlines() == [
        "| Run | F1 | 95% |",
        "| --- | --: | --: |",
        r"| =a\_b\|\<i\> \\input{x} \& 5% | 0.12 | 0.1–0.8 |",
        r"| \[x\] |  | 0.0–0.0 |",
        "",
        "At p ≤ 0.05.",
    ]


def test_latex_keeps_names_as_text():
    assert as_latex(SHEET).splitlines()[2:-1] == [
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"Run & F1 & 95\% \\",
        r"\midrule",
        r"=a\_b\textbar{}\textless{}i\textgreater{} \textbackslash{}input\{x\} \& 5\% & 0.12 & 0.1--0.8 \\",
        r"{[}x{]} &  & 0.0--0.0 \\",
        r"\bottomrule",
        r"\end{tabular}",
        r"\caption{Scores. At p $\leq$ 0.05.}",
    ]


def test_a_workbook_has_numbers_as_numbers_and_no_formula():
    rows = list(load_workbook(io.BytesIO(as_workbook(SHEET))).worksheets[0].iter_rows())
    assert [cell.value for cell in rows[1]] == [SHEET.items[0][0], 0.125, 0.1, 0.75]
    assert rows[1][0].data_type == "s"


def texts(*cells):
    return Sheet("T", [Heading("Text", str), Heading("n", len, str)], cells)


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_any_text_compiles(engine, tmp_path):
    odd = ["".join(map(chr, range(0x180))), PRINTABLE, "αβλω ✓☑∅○⚠␣↵↓→", "中文 😀 שלום \ud800", "[1] * ^^41", "a--b"]
    printed = compiled([as_latex(SHEET), as_latex(texts(*odd))], tmp_path, engine)
    assert "a--b" in printed
    assert r"\input{x} & 5%" in printed
    assert engine != "pdflatex" or "U+4E2D" in printed


def test_a_long_table_of_long_texts_loses_no_row_off_the_page(tmp_path):
    printed = compiled([as_latex(texts(*(f"row{n}x {'long words ' * 12}end{n}x" for n in range(900))))], tmp_path)
    assert all(f"row{n}x" in printed and f"end{n}x" in printed for n in range(900))
