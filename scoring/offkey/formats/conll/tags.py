"""Entities from the tags of IOB1, IOB2, IOBES, BMES and BILOU."""

from collections.abc import Sequence
from sys import intern

from offkey.formats.format import Chunk, Sentence
from offkey.model.schemes.spans import UNNAMED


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
