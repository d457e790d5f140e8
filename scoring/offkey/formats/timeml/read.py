"""One TimeML file to annotations.

An EVENT holds the attributes of its last instance as well as its own. A TLINK's `source` and `target` lead to an EVENT
(for its first instance), a MAKEINSTANCE (for a further one), a TIMEX3, or the creation time, whose label is DCT.
"""

from collections import Counter
from collections.abc import Mapping
from operator import attrgetter
from typing import NamedTuple

from offkey.files.xml import Element, line_of
from offkey.formats.format import Ledger
from offkey.formats.timeml.markup import Markup
from offkey.model import Annotation, Code, Field, Problem, Span
from offkey.model.schemes.timeml import DCT, EVENT, INSTANCE, LINK, TIMEX, link_spans
from offkey.offsets.transfer import Frame

IDS = {EVENT: "eid", TIMEX: "tid", INSTANCE: "eiid", LINK: "lid", "SIGNAL": "sid", "SLINK": "lid", "ALINK": "lid"}
REFERENCES = {
    "eventID": "eid",
    "signalID": "sid",
    **dict.fromkeys(["eventInstanceID", "relatedToEventInstance", "subordinatedEventInstance"], "eiid"),
    **dict.fromkeys(["timeID", "relatedToTime", "anchorTimeID", "beginPoint", "endPoint", "valueFromFunction"], "tid"),
}
"""Each attribute that refers to an element, and the kind of id that it holds."""
ENDS = {"source": ("eventInstanceID", "timeID"), "target": ("relatedToEventInstance", "relatedToTime")}
NOT_FIELDS = {*IDS.values(), *REFERENCES}
_READ = ("TimeML", "TEXT", "DCT", EVENT, TIMEX, INSTANCE, LINK)
_DEFINED = ("SIGNAL", "SLINK", "ALINK", "CONFIDENCE", "DOCID", "TITLE", "EXTRAINFO", "LASTEXTRAINFO")


class Content(NamedTuple):
    elements: Mapping[Annotation, Element]
    """The annotations in file order, entities first, each with the element that it was read from."""
    problems: list[Problem]


def frame_of(markup: Markup) -> Frame:
    time = markup.creation_time
    place, is_framed = None if time is None else markup.places[time], markup.body is not markup.root
    return Frame(markup.text, markup.places[markup.body], place, line_of(markup.body) or 1, is_framed)


def read_content(markup: Markup, document: str) -> Content:
    return _Reader(markup, document).read()


def count_rest(markup: Markup, ledger: Ledger) -> None:
    for tag, number in Counter(map(attrgetter("tag"), markup.places)).items():
        if tag not in _READ:
            (ledger.kept if tag in _DEFINED else ledger.unread)[f"<{tag}>"] += number
    names = Counter(str(name) for link in markup.root.iter(LINK) for name in link.attrib)
    for name in names.keys() - NOT_FIELDS - {"relType"}:
        (ledger.kept if name in ("origin", "syntax", "comment") else ledger.unread)[
            f"attribute “{name}” of <TLINK>"
        ] += names[name]


class _Reader:
    def __init__(self, markup: Markup, document: str) -> None:
        self._markup = markup
        self._document = document
        self._elements: dict[Annotation, Element] = {}
        self._problems: list[Problem] = []
        self._named: dict[tuple[str, str | None], Annotation] = {}
        self._lines: dict[tuple[str, str], int | None] = {}

    def read(self) -> Content:
        root = self._markup.root
        instances = [each for each in root.iter(INSTANCE) if self._has_own_id(each)]
        last = {each.get("eventID"): each for each in instances}
        creation_time = self._markup.creation_time
        for element in root.iter(EVENT, TIMEX):
            self._entity(element, last, element is creation_time)
        seen: Counter[Annotation] = Counter()
        for element in instances:
            if event := self._target(element, "eventID"):
                seen[event] += 1
                further = (("event", event), ("instance", str(seen[event])))
                instance = event if seen[event] == 1 else self._add(element, INSTANCE, further)
                self._named["eiid", element.get("eiid")] = instance
        for element in root.iter(LINK):
            self._link(element)
        return Content(self._elements, self._problems)

    def _entity(self, element: Element, instances: Mapping[str | None, Element], is_creation_time: bool) -> None:
        kind = IDS[element.tag]
        has_id = self._has_own_id(element)
        instance = instances.get(element.get(kind)) if has_id and element.tag == EVENT else None
        attributes = dict(element.items())
        for name, value in () if instance is None else instance.items():
            attributes.setdefault(name, value)
        fields = tuple((str(name), str(value)) for name, value in attributes.items() if name not in NOT_FIELDS)
        label, spans = DCT if is_creation_time else element.tag, (self._markup.places[element],)
        annotation = self._add(element, label, fields, spans, self._markup.text_of(element))
        if has_id:
            self._named[kind, annotation.id] = annotation

    def _link(self, element: Element) -> None:
        ends = []
        for role, names in ENDS.items():
            given = [name for name in names if element.get(name)]
            if len(given) != 1:
                self._fault(element, f"This <TLINK> needs one {role}: {' or '.join(names)}. It is left out.")
            elif end := self._target(element, given[0]):
                ends.append(end)
        relation = element.get("relType")
        if not relation:
            self._fault(element, "This <TLINK> has no relType. It is left out.")
        elif len(ends) == 2:
            fields = (("source", ends[0]), ("relType", relation), ("target", ends[1]))
            self._add(element, LINK, fields, link_spans(ends))

    def _add(
        self, element: Element, label: str, fields: tuple[Field, ...], spans: tuple[Span, ...] = (), text: str = ""
    ) -> Annotation:
        name, file = element.get(IDS[element.tag], ""), self._markup.file.label
        annotation = Annotation(
            self._document, label, spans, fields, id=name, file=file, line=line_of(element), text=text or None
        )
        self._elements[annotation] = element
        return annotation

    def _has_own_id(self, element: Element) -> bool:
        kind = IDS[element.tag]
        name = element.get(kind)
        if not name:
            self._fault(element, f"This <{element.tag}> has no {kind}, so nothing can refer to it.")
        elif (kind, name) in self._lines:
            self._fault(element, duplicate_id(kind, name, self._lines[kind, name]))
        else:
            self._lines[kind, name] = line_of(element)
            return True
        return False

    def _target(self, element: Element, attribute: str) -> Annotation | None:
        name = element.get(attribute)
        target = self._named.get((REFERENCES[attribute], name))
        if target is None:
            self._fault(element, f"{dangling(attribute, name or '')} This <{element.tag}> is left out.")
        return target

    def _fault(self, element: Element, message: str) -> None:
        self._problems.append(fault(self._markup, self._document, element, message))


def fault(markup: Markup, document: str, element: Element, message: str) -> Problem:
    return Code.FAULTY_MARKUP.problem(message, markup.file.label, line_of(element), document)


def duplicate_id(kind: str, name: str, first_line: int | None) -> str:
    return f"Duplicate id: the {kind} “{name}” is already used on line {first_line}. Give one of the two another id."


def dangling(attribute: str, name: str) -> str:
    return f"{attribute} is “{name}”, but the file defines no such {REFERENCES[attribute]}."
