"""Giving the key's and the run's entities common ids, by token, as the official scorer does."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from offkey.measures.tempeval.tokens import token_bounds
from offkey.model import Annotation
from offkey.model.schemes.timeml import DCT, EVENT, INSTANCE, TIMEX, instance_number
from offkey.offsets.transfer import Frame

_FURTHER_INSTANCES = 1_000_000
_NUMBER = re.compile(r"[0-9]{1,18}")


class Node(NamedTuple):
    """An id that both sides share. They sort as a link's ends are put: events before times, then by number."""

    is_time: bool
    number: int
    own_id: str = ""
    """That of an entity outside <TEXT>, which is matched by it."""

    def __str__(self) -> str:
        return f"{'t' if self.is_time else 'ei'}{self.number}"


class Alignment(NamedTuple):
    key: dict[Annotation, Node]
    """An entity that has no token to itself gets no id, and is left out with its links."""
    run: dict[Annotation, Node]
    bridged: frozenset[Node]
    """Timexes that share an id although they share no token."""


class _Tag(NamedTuple):
    annotation: Annotation
    last_token: int


class Aligner:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._starts, self._ends = token_bounds(frame.text, frame.body.start, frame.body.end)

    def align(self, key: Sequence[Annotation], run: Sequence[Annotation], bridging: bool = True) -> Alignment:
        """`bridging` is the official rule by which a timex stays open across the events that follow it."""
        nodes: tuple[dict[Annotation, Node], ...] = ({}, {})
        tags = [self._tags(annotations, found) for annotations, found in zip((key, run), nodes, strict=True)]
        events = sorted({token for side in tags for token, tag in side.items() if tag.annotation.label == EVENT})
        for number, token in enumerate(events, 1):
            for side, found in zip(tags, nodes, strict=True):
                if token in side and side[token].annotation.label == EVENT:
                    found[side[token].annotation] = Node(False, number)
        bridged = _number_timexes(tags, nodes, bridging)
        for annotations, found in zip((key, run), nodes, strict=True):
            _number_instances(annotations, found)
        return Alignment(nodes[0], nodes[1], bridged)

    def _tags(self, annotations: Sequence[Annotation], nodes: dict[Annotation, Node]) -> dict[int, _Tag]:
        """By the token in which each starts. Entities that take no part in that go straight into `nodes`."""
        inside = []
        for annotation in annotations:
            if annotation.label == DCT:
                nodes[annotation] = Node(True, 0)
            elif annotation.label not in (EVENT, TIMEX):
                continue
            elif annotation.spans and self._frame.holds(annotation.spans[0]):
                inside.append(annotation)
            else:
                digits = _NUMBER.search(annotation.id)
                own_id = annotation.id or annotation.fingerprint
                nodes[annotation] = Node(annotation.label == TIMEX, int(digits[0]) if digits else 0, own_id)
        tags = {}
        for annotation in sorted(inside, key=lambda each: each.spans):
            start, end = annotation.spans[0].start, annotation.spans[-1].end
            first, last = bisect_right(self._ends, start), bisect_left(self._starts, end) - 1
            if start < end and first <= last:
                tags[first] = _Tag(annotation, last)
        return tags


def _number_timexes(
    tags: Sequence[dict[int, _Tag]], nodes: Sequence[dict[Annotation, Node]], bridging: bool
) -> frozenset[Node]:
    opened, last = [0, 0], [0, 0]
    # For each side, the last token of its latest timex, and of the unbroken run of tags which that timex began.
    timex_end, open_until = [-1, -1], [-1, -1]
    bridged, unused = set(), 1
    for token in sorted({*tags[0], *tags[1]}):
        starting = []
        for side in (0, 1):
            tag = tags[side].get(token)
            if tag and tag.annotation.label == TIMEX:
                starting.append((side, tag))
                opened[side], timex_end[side], open_until[side] = 0, tag.last_token, tag.last_token
            elif tag and bridging and token <= open_until[side] + 1:
                open_until[side] = max(open_until[side], tag.last_token)
            elif token > open_until[side]:
                opened[side] = 0
        for side, tag in starting:
            if opened[1 - side] > last[side]:
                number = opened[1 - side]
                bridged.update([Node(True, number)] if token > timex_end[1 - side] else [])
            else:
                number, unused = unused, unused + 1
            opened[side] = last[side] = number
            nodes[side][tag.annotation] = Node(True, number)
    return frozenset(bridged)


def _number_instances(annotations: Sequence[Annotation], nodes: dict[Annotation, Node]) -> None:
    further = [(each.get("event"), each) for each in annotations if each.label == INSTANCE]
    # A review may add an event's third instance before its second.
    waiting = defaultdict(list)
    for event, instance in sorted(further, key=lambda pair: -instance_number(pair[1])):
        waiting[event].append(instance)
    taken: set[int] = set()
    for event, _ in further:
        if isinstance(event, Annotation) and event in nodes:
            number = _FURTHER_INSTANCES + nodes[event].number
            while number in taken:
                number += 1
            taken.add(number)
            nodes[waiting[event].pop()] = Node(False, number)
