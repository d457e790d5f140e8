"""Judging one abstract.

An example has the fields organism, protein, location, sentence (its passage) and holds. A prediction has the names of
its own relation and its sentences; `elsewhere` is there if it takes a name from another abstract.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import filterfalse
from typing import NamedTuple

from offkey.model import FALSE_ALARM, HIT, MISS, NOTHING, Annotation, Cause, Counts, Judgment, Outcome
from offkey.tasks.pplre.names import alternatives, name_matches, tokens
from offkey.tasks.pplre.read import ARGUMENTS, ORGANISM, PROTEIN

SENTENCE, HOLDS, ELSEWHERE = "sentence", "holds", "elsewhere"
_REFUTED = ("negative example", "matches a negative example")

# Every judgment counts TN, so that a total of none is still shown.
_HIT, _MISS, _FALSE_ALARM, _NOTHING = (each._replace(extra={"TN": 0}) for each in (HIT, MISS, FALSE_ALARM, NOTHING))
_TRUE_NEGATIVE = Counts(extra={"TN": 1})


class Method(NamedTuple):
    full_name: bool
    full_relationship: bool

    def matches(self, prediction: Annotation, example: Annotation) -> bool:
        if prediction.get(ELSEWHERE) or (self.full_relationship and not passage(prediction) <= passage(example)):
            return False
        return all(
            name_matches(cell(prediction, name), cell(example, name), full=self.full_name, is_organism=name == ORGANISM)
            for name in ARGUMENTS[prediction.label]
        )

    @property
    def partial(self) -> "Method":
        """That of the report's OUTCOME.Partial."""
        return self._replace(full_relationship=False)


METHODS = (Method(False, False), Method(False, True), Method(True, False), Method(True, True))


def cell(annotation: Annotation, name: str) -> str:
    return str(annotation.get(name) or "")


def passage(annotation: Annotation) -> set[str]:
    return set(cell(annotation, SENTENCE).split(","))


def holds(example: Annotation) -> bool:
    return example.get(HOLDS) != "no"


def judge(method: Method, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
    alike = resemblances(key, run)
    matches: defaultdict[Annotation, list[Annotation]] = defaultdict(list)
    for prediction in run:
        for example in alike[prediction]:
            if method.matches(prediction, example):
                matches[prediction].append(example)
                matches[example].append(prediction)
    judgments = []
    for example in filter(holds, key):
        if found := matches[example]:
            best = max(found, key=lambda prediction: prediction.confidence or 0)
            judgments.append(Judgment(unit, Outcome.TP, (example,), (best,), _HIT))
        else:
            why = _nearly(method, [(each, example) for each in alike[example]]) or (Cause.MISSED, "missed")
            judgments.append(Judgment(unit, Outcome.FN, (example,), (), _MISS, *why))
    shown = {prediction for judgment in judgments for prediction in judgment.run}
    hit: set[Annotation] = set()
    for prediction in run:
        if not any(map(holds, found := matches[prediction])):
            hit.update(found)
            pairs = [(prediction, example) for example in alike[prediction] if holds(example)]
            why = _REFUTED if found else _nearly(method, pairs) or (Cause.SPURIOUS, "spurious")
            judgments.append(Judgment(unit, Outcome.FP, (), (prediction,), _FALSE_ALARM, *why))
        elif prediction not in shown:
            reason = "another prediction already earns this relation"
            judgments.append(Judgment(unit, Outcome.IGNORED, (), (prediction,), _NOTHING, reason=reason, code="DUP"))
    for example in filterfalse(holds, key):
        if example in hit:
            reason = "a negative example that an FP matches, counted there"
            judgments.append(Judgment(unit, Outcome.IGNORED, (example,), (), _NOTHING, reason=reason, code="HIT"))
        else:
            reason = "a negative example, rightly not predicted"
            judgments.append(Judgment(unit, Outcome.TN, (example,), (), _TRUE_NEGATIVE, reason=reason))
    return judgments


def resemblances(key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[Annotation, list[Annotation]]:
    """For each example and prediction, those of the other side that the most lenient method matches, in file order."""
    # Of two names that match, one has the other's rarest token, so few pairs need be tried.
    names = [(place, name) for place, each in enumerate(key) for name in alternatives(cell(each, PROTEIN))]
    having: defaultdict[str, list[int]] = defaultdict(list)
    for place, name in names:
        for token in name:
            having[token].append(place)
    known_by: defaultdict[str, list[int]] = defaultdict(list)
    for place, name in names:
        known_by[min(name, key=lambda token: len(having[token]))].append(place)
    alike: defaultdict[Annotation, list[Annotation]] = defaultdict(list)
    for prediction in run:
        name = tokens(cell(prediction, PROTEIN))
        longer = min((having[token] for token in name), key=len, default=[])
        for place in sorted({*longer, *(place for token in name for place in known_by[token])}):
            if METHODS[0].matches(prediction, key[place]):
                alike[prediction].append(key[place])
                alike[key[place]].append(prediction)
    return alike


def _nearly(method: Method, pairs: Sequence[tuple[Annotation, Annotation]]) -> tuple[str, str] | None:
    """The cause and reason, if a more lenient method would match one of the pairs."""
    for lenient, why in (
        (method.partial, (SENTENCE, "the sentence differs")),
        (method._replace(full_name=False), ("name", "a name matches only in part")),
        (METHODS[0], ("name", "the sentence differs, and a name matches only in part")),
    ):
        if lenient != method and any(lenient.matches(*pair) for pair in pairs):
            return why
    return None
