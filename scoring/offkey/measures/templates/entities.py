"""Aligning and counting the named entities of one document."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from offkey.measures.pairing import take_greedily
from offkey.measures.templates.comparing import Strings, same_set_fill, tally_slot
from offkey.measures.templates.pairing import LEFT_OUT, Pairing, SlotResult
from offkey.measures.templates.tallies import COR, INC, MIS, NON, SPU, Tally, summed
from offkey.model import Annotation, Field, Span
from offkey.model.schemes.muc import (
    AFTER_ALT,
    ELEMENT,
    SECTION,
    SECTIONS,
    TYPES,
    UNCLOSED,
    field_text,
    in_opening_order,
    values_of,
)
from offkey.model.schemes.muc_settings import Defect, ObjectType, Settings
from offkey.model.schemes.muc_slots import Slot, means_optional
from offkey.offsets.overlaps import overlapping_pairs


class _Traits(NamedTuple):
    """All that the scorer reads from a tag, but for its words. Few tags differ in these."""

    element: str
    section: str
    type: str
    others: Sequence[str]
    """The values of ALT."""
    is_optional: bool
    is_closed: bool


@lru_cache(maxsize=1024)
def _traits(label: str, fields: tuple[Field, ...], stops_at_alt: bool) -> _Traits:
    tag = Annotation("", label, (), fields)
    element, others = field_text(tag, ELEMENT), values_of(tag, "ALT")
    lost = field_text(tag, AFTER_ALT).split() if stops_at_alt else []
    return _Traits(
        element,
        field_text(tag, SECTION),
        "" if label == element or "TYPE" in lost else label,
        others[:1] if stops_at_alt else others,
        means_optional(tag.get("STATUS")) and "STATUS" not in lost,
        not tag.get(UNCLOSED),
    )


def align_entities(
    settings: Settings, strings: Strings, key: Sequence[Annotation], run: Sequence[Annotation]
) -> list[Pairing]:
    return list(_Document(settings, strings, key, run).pairings())


class _Document:
    def __init__(
        self, settings: Settings, strings: Strings, key: Sequence[Annotation], run: Sequence[Annotation]
    ) -> None:
        self._settings = settings
        self._strings = strings
        self._keys, self._runs = in_opening_order(key), in_opening_order(run)
        stops_at_alt = Defect.ALT in settings.defects
        self._traits = {tag: _traits(tag.label, tag.fields, stops_at_alt) for tag in (*self._keys, *self._runs)}

    def pairings(self) -> Iterator[Pairing]:
        unscored = self._unscored(self._keys) | self._unscored(self._runs)
        yield from (Pairing(None, each, None, remark=unscored[each]) for each in self._keys if each in unscored)
        yield from (Pairing(None, None, each, remark=unscored[each]) for each in self._runs if each in unscored)
        for element in self._settings.classes:
            keys, runs = (
                [each for each in side if self._traits[each].element == element.label and each not in unscored]
                for side in (self._keys, self._runs)
            )
            yield from self._aligned(element, keys, runs)

    def _unscored(self, tags: Sequence[Annotation]) -> dict[Annotation, str]:
        dates = [each for each in tags if self._traits[each].section == "DD"]
        reasons = dict.fromkeys(dates[:-1], "only a document's last tag in DD is scored")
        elements = self._settings.by_label
        for tag in tags:
            if self._traits[tag].section not in SECTIONS:
                reasons[tag] = "it lies outside the sections that are scored"
            elif self._traits[tag].element not in elements:
                reasons[tag] = "the configuration does not have its element"
        return reasons

    def _aligned(
        self, element: ObjectType, keys: Sequence[Annotation], runs: Sequence[Annotation]
    ) -> Iterator[Pairing]:
        touching = sorted(overlapping_pairs(list(map(self._reach, keys)), list(map(self._reach, runs))))
        partners = take_greedily((self._count(element, keys[i], runs[j]).f, keys[i], runs[j]) for i, j in touching)
        taken = set(partners.values())
        pairs = [*((key, partners.get(key)) for key in keys), *((None, run) for run in runs if run not in taken)]
        for key, run in pairs:
            if key and not run and self._traits[key].is_optional:
                yield Pairing(None, key, None, remark=LEFT_OUT)
            else:
                _, results, rows = self._count(element, key, run)
                yield Pairing(
                    element, key, run, COR if key and run else MIS if key else SPU, results, further_rows=rows
                )

    def _reach(self, tag: Annotation) -> list[Span]:
        """One longer than the tag, since spans that merely touch may align."""
        return [Span(tag.spans[0].start, tag.spans[0].end + 1)] if self._traits[tag].is_closed else []

    def _count(self, element: ObjectType, key: Annotation | None, run: Annotation | None) -> "_Count":
        if not (key and run):
            lone = key or run
            assert lone
            traits = self._traits[lone]
            types = (traits.type, "") if key else ("", traits.type)
            return _counted(element, traits.section, *types, MIS if key else SPU)
        ours, given = self._traits[key], run.text or ""
        is_right = key.text == given or any(self._strings.same(each, given) for each in (key.text or "", *ours.others))
        return _counted(element, ours.section, ours.type, self._traits[run].type, COR if is_right else INC)


class _Count(NamedTuple):
    f: float
    results: Sequence[SlotResult]
    rows: Mapping[str, Tally]


@lru_cache(maxsize=1024)
def _counted(element: ObjectType, section: str, key_type: str, run_type: str, text: Tally) -> _Count:
    ours, theirs = (Slot(((name,),)) if name else None for name in (key_type, run_type))
    is_pair = text in (COR, INC)
    tallies = {"text": text}
    if ours or theirs:
        tallies["type"] = tally_slot(ours, theirs, same_set_fill)
    results = [
        SlotResult(slot, None, None, tallies.get(slot.name, NON))
        for slot in element.slots
        if slot.scored and (is_pair or slot.name in tallies)
    ]
    whole = summed(result.tally for result in results)
    rows = {f"{SECTION}:{section}": whole}
    if (name := key_type or run_type) and (slot := element.slot("type")) and slot.scored:
        rows[f"{element.name}:type:{name.lower() if name in TYPES.get(element.label, ()) else 'other'}"] = tallies[
            "type"
        ]
    return _Count(whole.f, results, rows)
