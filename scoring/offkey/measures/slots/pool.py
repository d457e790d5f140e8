"""The assessments of one query and slot, pooled as SFScore pools them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from offkey.measures.slots import java
from offkey.model.schemes.kbp import PRECEDENCE, SINGLE_VALUED, Row

RIGHT = ("C", "R")

_FIRST_FRESH_CLASS = 1_000_000


class Matching(NamedTuple):
    """What a response must share with an assessed one."""

    nocase: bool = False
    ignore_offsets: bool = False
    any_doc: bool = False

    @property
    def needs_offsets(self) -> bool:
        return not (self.ignore_offsets or self.any_doc)

    def response(self, row: Row) -> str:
        filler = row.filler.lower() if self.nocase else row.filler
        if self.any_doc:
            return f"*:*:*:*:{filler}"
        if self.ignore_offsets:
            return f"{row.document}:*:*:*:{filler}"
        offsets = row.offsets
        return f"{row.document}:{offsets[2]}:{offsets[1]}:{offsets[0]}:{filler}"

    def table_size(self, key: Iterable[Row]) -> int:
        """Of SFScore's map of the responses that were assessed more than once, over the whole key."""
        times = Counter((row.query, row.slot, self.response(row)) for row in key)
        return java.table_size(sum(count > 1 for count in times.values()))


@dataclass(slots=True)
class Entry:
    """The rows that match one response, and what they come to."""

    verdict: str
    answer: int
    rows: list[Row]


class Conflict(NamedTuple):
    row: Row
    stored: str
    kept: str


class Pool:
    def __init__(self, rows: Sequence[Row], matching: Matching, table_size: Callable[[], int]) -> None:
        self.entries: dict[str, Entry] = {}
        self.answers: dict[str, set[int]] = {}
        """The classes judged C and those judged R. A set that was emptied still counts for a single-valued slot."""
        self.conflicts: list[Conflict] = []
        groups: dict[str, set[int]] = {}
        for fresh, row in enumerate(rows, _FIRST_FRESH_CLASS):
            response, answer = matching.response(row), row.answer or fresh
            if entry := self.entries.get(response):
                self._repeat(entry, row)
                groups.setdefault(response, set()).update((answer, entry.answer))
            else:
                self.entries[response] = Entry(row.verdict, answer, [row])
                if row.verdict in RIGHT:
                    self.answers.setdefault(row.verdict, set()).add(answer)
        order = list(groups)
        # Groups are not joined transitively, so where they share a class the outcome hangs on Java's hash order.
        if groups and sum(map(len, groups.values())) > len(set.union(*groups.values())):
            prefix = f"{rows[0].query}:{rows[0].slot}:"
            order = [key[len(prefix) :] for key in java.hash_order([prefix + each for each in order], table_size())]
        for response in order:
            self._merge(self.entries[response], groups[response])

    def evidence(self, answer: int | None) -> list[Row]:
        """The best row from each document that gives an answer (None for any), the best of all first."""
        by_document: dict[str, Row] = {}
        for row in self.right_rows.get(answer) or self.right_rows[None]:
            by_document.setdefault(row.document, row)
        return list(by_document.values())

    @cached_property
    def right_rows(self) -> Mapping[int | None, Sequence[Row]]:
        """Best first, under their own class and the one that it was merged into. All are under None."""
        right = [(row, entry.answer) for entry in self.entries.values() for row in entry.rows if row.verdict in RIGHT]
        classes: dict[int | None, list[Row]] = {None: []}
        for row, merged in sorted(right, key=lambda pair: merit(pair[0])):
            for answer in {None, merged, row.answer}:
                classes.setdefault(answer, []).append(row)
        return classes

    def _repeat(self, entry: Entry, row: Row) -> None:
        entry.rows.append(row)
        if row.verdict == entry.verdict:
            return
        kept = min(entry.verdict, row.verdict, key=_rank)
        self.conflicts.append(Conflict(row, entry.verdict, kept))
        if kept != entry.verdict:
            if entry.verdict == "R":
                self.answers["R"].discard(entry.answer)
            if kept in RIGHT:
                self.answers.setdefault(kept, set()).add(entry.answer)
            entry.verdict = kept

    def _merge(self, entry: Entry, group: set[int]) -> None:
        entry.answer = min(group)
        for answers in self.answers.values():
            if not answers.isdisjoint(group):
                answers -= group
                answers.add(entry.answer)


def right_answers(key: Iterable[Row]) -> list[Row]:
    """The best row of each answer."""
    best: dict[object, Row] = {}
    for row in sorted((row for row in key if row.verdict in RIGHT), key=merit):
        best.setdefault((row.query, row.slot, row.slot in SINGLE_VALUED or row.answer or -len(best)), row)
    return list(best.values())


def merit(row: Row) -> tuple[object, ...]:
    """Sorts the best evidence first, whatever the order of the file."""
    faults = sum(verdict not in ("C", "0") for verdict in row.offset_verdicts)
    return _rank(row.verdict), faults, row.document, tuple(row.offsets), row.filler


def _rank(verdict: str) -> int:
    return PRECEDENCE.index(verdict) if verdict in PRECEDENCE else len(PRECEDENCE)
