"""The tokens by which the official scorer aligns tags. They matter only where a tag starts or ends inside a word."""

import re
from functools import lru_cache
from itertools import pairwise

_WORD = re.compile(r"\S+")
_CUT = re.compile(r"(?<!\.)(?=\.\.\.)|(?<=\.\.\.)(?!\.)|(?<=[;!?/])|(?<=,)(?![\d.])|(?<=[A-Za-z]{2}[.:])(?=[A-Z])")
_OPENING = '[{("`'
_CLOSING = "]})'\"`,;:!?%."
_INITIALS = re.compile(r"(?:[A-Za-z]\.)+|\.\.\.")
_ENDING = re.compile(r"(?<=.)(?:'(?:s|re|ve|d|m|em|ll)|n't)$", re.IGNORECASE)


def token_bounds(text: str, start: int, end: int) -> tuple[list[int], list[int]]:
    """The starts and the ends of the tokens in a stretch of text."""
    starts: list[int] = []
    ends: list[int] = []
    for word in _WORD.finditer(text, start, end):
        edge, last = word.span()
        starts.append(edge)
        if not word[0].isalnum():
            cuts = [edge + cut for cut in _cuts(word[0])]
            starts += cuts
            ends += cuts
        ends.append(last)
    return starts, ends


@lru_cache(maxsize=10_000)
def _cuts(word: str) -> tuple[int, ...]:
    edges = sorted({0, len(word), *(cut.start() for cut in _CUT.finditer(word))})
    cuts = {start + cut for start, end in pairwise(edges) for cut in _peeled(word[start:end])}
    return tuple(sorted(cuts - {0, len(word)}))


def _peeled(piece: str) -> list[int]:
    start = len(piece) - len(piece.lstrip(_OPENING))
    end = start + len(piece[start:].rstrip(_CLOSING))
    if kept := _INITIALS.match(piece, start):
        end = max(end, kept.end())
    cuts = [*range(start + 1), *range(end, len(piece))]
    if ending := _ENDING.search(piece[start:end]):
        end = start + ending.start()
        cuts.append(end)
    if piece.count("-", start, end) == 1 and (hyphen := piece.find("-", start + 1, end - 1)) > 0:
        cuts += [hyphen, hyphen + 1]
    return cuts
