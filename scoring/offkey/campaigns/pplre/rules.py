"""The four methods, as measures."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import partial

from offkey.campaigns.pplre.amend import PplrePolicy
from offkey.campaigns.pplre.notation import PplreNotation
from offkey.formats.pplre.abstracts import Abstract
from offkey.measures.relations import METHODS, judge, resemblances
from offkey.model import (
    Annotation,
    Counts,
    Explanation,
    Judgment,
    Measure,
    Phrase,
    Rules,
    ScoredRun,
    Scores,
    Side,
    precision_recall,
    ratio,
    total,
)
from offkey.model.schemes.pplre import ARGUMENTS, ELSEWHERE, SENTENCE, cell, tokens
from offkey.model.statement import Speaker
from offkey.model.wording import listed

_MOST_MENTIONS = 5


def score(counts: Counts) -> Scores:
    right = counts.tp + counts.extra.get("TN", 0)
    return {**precision_recall(counts), "accuracy": ratio(right, right + counts.fp + counts.fn)}


def _named(methods: Sequence[str]) -> str:
    return f"{'methods' if methods[1:] else 'method'} {listed(methods)}"


def _measure(number: int) -> Measure:
    name, relationship = ("full" if is_full else "partial" for is_full in METHODS[number])
    title = f"Method {number}: {name} name, {relationship} relationship"
    return Measure(f"method{number}", title, partial(judge, METHODS[number]), score)


class PplreRules(Rules):
    codes = frozenset(["yes", "no"])
    drops_equal_confidence = True
    coded_fields = frozenset([SENTENCE])

    def __init__(self, method: int, abstracts: Mapping[str, Abstract]) -> None:
        self.notation = PplreNotation(abstracts)
        self.policy = PplrePolicy()
        super().__init__([_measure(each) for each in dict.fromkeys([method, *range(len(METHODS))])])

    def scored_units(self, key: Side, run: Side) -> Iterable[str]:
        return dict.fromkeys([*key.units, *run.units])

    def tally(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
        alike = resemblances(key, run)
        judged = (judge(method, unit, key, run, alike) for method in METHODS)
        return {f"method{number}": total(each.counts for each in own) for number, own in enumerate(judged)}

    def order_rows(self, rows: Iterable[str]) -> list[str]:
        return sorted(rows)

    def claim(self, annotation: Annotation) -> Hashable:
        names = tuple(tokens(cell(annotation, name)) for name in ARGUMENTS[annotation.label])
        return names, annotation.get(SENTENCE), annotation.get(ELSEWHERE)

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        """The outcome under every method, and what the other side has that is like it."""
        key, predictions = run.annotations(judgment.unit)
        first, alike = judgment.first, resemblances(key, predictions)
        methods: defaultdict[str, list[str]] = defaultdict(list)
        for number, method in enumerate(METHODS):
            for each in judge(method, judgment.unit, key, predictions, alike):
                if first in (*each.key, *each.run) and str(number) not in methods[each.code or each.outcome]:
                    methods[each.code or each.outcome].append(str(number))
        outcomes = [
            f"{outcome} under {'every method' if len(methods) == 1 else _named(numbers)}"
            for outcome, numbers in methods.items()
        ]
        others = [each for each in alike.get(first, ()) if each not in judgment.run][:_MOST_MENTIONS]
        paragraphs: list[Phrase] = [(f"It is {'; '.join(outcomes)}.",)]
        for other in others:
            paragraphs.append((f"The {'run' if judgment.key else 'key'} says: ", Speaker(run).mention(other), "."))
        return [Explanation("Matching", tuple(paragraphs), related=tuple(others))]
