"""For each document, the counts from which every figure of agreement follows."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from offkey.campaigns.team import Place, Team, Voters
from offkey.measures.pairing import match_overlaps
from offkey.model import Progress

TOKEN = re.compile(r"\w+|[^\w\s]")

Array = NDArray[Any]
Votes = Mapping[Place, Voters]
_Signature = tuple[tuple[str, Voters], ...]
"""Of a token: who gave it each label."""


class Counted(NamedTuple):
    """The first axis is the document. Pairs are in the order of `combinations`."""

    did: Array
    """By annotator."""
    marked: Array
    """By annotator."""
    exact: Array
    """By pair."""
    overlapping: Array
    """By pair."""
    tokens: Array
    """0 where there is no text."""
    same_tokens: Array
    """By pair."""
    categories: Array
    """By annotator and category: how many tokens."""


class Tallies:
    """Of the documents that at least two did."""

    def __init__(self, team: Team, is_labelled: bool, progress: Progress) -> None:
        self.size = len(team.sides)
        self.pairs = list(combinations(range(self.size), 2))
        self.votes = [team.votes[name] if is_labelled else _unlabelled(team.votes[name]) for name in team.shared]
        self._did = _bits([team.did[name] for name in team.shared], self.size)
        self._tokens = np.zeros(len(self.votes))
        self._spans: defaultdict[str, list[tuple[int, Voters]]] = defaultdict(list)
        self._matches: defaultdict[str, list[tuple[int, Voters]]] = defaultdict(list)
        self._signatures: list[tuple[int, _Signature, int]] = []
        for number, (name, votes) in enumerate(zip(team.shared, self.votes, strict=True)):
            progress("Comparing annotators", number, len(self.votes))
            for (label, _), voters in votes.items():
                self._spans[label].append((number, voters))
            for label, voters in _matches(votes):
                self._matches[label].append((number, voters))
            if (text := team.text(name)) is not None:
                self._tokens[number], signatures = _token_votes(votes, text)
                self._signatures += ((number, signature, tokens) for signature, tokens in signatures.items())
        self._by_label: defaultdict[str, list[tuple[int, Voters, int]]] = defaultdict(list)
        for number, signature, tokens in self._signatures:
            for label, voters in signature:
                self._by_label[label].append((number, voters, tokens))

    @property
    def labels(self) -> list[str]:
        return sorted(self._spans)

    def of_all(self) -> Counted:
        """A token's category is its set of labels."""
        numbers: dict[tuple[str, ...], int] = {(): 0}
        known: dict[_Signature, list[int]] = {}
        for signature in {signature: None for _, signature, _ in self._signatures}:
            sets = (tuple([label for label, voters in signature if voters >> one & 1]) for one in range(self.size))
            known[signature] = [numbers.setdefault(each, len(numbers)) for each in sets]
        categories = np.array([known[signature] for _, signature, _ in self._signatures], int).reshape(-1, self.size)
        documents, tokens = (np.array([each[place] for each in self._signatures], int) for place in (0, 2))
        return self._counted(self.labels, documents, categories, tokens)

    def of_label(self, label: str) -> Counted:
        """A token has the label, or has not."""
        documents, voters, tokens = np.array(self._by_label[label], np.int64).reshape(-1, 3).T
        return self._counted([label], documents, _bits(voters, self.size).astype(int), tokens)

    def against_the_others(self) -> Array:
        """For each annotator: their spans, those of a majority of the others, and those that are both."""
        documents, marked = self._rows(self._spans, self.labels)
        did = self._did[documents]
        others = marked.sum(1, keepdims=True) - marked
        majority = (2 * others > did.sum(1, keepdims=True) - 1) & did
        return np.stack([marked.sum(0), majority.sum(0), (marked & majority).sum(0)], 1)

    def _rows(self, items: Mapping[str, list[tuple[int, Voters]]], labels: Sequence[str]) -> tuple[Array, Array]:
        documents, voters = np.array([each for label in labels for each in items[label]], np.int64).reshape(-1, 2).T
        return documents, _bits(voters, self.size)

    def _counted(self, labels: Sequence[str], documents: Array, categories: Array, tokens: Array) -> Counted:
        size, kinds = len(self.votes), categories.max(initial=0) + 1

        def by_pair(rows: Array, bits: Array) -> Array:
            return np.stack([np.bincount(rows[bits[:, a] & bits[:, b]], minlength=size) for a, b in self.pairs], 1)

        rows, marked = self._rows(self._spans, labels)
        blank = self._tokens - np.bincount(documents, tokens, size)
        same = [
            blank + np.bincount(documents, tokens * (categories[:, a] == categories[:, b]), size) for a, b in self.pairs
        ]
        given: Array = np.stack([np.bincount(documents * kinds + own, tokens, size * kinds) for own in categories.T])
        given = given.astype(float).reshape(self.size, size, kinds).transpose(1, 0, 2)
        given[:, :, 0] += blank[:, None]
        both = np.stack([self._did[:, a] & self._did[:, b] for a, b in self.pairs], 1)
        return Counted(
            did=self._did,
            marked=np.stack([np.bincount(rows[own], minlength=size) for own in marked.T], 1),
            exact=by_pair(rows, marked),
            overlapping=by_pair(*self._rows(self._matches, labels)),
            tokens=self._tokens,
            same_tokens=np.stack(same, 1) * both,
            categories=given * self._did[:, :, None],
        )


