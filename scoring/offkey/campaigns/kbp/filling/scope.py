"""Which slots of which queries are scored."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from offkey.formats.kbp.sheet import Sheet
from offkey.model import Code, Problem
from offkey.model.schemes.kbp import SCORABLE, SINGLE_VALUED, Row
from offkey.model.wording import counted, listed


class Scope(NamedTuple):
    slots: Mapping[str, Collection[str]]
    is_listed: bool
    """If not, a run is also scored on whatever else it answers."""

    def of(self, query: str, answered: Iterable[str]) -> set[str]:
        return {*self.slots.get(query, ()), *(() if self.is_listed else answered)}

    def faults(self, sheet: Sheet, rows: Sequence[Row]) -> Iterator[Problem]:
        """Where SFScore stops, or goes on in silence."""
        firsts: dict[tuple[str, str], Row] = {}
        unlisted = []
        for row in rows:
            first = firsts.setdefault((row.query, row.slot), row)
            if self.is_listed and row.slot not in self.slots.get(row.query, ()):
                if row.document:
                    unlisted.append(row)
            elif first is not row and row.slot in SINGLE_VALUED:
                message = (
                    f"{row.slot} takes one response, and {row.query} has one at line {first.line}. "
                    "SFScore stops here with no score; this score departs from it, and counts only the first."
                )
                yield sheet.problem(row.line, message)
            elif first is row and row.slot not in SCORABLE:
                message = f"“{row.slot}” is not a slot, so no response for it earns anything."
                yield sheet.problem(row.line, message, Code.DOUBTFUL_VALUE)
        if unlisted:
            names = listed(list(dict.fromkeys(f"{row.query}:{row.slot}" for row in unlisted)))
            message = f"{counted(len(unlisted), 'response')} for slots that are not listed cannot be scored: {names}."
            yield sheet.problem(unlisted[0].line, message, Code.DOUBTFUL_VALUE)


def scope_of(listed_slots: Mapping[str, Collection[str]] | None, runs: Sequence[Sequence[Row]]) -> Scope:
    """With no list, the slots that all runs answer stay scored, even when a threshold takes their responses away."""
    if listed_slots is not None:
        return Scope(listed_slots, True)
    slots = defaultdict(list)
    for query, slot in set.intersection(*({(row.query, row.slot) for row in rows} for rows in runs)):
        slots[query].append(slot)
    return Scope(dict(slots), False)
