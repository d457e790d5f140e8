"""The queries, and the list of the slots to score."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from offkey.files.source import file_at
from offkey.files.text import split_lines
from offkey.formats.kbp.sheet import read_sheet
from offkey.model import Code, OffkeyError, Problem
from offkey.model.schemes.kbp import SCORABLE, SENTIMENT, slots_of


class Query(NamedTuple):
    name: str
    """The entity's."""
    slots: tuple[str, ...]
    """Those to answer."""
    ignored: tuple[str, ...] = ()
    entity_type: str = ""
    """Empty in TSF."""
    filler: str = ""
    """Given in TSF."""

    def for_sentiment(self) -> "Query":
        """The same file of queries serves the sentiment task, whose slots are others."""
        own = tuple(sorted(slot for slot in SENTIMENT if slot.startswith(f"{self.entity_type.lower()}:")))
        return self if SENTIMENT.issuperset(self.slots) and self.slots else self._replace(slots=own)


def read_queries(path: str, encoding: str | None) -> dict[str, Query]:
    """XML for SF, and a table for TSF."""
    file = file_at(path, encoding)
    if not file.sample.lstrip().startswith("<"):
        if re.match(r"\s*\S+:(?:per|org):", file.sample):
            raise OffkeyError("This is a list of slots, which --slots takes.", path)
        lines = read_sheet(file).lines
        if short := next((line for line in lines if not line.cell(4)), None):
            raise OffkeyError("A temporal query needs an id, slot, entity, document and filler.", path, short.line)
        return {line.cell(0): Query(line.cell(2), (line.cell(1),), filler=line.cell(4)) for line in lines}

    from offkey.files.xml import line_of, parse_xml

    queries = {}
    for element in parse_xml(file).iter("{*}query"):
        name, entity_type = (element.get("id") or "").strip(), (element.findtext("{*}enttype") or "").strip().upper()
        if not name or entity_type not in ("PER", "ORG", "GPE"):
            raise OffkeyError("A query needs an id, and an enttype of PER, ORG or GPE.", path, line_of(element))
        ignored = tuple((element.findtext("{*}ignore") or "").split())
        # A sentiment query names its one slot.
        named = [
            slot if ":" in slot else f"{entity_type.lower()}:{slot}"
            for slot in (element.findtext("{*}slot") or "").split()
        ]
        slots = tuple(named or (slot for slot in slots_of(entity_type) if slot not in ignored))
        queries[name] = Query((element.findtext("{*}name") or "").strip(), slots, ignored, entity_type)
    if not queries:
        raise OffkeyError("It holds no query element.", path)
    return queries


def read_slot_list(path: str, encoding: str | None) -> tuple[Mapping[str, set[str]], list[Problem]]:
    """Each query's slots."""
    slots: defaultdict[str, set[str]] = defaultdict(set)
    problems = []
    for number, line in enumerate(split_lines(file_at(path, encoding).text()), 1):
        query, _, slot = line.strip().strip('"').partition(":")
        if query and slot in SCORABLE:
            slots[query].add(slot)
        elif query:
            message = f"“{line.strip()[:80]}” is not a query and a known slot, as in SF13_ENG_001:per:title."
            problems.append(Code.DOUBTFUL_VALUE.problem(message, path, number))
            if slot:
                slots[query].add(slot)
    if not any(slot in SCORABLE for own in slots.values() for slot in own):
        raise OffkeyError("It is not a list of slots, with lines such as SF13_ENG_001:per:title.", path)
    return dict(slots), problems