def _bits(voters: Sequence[Voters] | Array, size: int) -> Array:
    bits: Array = (np.array(voters, np.int64).reshape(-1, 1) >> np.arange(size) & 1).astype(bool)
    return bits


def _unlabelled(votes: Votes) -> Votes:
    merged: defaultdict[Place, Voters] = defaultdict(int)
    for place, voters in votes.items():
        merged[Place("span", place.spans)] |= voters
    return merged


def _token_votes(votes: Votes, text: str) -> tuple[int, Counter[_Signature]]:
    """How many tokens there are, and how many of those that anyone marked have each signature."""
    edges = [found.span() for found in TOKEN.finditer(text)]
    starts, ends = [start for start, _ in edges], [end for _, end in edges]
    marked: defaultdict[int, dict[str, Voters]] = defaultdict(dict)
    for (label, spans), voters in sorted(votes.items()):
        for start, end, _ in spans:
            for token in range(bisect_right(ends, start), bisect_left(starts, end)) if start < end else ():
                marked[token][label] = marked[token].get(label, 0) | voters
    return len(edges), Counter(tuple(labels.items()) for labels in marked.values())


def _matches(votes: Votes) -> Iterator[tuple[str, Voters]]:
    """Sets of annotators, any two of whom have one more pair of spans that are the same or overlap."""
    group: list[Place] = []
    reach = 0
    for place in sorted(votes):
        if group and (place.label != group[0].label or place.spans[0].start >= reach):
            yield from _matches_among(group, votes)
            group, reach = [], 0
        group.append(place)
        reach = max(reach, *(span.end for span in place.spans))
    yield from _matches_among(group, votes) if group else ()


def _matches_among(group: Sequence[Place], votes: Votes) -> Iterator[tuple[str, Voters]]:
    label, everyone = group[0].label, 0
    for place in group:
        everyone |= votes[place]
    has_one_each = everyone == sum(votes[place] for place in group)
    all_meet = group[-1].spans[0].start < min(place.spans[0].end for place in group)
    if not group[1:] or (has_one_each and all_meet):
        yield label, everyone
        return
    yield from ((label, votes[place]) for place in group)
    alike = defaultdict(list)
    for one in (1 << number for number in range(everyone.bit_length())):
        alike[frozenset(place for place in group if votes[place] & one)].append(one)
    for (ours, these), (theirs, those) in combinations(alike.items(), 2):
        if ours - theirs and theirs - ours:
            yield from [(label, one | other) for one, other in product(these, those)] * len(
                match_overlaps(ours - theirs, theirs - ours)
            )
