"""Relations between spans: directed, and paired one to one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Literal, NamedTuple, TypeAlias

from offkey.measures.pairing import first_come, largest_matching, left_over
from offkey.model import (
    HIT,
    NEAR_MISS,
    NOTHING,
    WHOLE,
    Annotation,
    Counts,
    Explanation,
    Judgment,
    Layer,
    Outcome,
    Part,
    Phrase,
    Scope,
    ScoredRun,
    Span,
)
from offkey.model.notation import Notation
from offkey.model.schemes.spans import ARGUMENTS
from offkey.model.schemes.structures import STEP, in_layer, place_of
from offkey.model.statement import Speaker
from offkey.offsets.overlaps import any_overlap, overlapping_pairs

TYPE, DIRECTION, ARGUMENT_LABEL, ARGUMENT_BOUNDS = "type", "direction", "argument label", "argument bounds"
NO_ARGUMENT = "argument not found"
_REASONS = {
    TYPE: "wrong type",
    DIRECTION: "reversed",
    ARGUMENT_LABEL: "an argument has the wrong label",
    ARGUMENT_BOUNDS: "an argument has the wrong bounds",
}
_REPEAT = Counts(0, 1, 1, 1)
_kind = Notation().kind

Arguments: TypeAlias = Literal["strict", "boundaries", "overlap"]
Place: TypeAlias = tuple[Span, ...]
Claim: TypeAlias = tuple[str, tuple[Place, ...], tuple[str, ...]]
"""A relation's type, its arguments' places, and their labels."""
Claims: TypeAlias = dict[Annotation, Claim]


class Matching(NamedTuple):
    arguments: Arguments = "strict"
    credits_repeats: bool = False
    """PURE counts every copy of a right prediction."""
    credits_further_pieces: bool = False
    """brateval only asks that each piece of the key's argument be among the run's."""


class _Matched(NamedTuple):
    partners: dict[Annotation, Annotation]
    repeats: list[Annotation]
    missed: list[Annotation]
    spurious: list[Annotation]


def claims_in(annotations: Iterable[Annotation]) -> Claims:
    claims: Claims = {}
    others = []
    for each in annotations:
        match each.fields:
            case (("from", Annotation() as one), ("to", Annotation() as other)) if one.spans and other.spans:
                if not each.spans and each.label != STEP:
                    claims[each] = each.label, (one.spans, other.spans), (one.label, other.label)
            case (_, *_):
                others.append(each)
    for each in in_layer(Layer.RELATIONS, others):
        if ends := [end for _, end in each.links]:
            claims[each] = _kind(each), tuple(map(place_of, ends)), tuple(end.label for end in ends)
    return claims


def judge_relations(
    matching: Matching, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]
) -> list[Judgment]:
    ours, theirs = _compared(matching, claims_in(key)), _compared(matching, claims_in(run))
    matched, claims = _match(matching, ours, theirs), ours | theirs
    judgments = [
        Judgment(
            unit,
            Outcome.TP,
            (one,),
            (other,),
            HIT,
            reason="" if ours[one] == theirs[other] else "the arguments overlap",
        )
        for one, other in matched.partners.items()
    ]
    judgments += [
        Judgment(unit, Outcome.TP, (), (each,), _REPEAT, reason="a repeat, which PURE's scorer credits again")
        for each in matched.repeats
    ]
    missed, spurious = matched.missed, matched.spurious
    for cause, candidates in _NEAR_MISSES:
        near = first_come(candidates(missed, spurious, ours, theirs))
        missed, spurious = left_over(near, missed, spurious)
        judgments += [
            Judgment(
                unit,
                Outcome.NEAR_MISS,
                (a,),
                (b,),
                NEAR_MISS,
                cause,
                _REASONS[cause],
                parts=_parts(a, b, ours[a], theirs[b]),
            )
            for a, b in near.items()
        ]
    for lone, judge, other, reason in (
        (missed, Judgment.missed, run, NO_ARGUMENT),
        (spurious, Judgment.spurious, key, "argument not in key"),
    ):
        unfound = _with_unfound_arguments(matching, {each: claims[each] for each in lone}, other) if lone else set()
        for each in lone:
            judgment = judge(unit, (each,))
            judgments.append(replace(judgment, cause=NO_ARGUMENT, reason=reason) if each in unfound else judgment)
    return judgments


def judge_given_entities(
    matching: Matching, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]
) -> list[Judgment]:
    """Only the relations whose arguments both sides have."""
    ours, theirs = (_with_unfound_arguments(matching, claims_in(a), b) for a, b in ((key, run), (run, key)))
    rest = [each for each in key if each not in ours], [each for each in run if each not in theirs]
    sides = [*(((each,), ()) for each in key if each in ours), *(((), (each,)) for each in run if each in theirs)]
    left_out = [
        Judgment(unit, Outcome.IGNORED, *each, NOTHING, reason="the other side lacks an argument") for each in sides
    ]
    return judge_relations(matching, unit, *rest) + left_out


def count_relations(matching: Matching, key: Sequence[Annotation], run: Sequence[Annotation]) -> Counts:
    return _counts(matching, claims_in(key), claims_in(run))


def count_given_entities(matching: Matching, key: Sequence[Annotation], run: Sequence[Annotation]) -> Counts:
    ours, theirs = _compared(matching, claims_in(key)), _compared(matching, claims_in(run))
    for claims, other in ((ours, run), (theirs, key)):
        for each in _with_unfound_arguments(matching, claims, other):
            del claims[each]
    return _counts(matching, ours, theirs)


def _counts(matching: Matching, ours: Claims, theirs: Claims) -> Counts:
    matched = _match(matching, _compared(matching, ours), _compared(matching, theirs))
    right = len(matched.partners) + len(matched.repeats)
    return Counts(len(ours), len(theirs), right, right)


def tally_relations(matching: Matching, key: Sequence[Annotation], run: Sequence[Annotation]) -> dict[str, Counts]:
    """Every row of the table, without the pairing that only explains."""
    ours, theirs = claims_in(key), claims_in(run)
    matched = _match(matching, ours, theirs)
    hits = Counter(each.label for each in (*matched.partners, *matched.repeats))
    keys, runs = Counter(each.label for each in ours), Counter(each.label for each in theirs)
    rows = {f"relations:{name}": Counts(keys[name], runs[name], hits[name], hits[name]) for name in keys | runs}
    rows["relations"] = Counts(len(ours), len(theirs), hits.total(), hits.total())
    missed, spurious = {a: ours[a] for a in matched.missed}, {a: theirs[a] for a in matched.spurious}
    overlapping = len(matched.partners) + len(_overlapping_partners(missed, spurious))
    if matching != Matching() and (matched.repeats or any(ours[a] != theirs[b] for a, b in matched.partners.items())):
        overlapping = len(_match(Matching("overlap"), ours, theirs).partners)
    rows["relations-overlap"] = Counts(len(ours), len(theirs), overlapping, overlapping)
    rows["relations-boundaries"] = _counts(matching._replace(arguments="boundaries"), ours, theirs)
    return rows


def relation_scope(judgment: Judgment, run: Sequence[Annotation], is_labelled: bool = True) -> Scope:
    """A relation has no place of its own, so `place` says whether its arguments' labels were compared too."""
    one, other = (judgment.key or judgment.run)[0], (judgment.run or judgment.key)[0]
    names = [[name for name, _ in each.links] for each in (one, other)]
    wrong = {part.name for part in judgment.parts if not part.agrees} if judgment.parts else set(names[0])
    kinds = {name for each in (one, other) for name, value in each.properties.items() if value == _kind(each)}
    return Scope(place=is_labelled, fields=tuple(sorted(wrong | kinds))) if names[0] == names[1] else WHOLE


