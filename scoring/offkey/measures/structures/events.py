"""Events by the rules of BioNLP 2013: a type, a trigger, and arguments that may be events."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import TypeAlias

from offkey.measures.near_misses import differ
from offkey.measures.pairing import first_come, largest_matching, left_over
from offkey.measures.structures.matches import Twins, hits
from offkey.model import (
    NEAR_MISS,
    Annotation,
    Cause,
    Explanation,
    Judgment,
    Layer,
    Mention,
    Outcome,
    Part,
    Phrase,
    ScoredRun,
    Span,
    Table,
)
from offkey.model.schemes.structures import (
    EQUIVALENCE,
    TRIGGER,
    arguments_of,
    chains_in,
    in_layer,
    layer_of,
    place_of,
    plain_role,
    subject_of,
)
from offkey.model.statement import Speaker
from offkey.offsets.overlaps import overlapping_pairs

ARGUMENT = "argument"
_THEME, _SITE = "Theme", "Site"
_STOPS = frozenset(".!?,\"'")

_Filler: TypeAlias = tuple[str, Annotation, Annotation | None]
"""A role, what fills it and, for a Theme, its Site."""


class Likeness:
    """When the run's entity or event is the key's, in one document. With a text, it is so approximately."""

    def __init__(self, key: Sequence[Annotation], text: str | None = None) -> None:
        self._key = key
        self._text = text
        self._equivalent = {
            (each.label, each.spans): number
            for number, chain in enumerate(chains_in(each for each in key if each.label == EQUIVALENCE))
            for each in chain.mentions
        }
        self._forms: dict[Annotation, int] = {}
        self._numbers: dict[Hashable, int] = {}
        self._known: dict[tuple[Annotation, Annotation, bool], bool] = {}

    def form(self, annotation: Annotation) -> int:
        """Equal for those that are strictly the same."""
        if annotation not in self._forms:
            said: Hashable = annotation.label, place_of(annotation)
            if layer_of(annotation) is Layer.EVENTS:
                fillers = (
                    (role, self.form(each), self.form(site) if site else -1)
                    for role, each, site in _fillers(annotation)
                )
                said = said, *sorted(fillers)
            else:
                said = self._equivalent.get((annotation.label, annotation.spans), said)
            self._forms[annotation] = self._numbers.setdefault(said, len(self._numbers))
        return self._forms[annotation]

    def same(self, key: Annotation, run: Annotation, is_nested: bool = True) -> bool:
        if self.form(key) == self.form(run):
            return True
        if self._text is None or not layer_of(key) is Layer.EVENTS is layer_of(run):
            return False
        if (key, run, is_nested) not in self._known:
            is_same = key.label == run.label and self.same_trigger(key, run) and self._same_fillers(key, run, is_nested)
            self._known[key, run, is_nested] = is_same
        return self._known[key, run, is_nested]

    def same_trigger(self, key: Annotation, run: Annotation) -> bool:
        if self._text is None:
            return place_of(key) == place_of(run)
        (reach,), spans = self.reach(key), place_of(run)
        return reach.start <= spans[0].start and spans[-1].end <= reach.end

    def reach(self, key: Annotation) -> tuple[Span, ...]:
        """A trigger widened by a character and then to words' edges, but never into another of the key's spans."""
        spans, text = place_of(key), self._text
        if text is None:
            return spans
        start, end = spans[0].start, spans[-1].end

        def is_free(at: int, is_first: bool) -> bool:
            if not 0 <= at < len(text) or self._is_taken(at):
                return False
            return is_first or not (text[at].isspace() or text[at] in _STOPS)

        while is_free(start - 1, start == spans[0].start):
            start -= 1
        while is_free(end, end == spans[-1].end):
            end += 1
        return (Span(start, end),)

    def _is_taken(self, at: int) -> bool:
        starts, furthest = self._taken
        before = bisect_right(starts, at)
        return before > 0 and at < furthest[before - 1]

    @cached_property
    def _taken(self) -> tuple[list[int], list[int]]:
        spans = sorted(span for each in self._key for span in subject_of(each).spans)
        return [span.start for span in spans], list(accumulate((span.end for span in spans), max))

    def _same_fillers(self, key: Annotation, run: Annotation, is_nested: bool) -> bool:
        ours, theirs = (
            [
                (role, each, None if is_nested else site)
                for role, each, site in _fillers(event)
                if role == _THEME or not is_nested
            ]
            for event in (key, run)
        )
        edges = [
            (one, other)
            for one, (role, filler, site) in enumerate(ours)
            for other, (other_role, other_filler, other_site) in enumerate(theirs)
            if role == other_role and self.same(filler, other_filler)
            if (self.same(site, other_site) if site and other_site else site is other_site)
        ]
        return len(ours) == len(theirs) == len(largest_matching(edges))


def _fillers(event: Annotation) -> list[_Filler]:
    arguments = arguments_of(event)
    roles = dict(arguments)
    fillers: list[_Filler] = []
    for role, each in arguments:
        plain = plain_role(role)
        if plain == _THEME:
            fillers.append((plain, each, roles.get(_SITE + role.removeprefix(_THEME))))
        elif plain != _SITE or _THEME + role.removeprefix(_SITE) not in roles:
            fillers.append((plain, each, None))
    return fillers


def judge_events(
    unit: str, key: Sequence[Annotation], run: Sequence[Annotation], text: str | None = None
) -> list[Judgment]:
    likeness, keys = Likeness(key, text), _in_order(in_layer(Layer.EVENTS, key))
    alike = defaultdict(list)
    for each in _in_order(in_layer(Layer.EVENTS, run)):
        alike[likeness.form(each)].append(each)
    runs = list(map(tuple, alike.values()))
    near = sorted(overlapping_pairs(list(map(likeness.reach, keys)), [place_of(twins[0]) for twins in runs]))
    matched: defaultdict[Twins, list[Annotation]] = defaultdict(list)
    for one, other in near:
        if likeness.same(keys[one], runs[other][0], is_nested=False):
            matched[runs[other]].append(keys[one])
    found = {each for own in matched.values() for each in own}
    wrong = [
        (keys[one], runs[other][0]) for one, other in near if keys[one] not in found and runs[other] not in matched
    ]
    partners = first_come(sorted(wrong, key=lambda pair: _unlikeness(likeness, *pair)))
    twins_of = {twins[0]: twins for twins in runs if twins not in matched}
    missed, spurious = left_over(partners, (each for each in keys if each not in found), twins_of)
    return [
        *hits(unit, matched),
        *(_near_miss(unit, likeness, one, twins_of[other], partners) for one, other in partners.items()),
        *(Judgment.missed(unit, (each,)) for each in missed),
        *(Judgment.spurious(unit, twins_of[each]) for each in spurious),
    ]


def _in_order(events: Iterable[Annotation]) -> list[Annotation]:
    return sorted(events, key=lambda each: (place_of(each), each.label, each.anchors))


def _unlikeness(likeness: Likeness, key: Annotation, run: Annotation) -> tuple[int, int, int]:
    parts = list(_roles(likeness, key, run, {}))
    moved = sum(not part.agrees and [*map(_place, part.key)] != [*map(_place, part.run)] for part in parts)
    return (
        (key.label != run.label) + (not likeness.same_trigger(key, run)),
        moved,
        sum(not part.agrees for part in parts),
    )


def _place(value: str | Annotation) -> tuple[Span, ...]:
    return place_of(value) if isinstance(value, Annotation) else ()


def _roles(
    likeness: Likeness, key: Annotation | None, run: Annotation | None, partners: Mapping[Annotation, Annotation]
) -> Iterator[Part]:
    """The two sides' arguments, side by side."""
    roles: defaultdict[str, tuple[list[Annotation], list[Annotation]]] = defaultdict(lambda: ([], []))
    for side, event in enumerate((key, run)):
        for role, each in arguments_of(event) if event else ():
            roles[plain_role(role)][side].append(each)
    for role, (ours, theirs) in roles.items():
        right = first_come((a, b) for a in ours for b in theirs if likeness.same(a, b))
        yield from (Part(role, (a,), (b,), agrees=True, code="correct") for a, b in right.items())
        ours, theirs = left_over(right, ours, theirs)
        nested = first_come((a, b) for a in ours for b in theirs if partners.get(a) is b)
        yield from (Part(role, (a,), (b,), inherited=True, code="wrong within") for a, b in nested.items())
        ours, theirs = left_over(nested, ours, theirs)
        yield from (Part(role, (a,), (b,), code="wrong") for a, b in zip(ours, theirs, strict=False))
        yield from (Part(role, (a,), (), code="missing") for a in ours[len(theirs) :])
        yield from (Part(role, (), (b,), code="spurious") for b in theirs[len(ours) :])


