"""Single characters of a text: what they are, and where they are in each way of counting."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

_SIGNS = {" ": "␣", "\t": "→", "\n": "LF", "\r": "CR", "\xa0": "NBSP", "\xad": "SHY", "\ufeff": "BOM"}
_SIGNS |= {"\u200b": "ZWSP", "\u200c": "ZWNJ", "\u200d": "ZWJ", "\u200e": "LRM", "\u200f": "RLM"}
_CONTROL_NAMES = {"\t": "TAB", "\n": "LINE FEED", "\r": "CARRIAGE RETURN", "\f": "FORM FEED", "\0": "NULL"}


def is_invisible(character: str) -> bool:
    """Whether it takes up an offset that the eye does not see, or cannot tell from a plain space."""
    category = unicodedata.category(character)
    return character != " " and (category[0] in "CZ" or category in ("Mn", "Me"))


def sign(character: str) -> str:
    """Something to see for any character."""
    if character in _SIGNS or not is_invisible(character):
        return _SIGNS.get(character, character)
    is_accent = unicodedata.category(character)[0] == "M" and "VARIATION" not in unicodedata.name(character, "")
    return f"◌{character}" if is_accent else f"{ord(character):04X}"


def described(character: str) -> str:
    return f"U+{ord(character):04X} {_CONTROL_NAMES.get(character) or unicodedata.name(character, '')}".rstrip()


def positions_by_unit(text: str, positions: Sequence[int]) -> dict[str, list[int]]:
    """Ascending positions in each way of counting that is worth showing for this text, under its title."""
    stretches = list(pairwise([0, *positions]))
    lengths: dict[str, Iterable[int]] = {
        "Characters": (end - start for start, end in stretches),
        "UTF-16 units": (len(text[start:end].encode("utf-16-le", "surrogatepass")) // 2 for start, end in stretches),
        "UTF-8 bytes": (len(text[start:end].encode(errors="surrogatepass")) for start, end in stretches),
    }
    if "\r\n" in text:
        lengths["CRLF as one"] = (end - start - text.count("\r\n", start, end + 1) for start, end in stretches)
    return {title: list(accumulate(each)) for title, each in lengths.items()}


def runs_right_to_left(text: str) -> bool:
    strong = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return next(strong, "L") != "L"