def explain_relation(judgment: Judgment, run: ScoredRun) -> Explanation | None:
    speaker, first = Speaker(run), judgment.first
    if judgment.cause == NO_ARGUMENT:
        return Explanation(paragraphs=tuple(_absences(judgment, run, speaker)))
    if judgment.cause not in _REASONS:
        return None
    other = judgment.run[0]
    paragraphs: list[Phrase] = []
    if _kind(first) != _kind(other):
        paragraphs.append((f"The key's type is {_kind(first)}, and the run's is {_kind(other)}.",))
    if judgment.cause == DIRECTION:
        return Explanation(paragraphs=(("The run joins the same two, but the other way round.",), *paragraphs))
    for part in (part for part in judgment.parts if not part.agrees):
        ours, theirs = (speaker.mention(each) for each in (*part.key, *part.run) if isinstance(each, Annotation))
        noun = {ARGUMENTS[0]: "first argument", ARGUMENTS[1]: "second argument"}.get(part.name, part.name)
        paragraphs.append((f"The {noun} is ", ours, " in the key, but ", theirs, " in the run."))
    return Explanation(paragraphs=tuple(paragraphs))


def _absences(judgment: Judgment, run: ScoredRun, speaker: Speaker) -> Iterator[Phrase]:
    having, lacking = ("key", "run") if judgment.key else ("run", "key")
    entities = list(_entities(run.annotations(judgment.unit)[bool(judgment.key)]))
    yield (f"The {having} has this relation, and the {lacking} does not even have both of its arguments.",)
    for _, end in judgment.first.links:
        near = [each for each in entities if any_overlap(place_of(each), place_of(end))]
        if not near:
            yield (f"The {lacking} has nothing at ", speaker.mention(end), ".")
        elif all((each.label, place_of(each)) != (end.label, place_of(end)) for each in near):
            yield ("For ", speaker.mention(end), f", the {lacking} has ", speaker.mention(near[0]), ".")