def _near_miss(
    unit: str, likeness: Likeness, key: Annotation, run: Twins, partners: Mapping[Annotation, Annotation]
) -> Judgment:
    is_in_place = likeness.same_trigger(key, run[0])
    trigger = Part(
        TRIGGER, (subject_of(key),), (subject_of(run[0]),), is_in_place, code="correct" if is_in_place else "wrong"
    )
    parts = (trigger, *_roles(likeness, key, run[0], partners))
    own = list(dict.fromkeys(part.name for part in parts if not (part.agrees or part.inherited)))
    cause: str
    if key.label != run[0].label:
        cause, reason = Cause.LABEL, "wrong type"
    elif own:
        cause, reason = ARGUMENT if is_in_place else TRIGGER, differ(own)
    elif any(part.inherited for part in parts):
        cause, reason = Cause.LINK, "a nested event is wrong"
    else:
        cause, reason = ARGUMENT, "a Site goes with another Theme"
    return Judgment(unit, Outcome.NEAR_MISS, (key,), run, NEAR_MISS, cause, reason, parts=parts)


def explain_event(judgment: Judgment, run: ScoredRun) -> Explanation:
    speaker = Speaker(run)
    key, own = (next(iter(side), None) for side in (judgment.key, judgment.run))

    def cell(values: Iterable[str | Annotation], part: Part) -> Phrase:
        """Labels are long and the columns narrow, so they are given only where they tell the two apart."""
        labels = {each.label for each in (*part.key, *part.run) if isinstance(each, Annotation)}
        is_told = len(labels) > 1 and part.name != TRIGGER
        named = (
            each if isinstance(each, str) else Mention(speaker.brief(each) if is_told else speaker.words(each), each)
            for each in values
        )
        return tuple(named) or ("–",)

    parts = list(judgment.parts)
    if not parts:
        ours, theirs = ((subject_of(each),) if each else () for each in (key, own))
        code = "correct" if key and own else "missing" if key else "spurious"
        parts = [Part(TRIGGER, ours, theirs, bool(key and own), code=code)]
        parts += _roles(Likeness(run.annotations(judgment.unit)[0]), key, own, {})
    if judgment.outcome is Outcome.TP:
        parts = [part if part.agrees else part._replace(agrees=True, code="near enough") for part in parts]
    if key and own and key.label != own.label:
        parts.insert(0, Part("type", (key.label,), (own.label,), code="wrong"))
    rows = tuple(((f"{part.name}: {part.code}",), cell(part.key, part), cell(part.run, part)) for part in parts)
    stressed = frozenset(index for index, part in enumerate(parts) if not part.agrees and key and own)
    summary = (f"{judgment.reason[:1].upper()}{judgment.reason[1:]}.",) if judgment.differs and key and own else ()
    return Explanation(paragraphs=(summary,) if summary else (), table=Table(("Role", "Key", "Run"), rows, stressed))
