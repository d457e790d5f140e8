"""Tables as TSV, Markdown and LaTeX."""

from offkey.files.sheets import Heading, Sheet, as_latex, as_markdown, as_tsv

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
