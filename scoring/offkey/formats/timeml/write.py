"""New TimeML files, and copies in which only the elements that an edit touches are changed."""

from collections.abc import Mapping, Sequence

from lxml import etree

from offkey.files.source import SourceFile
from offkey.files.xml import Element
from offkey.files.xml_copy import XmlEditor
from offkey.formats.changes import fresh_ids, nested
from offkey.formats.format import Entry, text_of
from offkey.formats.timeml.inline import remove, unwrap, wrap
from offkey.formats.timeml.markup import Markup, flatten, read_markup
from offkey.formats.timeml.read import ENDS, IDS, NOT_FIELDS, REFERENCES, read_content
from offkey.model import Annotation, OffkeyError
from offkey.model.annotation import format_spans
from offkey.model.schemes.timeml import EVENT, INSTANCE, LINK, TIMEX, instance_number
from offkey.offsets.overlaps import overlap

_OF_INSTANCES = {"tense", "aspect", "polarity", "pos", "modality", "cardinality"}
_PREFIXES = {EVENT: "e", TIMEX: "t", INSTANCE: "ei", LINK: "l"}


def create(entries: Mapping[str, Entry], ending: str) -> Mapping[str, str]:
    """With nothing but <TEXT> in the root, so that offsets stay what they were."""
    files = {}
    for name, entry in entries.items():
        text, root = text_of(name, entry), etree.Element("TimeML")
        body = etree.SubElement(root, "TEXT")
        tags = nested((each for each in entry.annotations if each.label in (EVENT, TIMEX)), may_nest=False)
        starts = [*(each.spans[0].start for each in tags), len(text)]
        try:
            body.text = text[: starts[0]]
            for number, each in enumerate(tags, 1):
                own = {n: value for n, value in each.properties.items() if n not in NOT_FIELDS and n.isidentifier()}
                element = etree.SubElement(
                    body, each.label, {IDS[each.label]: f"{_PREFIXES[each.label]}{number}", **own}
                )
                element.text, element.tail = (
                    text[each.spans[0].start : each.spans[0].end],
                    text[each.spans[0].end : starts[number]],
                )
                if each.label == EVENT:
                    etree.SubElement(root, INSTANCE, {"eiid": f"ei{number}", "eventID": f"e{number}"})
        except ValueError as error:
            raise OffkeyError(f"It cannot be written as XML: {error}.", document=name) from None
        files[f"{name}.tml"] = f'<?xml version="1.0" encoding="UTF-8"?>\n{etree.tostring(root, encoding="unicode")}\n'
    return files


def edited_file(
    file: SourceFile,
    unit: str,
    own: Sequence[Annotation],
    replaced: Mapping[Annotation, Annotation | None],
    added: Sequence[Annotation],
) -> bytes:
    copy = XmlEditor(file)
    markup = read_markup(file, copy.root)
    elements = read_content(markup, unit).elements
    if len(own) == len(elements):
        elements = dict(zip(own, elements.values(), strict=True))
    else:
        # It was read as plain spans, so its links lead to the entities as they are read now.
        plain = (each for each in elements if each.label in (EVENT, TIMEX))
        replaced = {twin: replaced[old] for old, twin in zip(own, plain, strict=False) if old in replaced}
    try:
        _Editor(markup, elements).apply(replaced, added)
    except ValueError as error:
        raise OffkeyError(f"A correction cannot be written as TimeML: {error}.", file.label, document=unit) from None
    return copy.content()


