"""The rules of DrugProt's scorer."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeAlias

from offkey.campaigns.quirks import quirk_note
from offkey.measures.structures.relations import Matching, judge_relations
from offkey.model import HIT, NOTHING, Annotation, Counts, Judgment, Outcome, Problem, ScoredRun, Side
from offkey.model.schemes.structures import relation_fields

NAME = "relations-drugprot"
TYPES = frozenset(
    [
        "ACTIVATOR",
        "AGONIST",
        "AGONIST-ACTIVATOR",
        "AGONIST-INHIBITOR",
        "ANTAGONIST",
        "DIRECT-REGULATOR",
        "INDIRECT-DOWNREGULATOR",
        "INDIRECT-UPREGULATOR",
        "INHIBITOR",
        "PART-OF",
        "PRODUCT-OF",
        "SUBSTRATE",
        "SUBSTRATE_PRODUCT-OF",
    ]
)
_CHEMICAL, _GENE = "CHEMICAL", "GENE"

_Pair: TypeAlias = tuple[str, str, str]
"""A document, a chemical's id and a gene's."""


class DrugProt:
    """The scorer gives each document's last chemical and gene the same slot as the next one's first."""

    def __init__(self, entities: Mapping[str, Mapping[str, Annotation]]) -> None:
        edges = []
        for name in sorted(entities):
            chemicals, genes = (
                [a.id for a in entities[name].values() if a.label.startswith(kind)] for kind in (_CHEMICAL, _GENE)
            )
            if chemicals and genes:
                edges.append(((name, chemicals[0], genes[0]), (name, chemicals[-1], genes[-1])))
        self._slots: dict[_Pair, _Pair] = {}
        for (_, last), (first, _) in pairwise(edges):
            self._slots[first] = self._slots.get(last, last)

    def gathered(self, sides: Sequence[Side]) -> list[Side]:
        """Relations of one type that share a slot are put in one unit, so that they can be judged together."""
        sharing = defaultdict(set)
        for each in (each for side in sides for each in side.annotations() if _pair(each)):
            sharing[self._claim(each)].add(each.document)
        homes = {claim: min(documents) for claim, documents in sharing.items() if len(documents) > 1}

        def regrouped(side: Side) -> Side:
            units: dict[str, list[Annotation]] = {name: [] for name in side.units}
            for each in side.annotations():
                units[homes.get(self._claim(each), each.document)].append(each)
            return replace(side, units=units)

        return list(map(regrouped, sides) if homes else sides)

    def judge(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
        judgments, claims = [], defaultdict[object, tuple[list[Annotation], list[Annotation]]](lambda: ([], []))
        for side, annotations in enumerate((key, run)):
            for each in (each for each in annotations if not each.spans):
                if _pair(each):
                    claims[self._claim(each)][side].append(each)
                else:
                    reason = (
                        "it is not between a chemical and a gene"
                        if each.label in TYPES
                        else "DrugProt has no such type"
                    )
                    ours, theirs = ((), (each,)) if side else ((each,), ())
                    judgments.append(Judgment(unit, Outcome.IGNORED, ours, theirs, NOTHING, reason=reason))
        judgments += [Judgment(unit, Outcome.TP, tuple(a), tuple(b), HIT) for a, b in claims.values() if a and b]
        # The plain measure finds the wrong types among the rest, once each has its chemical first.
        lone = {_chemical_first((a or b)[0]): (tuple(a), tuple(b)) for a, b in claims.values() if not (a and b)}
        given = [each for each in key if each.spans]
        missed, spurious = ([*given, *(each for each, sides in lone.items() if sides[side])] for side in (0, 1))
        for plain in judge_relations(Matching(), unit, missed, spurious):
            held = [lone[own[0]][side] if own else () for side, own in enumerate((plain.key, plain.run))]
            if plain.differs:
                judgments.append(replace(plain, key=held[0], run=held[1]))
            else:
                judgments += [Judgment.missed(unit, held[0]), Judgment.spurious(unit, held[1])]
        return judgments

    def notes(self, run: ScoredRun) -> Iterator[Problem]:
        ours, theirs = (
            {(each.label, pair) for unit in run.units for each in run.annotations(unit)[side] if (pair := _pair(each))}
            for side in (0, 1)
        )
        quirk = "DrugProt's scorer takes a document's last chemical and gene for the next one's first."
        yield from quirk_note(run, quirk, Counts(len(ours), len(theirs), len(ours & theirs), len(ours & theirs)))

    def _claim(self, relation: Annotation) -> tuple[str, _Pair | None]:
        pair = _pair(relation)
        return relation.label, pair and self._slots.get(pair, pair)


def _chemical_first(relation: Annotation) -> Annotation:
    return replace(
        relation, fields=relation_fields(*sorted((end for _, end in relation.links), key=lambda end: end.label))
    )


def _pair(relation: Annotation) -> _Pair | None:
    """None for what the scorer drops."""
    ends = sorted((end for _, end in relation.links), key=lambda end: end.label)
    if relation.label in TYPES and len(ends) == 2 and ends[0].label == _CHEMICAL and ends[1].label.startswith(_GENE):
        return relation.document, ends[0].id, ends[1].id
    return None