def _compared(matching: Matching, claims: Claims) -> Claims:
    if matching.arguments != "boundaries":
        return claims
    return {each: (kind, places, ("",) * len(places)) for each, (kind, places, _) in claims.items()}


def _match(matching: Matching, ours: Claims, theirs: Claims) -> _Matched:
    partners = _equal_pairs(ours, theirs, ours.__getitem__, theirs.__getitem__)
    missed, spurious = left_over(partners, ours, theirs)
    if matching.arguments == "overlap":
        partners |= _overlapping_partners({a: ours[a] for a in missed}, {b: theirs[b] for b in spurious})
    elif matching.credits_further_pieces and (broken := [b for b in spurious if any(p[1:] for p in theirs[b][1])]):
        partners |= first_come(
            (a, b)
            for a, b in _overlapping(missed, broken, ours, theirs)
            if ours[a][2] == theirs[b][2]
            and all(set(x) <= set(y) for x, y in zip(ours[a][1], theirs[b][1], strict=True))
        )
    missed, spurious = left_over(partners, missed, spurious)
    right = set(ours.values()) if matching.credits_repeats else set()
    repeats = [each for each in spurious if theirs[each] in right]
    return _Matched(partners, repeats, missed, [b for b in spurious if theirs[b] not in right] if repeats else spurious)


def _equal_pairs(
    keys: Iterable[Annotation],
    runs: Iterable[Annotation],
    of_key: Callable[[Annotation], Hashable],
    of_run: Callable[[Annotation], Hashable],
) -> dict[Annotation, Annotation]:
    waiting: defaultdict[Hashable, list[Annotation]] = defaultdict(list)
    for each in reversed(list(runs)):
        waiting[of_run(each)].append(each)
    return {each: alike.pop() for each in keys if (alike := waiting.get(of_key(each)))}


