"""How verdicts change a key of time expressions: an expression comes and goes with all its parts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from offkey.campaigns.intervals.notation import IntervalNotation
from offkey.campaigns.quirks import quirk_note
from offkey.measures.intervals.comparison import Comparison, Credit
from offkey.measures.intervals.context import Context, Quirk
from offkey.measures.intervals.explain import explain
from offkey.measures.intervals.expression import Status
from offkey.measures.intervals.judge import judgments
from offkey.measures.intervals.scate import Interpreter
from offkey.measures.verdicts import Ruling, VerdictPolicy
from offkey.model import (
    Annotation,
    Code,
    Counts,
    Edits,
    Explanation,
    Judgment,
    Measure,
    Outcome,
    Problem,
    Rules,
    ScoredRun,
    total,
)
from offkey.model.annotation import parts_of
from offkey.model.rules import counts_by_label
from offkey.model.timeline import Bar, Interval
from offkey.model.wording import counted, listed

MEASURE = "intervals"

_MOST_DRAWN = 10


class IntervalPolicy(VerdictPolicy):
    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        """A part that was left behind would become an expression of its own, and be scored."""
        edits = super().amend(ruling, key)
        old = {part for whole in edits.replaced for part in parts_of(whole)}
        staying = [*filter(None, edits.replaced.values()), *(each for each in key if each not in old and each.links)]
        needed = {part.fingerprint for whole in staying for part in parts_of(whole)} if old else set()
        unused = dict.fromkeys(each for each in key if each in old and each.fingerprint not in needed)
        return edits._replace(replaced={**unused, **edits.replaced})

    def counterpart(self, annotation: Annotation, key: Sequence[Annotation]) -> Annotation | None:
        """A part that only looks like one of the key's would give the expression another meaning."""
        return None


class IntervalRules(Rules):
    tabulates_fields = True
    needs_every_unit = True
    policy = IntervalPolicy()

    def __init__(self, times: Mapping[str, Interval], domains: Mapping[str, str]) -> None:
        super().__init__([Measure(MEASURE, "Interval overlap", self._judge, scorer="timenorm")])
        self.notation = IntervalNotation(times)
        self._times, self._domains = times, domains
        self._compared = lru_cache(maxsize=512)(lambda unit, key, run: Comparison(key, run, times.get(unit)))

    def comparison(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Comparison:
        return self._compared(unit, tuple(key), tuple(run))

    def group_of(self, unit: str) -> str:
        return self._domains.get(unit, "")

    def tally(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
        """A label whose expressions are all left out gets no row, and TimeML shares no labels with the key."""
        comparison = self.comparison(unit, key, run)
        scored = (each for each in judgments(unit, comparison) if each.outcome is not Outcome.IGNORED)
        by_label = {} if comparison.is_timeml else counts_by_label(scored)
        return {MEASURE: comparison.counts, **{f"{MEASURE}:{label}": counts for label, counts in by_label.items()}}

    def bars(self, judgment: Judgment) -> Sequence[Bar]:
        interpreter = Interpreter(self.document_time(judgment), Context())

        def intervals(values: Sequence[str | Annotation]) -> list[Interval]:
            expressions = (
                interpreter.expression(each) for each in values[:_MOST_DRAWN] if isinstance(each, Annotation)
            )
            return [interval for expression in expressions for interval in expression.intervals]

        # An expression that is judged alone may still have been scored against others.
        sides = judgment.parts[0] if judgment.parts else judgment
        keys = [Bar("key", *interval) for interval in intervals(sides.key)]
        return keys + [Bar("run", *interval) for interval in intervals(sides.run)]

    def document_time(self, judgment: Judgment) -> Interval | None:
        return self._times.get(judgment.unit)

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        comparison = self.comparison(judgment.unit, *run.annotations(judgment.unit))
        return list(explain(run, judgment, comparison, self.document_time(judgment)))

    def remarks(self, run: ScoredRun) -> Iterable[Problem]:
        compared = {unit: self.comparison(unit, *run.annotations(unit)) for unit in run.units}
        yield from _left_out("key", run.key.path, [each.key for each in compared.values()])
        yield from _left_out("run", run.side.path, [each.run for each in compared.values()])
        for quirk in Quirk:
            mended = {unit: each.without(quirk) for unit, each in compared.items() if quirk in each.context.met}
            if mended:
                yield from quirk_note(run, quirk, total(each.counts for each in (compared | mended).values()))

    def _judge(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
        return list(judgments(unit, self.comparison(unit, key, run)))


def _left_out(side: str, path: str, documents: Iterable[Mapping[Annotation, Credit]]) -> Iterator[Problem]:
    statuses = Counter(credit.expression.status for credits in documents for credit in credits.values())
    kinds = {
        Status.UNDEFINED: "undefined",
        Status.ERROR: "in error",
        Status.NOT_AN_INTERVAL: "not an interval",
        Status.NO_DOCUMENT_TIME: "lacking a document time",
    }
    if parts := [f"{statuses[status]:,} {words}" for status, words in kinds.items() if statuses[status]]:
        message = (
            f"Beside the {side}'s {counted(statuses[Status.SCORED], 'scored expression')}, others are left out of "
            f"every count: {listed(parts)}. Each is listed as an ignored judgment, with its reason."
        )
        yield Code.LEFT_OUT.problem(message, path)
