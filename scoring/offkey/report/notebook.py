"""An evaluation in a notebook's cell: its scores, and its first differences in their words."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from offkey.model import Evaluation, Judgment, ScoredRun, Severity, Span
from offkey.model.statement import Speaker
from offkey.offsets.snippets import Stretch, passage
from offkey.report.tables import main_scores_sheet
from offkey.report.templates import template

_MOST_RUNS, _MOST_DIFFERENCES, _MOST_PROBLEMS, _MOST_ROWS = 6, 20, 5, 40
_CONTEXT, _LONGEST, _MOST_STRETCHES = 45, 200, 9


class _Difference(NamedTuple):
    judgment: Judgment
    statement: str
    passages: list[tuple[str, list[Stretch]]]
    """The key's as `fn` and the run's as `fp`."""


def notebook_html(evaluation: Evaluation) -> str:
    """It has no script, and fetches nothing."""
    problems = [each for each in evaluation.problems if each.severity is not Severity.NOTE]
    runs = [
        {
            "run": run,
            "scores": (sheet := main_scores_sheet(run))._replace(items=sheet.items[:_MOST_ROWS]),
            "differences": list(islice(_differences(run), _MOST_DIFFERENCES + 1)),
        }
        for run in evaluation.runs[:_MOST_RUNS]
    ]
    return template("notebook.html").render(
        evaluation=evaluation,
        runs=runs,
        most=_MOST_DIFFERENCES,
        problems=sorted(problems, key=lambda each: each.severity is not Severity.ERROR)[:_MOST_PROBLEMS],
        more_problems=max(len(problems) - _MOST_PROBLEMS, 0),
    )


def _with_cuts_marked(spans: Sequence[Span], text: str) -> list[Stretch]:
    """The context goes by characters, so it may begin or end within a word."""
    stretches = list(passage(spans, text, _CONTEXT))
    if stretches and min(each.start for each in spans) > _CONTEXT:
        stretches[0] = Stretch(f"…{stretches[0].text.split(' ', 1)[-1]}")
    if stretches and max(each.end for each in spans) + _CONTEXT < len(text):
        stretches[-1] = Stretch(f"{stretches[-1].text.rsplit(' ', 1)[0]}…")
    return stretches


def _differences(run: ScoredRun) -> Iterator[_Difference]:
    for judgment in (each for unit in run.units for each in run.judgments(unit) if each.differs):
        passages = []
        for kind, side in (("fn", judgment.key), ("fp", judgment.run)):
            text = run.quick_text(side[0].document) if side else None
            if text and (spans := run.rules.notation.extent(side[0], text)):
                stretches = islice(_with_cuts_marked(spans, text), _MOST_STRETCHES)
                passages.append((kind, [each._replace(text=each.text[:_LONGEST]) for each in stretches]))
        yield _Difference(judgment, str(Speaker(run).judgment(judgment)), passages)
