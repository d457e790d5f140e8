"""Verdicts on template objects. Only the slots that differ change, so the key keeps its alternatives elsewhere."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from offkey.campaigns.muc.context import Corpus
from offkey.formats.muc.search import Search
from offkey.measures.templates.pairing import LEFT_OUT, TEXT_FILTER, Align, Pairing
from offkey.measures.templates.tallies import COR, INC
from offkey.measures.templates.templates import twin_mark
from offkey.measures.verdicts import NO_EDITS, Ruling, Verdict, VerdictPolicy, replacing
from offkey.model import Annotation, Edits
from offkey.model.schemes.muc_settings import CONTENT, IN_AND_OUT, STATUS, TEMPLATE, ObjectType, Settings
from offkey.model.schemes.muc_slots import Slot, TemplateObject, fields_of, slots_of
from offkey.model.vocabulary import FieldRule, LabelRule

_OPTIONAL = Slot((("OPTIONAL",),))


class ObjectPolicy(VerdictPolicy):
    holds_alternatives = True

    def __init__(self, corpus: Corpus, settings: Settings, align: Align) -> None:
        self.task_name = settings.kind
        self.site = corpus.site
        self.labels = {each.label: _rule_of(each, settings) for each in settings.classes}
        self._corpus = corpus
        self._align = align
        self._settings = settings
        self._search = Search(settings, corpus.text)

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        if ruling.verdict is Verdict.KEY_RIGHT:
            return NO_EDITS
        old, given = next(iter(ruling.key), None), next(iter(ruling.run), None)
        pairings = self._align(key, self._corpus.siblings(given) if given else self._corpus.first_run(ruling.unit))
        # A pointer is right if it leads to the key's partner of its target, whatever else is wrong with the target.
        partners = {
            each.run: each.key
            for each in pairings
            if each.key and each.run and (each.tally != INC or ruling.verdict is Verdict.BOTH)
        }
        if ruling.verdict is Verdict.NEITHER:
            new = self._corrected(ruling.corrected, partners) if ruling.corrected else None
        elif old and given:
            pairing = next((each for each in pairings if each.key is old and each.run is given), None)
            new = self._merged(old, _led(slots_of(given), partners), pairing, ruling.verdict)
        else:
            new = self._lone(old, given, partners, ruling.verdict)
        if old and not (new or given):
            new = self._twin(old, pairings)
        edits = replacing(ruling.unit, ruling.key, [new] if new else [])
        stranded = dict.fromkeys(_stranded(old, new, key, pairings)) if old else {}
        return edits._replace(replaced={**edits.replaced, **stranded})

    def completed(self, annotation: Annotation) -> Annotation:
        if annotation.spans:
            return annotation
        words = self._search.title(annotation.label, slots_of(annotation))
        return TemplateObject(
            annotation.document, annotation.label, (), annotation.fields, annotation.id, text=words, locate=self._search
        )

    def _merged(
        self, old: Annotation, given: Mapping[str, Slot], pairing: Pairing | None, verdict: Verdict
    ) -> Annotation:
        slots = slots_of(old)
        for label in self._differing(old, pairing):
            ours, theirs = slots.get(label), given.get(label)
            if slot := theirs if verdict is Verdict.RUN_RIGHT else _either(ours, theirs):
                slots[label] = slot
            else:
                slots.pop(label, None)
        return self._with_slots(old, slots)

    def _differing(self, old: Annotation, pairing: Pairing | None) -> list[str]:
        if pairing is None:
            owner = self._settings.by_label.get(old.label)
            return [slot.label for slot in owner.slots if slot.scored] if owner else []
        is_relevance = TEXT_FILTER in pairing.further_rows and pairing.tally.faults
        return [each.type.label for each in pairing.slots if each.tally.faults or is_relevance]

    def _lone(
        self,
        old: Annotation | None,
        given: Annotation | None,
        partners: Mapping[Annotation, Annotation],
        verdict: Verdict,
    ) -> Annotation | None:
        lone = old or given
        owner = self._settings.by_label.get(lone.label) if lone else None
        if lone is None or owner is None:
            return old
        slots = slots_of(lone) if old else _led(slots_of(lone), partners)
        content, status = owner.slot(CONTENT) if owner.name == TEMPLATE else None, owner.slot(STATUS)
        if verdict is Verdict.BOTH:
            if content and content.label in slots:
                slots[content.label] = slots[content.label]._replace(optional=True)
            elif status:
                slots[status.label] = _OPTIONAL
        elif old and content:
            # The key keeps a TEMPLATE for every text, and leaves out CONTENT to call it irrelevant.
            slots.pop(content.label, None)
        elif old:
            return None
        return self._with_slots(lone, slots)

    def _twin(self, old: Annotation, pairings: Sequence[Pairing]) -> Annotation | None:
        """What is to take over the pointers to an object that goes, if one of them was right through its twin."""
        owner = self._settings.by_label.get(old.label)
        mapped = [each.key for each in pairings if each.key and each.tally == COR]
        if not (owner and owner.name == IN_AND_OUT and any(to is old for each in mapped for _, to in each.links)):
            return None
        mark = twin_mark(owner, slots_of(old))
        return next(
            (each for each in mapped if each.label == old.label and twin_mark(owner, slots_of(each)) == mark), None
        )

    def _corrected(self, corrected: Annotation, partners: Mapping[Annotation, Annotation]) -> Annotation:
        """Words that the reviewer selected in the text go into the object's first slot for strings."""
        label = corrected.label.strip().upper()
        fields = tuple((name, " ".join(v.split()) if isinstance(v, str) else v) for name, v in corrected.fields)
        slots = {name.strip().upper(): slot for name, slot in slots_of(replace(corrected, fields=fields)).items()}
        for name in self._search.string_slots.get(label, ())[:1] if corrected.spans else ():
            slots[name] = Slot(((" ".join((corrected.text or "").split()),),))
        slots = {name: _led_slot(slot, partners) for name, slot in slots.items()}
        return self._with_slots(replace(corrected, label=label, spans=(), fields=()), slots)

    def _with_slots(self, base: Annotation, slots: Mapping[str, Slot]) -> Annotation:
        fields = fields_of(slots)
        if fields and fields == base.fields:
            return base
        return self.completed(Annotation(base.document, base.label, (), fields, base.id))


