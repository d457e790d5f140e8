"""Judging one abstract.

An example has the fields organism, protein, location, sentence (its passage) and holds. A prediction has the names of
its own relation and its sentences; `elsewhere` is there if it takes a name from another abstract.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from offkey.model import FALSE_ALARM, HIT, MISS, NOTHING, Annotation, Counts, Judgment, Outcome
from offkey.model.schemes.pplre import (
    ARGUMENTS,
    ELSEWHERE,
    ORGANISM,
    PROTEIN,
    SENTENCE,
    alternatives,
    cell,
    holds,
    name_matches,
    passage,
    tokens,
)

_REFUTED = ("negative example", "matches a negative example")

# Every judgment counts TN, so that a total of none is still shown.
_HIT, _MISS, _FALSE_ALARM, _NOTHING = (each._replace(extra={"TN": 0}) for each in (HIT, MISS, FALSE_ALARM, NOTHING))
_TRUE_NEGATIVE = Counts(extra={"TN": 1})


class Method(NamedTuple):
    full_name: bool
    full_relationship: bool

    def allows(self, strictest: "Method") -> bool:
        """Whether it matches a pair that `strictest` just does."""
        return self.full_name <= strictest.full_name and self.full_relationship <= strictest.full_relationship

    @property
    def partial(self) -> "Method":
        """That of the report's OUTCOME.Partial."""
        return self._replace(full_relationship=False)


METHODS = (Method(False, False), Method(False, True), Method(True, False), Method(True, True))

Resemblances = Mapping[Annotation, Mapping[Annotation, Method]]
"""For each example and prediction, what it matches on the other side, in file order, and by which method at best."""


def strictest_match(prediction: Annotation, example: Annotation) -> Method | None:
    ours: Mapping[str, Any] = dict(prediction.fields)
    theirs: Mapping[str, Any] = dict(example.fields)
    is_full = True
    for name in ARGUMENTS[prediction.label]:
        if not name_matches(ours[name], theirs[name], full=True):
            is_full = False
            if not name_matches(ours[name], theirs[name], full=False, is_organism=name == ORGANISM):
                return None
    is_in_passage = ours[SENTENCE] == theirs[SENTENCE] or passage(prediction) <= passage(example)
    return None if ELSEWHERE in ours else Method(is_full, is_in_passage)


def resemblances(key: Sequence[Annotation], run: Sequence[Annotation]) -> Resemblances:
    # Of two names that match, one has the other's rarest token, so few pairs need be tried.
    names = [(place, name) for place, each in enumerate(key) for name in alternatives(cell(each, PROTEIN))]
    having: defaultdict[str, list[int]] = defaultdict(list)
    for place, name in names:
        for token in name:
            having[token].append(place)
    known_by: defaultdict[str, list[int]] = defaultdict(list)
    for place, name in names:
        known_by[min(name, key=lambda token: len(having[token]))].append(place)
    alike: dict[Annotation, dict[Annotation, Method]] = {each: {} for each in (*key, *run)}
    for prediction in run:
        name = tokens(cell(prediction, PROTEIN))
        longer = min((having[token] for token in name), key=len, default=[])
        for place in sorted({*longer, *(place for token in name for place in known_by[token])}):
            if method := strictest_match(prediction, key[place]):
                alike[prediction][key[place]] = alike[key[place]][prediction] = method
    return alike


def judge(
    method: Method, unit: str, key: Sequence[Annotation], run: Sequence[Annotation], alike: Resemblances | None = None
) -> list[Judgment]:
    """`alike` saves work where several methods judge one unit."""
    alike = alike or resemblances(key, run)
    true = {example: None for example in key if holds(example)}
    judgments = []
    for example in true:
        if found := [each for each, strictest in alike[example].items() if method.allows(strictest)]:
            best = max(found, key=lambda prediction: prediction.confidence or 0)
            judgments.append(Judgment(unit, Outcome.TP, (example,), (best,), _HIT))
        else:
            judgments.append(
                _because(Judgment.missed(unit, (example,), _MISS), _nearly(method, alike[example].values()))
            )
    shown = {prediction for judgment in judgments for prediction in judgment.run}
    hit: set[Annotation] = set()
    for prediction in run:
        found = [each for each, strictest in alike[prediction].items() if method.allows(strictest)]
        if true.keys().isdisjoint(found):
            hit.update(found)
            near = [strictest for each, strictest in alike[prediction].items() if each in true]
            why = _REFUTED if found else _nearly(method, near)
            judgments.append(_because(Judgment.spurious(unit, (prediction,), _FALSE_ALARM), why))
        elif prediction not in shown:
            reason = "another prediction already earns this relation"
            judgments.append(Judgment(unit, Outcome.IGNORED, (), (prediction,), _NOTHING, reason=reason, code="DUP"))
    for example in key:
        if example in hit:
            reason = "a negative example that an FP matches, counted there"
            judgments.append(Judgment(unit, Outcome.IGNORED, (example,), (), _NOTHING, reason=reason, code="HIT"))
        elif example not in true:
            reason = "a negative example, rightly not predicted"
            judgments.append(Judgment(unit, Outcome.TN, (example,), (), _TRUE_NEGATIVE, reason=reason))
    return judgments


def _because(judgment: Judgment, why: tuple[str, str] | None) -> Judgment:
    return replace(judgment, cause=why[0], reason=why[1]) if why else judgment


def _nearly(method: Method, near: Collection[Method]) -> tuple[str, str] | None:
    """The cause and reason, given the more lenient methods that would have found a match."""
    if not near:
        return None
    if any(each.full_name >= method.full_name for each in near):
        return SENTENCE, "the sentence differs"
    if any(each.full_relationship >= method.full_relationship for each in near):
        return "name", "a name matches only in part"
    return "name", "the sentence differs, and a name matches only in part"
