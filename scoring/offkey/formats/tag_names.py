"""Tags as they are given: names with a prefix, bare labels, or numbers that stand for either."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from offkey.files.source import file_at
from offkey.files.text import split_lines
from offkey.formats.conll.tags import is_tag
from offkey.formats.format import Ledger, Opening
from offkey.model import Code, OffkeyError
from offkey.model.wording import listed, shortened

IGNORED = -100
"""Hugging Face's id for special tokens, padding and the later pieces of a word."""
BARE_LABELS = "Its tags have no B- or I-, so neighbouring tokens with the same label are one entity."


class TagNames:
    """One side's. They are never borrowed from the other side's file, whose order may be another."""

    def __init__(self, opening: Opening, own: Sequence[str] = ()) -> None:
        self._opening = opening
        self._own = own
        self._flag = opening.flag("labels") if opening.options.get("labels") else "--labels"
        self._known: dict[Any, str] = {"O": "O"}
        self._has_bare_labels = False

    def tags(self, given: Sequence[Any], file: str, line: int, ledger: Ledger) -> list[str]:
        try:
            return list(map(self._known.__getitem__, given))
        except (KeyError, TypeError):
            return [self._tag(each, file, line, ledger) for each in given]

    def _tag(self, given: Any, file: str, line: int, ledger: Ledger) -> str:
        name = self._name(int(given), file, line) if isinstance(given, int | float) and given % 1 == 0 else given
        if not (isinstance(name, str) and name):
            advice = (
                " If they are scores for each tag, take the argmax of each." if isinstance(given, list | float) else ""
            )
            message = f"“{shortened(str(given))}” is not a tag such as O, B-PER or I-PER.{advice}"
            raise OffkeyError(message, file, line, code=Code.MALFORMED)
        if not is_tag(name) and not self._has_bare_labels:
            self._has_bare_labels = True
            ledger.report(Code.OUR_READING, BARE_LABELS, file, line)
        self._known[given] = name if is_tag(name) else f"I-{name}"
        return self._known[given]

    def _name(self, number: int, file: str, line: int) -> str:
        if not self._names:
            message = (
                "Its tags are numbers, which mean nothing without their names. "
                f"Give {self._flag} FILE, with a name on each line, or a model's config.json."
            )
            raise OffkeyError(message, file, line, code=Code.TAG_NAMES)
        if not 0 <= number < len(self._names):
            names = f"there are only {len(self._names):,} names"
            message = f"It has the tag id {number}, but {names}. Are they another model's? {self._flag} gives them."
            raise OffkeyError(message, file, line, code=Code.TAG_NAMES)
        return self._names[number]

    @cached_property
    def _names(self) -> Sequence[str]:
        given = self._opening.option("labels") or self._opening.options.get("labels") or ()
        names = self._own or (_names_in(given) if isinstance(given, str) else given)
        if names and "O" not in names:
            message = f"The names of its tags are {listed(names, 4)}, and none of them is O."
            raise OffkeyError(
                message,
                given if isinstance(given, str) and not self._own else self._opening.source.label,
                code=Code.TAG_NAMES,
            )
        return names


def _names_in(path: str) -> list[str]:
    text = file_at(path).text().strip()
    if text[:1] not in ("{", "["):
        return [line.strip() for line in split_lines(text)]
    try:
        value = json.loads(text)
        names = value.get("id2label", value) if isinstance(value, Mapping) else dict(enumerate(value))
        by_number = {int(number): str(name) for number, name in names.items()}
        return [by_number[number] for number in range(len(by_number))]
    except (ValueError, LookupError, AttributeError, RecursionError):
        message = "It is neither a name on each line, nor JSON whose “id2label” numbers the names from 0."
        raise OffkeyError(message, path, code=Code.TAG_NAMES) from None
