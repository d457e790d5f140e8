"""Entities from the tags of IOB1, IOB2, IOBES, BMES and BILOU."""

from collections.abc import Sequence
from functools import cache
from sys import intern

from offkey.formats.format import Chunk, Ledger, Sentence
from offkey.model import Code
from offkey.model.schemes.spans import UNNAMED
from offkey.model.wording import shortened

_PREFIXES = frozenset("BIMESLU")


def is_tag(tag: str) -> bool:
    return tag in ("O", "B", "I", "E", "S") or (len(tag) > 2 and tag[0] in _PREFIXES and tag[1] in "-_")


def chunks(tags: Sequence[str]) -> list[Chunk]:
    """An entity also opens at an I that cannot continue one."""
    found: list[Chunk] = []
    continues_at = -1
    for index, tag in enumerate(tags):
        if tag == "O":
            continue
        prefix, label = tag[0], tag[2:] or UNNAMED
        if index == continues_at and prefix in "IMEL" and label == found[-1][2]:
            first, _, label, is_opened, _ = found[-1]
            found[-1] = (first, index + 1, label, is_opened, prefix not in "IM")
        else:
            found.append((index, index + 1, intern(label), prefix in "BSU", prefix in "ELSU"))
        continues_at = index + 1 if prefix in "BIM" else -1
    return found


def sentence_of(tokens: Sequence[str], tags: Sequence[str], file: str, line: int, document: str = "") -> Sentence:
    found = [] if tags.count("O") == len(tags) else chunks(tags)
    return Sentence(file, line, document, len(tokens), " ".join(tokens), found)


def untold(tags: Sequence[str], file: str, line: int) -> Sentence:
    """For tags that come without their tokens."""
    return Sentence(file, line, "", len(tags), _blanks(len(tags)), chunks(tags))


@cache
def _blanks(size: int) -> str:
    return " ".join("_" * size)


def one_token(word: str) -> str:
    """Spaces part a sentence's tokens, so one within a token becomes an unbreakable one."""
    return word.replace(" ", "\u00a0") or "_"


def checked_tag(tag: str, file: str, line: int, ledger: Ledger) -> str:
    if is_tag(tag):
        return tag
    ledger.report(
        Code.FAULTY_LINE, f"“{shortened(tag)}” is not a tag such as O, B-PER or I-PER. It is read as O.", file, line
    )
    return "O"