def _overlapping(
    keys: Sequence[Annotation], runs: Sequence[Annotation], ours: Claims, theirs: Claims
) -> Iterator[tuple[Annotation, Annotation]]:
    """Those of one type whose arguments each share a character."""
    keys, runs = sorted(keys, key=ours.__getitem__), sorted(runs, key=theirs.__getitem__)
    for one, other in sorted(overlapping_pairs([ours[a][1][0] for a in keys], [theirs[b][1][0] for b in runs])):
        (kind, places, _), (other_kind, other_places, _) = ours[keys[one]], theirs[runs[other]]
        if kind == other_kind and len(places) == len(other_places) and all(map(any_overlap, places, other_places)):
            yield keys[one], runs[other]


def _overlapping_partners(ours: Claims, theirs: Claims) -> dict[Annotation, Annotation]:
    pairs = _overlapping(list(ours), list(theirs), ours, theirs) if ours and theirs else ()
    return dict(largest_matching([(a, b) for a, b in pairs if ours[a][2] == theirs[b][2]]))


_Candidates: TypeAlias = Callable[
    [Sequence[Annotation], Sequence[Annotation], Claims, Claims], Iterable[tuple[Annotation, Annotation]]
]


def _in_same_places(step: int, fits: Callable[[Claim, Claim], bool]) -> _Candidates:
    def candidates(
        keys: Sequence[Annotation], runs: Sequence[Annotation], ours: Claims, theirs: Claims
    ) -> Iterator[tuple[Annotation, Annotation]]:
        groups: defaultdict[Hashable, tuple[list[Annotation], list[Annotation]]] = defaultdict(lambda: ([], []))
        for each in sorted(keys, key=ours.__getitem__):
            groups[ours[each][1]][0].append(each)
        for each in sorted(runs, key=theirs.__getitem__):
            groups[theirs[each][1][::step]][1].append(each)
        return ((a, b) for group in groups.values() for a, b in product(*group) if fits(ours[a], theirs[b]))

    return candidates


_NEAR_MISSES: Sequence[tuple[str, _Candidates]] = (
    (TYPE, _in_same_places(1, lambda one, other: one[0] != other[0])),
    (DIRECTION, _in_same_places(-1, lambda one, other: one[0] == other[0] and one[1] != other[1])),
    (ARGUMENT_LABEL, _in_same_places(1, lambda one, other: one[2] != other[2])),
    (ARGUMENT_BOUNDS, _overlapping),
    (DIRECTION, _in_same_places(-1, lambda one, other: one[1] != other[1])),
)


def _parts(key: Annotation, run: Annotation, ours: Claim, theirs: Claim) -> tuple[Part, ...]:
    return tuple(
        Part(name, (one,), (other,), (ours[1][at], ours[2][at]) == (theirs[1][at], theirs[2][at]))
        for at, ((name, one), (_, other)) in enumerate(zip(key.links, run.links, strict=True))
    )


def _entities(annotations: Iterable[Annotation]) -> Iterable[Annotation]:
    entities: list[Annotation] = []
    for each in annotations:
        entities += [each] if each.spans else [end for _, end in each.fields if isinstance(end, Annotation)]
    return dict.fromkeys(entities)


def _with_unfound_arguments(
    matching: Matching, claims: Mapping[Annotation, Claim], other: Iterable[Annotation]
) -> set[Annotation]:
    is_labelled = matching.arguments != "boundaries"
    known = list({(place_of(each), each.label if is_labelled else "") for each in _entities(other)})
    found = set(known)
    if matching.arguments == "overlap":
        wanted = list({pair for _, places, labels in claims.values() for pair in zip(places, labels, strict=True)})
        touching = overlapping_pairs([place for place, _ in wanted], [place for place, _ in known])
        found.update(wanted[one] for one, at in touching if wanted[one][1] == known[at][1])
    return {
        each for each, (_, places, labels) in claims.items() if not found.issuperset(zip(places, labels, strict=True))
    }
