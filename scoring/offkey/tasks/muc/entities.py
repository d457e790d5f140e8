"""Aligning and counting the named entities of one document."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from offkey.model import Annotation, Span
from offkey.tasks.muc.comparing import Strings, same_set_fill, tally_slot
from offkey.tasks.muc.pairing import LEFT_OUT, SECTION, Pairing, SlotResult, take_greedily
from offkey.tasks.muc.settings import SET, Defect, ObjectType, Settings
from offkey.tasks.muc.slots import Slot, means_optional
from offkey.tasks.muc.tallies import COR, MIS, SPU, summed
from offkey.tasks.overlaps import overlapping_pairs

# An entity's label is its TYPE, or its element if it has none. These are its fields, besides ALT and STATUS.
ELEMENT, AFTER_ALT, UNCLOSED = "element", "after ALT", "unclosed"

TYPES = {"ENAMEX": ("ORGANIZATION", "PERSON", "LOCATION"), "TIMEX": ("DATE", "TIME"), "NUMEX": ("MONEY", "PERCENT")}
SECTION_GROUPS = (
    ("HEADLINE", "headline", "HL", "hl", "SLUG", "PREAMBLE"),
    ("DD", "DATE"),
    ("DATELINE",),
    ("TXT", "TEXT"),
    ("IDS",),
    ("TRAILER",),
)
SECTIONS = tuple(name for group in SECTION_GROUPS for name in group)


def field_text(annotation: Annotation, name: str) -> str:
    value = annotation.get(name)
    return value if isinstance(value, str) else ""


def values_of(tag: Annotation, attribute: str) -> list[str]:
    """Those of ALT or MIN."""
    return list(filter(None, field_text(tag, attribute).split("|")))


def in_opening_order(annotations: Sequence[Annotation]) -> list[Annotation]:
    return sorted((each for each in annotations if each.spans), key=lambda tag: (tag.spans[0].start, -tag.spans[0].end))


def align_entities(
    settings: Settings, strings: Strings, key: Sequence[Annotation], run: Sequence[Annotation]
) -> list[Pairing]:
    aligner = _Aligner(settings, strings)
    keys, runs = in_opening_order(key), in_opening_order(run)
    unscored = {**_unscored(keys, settings), **_unscored(runs, settings)}
    pairings = [Pairing(None, each, None, remark=unscored[each]) for each in keys if each in unscored]
    pairings += [Pairing(None, None, each, remark=unscored[each]) for each in runs if each in unscored]
    for element in settings.classes:
        ours, theirs = (
            [each for each in side if each not in unscored and each.get(ELEMENT) == element.label]
            for side in (keys, runs)
        )
        pairings += aligner.align(element, ours, theirs)
    return pairings


def _unscored(tags: Sequence[Annotation], settings: Settings) -> dict[Annotation, str]:
    dates = [each for each in tags if each.get(SECTION) == "DD"]
    reasons = dict.fromkeys(dates[:-1], "only a document's last tag in DD is scored")
    elements = settings.by_label
    for tag in tags:
        if tag.get(SECTION) not in SECTIONS:
            reasons[tag] = "it lies outside the sections that are scored"
        elif tag.get(ELEMENT) not in elements:
            reasons[tag] = "the configuration does not have its element"
    return reasons


class _Aligner:
    def __init__(self, settings: Settings, strings: Strings) -> None:
        self._strings = strings
        self._stops_at_alt = Defect.ALT in settings.defects

    def align(self, element: ObjectType, keys: Sequence[Annotation], runs: Sequence[Annotation]) -> Iterator[Pairing]:
        touching = sorted(overlapping_pairs(list(map(_reach, keys)), list(map(_reach, runs))))
        partners = take_greedily(self._scored(element, keys, runs, touching))
        for key in keys:
            if key in partners:
                yield self._pairing(element, key, partners[key])
            elif means_optional(key.get("STATUS")) and not self._is_lost(key, "STATUS"):
                yield Pairing(None, key, None, remark=LEFT_OUT)
            else:
                yield self._pairing(element, key, None)
        taken = set(partners.values())
        yield from (self._pairing(element, None, run) for run in runs if run not in taken)

    def _scored(
        self, element: ObjectType, keys: Sequence[Annotation], runs: Sequence[Annotation], pairs: list[tuple[int, int]]
    ) -> Iterator[tuple[float, Annotation, Annotation]]:
        """Most tags touch only one other, and need no score. Tags that say the same are compared once."""
        ours, theirs = Counter(i for i, _ in pairs), Counter(j for _, j in pairs)
        known: dict[tuple[object, ...], float] = {}
        for i, j in pairs:
            key, run = keys[i], runs[j]
            if ours[i] == theirs[j] == 1:
                yield 0, key, run
                continue
            said = key.label, key.text, key.fields, run.label, run.text, run.fields
            if said not in known:
                known[said] = self._pairing(element, key, run).total.f
            yield known[said], key, run

    def _pairing(self, element: ObjectType, key: Annotation | None, run: Annotation | None) -> Pairing:
        ours, theirs = self._slots(key), self._slots(run)
        results = []
        for slot in element.slots:
            sides = ours.get(slot.name), theirs.get(slot.name)
            if slot.scored and (any(sides) or (key and run)):
                equal = same_set_fill if slot.holds == SET else self._strings.same
                results.append(SlotResult(slot, *sides, tally_slot(*sides, equal)))
        first = key or run
        assert first
        rows = {f"{SECTION}:{first.get(SECTION)}": summed(result.tally for result in results)}
        for result in results:
            if result.type.name == "type" and (filled := result.key or result.run):
                value = str(filled.first[0]).upper()
                subcategory = value.lower() if value in TYPES.get(element.label, ()) else "other"
                rows[f"{element.name}:type:{subcategory}"] = result.tally
        return Pairing(element, key, run, COR if key and run else MIS if key else SPU, results, further_rows=rows)

    def _slots(self, tag: Annotation | None) -> Mapping[str, Slot]:
        if tag is None:
            return {}
        others = values_of(tag, "ALT")
        strings = [tag.text or "", *(others[:1] if self._stops_at_alt else others)]
        slots = {"text": Slot(tuple((each,) for each in strings))}
        if tag.label != tag.get(ELEMENT) and not self._is_lost(tag, "TYPE"):
            slots["type"] = Slot(((tag.label,),))
        return slots

    def _is_lost(self, tag: Annotation, attribute: str) -> bool:
        return self._stops_at_alt and attribute in field_text(tag, AFTER_ALT).split()


def _reach(tag: Annotation) -> list[Span]:
    """One longer than the tag, since spans that merely touch may align."""
    return [] if tag.get(UNCLOSED) else [Span(tag.spans[0].start, tag.spans[0].end + 1)]