def _rule_of(kind: ObjectType, settings: Settings) -> LabelRule:
    labels = {each.name: (each.label,) for each in settings.classes}
    return LabelRule({slot.label: FieldRule(links_to=labels.get(slot.holds)) for slot in kind.slots}, needs_span=False)


def _led(given: Mapping[str, Slot], partners: Mapping[Annotation, Annotation]) -> dict[str, Slot]:
    """A response's slots as the key would have them."""
    return {label: _led_slot(Slot((slot.first,)), partners) for label, slot in given.items()}


def _led_slot(slot: Slot, partners: Mapping[Annotation, Annotation]) -> Slot:
    lists = (tuple(f if isinstance(f, str) else partners.get(f, f) for f in fills) for fills in slot.alternatives)
    return slot._replace(alternatives=tuple(lists))


def _either(ours: Slot | None, theirs: Slot | None) -> Slot | None:
    if ours and theirs:
        return ours._replace(alternatives=tuple(dict.fromkeys([*ours.alternatives, theirs.first])))
    lone = ours or theirs
    return lone._replace(optional=True) if lone else None


def _stranded(
    old: Annotation, new: Annotation | None, key: Sequence[Annotation], pairings: Sequence[Pairing]
) -> Iterator[Annotation]:
    """What was optional only through a pointer that is gone. With nothing pointing to it, it would be required."""
    left_out = {each.key for each in pairings if each.remark == LEFT_OUT}
    staying = {each: new if each is old else each for each in key}
    pending = [target for _, target in old.links]
    while pending:
        candidate = pending.pop()
        is_wanted = any(target is candidate for each in staying.values() if each for _, target in each.links)
        if candidate in left_out and staying.get(candidate) and not is_wanted:
            staying[candidate] = None
            pending += [target for _, target in candidate.links]
            yield candidate
