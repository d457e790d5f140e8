"""The commands as functions. Their keywords are the commands' options, with `_` for `-`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from offkey.campaigns import loading
from offkey.corpus.request import Plan
from offkey.library.evaluation import Evaluation
from offkey.model import Evaluation as Loaded
from offkey.model import Inputs, OffkeyError, Option, Problem
from offkey.model.records import account_record, count_records, problem_record, row_record
from offkey.model.scoring import TALLY
from offkey.model.workers import MOST_WORKERS

if TYPE_CHECKING:
    from pandas import DataFrame


def evaluate(key: Any, *runs: Any, names: Sequence[str] = (), workers: int = 1, **options: Any) -> Evaluation:
    """Score runs against a key. Each is a path, or data in memory. `names` has one for each run.

    The other keywords are the options of `offkey score`; one that Python reserves takes a final `_`. Raises OffkeyError
    when nothing can be scored. Lesser faults are in the result's `problems`.
    """
    if not (isinstance(workers, int) and 1 <= workers <= MOST_WORKERS):
        raise OffkeyError(f"`workers` takes a number from 1 to {MOST_WORKERS}.")
    if isinstance(names, str) or (names and len(set(names)) != len(runs)) or len(set(names)) < len(names):
        raise OffkeyError("`names` takes a list with a different name for each run.")
    inputs = _inputs(key, runs, options)._replace(names=tuple(map(str, names)))
    loaded = loading.load(inputs, plan=Plan(workers, lambda: [TALLY]))
    return Evaluation(**{**vars(loaded), "further_problems": _OffsetProblems(loaded)})


def compare(
    key: Any, *runs: Any, statistic: str | None = None, alpha: float = 0.05, shuffles: int = 9_999, **options: Any
) -> DataFrame:
    """A line for each run: its scores with intervals, its rank, and what it fixed and broke against the first."""
    from offkey.analysis.runs.comparison import Comparison
    from offkey.analysis.runs.ranking import Test

    if len(runs) < 2 or not 0 < alpha < 1 or shuffles < 1:
        raise OffkeyError("Give a key and two runs or more, with `alpha` between 0 and 1 and `shuffles` above 0.")
    evaluation = evaluate(key, *runs, **options)
    comparison = Comparison(evaluation.runs, test=Test(statistic, alpha, shuffles))
    standings = {each.run: each for each in comparison.ranking.standings}
    against_first = {pair.b: pair for pair in comparison.ranking.pairs if pair.a is evaluation.runs[0]}
    records = []
    for run in evaluation.runs:
        record = {
            "name": run.name,
            "rank": standings[run].rank,
            **row_record(run.headline),
            "incomplete": run.incomplete,
        }
        for score, (low, high) in standings[run].intervals.items():
            record |= {f"{score}_low": low, f"{score}_high": high}
        if pair := against_first.get(run):
            record |= {"p": pair.p, "p_corrected": pair.corrected}
            record |= {name: change.amount for name, change in comparison.changes(pair)._asdict().items()}
        records.append(record)
    problems = [*evaluation.problems, *comparison.ranking.problems]
    return _frame(records, problems, signature=comparison.signature(evaluation))


def agree(*paths: str | os.PathLike[str], **options: Any) -> DataFrame:
    """A line for each pair of annotators. Give a project, or a path for each. The overall figures are in `attrs`."""
    from offkey.analysis.agreement.measuring import measure_agreement

    if not paths or not all(isinstance(each, str | os.PathLike) for each in paths):
        raise OffkeyError("Give the path of a project, or a path for each annotator.")
    agreement = measure_agreement(_inputs(None, (), options)._replace(team=tuple(map(str, paths))))
    records = [
        {
            "a": pair.first,
            "b": pair.second,
            "documents": pair.documents,
            **row_record(pair.overall),
            "overlap_f1": pair.overlap_f1.value,
            "cohen_kappa": pair.kappa.value,
        }
        for pair in agreement.pairs
    ]
    _, _, kappa, alpha = agreement.overall
    overall = {
        "mean_pairwise_f1": agreement.mean_f1.value,
        "fleiss_kappa": kappa.value,
        "krippendorff_alpha": alpha.value,
    }
    return _frame(records, agreement.problems, **overall)


def inspect(given: Any, **options: Any) -> DataFrame:
    """A line for each layer, each label, and each kind of thing that is kept or not read. `attrs` has the account."""
    side, labels = loading.inspect(_inputs(given, (), options))
    return _frame(count_records(side.account, labels), side.problems, **account_record(side.account))


def _inputs(key: Any, runs: Sequence[Any], options: Mapping[str, Any]) -> Inputs:
    named = {name.removesuffix("_"): value for name, value in options.items()}
    shared = {name: named.pop(name, None) for name in ("text", "task", "measure", "encoding", "key_format")}
    documents, run_format = (
        Option("documents", "texts", "").parse(named.pop("documents", ())),
        named.pop("run_format", None),
    )
    # What a generator gave is kept, for `view` and for pickling.
    key, *given = (list(each) if isinstance(each, Iterator) else each for each in (key, *runs))
    return Inputs(key, tuple(given), documents=documents, options=named, **shared).with_run_format(run_format)


def _frame(records: Sequence[Mapping[str, Any]], problems: Sequence[Problem], **about: Any) -> DataFrame:
    from pandas import DataFrame

    frame = DataFrame(records)
    frame.attrs = {**about, "problems": list(map(problem_record, problems))}  # type: ignore[dict-item]
    return frame


class _OffsetProblems:
    """Checks the offsets when the problems are first asked for, as that takes time."""

    def __init__(self, evaluation: Loaded) -> None:
        self._evaluation = evaluation
        self._problems: list[Problem] | None = None

    def __call__(self) -> list[Problem]:
        from offkey.offsets.checking import with_offsets_checked

        if self._problems is None:
            self._problems = with_offsets_checked(self._evaluation).problems
        return self._problems
