"""Mapping and counting the template objects of one document."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence

from offkey.measures.pairing import take_greedily
from offkey.measures.templates.comparing import Equal, Strings, best_alternative, lowered, same_set_fill, tally_slot
from offkey.measures.templates.pairing import LEFT_OUT, TEXT_FILTER, Pairing, SlotResult
from offkey.measures.templates.tallies import COR, INC, MIS, NON, SPU, ZERO, Tally, summed
from offkey.model import Annotation
from offkey.model.schemes.muc import Kind
from offkey.model.schemes.muc_settings import (
    CONTENT,
    IN_AND_OUT,
    SET,
    STATUS,
    TEMPLATE,
    Defect,
    ObjectType,
    Settings,
    SlotType,
)
from offkey.model.schemes.muc_slots import Fill, Slot, means_optional, slots_of


def align_templates(
    settings: Settings, strings: Strings, key: Sequence[Annotation], run: Sequence[Annotation]
) -> list[Pairing]:
    return list(_Document(settings, strings, key, run).pairings())


def twin_mark(owner: ObjectType, slots: Mapping[str, Slot]) -> Hashable:
    """The same for twins: IN_AND_OUT objects of the key whose scored slots are equal. A pointer may lead to either."""
    return tuple(
        tuple(tuple(lowered(f) if isinstance(f, str) else f for f in fills) for fills in slot.alternatives)
        for slot in (slots.get(each.label, Slot(())) for each in owner.slots if each.scored)
    )


def _by_first_mention(objects: Sequence[Annotation]) -> dict[str, list[Annotation]]:
    """By label. An object takes its place where it is first defined or pointed to."""
    own = set(objects)
    mentioned = (each for one in objects for each in (one, *(target for _, target in one.links)) if each in own)
    by_label = defaultdict(list)
    for each in dict.fromkeys(mentioned):
        by_label[each.label].append(each)
    return by_label


class _Document:
    def __init__(
        self, settings: Settings, strings: Strings, key: Sequence[Annotation], run: Sequence[Annotation]
    ) -> None:
        self._settings = settings
        self._strings = strings
        self._classes = {each.name: each for each in settings.classes}
        self._keys, self._runs = _by_first_mention(key), _by_first_mention(run)
        self._as_written = {each: slots_of(each) for each in (*key, *run)}
        self._slots = dict(self._as_written)
        """Less the key's pointers that were discarded."""
        self._mapped: dict[Annotation, Annotation] = {}
        self._twins: dict[Annotation, list[Annotation]] = {}
        self._dropped: set[Annotation] = set()

    def pairings(self) -> Iterator[Pairing]:
        self._find_twins()
        for name in self._settings.map_order:
            self._map(self._classes[name])
        if self._settings.kind is Kind.ST:
            self._drop_unreached(self._discard_pointers())
        else:
            self._drop_optional()
        for owner in self._settings.classes:
            yield from self._count(owner)
        remark = "the configuration does not have its class"
        for label in sorted((self._keys.keys() | self._runs.keys()) - self._settings.by_label.keys()):
            yield from (Pairing(None, key, None, remark=remark) for key in self._keys[label])
            yield from (Pairing(None, None, run, remark=remark) for run in self._runs[label])

    def _equal(self, slot: SlotType) -> Equal:
        if slot.holds in self._classes:
            return self._same_target
        return same_set_fill if slot.holds == SET else self._strings.same

    def _same_target(self, key: Fill, run: Fill) -> bool:
        return isinstance(key, Annotation) and any(
            self._mapped.get(each) is run for each in self._twins.get(key, [key])
        )

    def _compare(self, owner: ObjectType, key: Annotation, run: Annotation) -> Iterator[tuple[SlotType, Tally]]:
        ours, theirs = self._slots[key], self._slots[run]
        for slot in owner.slots:
            if slot.scored and (slot.label in ours or slot.label in theirs):
                yield slot, tally_slot(ours.get(slot.label), theirs.get(slot.label), self._equal(slot))

    def _likeness(self, owner: ObjectType, key: Annotation, run: Annotation, gated: bool) -> float:
        tallies = list(self._compare(owner, key, run))
        if gated and owner.threshold and sum(slot.weight * max(t.f, 0) for slot, t in tallies) < owner.threshold - 1e-6:
            return 0
        return summed(tally for _, tally in tallies).f

    def _find_twins(self) -> None:
        owner = self._classes.get(IN_AND_OUT)
        if not (owner and self._runs[owner.label]):
            return
        groups = defaultdict(list)
        for key in self._keys[owner.label]:
            said = twin_mark(owner, self._slots[key])
            groups[said].append(key)
            self._twins[key] = groups[said]

    def _map(self, owner: ObjectType) -> None:
        keys, runs = self._keys[owner.label], self._runs[owner.label]
        scored = ((self._likeness(owner, key, run, gated=True), key, run) for key in keys for run in runs)
        self._mapped.update(take_greedily(entry for entry in scored if entry[0] > 0 or owner.name == TEMPLATE))

    def _drop_optional(self) -> None:
        for owner in self._settings.classes:
            status = owner.slot(STATUS)
            for key in self._keys[owner.label] if status else ():
                slot = status and self._slots[key].get(status.label)
                if slot and key not in self._mapped and any(map(means_optional, slot.first)):
                    self._dropped.add(key)

    def _discard_pointers(self) -> list[Annotation]:
        """Empty the key's optional pointer slots and unchosen alternatives, and give the targets left unmapped."""
        candidates = []
        for owner in self._settings.classes:
            pointers = [slot.label for slot in owner.slots if slot.holds in self._classes]
            for key in self._keys[owner.label]:
                for label in pointers:
                    for target in self._discard(key, label):
                        self._hand_over(target)
                        if target not in self._mapped:
                            candidates.append(target)
        return candidates

    def _discard(self, key: Annotation, label: str) -> list[Annotation]:
        slot = self._slots[key].get(label)
        if slot is None or not (slot.optional or slot.alternatives[1:]):
            return []
        answer = self._slots[self._mapped[key]].get(label) if key in self._mapped else None
        given = answer.first if answer else ()
        keeps_one = not slot.optional or (given and Defect.OPTIONAL_POINTER not in self._settings.defects)
        kept = best_alternative(slot, given, self._same_target)[0] if keeps_one else None
        lists = list(enumerate(slot.alternatives))
        emptied = slot._replace(alternatives=tuple(fills if index == kept else () for index, fills in lists))
        self._slots[key] = {**self._slots[key], label: emptied}
        return [fill for index, fills in lists if index != kept for fill in fills if isinstance(fill, Annotation)]

    def _hand_over(self, target: Annotation) -> None:
        if target in self._mapped:
            for twin in self._twins.get(target, ()):
                if twin not in self._mapped:
                    self._mapped[twin] = self._mapped.pop(target)
                    return

    def _targets(self, key: Annotation) -> list[Annotation]:
        return [target for slot in self._slots.get(key, {}).values() for target in slot.targets]

    def _drop_unreached(self, candidates: list[Annotation]) -> None:
        if not candidates:
            return
        pointers = Counter(target for keys in self._keys.values() for key in keys for target in self._targets(key))
        while candidates:
            key = candidates.pop()
            if not (key in self._mapped or key in self._dropped or pointers[key]):
                self._dropped.add(key)
                pointers.subtract(self._targets(key))
                candidates += self._targets(key)

    def _count(self, owner: ObjectType) -> Iterator[Pairing]:
        keys, runs = self._keys[owner.label], self._runs[owner.label]
        taken = set(self._mapped.values())
        connected = take_greedily(
            (self._likeness(owner, key, run, gated=False), key, run)
            for key in keys
            if key not in self._mapped and key not in self._dropped
            for run in runs
            if run not in taken
        )
        taken.update(connected.values())
        count = self._template if owner.name == TEMPLATE else self._pairing
        for key in keys:
            if key in self._dropped:
                yield Pairing(None, key, None, remark=LEFT_OUT)
            else:
                yield count(owner, key, self._mapped.get(key) or connected.get(key))
        yield from (count(owner, None, run) for run in runs if run not in taken)

    def _pairing(self, owner: ObjectType, key: Annotation | None, run: Annotation | None) -> Pairing:
        ours, theirs = self._slots[key] if key else {}, self._slots[run] if run else {}
        written = self._as_written[key] if key else {}
        is_mapped = key in self._mapped
        results = []
        for slot in owner.slots:
            if slot.scored:
                answer = theirs.get(slot.label)
                tally = tally_slot(ours.get(slot.label), answer, self._equal(slot) if is_mapped else None)
                if tally.non and not (key and run):
                    tally = ZERO
                results.append(SlotResult(slot, written.get(slot.label), answer, tally))
        return Pairing(owner, key, run, COR if is_mapped else INC if key and run else MIS if key else SPU, results)

    def _template(self, owner: ObjectType, key: Annotation | None, run: Annotation | None) -> Pairing:
        """It says whether the text is relevant, by having a CONTENT slot or not."""
        content = owner.slot(CONTENT)
        ours, theirs = (self._slots[each].get(content.label) if each and content else None for each in (key, run))
        pairing = self._pairing(owner, key, run)
        tally = COR if ours and theirs else SPU if theirs else MIS if ours and not ours.optional else NON
        is_free = tally == SPU and key and Defect.FREE_CONTENT in self._settings.defects
        slots = [each._replace(tally=ZERO) if is_free or tally == NON else each for each in pairing.slots]
        remark = "the run calls an irrelevant text relevant" if tally == SPU else ""
        return pairing._replace(tally=tally, slots=slots, remark=remark, further_rows={TEXT_FILTER: tally})
