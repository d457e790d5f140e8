"""Naming the annotation that a link is to lead to: by its offsets, its label, or its id."""

import re
from collections.abc import Iterator, Sequence

from offkey.model import Annotation, Layer, OffkeyError, ScoredRun
from offkey.model.annotation import format_spans, main_spans
from offkey.model.schemes.structures import layer_of
from offkey.model.vocabulary import FieldRule, Vocabulary
from offkey.model.wording import listed
from offkey.review.corrections import key_ruler, parse_spans
from offkey.review.decision import Pointer, Stored
from offkey.review.unit_adjudication import UnitAdjudication

_NEVER_LINKED_TO = (Layer.ATTRIBUTES, Layer.LINKS, Layer.CHAINS)
SEPARATOR = " | "
_OFFSETS = re.compile(r"(?:^|\s)(\d+\s*[-–—]\s*\d+(?:\s*,\s*\d+\s*[-–—]\s*\d+)*)$")


def link_rule(vocabulary: Vocabulary, annotation: Annotation, field: str) -> FieldRule | None:
    """None for a field of text."""
    rule = vocabulary.field(annotation, field)
    if rule and rule.links_to is not None:
        return rule
    return FieldRule(links_to=()) if field in dict(annotation.links) else None


def reversed_ends(link: Annotation, run: ScoredRun) -> dict[str, Stored]:
    relation, ends = run.rules.notation.relation(link), run.rules.notation.ends(link)
    if not (relation and ends):
        raise OffkeyError(f"Only a link between two annotations can be reversed, and this is a {link.label}.")
    return {relation.source: Pointer((ends[1].fingerprint,)), relation.target: Pointer((ends[0].fingerprint,))}


class Targets:
    """What can be linked to in one unit: the key's annotations, what was added to it, and the run's own."""

    def __init__(self, unit: UnitAdjudication, run: ScoredRun, document: str) -> None:
        self._run = run
        self._document = document
        added = (ruling.corrected for subject, ruling in unit.rulings.items() if subject.missed and ruling.corrected)
        tiers = [[*unit.index.key, *added], run.annotations(unit.index.unit)[1]]
        self._tiers = [
            [each for each in tier if each.document == document and layer_of(each) not in _NEVER_LINKED_TO]
            for tier in tiers
        ]

    def offered(self, rule: FieldRule) -> list[Annotation]:
        """Of the run's, only those that lie where the key has nothing of their kind."""
        ours, theirs = ([each for each in tier if self._suits(each, rule)] for tier in self._tiers)
        taken = {(each.label, each.anchors) for each in ours}
        distinct = {each.fingerprint: each for each in theirs if (each.label, each.anchors) not in taken}
        return list((distinct | {each.fingerprint: each for each in reversed(ours)}).values())

    def named(self, field: str, typed: str, rule: FieldRule) -> Annotation:
        """One of a kind that the field takes goes before any other, and the key's before the run's."""
        found = [list(self._matching(typed.strip(), tier)) for tier in self._tiers]
        suitable = [[each for each in tier if self._suits(each, rule)] for tier in found]
        best = next(filter(None, [*suitable, *found]), None)
        if best is None:
            raise OffkeyError(
                f"{field} is a link, and no annotation is at “{typed}”. Give the offsets of one, as in {field}=10-15."
            )
        if len({each.fingerprint for each in best}) > 1:
            raise OffkeyError(f"“{typed}” could be {listed([self.name(each) for each in best], 8)}. Write which.")
        return best[0]

    def name(self, annotation: Annotation) -> str:
        """As it would be typed."""
        text = self._run.text(self._document)
        offsets = format_spans(map(key_ruler(self._run.key, text).to_written, main_spans(annotation.spans)))
        usual = f"{annotation.label} {offsets}".rstrip()
        tier = next((tier for tier in self._tiers if annotation in tier), [annotation])
        is_clear = len({each.fingerprint for each in self._matching(usual, tier)}) <= 1
        return usual if is_clear else f"{annotation.label} {annotation.id or annotation.fingerprint}"

    def _suits(self, annotation: Annotation, rule: FieldRule) -> bool:
        return (
            annotation.label in rule.links_to if rule.links_to else self._run.rules.notation.has_highlight(annotation)
        )

    def _matching(self, typed: str, tier: Sequence[Annotation]) -> Iterator[Annotation]:
        spans, label = None, ""
        if offsets := _OFFSETS.search(typed):
            spans = [span[:2] for span in parse_spans(offsets[1], self._run.key, self._run.text(self._document))]
            label = typed[: offsets.start()].strip()
        for each in tier:
            names = (
                each.label,
                each.id,
                each.fingerprint,
                f"{each.label} {each.id}",
                f"{each.label} {each.fingerprint}",
            )
            is_there = spans and spans == [span[:2] for span in main_spans(each.anchors)] and label in ("", each.label)
            if is_there or typed in names:
                yield each
