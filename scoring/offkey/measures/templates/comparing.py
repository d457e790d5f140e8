"""Comparing two fills, and two slots."""

import string
from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from offkey.measures.templates.tallies import NON, Tally
from offkey.model.schemes.muc_settings import WordLists
from offkey.model.schemes.muc_slots import MINIMUM, Fill, Fills, Slot

Equal: TypeAlias = Callable[[Fill, Fill], bool]
"""Takes the key's fill, then the response's."""

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def lowered(text: str) -> str:
    """The scorer knows only ASCII letters."""
    return text.lower() if text.isascii() else text.translate(_ASCII_LOWER)


def same_set_fill(key: Fill, run: Fill) -> bool:
    return isinstance(key, str) and isinstance(run, str) and lowered(key) == lowered(run)


class Strings:
    """Compares string fills after cleaning them with a configuration's word lists."""

    def __init__(self, words: WordLists) -> None:
        self._premodifiers = set(map(lowered, words.premodifiers))
        self._postmodifiers = set(map(lowered, words.postmodifiers))
        self._designators = set(map(lowered, words.corporate_designators))
        self._phrases = [lowered(each) for each in words.corporate_designators if " " in each]
        self.cleaned = lru_cache(maxsize=4096)(self._cleaned)

    def same(self, key: Fill, run: Fill) -> bool:
        if not (isinstance(key, str) and isinstance(run, str)):
            return False
        given = self.cleaned(run)
        if self.cleaned(key) == given:
            return True
        minima = MINIMUM.findall(key) if "[" in key else ()
        if not minima or given not in self.cleaned(MINIMUM.sub(r"\1", key)):
            return False
        return all(self.cleaned(minimum) in given for minimum in minima)

    def _cleaned(self, fill: str) -> str:
        text = lowered(fill)
        if text[-1:] in self._postmodifiers:
            text = text[:-1]
        text = " ".join(word for word in text.split() if word not in self._premodifiers)
        for phrase in self._phrases:
            text = text.replace(phrase, "")
        words = text.split()
        kept = " ".join(word for word in words if word not in self._designators)
        # The scorer leaves a blank behind when it drops the first word.
        return " " + kept if kept and words[0] in self._designators else kept


def tally_by_size(key: int, run: int, correct: int = 0) -> Tally:
    shared = min(key, run)
    return Tally(correct, shared - correct, key - shared, run - shared)


def tally_fills(key: Fills, run: Fills, equal: Equal) -> Tally:
    unused = list(run)
    for fill in key:
        for index, given in enumerate(unused):
            if equal(fill, given):
                del unused[index]
                break
    return tally_by_size(len(key), len(run), len(run) - len(unused))


def best_alternative(key: Slot, run: Fills, equal: Equal) -> tuple[int, Tally]:
    chosen, best = 0, tally_fills(key.first, run, equal)
    for index, fills in enumerate(key.alternatives[1:], 1):
        tally = tally_fills(fills, run, equal)
        if tally.f > best.f or (tally.f == best.f and len(run) <= len(fills) < best.pos):
            chosen, best = index, tally
    return chosen, best


def tally_slot(key: Slot | None, run: Slot | None, equal: Equal | None) -> Tally:
    """With no way to compare, as in connected objects, nothing is correct."""
    if run is None:
        return NON if key is None or key.optional else Tally(mis=key.fewest)
    if key is None:
        return Tally(spu=len(run.first))
    return best_alternative(key, run.first, equal)[1] if equal else tally_by_size(key.fewest, len(run.first))
