"""Verdicts on named entities. `both` becomes ALT where that will do, and otherwise optional tags."""

from collections.abc import Sequence
from dataclasses import replace
from types import MappingProxyType

from offkey.campaigns.muc.amend.tags import OPTIONAL, TagPolicy, as_value, with_fields, with_only
from offkey.campaigns.muc.context import Corpus
from offkey.formats.muc.sgml import Sections
from offkey.measures.templates.pairing import Align
from offkey.measures.verdicts import NO_EDITS, Ruling, Verdict, replacing
from offkey.model import Annotation, Edits
from offkey.model.schemes.muc import (
    AFTER_ALT,
    ELEMENT,
    ELEMENTS,
    SECTION,
    TYPES,
    UNCLOSED,
    Kind,
    field_text,
    values_of,
)
from offkey.model.schemes.muc_settings import Defect, Settings
from offkey.model.vocabulary import LabelRule


class EntityPolicy(TagPolicy):
    task_name = Kind.NE
    labels = MappingProxyType({name: LabelRule({}) for names in TYPES.values() for name in names})

    def __init__(self, corpus: Corpus, settings: Settings, align: Align) -> None:
        super().__init__(corpus)
        self._reads_one_alt = Defect.ALT in settings.defects
        self._align = align

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        old = next(iter(ruling.key), None)
        if ruling.verdict is Verdict.NEITHER:
            new = (
                [self._corrected(ruling.corrected, next(iter(ruling.key + ruling.run), None))]
                if ruling.corrected
                else []
            )
            return replacing(ruling.unit, ruling.key, [each for each in new if each])
        if ruling.verdict is Verdict.KEY_RIGHT or any(each.get(UNCLOSED) for each in ruling.run):
            return NO_EDITS
        given = (
            with_fields(self.placed(ruling.run[0]), dict.fromkeys(("ALT", "STATUS", AFTER_ALT), ""))
            if ruling.run
            else None
        )
        if ruling.verdict is Verdict.BOTH:
            accepted = self._either(old, given) if old and given else [_optional(each) for each in (old, given) if each]
        elif old and given and self._accepts(old, given):
            accepted = [_retyped(old, given)]
        else:
            accepted = [given] if given else []
        return replacing(ruling.unit, ruling.key, accepted)

    def _either(self, old: Annotation, given: Annotation) -> list[Annotation]:
        words, others = as_value(given.text), values_of(old, "ALT")
        is_same_type = (old.label, old.get(ELEMENT)) == (given.label, given.get(ELEMENT))
        if self._accepts(old, given):
            return [old] if is_same_type else [_optional(old), _optional(_retyped(old, given))]
        # The scorer reads only the first value of ALT.
        if is_same_type and words and not (others and self._reads_one_alt):
            return [with_fields(old, {"ALT": "|".join([*others, words]), AFTER_ALT: ""})]
        # On the key's own span, since two tags that overlap without nesting cannot be written.
        twin = with_fields(_retyped(old, given), {"ALT": words}) if words else given
        return [_optional(old), _optional(twin)]

    def _accepts(self, old: Annotation, given: Annotation) -> bool:
        """Whether the key has the run's words right already."""
        pairing = self._align([_retyped(old, given)], [given])[0]
        return pairing.run is given and not pairing.total.faults

    def _corrected(self, corrected: Annotation, before: Annotation | None) -> Annotation | None:
        if not corrected.spans:
            return None
        label, element = corrected.label.strip().upper(), field_text(corrected, ELEMENT).strip().upper()
        if element not in TYPES or (before and before.label != label and before.get(ELEMENT) == element):
            element = ELEMENTS.get(label) or (element if element in TYPES else "ENAMEX")
        if before and before.spans == corrected.spans:
            corrected = replace(corrected, spans=self.placed(before).spans)
        tag = self.placed(replace(with_only(corrected, ("ALT", "STATUS")), label=label))
        return with_fields(
            tag, {ELEMENT: element, SECTION: Sections(self._corpus.text(tag.document)).at(tag.spans[0].start)}
        )


def _retyped(old: Annotation, given: Annotation) -> Annotation:
    return with_fields(replace(old, label=given.label), {ELEMENT: field_text(given, ELEMENT), AFTER_ALT: ""})


def _optional(tag: Annotation) -> Annotation:
    return with_fields(tag, {"STATUS": OPTIONAL, AFTER_ALT: ""})
