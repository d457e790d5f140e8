"""Which of the run's mentions are which of the key's."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from offkey.measures.coreference.assignment import heaviest_pairing
from offkey.measures.pairing import left_over
from offkey.model import Annotation, f_measure, ratio
from offkey.model.schemes.structures import HEAD, PARENTS, WORDS, Chain, chains_in, place_of

Partners: TypeAlias = Mapping[Annotation, Annotation]


class Aligned(NamedTuple):
    """One document's chains, as far as they are scored."""

    key: Sequence[Chain]
    run: Sequence[Chain]
    partners: Partners
    """The run's mention for each of the key's that it has."""


Align: TypeAlias = Callable[[Sequence[Annotation], Sequence[Annotation]], Aligned]


class MentionRules(NamedTuple):
    match: str = "exact"
    keeps_singletons: bool = True
    chains_in: Callable[[Sequence[Annotation]], list[Chain]] = chains_in

    def align(self, key: Sequence[Annotation], run: Sequence[Annotation]) -> Aligned:
        """A mention of the key's that a side has twice stays in the first chain, as in the CoNLL scorer."""
        ours, theirs = (
            [c for c in self.chains_in(side) if self.keeps_singletons or c.mentions[1:]] for side in (key, run)
        )
        known = {self._identity(each) for chain in ours for each in chain.mentions}
        ours, theirs = (self._without_repeats(chains, known) for chains in (ours, theirs))
        keys, runs = ([each for chain in chains for each in chain.mentions] for chains in (ours, theirs))
        return Aligned(ours, theirs, self.partners(keys, runs))

    def partners(self, keys: Sequence[Annotation], runs: Sequence[Annotation]) -> dict[Annotation, Annotation]:
        ours, theirs = ([each for each in side if each.fields and each.get(PARENTS)] for side in (keys, runs))
        partners = _best(ours, theirs, _sentence, lambda each: [_sentence(each)], _zero_likeness)
        keys, runs = left_over(partners, keys, runs)
        given = {self._identity(each): each for each in runs}
        partners |= {each: given.pop(said) for each in keys if (said := self._identity(each)) in given}
        if self.match != "exact":
            keys, runs = left_over(partners, keys, runs)
            reach = _words if self.match == "partial" else lambda each: [_head(each)]
            partners |= _best(keys, runs, _head, reach, self._shared_part)
        return partners

    def _identity(self, mention: Annotation) -> Hashable:
        if not (mention.fields and (words := mention.get(WORDS))):
            return place_of(mention)
        place = words if ":" in str(words) else mention.spans
        return (place, mention.get(HEAD)) if self.match == "head" else place

    def _without_repeats(self, chains: Sequence[Chain], known: set[Hashable]) -> list[Chain]:
        every = [self._identity(each) for chain in chains for each in chain.mentions]
        if len(set(every)) == len(every):
            return [chain for chain in chains if chain.mentions]
        free, kept = set(known), []
        for chain in chains:
            mentions = []
            for each in chain.mentions:
                if (said := self._identity(each)) in free or said not in known:
                    free.discard(said)
                    mentions.append(each)
            if mentions:
                kept.append(Chain(chain.holders, mentions))
        return kept

    def _shared_part(self, key: Annotation, run: Annotation) -> float:
        ours, theirs = _words(key), _words(run)
        return 0 if self.match == "partial" and not theirs <= ours else len(ours & theirs) / len(ours)


def _best(
    keys: Sequence[Annotation],
    runs: Sequence[Annotation],
    home: Callable[[Annotation], str],
    reach: Callable[[Annotation], Iterable[str]],
    likeness: Callable[[Annotation, Annotation], float],
) -> dict[Annotation, Annotation]:
    """Only those are compared where the key's `home` is within the run's `reach`."""
    keys, runs = sorted(keys, key=place_of), sorted(runs, key=place_of)
    at = defaultdict(list)
    for column, each in enumerate(runs):
        for name in reach(each):
            at[name].append(column)
    weights = [
        {column: weight for column in at.get(home(each), ()) if (weight := likeness(each, runs[column]))}
        for each in keys
    ]
    return {keys[row]: runs[column] for row, column in heaviest_pairing(weights).items()}


def _head(mention: Annotation) -> str:
    return str(mention.get(HEAD))


def _sentence(zero: Annotation) -> str:
    return _head(zero).partition(":")[0]


def _words(mention: Annotation) -> set[str]:
    words: set[str] = set()
    for item in str(mention.get(WORDS) or "").split():
        first, dash, last = item.partition("-")
        words.update(map(str, range(int(first), int(last) + 1)) if dash else [item])
    return words


def _zero_likeness(key: Annotation, run: Annotation) -> float:
    def agreement(ours: set[str], theirs: set[str]) -> float:
        return f_measure(ratio(len(ours & theirs), len(ours)), ratio(len(ours & theirs), len(theirs)))

    ours, theirs = (set(str(each.get(PARENTS)).split("|")) - {"_"} for each in (key, run))
    return 10 * agreement(ours, theirs) + agreement(
        *({each.partition(":")[0] for each in own} for own in (ours, theirs))
    )
