"""Keeping source text out of what is handed over, for corpora that may not be shared."""

import re
from functools import lru_cache

WITHHELD = "[…]"

_WORD = re.compile(r"\w+")
_IN_QUOTES = re.compile(r"[\"“„«‘]([^\"“”„«»‘’]+)[\"”“»’]|(?<!\w)'([^']+)'(?!\w)")
_SHORTEST_PHRASE = 3

PIECE = re.compile(r"[^\s|]{3,}|[^\s|\x00-\u2e7f]+")
"""A part of a field's value that may come from the source although the whole does not: `Toledo CITY`, `Ana|Roth`.
In East Asian scripts a name may have fewer than three characters."""


def is_quotation(value: str, text: str | None) -> bool:
    """With no text to compare it with, any value may be one."""
    return text is None or f" {_words(value)} " in _words_of(text) or value in text


def draws_on(value: str, text: str | None) -> bool:
    return any(is_quotation(piece, text) for piece in (value, *PIECE.findall(value)))


def without_quotes(note: str, text: str | None, selected: str | None = None) -> str:
    """A note less what it takes from the source: the annotation's own words, whatever is in quotation marks, and any
    three words in a row. Single words from elsewhere in the text cannot be told from the writer's own."""
    note = _IN_QUOTES.sub(lambda found: WITHHELD if is_quotation(found[1] or found[2], text) else found[0], note)
    words = list(_WORD.finditer(note))
    own = set(_words(selected or "").split())
    hidden = {index for index, word in enumerate(words) if word[0].casefold() in own}
    for index in range(len(words) - _SHORTEST_PHRASE + 1) if text else ():
        if is_quotation(note[words[index].start() : words[index + _SHORTEST_PHRASE - 1].end()], text):
            hidden.update(range(index, index + _SHORTEST_PHRASE))
    for index in sorted(hidden, reverse=True):
        start = words[index - 1].end() if index - 1 in hidden else words[index].start()
        note = note[:start] + WITHHELD * (index - 1 not in hidden) + note[words[index].end() :]
    return note


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.casefold()))


@lru_cache(maxsize=2)
def _words_of(text: str) -> str:
    return f" {_words(text)} "