class _Editor:
    def __init__(self, markup: Markup, elements: Mapping[Annotation, Element]) -> None:
        self._root = markup.root
        self._elements: dict[Annotation, Element | None] = dict(elements)
        self._defined = self._ids()
        self._taken = {str(value) for element in self._root.iter(*IDS) for value in element.values()}

    def apply(self, replaced: Mapping[Annotation, Annotation | None], added: Sequence[Annotation]) -> None:
        changes = []
        for old, element in list(self._elements.items()):
            new = replaced.get(old, old)
            if element is None or new is old:
                continue
            if element.tag in (EVENT, TIMEX) and not (new and (new.spans, new.label) == (old.spans, old.label)):
                unwrap(element)
            if new is None or new.label != old.label:
                remove(element)
                self._elements[old] = None
            else:
                self._elements[new] = element
            changes += [(old, new, element)] if new else []
        for instance in sorted((each for each in added if each.label == INSTANCE), key=instance_number):
            self._element(instance)
        # Links last, since they need the ids of their ends.
        for old, new, element in sorted(changes, key=lambda change: change[1].label == LINK):
            if new.label == old.label:
                self._fill(element, new, old)
            else:
                self._elements[old] = self._element(new)
                self._repoint(old)
        for annotation in added:
            self._element(annotation)
        self._drop_dangling()

    def _element(self, annotation: Annotation) -> Element | None:
        """Its element, made if need be. None if it was removed."""
        if annotation not in self._elements:
            if annotation.label not in _PREFIXES:
                raise ValueError(f"a new annotation must be an {EVENT}, a {TIMEX} or a {LINK}, not {annotation.label}")
            element = self._elements[annotation] = self._new(annotation.label)
            self._fill(element, annotation, None)
        return self._elements[annotation]

    def _fill(self, element: Element, new: Annotation, old: Annotation | None) -> None:
        if new.label == LINK:
            self._fill_link(element, new)
        elif new.label == INSTANCE:
            event = new.get("event")
            if isinstance(event, Annotation) and (home := self._element(event)) is not None and old is None:
                # The last instance gives an event its attributes, so a further one repeats them.
                last = self._instances(home)[-1]
                element.attrib.update({name: value for name, value in last.items() if name != "eiid"})
                self._append(element)
        else:
            if element.getparent() is None:
                if len(new.spans) != 1:
                    raise ValueError(f"{new.label} needs one unbroken span")
                self._make_room(new)
                wrap(self._root, element, new.spans[0])
            if old is None or new.fields != old.fields:
                self._fill_attributes(element, new)

    def _make_room(self, new: Annotation) -> None:
        """Inline tags may not overlap. A SIGNAL is never scored, so it gives way."""
        for element, place in flatten(self._root)[1].items():
            if element.tag == "SIGNAL" and overlap(place, new.spans[0]):
                unwrap(element)
            elif element.tag in (EVENT, TIMEX) and overlap(place, new.spans[0]):
                raise ValueError(
                    f"the {new.label} at {new.offsets} would overlap the {element.tag} at {format_spans([place])}. "
                    "Change the verdict on one of the two"
                )

    def _fill_attributes(self, element: Element, annotation: Annotation) -> None:
        fields = {name: value for name, value in annotation.fields if isinstance(value, str) and name not in NOT_FIELDS}
        if annotation.label == EVENT:
            instance = self._instances(element)[-1]
            theirs = (_OF_INSTANCES | {*instance.keys()}) - {*element.keys()}
            _set_attributes(instance, {name: fields.pop(name) for name in list(fields) if name in theirs})
        _set_attributes(element, fields)

    def _fill_link(self, element: Element, link: Annotation) -> None:
        element.set("relType", str(link.get("relType") or ""))
        for role, (for_event, for_time) in ENDS.items():
            end = link.get(role)
            home = self._element(end) if isinstance(end, Annotation) else None
            if home is None:
                remove(element)
                return
            home = self._instances(home)[0] if home.tag == EVENT else home
            used, unused = (for_time, for_event) if home.tag == TIMEX else (for_event, for_time)
            element.attrib.pop(unused, "")
            element.set(used, home.get(IDS[home.tag], ""))
        if element.getparent() is None:
            self._append(element)

    def _repoint(self, relabelled: Annotation) -> None:
        """An event has become a time or the reverse, and links name the two in different attributes."""
        for annotation, element in list(self._elements.items()):
            is_kept = element is not None and element.getparent() is not None and annotation.label == LINK
            if element is not None and is_kept and relabelled in dict(annotation.links).values():
                self._fill_link(element, annotation)

    def _instances(self, event: Element) -> list[Element]:
        """One is made if the event has none."""
        found = [each for each in self._root.iter(INSTANCE) if each.get("eventID") == event.get("eid")]
        if not found:
            found.append(self._new(INSTANCE))
            found[0].set("eventID", event.get("eid", ""))
            self._append(found[0])
        return found

    def _new(self, tag: str) -> Element:
        self._taken.add(name := next(fresh_ids(self._taken, _PREFIXES[tag])))
        return etree.Element(tag, {IDS[tag]: name})

    def _append(self, element: Element) -> None:
        """After the last of its kind or, failing that, of the kinds that precede it."""
        kinds = (element.tag, INSTANCE, "LASTEXTRAINFO", "TEXT")
        last = next((found[-1] for kind in kinds if (found := self._root.findall(kind))), self._root[-1])
        self._root.insert(self._root.index(last) + 1, element)
        # Text after <TEXT> has offsets too, so it must stay where it was.
        if (last.tail or "").strip():
            element.tail = "\n"
        elif last.tail:
            element.tail, last.tail = last.tail, "\n"

    def _drop_dangling(self) -> None:
        """Whatever referred to something that is now gone. Instances go first, as links refer to them."""
        for tags in ((INSTANCE,), tuple(IDS)):
            gone = self._defined - self._ids()
            for element in list(self._root.iter(*tags)):
                for name in [name for name, kind in REFERENCES.items() if (kind, element.get(name)) in gone]:
                    if element.tag == TIMEX or name == "signalID":
                        del element.attrib[name]
                    else:
                        remove(element)

    def _ids(self) -> set[tuple[str, str]]:
        return {(IDS[each.tag], each.get(IDS[each.tag], "")) for each in self._root.iter(*IDS)}


def _set_attributes(element: Element, fields: Mapping[str, str]) -> None:
    for name in {*map(str, element.keys())} - NOT_FIELDS - fields.keys():
        del element.attrib[name]
    for name, value in fields.items():
        element.set(name, value)
