"""What one side's spans are usually like, for choosing among places whose edges are equally clean."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from offkey.offsets.evidence import Page, count_misfits
from offkey.offsets.shifts import spread
from offkey.offsets.words import Place

_WORD = re.compile(r"\w+")
_BREAK = re.compile(r"[.!?;:]\s|\n\s*\n")
_SAMPLED_PAGES, _SAMPLED_CHARACTERS = 200, 5_000
_COMMON_SHARE, _LONGEST_COMMON, _FEWEST_USES = 0.004, 4, 3


class Habits:
    """It learns from the side's own sound spans, and never from the other side's."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = spread(pages, _SAMPLED_PAGES)
        self._lessons: dict[Page, Counter[object]] = {}

    def oddness(self, page: Page, place: Place, label: str) -> int:
        """In points. Few spans end in a word like “the”, or run across the end of a sentence."""
        selected = (page.text or "")[slice(*place)]
        first, last = _outer_words(selected)
        known, own = self._known, self._lessons.get(page, _NO_LESSONS)
        is_known = [known.get(mark, 0) > own.get(mark, 0) for mark in _marks(selected, label)]
        points = _raggedness(selected)
        points += 2 * (first in self._common and not is_known[1]) + 4 * (last in self._common and not is_known[2])
        return points - 4 * is_known[0] - 2 * is_known[1] - 2 * is_known[2]

    def learn(self, page: Page, places: Iterable[tuple[Place, str]]) -> None:
        """In place of what the page taught before. No page is judged by its own lessons."""
        text, known = page.text or "", self._known
        known.subtract(self._lessons.get(page, _NO_LESSONS))
        self._lessons[page] = Counter(mark for place, label in places for mark in _marks(text[slice(*place)], label))
        known.update(self._lessons[page])

    @cached_property
    def _known(self) -> Counter[object]:
        sound = (page for page in self._pages if 5 * count_misfits(page.fits) < len(page.pieces))
        return Counter(
            mark
            for page in sound
            for piece in spread(page.pieces, 100)
            for mark in _marks((page.text or "")[slice(*piece.now)], piece.annotation.label)
        )

    @cached_property
    def _common(self) -> set[str]:
        texts = ((page.text or "")[:_SAMPLED_CHARACTERS].casefold() for page in self._pages)
        uses = Counter(word for text in texts for word in _WORD.findall(text))
        least = max(_COMMON_SHARE * uses.total(), _FEWEST_USES)
        return {word for word, n in uses.items() if n >= least and len(word) <= _LONGEST_COMMON and word.isalpha()}


_NO_LESSONS: Counter[object] = Counter()


@lru_cache(maxsize=20_000)
def _raggedness(selected: str) -> int:
    faults = (
        not selected[:1].isalnum(),
        not (selected[-1:].isalnum() or selected[-1:] in ")%]"),
        selected.count("(") != selected.count(")"),
    )
    return 3 * sum(faults) + (4 if _BREAK.search(selected) else 0)


@lru_cache(maxsize=20_000)
def _outer_words(selected: str) -> tuple[str, str]:
    words = _WORD.findall(selected.casefold()) or [""]
    return words[0], words[-1]


@lru_cache(maxsize=20_000)
def _marks(selected: str, label: str) -> tuple[object, object, object]:
    """The whole, the first word and the last. One number is like another."""
    selected = re.sub(r"\d", "0", selected)
    first, last = _outer_words(selected)
    return (label, selected.casefold()), (label, 0, first), (label, -1, last)
