"""The two tables of NIST's report: the segments' languages are the rows, and the targets the columns."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from offkey.measures.detection.cost import error_rates, mean_rate, names
from offkey.model import Counts
from offkey.model.measure import Grid
from offkey.model.schemes.lre import OUT_OF_SET


def nist_tables(by_target: Mapping[str, Counts]) -> list[Grid]:
    targets = list(by_target)
    extras = [counts.extra for counts in by_target.values()]
    truths = [truth for truth in (*targets, OUT_OF_SET) if any(names(truth, False).trials in each for each in extras)]
    rates = [error_rates(extra, targets) for extra in extras]

    def cells(value: Callable[[float, float], float]) -> dict[str, Sequence[float | None]]:
        return {
            truth: [
                None if target == truth else value(misses, mean_rate(extra, [truth], False))
                for target, extra, (misses, _) in zip(targets, extras, rates, strict=True)
            ]
            for truth in truths
        }

    errors = cells(lambda misses, false_alarms: false_alarms)
    errors["Pmiss(Lt)"] = [misses for misses, _ in rates]
    errors["Avg Pfa(Lt)"] = [mean_rate(extra, targets, False) for extra in extras]
    errors["Avg Pfa(Lt+Lo)"] = [false_alarms for _, false_alarms in rates]
    costs = cells(lambda misses, false_alarms: (misses + false_alarms) / 2)
    costs["Avg Cost(Lt)"] = [sum(pair) / 2 for pair in rates]
    axes = "by the segment's language Ln (rows) and the target Lt (columns)"
    return [
        _with_means(Grid("error_rates", f"Error rates Pfa(Lt,Ln), {axes}", targets, errors)),
        _with_means(Grid("costs", f"Costs C(Lt,Ln), {axes}", targets, costs)),
    ]


def _with_means(grid: Grid) -> Grid:
    """Among them are the averages that NIST prints under each table."""
    rows = {
        name: [*cells, fmean([each for each in cells if each is not None] or [0])] for name, cells in grid.rows.items()
    }
    return grid._replace(columns=[*grid.columns, "mean"], rows=rows)
