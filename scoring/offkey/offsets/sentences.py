"""Where sentences begin, as near as punctuation can tell. No score depends on it."""

import re
from bisect import bisect_right

_END = re.compile(r"""([.!?…])["'”’)\]]*\s+|[。！？]\s*|\n\s*\n\s*""")
_ABBREVIATION = re.compile(r"\b(?:[A-Z]|Mrs?|Ms|Dra?|Sra?|St|Jr|Prof|Gen|Sen|Rep|Gov|Lt|Col|No|Fig|vs|al)\Z")
_LONGEST_ABBREVIATION = 4


class Sentences:
    def __init__(self, text: str) -> None:
        self._length = len(text)
        self._starts = [0, *(found.end() for found in _END.finditer(text) if _is_end(found, text))]

    def number_at(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def around(self, start: int, end: int) -> tuple[int, int]:
        """The whole sentences that a stretch touches."""
        following = self.number_at(max(end - 1, start)) + 1
        stop = self._starts[following] if following < len(self._starts) else self._length
        return self._starts[self.number_at(start)], stop


def _is_end(found: re.Match[str], text: str) -> bool:
    if not found[1] or found[0].count("\n") > 1:
        return True
    following = text[found.end() : found.end() + 1]
    is_short = found[1] == "." and _ABBREVIATION.search(
        text, max(found.start() - _LONGEST_ABBREVIATION, 0), found.start()
    )
    return not (following.islower() or is_short)
