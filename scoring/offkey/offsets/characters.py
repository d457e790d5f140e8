"""Single characters of a text: what they are, and where they are in each way of counting."""

import unicodedata
from collections.abc import Mapping

from offkey.offsets.conventions import PLAIN, Ruler

_SIGNS = {" ": "␣", "\t": "→", "\n": "LF", "\r": "CR", "\xa0": "NBSP", "\xad": "SHY", "\ufeff": "BOM"}
_SIGNS |= {"\u200b": "ZWSP", "\u200c": "ZWNJ", "\u200d": "ZWJ", "\u200e": "LRM", "\u200f": "RLM"}
_CONTROL_NAMES = {"\t": "TAB", "\n": "LINE FEED", "\r": "CARRIAGE RETURN", "\f": "FORM FEED", "\0": "NULL"}
_UNITS = {"Characters": "", "UTF-16 units": "utf16", "UTF-8 bytes": "bytes"}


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


def rulers(text: str) -> Mapping[str, Ruler]:
    """For each way of counting that is worth showing for this text, under its title."""
    ways = _UNITS | ({"CRLF as one": "crlf-one"} if "\r\n" in text else {})
    return {title: Ruler(PLAIN.declared(words), text) for title, words in ways.items()}
