"""Attributes: a name, a value and a target. One is an annotation of its own, or a property of a span."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from offkey.measures.pairing import first_come, left_over
from offkey.measures.structures.events import Likeness
from offkey.measures.structures.matches import Twins, hits
from offkey.model import (
    NEAR_MISS,
    WHOLE,
    Annotation,
    Explanation,
    Judgment,
    Layer,
    Outcome,
    Part,
    Phrase,
    Scope,
    ScoredRun,
    Table,
)
from offkey.model.annotation import digest
from offkey.model.schemes.spans import CONCEPT
from offkey.model.schemes.structures import TARGET, VALUE, in_layer, place_of, subject_of
from offkey.model.statement import Speaker
from offkey.offsets.overlaps import overlapping_pairs

WRONG_TARGET = "target"


class _Attribute(NamedTuple):
    holder: Annotation
    target: Annotation
    value: str


def attributes_in(annotations: Sequence[Annotation], but: Container[str] = ()) -> Iterator[tuple[str, _Attribute]]:
    """Each with its name. A flag has an empty value."""
    for each in in_layer(Layer.ATTRIBUTES, annotations):
        yield each.label, _Attribute(each, subject_of(each), str(each.get(VALUE) or ""))
    for each in annotations:
        for name, value in each.fields if each.spans else ():
            if isinstance(value, str) and name != CONCEPT and name not in but:
                yield name, _Attribute(each, each, value.strip())


def judge_attributes(
    unit: str,
    key: Sequence[Annotation],
    run: Sequence[Annotation],
    text: str | None = None,
    *,
    overlap: bool = False,
    but: Container[str] = (),
) -> list[Judgment]:
    """With a text, targets are compared as nested events are, approximately. The fields in `but` are left out."""
    likeness = Likeness(key, text)
    named: defaultdict[str, tuple[list[_Attribute], list[_Attribute]]] = defaultdict(lambda: ([], []))
    for side, annotations in enumerate((key, run)):
        for name, each in sorted(
            attributes_in(annotations, but), key=lambda pair: (place_of(pair[1].target), pair[1].value)
        ):
            named[name][side].append(each)
    return [
        each for name, sides in sorted(named.items()) for each in _judge_one_name(unit, name, *sides, likeness, overlap)
    ]


def _judge_one_name(
    unit: str, name: str, keys: Sequence[_Attribute], given: Sequence[_Attribute], likeness: Likeness, overlap: bool
) -> Iterator[Judgment]:
    alike = defaultdict(list)
    for each in given:
        alike[likeness.form(each.target), each.value].append(each)
    runs, twins_of = (
        [own[0] for own in alike.values()],
        {own[0]: tuple(a.holder for a in own) for own in alike.values()},
    )

    def same_target(one: _Attribute, other: _Attribute) -> bool:
        return one.target.label == other.target.label if overlap else likeness.same(one.target, other.target)

    touching = overlapping_pairs(
        [likeness.reach(each.target) for each in keys], [place_of(each.target) for each in runs]
    )
    near = [(keys[one], runs[other]) for one, other in sorted(touching)]
    matched: defaultdict[Twins, list[Annotation]] = defaultdict(list)
    for one, other in near:
        if one.value == other.value and same_target(one, other):
            matched[twins_of[other]].append(one.holder)
    values = {each.holder: each.value for each in (*keys, *given)}
    for hit in hits(unit, matched):
        yield replace(hit, parts=(_part(name, hit.first, values[hit.first], values[hit.first]),))
    found = {each for own in matched.values() for each in own}
    wrong = [(one, other) for one, other in near if one.holder not in found and twins_of[other] not in matched]
    partners = first_come(sorted(wrong, key=lambda pair: (not same_target(*pair), pair[0].value != pair[1].value)))
    for one, other in partners.items():
        is_on_target = same_target(one, other)
        parts = [_part(name, one.holder, one.value, other.value)]
        parts += [] if one.holder.spans else [Part(TARGET, (one.target,), (other.target,), is_on_target)]
        cause = VALUE if is_on_target else WRONG_TARGET
        yield Judgment(
            unit,
            Outcome.NEAR_MISS,
            (one.holder,),
            twins_of[other],
            NEAR_MISS,
            cause,
            f"{name}: wrong {cause}",
            parts=tuple(parts),
        )
    missed, spurious = left_over(
        partners, (a for a in keys if a.holder not in found), (b for b in runs if twins_of[b] not in matched)
    )
    for each in missed:
        yield replace(Judgment.missed(unit, (each.holder,)), parts=(_part(name, each.holder, each.value, None),))
    for each in spurious:
        yield replace(Judgment.spurious(unit, twins_of[each]), parts=(_part(name, each.holder, None, each.value),))


def _part(name: str, holder: Annotation, key: str | None, run: str | None) -> Part:
    ours, theirs = (() if value is None else (value,) for value in (key, run))
    return Part(name if holder.spans else VALUE, ours, theirs, key == run)


def attribute_scope(judgment: Judgment, run: Sequence[Annotation]) -> Scope:
    if not judgment.first.spans:
        return WHOLE
    part = judgment.parts[0]
    if judgment.key and judgment.run and judgment.differs:
        is_moved = judgment.cause == WRONG_TARGET
        return Scope(place=is_moved, label=is_moved, fields=(part.name,))
    return Scope(place=False, label=False, fields=(part.name,), values=(digest((part.key or part.run)[0]),))


def explain_attribute(judgment: Judgment, run: ScoredRun) -> Explanation:
    speaker, part = Speaker(run), judgment.parts[0]
    name = part.name if judgment.first.spans else judgment.label
    targets: list[Phrase] = [
        (speaker.line([subject_of(side[0])]) if side else "–",) for side in (judgment.key, judgment.run)
    ]
    values: list[Phrase] = [((str(side[0]) or "yes") if side else "–",) for side in (part.key, part.run)]
    table = Table(
        ("", "Key", "Run"),
        ((("Target",), *targets), ((name,), *values)),
        frozenset(row for row, is_wrong in enumerate([judgment.cause == WRONG_TARGET, not part.agrees]) if is_wrong),
    )
    summaries = {
        VALUE: "The target is right, and the value is wrong.",
        WRONG_TARGET: "The run has it of something else.",
    }
    return Explanation(paragraphs=((summaries[judgment.cause],),) if judgment.cause in summaries else (), table=table)
