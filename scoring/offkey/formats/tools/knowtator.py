"""The XML of eHOST and Knowtator. The texts are elsewhere."""

from collections.abc import Mapping, Sequence

from lxml import etree

from offkey.files.source import SourceFile
from offkey.files.xml import Element, line_of, parse_xml
from offkey.formats.format import Entry, Opening
from offkey.formats.tools.reader import SOURCE, TARGET, ToolReader, filled, numbered
from offkey.formats.tools.writing import child, xml_text
from offkey.model import Annotation

_ENDING = ".txt.knowtator.xml"
_KNOWN = ("annotation", "mention", "annotator", "span", "spannedText", "creationDate", "mentionClass", "mentionSlot")
_BOOKKEEPING = ("adjudicating", "eHOST_Adjudication_Status")


class KnowtatorReader(ToolReader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        names = {file: file.stem.removesuffix(".knowtator").removesuffix(".txt") for file in self.files}
        self.list_files(names, self._parse)

    def _parse(self, file: SourceFile, name: str, annotator: str) -> None:
        root = parse_xml(file)
        tags = (each.tag for part in root if part.tag not in _BOOKKEEPING for each in part.iter())
        self.count_others((tag for tag in tags if not tag.endswith(("Mention", "MentionValue"))), _KNOWN)
        mentions = {each.get("id"): each for each in root if each.tag.endswith("Mention")}
        self.ledger.kept["copy made for adjudicating"] += len(root.findall("adjudicating"))
        authors: dict[Annotation, Sequence[str]] = {}
        links = []
        for element in root.iterfind("annotation"):
            own, line = _part(element, "mention", "id"), line_of(element)
            places = [(each.get("start", ""), each.get("end", "")) for each in element.iterfind("span")]
            spans = [self.ledger.span(*each, file.label, line, name) for each in places]
            self.ledger.unread["annotation with no span"] += not spans
            if own not in mentions or not (label := _part(mentions[own], "mentionClass", "id")):
                self.ledger.skip("The annotation has no classMention.", file.label, line, name)
            elif spans and all(spans):
                ids = (each.get("id") for each in mentions[own].iterfind("hasSlotMention"))
                values = [each for slot in ids if slot in mentions for each in _values(mentions[slot])]
                fields = filled((slot, value) for slot, value, is_link in values if not is_link)
                text = None if spans[1:] else element.findtext("spannedText") or None
                new = Annotation(
                    name, label, tuple(sorted(filter(None, spans))), fields, own, file.label, line, text=text
                )
                authors[new] = element.findtext("annotator", "").strip().splitlines()
                links += [(new, slot, value) for slot, value, is_link in values if is_link]
        by_id = {each.id: each for each in authors}
        for source, slot, target in links:
            if target in by_id:
                ends = (SOURCE, source), (TARGET, by_id[target])
                authors[Annotation(name, slot, (), ends, file=file.label, line=source.line)] = authors[source]
            else:
                self.ledger.unread["relation whose ends are not spans"] += 1
        self.add_signed(annotator, name, Entry(list(authors), file.label, 1), authors)


open_files = KnowtatorReader


def _part(element: Element, tag: str, attribute: str) -> str:
    return next((each.get(attribute, "") for each in element.iterfind(tag)), "")


def _values(slot: Element) -> list[tuple[str, str, bool]]:
    """Each with the slot's name, and whether it is another mention's id."""
    name, is_link = _part(slot, "mentionSlot", "id"), slot.tag == "complexSlotMention"
    return [(name, each.get("value", ""), is_link) for each in slot.iterfind(f"{slot.tag}Value")]


def create(entries: Mapping[str, Entry], ending: str) -> Mapping[str, str]:
    """Laid out as a project of eHOST's."""
    files = {}
    for name, entry in entries.items():
        text = entry.text.needed_text() if entry.text else None
        files[f"saved/{name}{_ENDING}"] = _written(name, entry.annotations, text)
        if text is not None:
            files[f"corpus/{name}.txt"] = text
    return files


def _written(name: str, annotations: Sequence[Annotation], text: str | None) -> str:
    root = etree.Element("annotations", textSource=f"{name.rpartition('/')[2]}.txt")
    ids = numbered([each for each in annotations if each.spans], lambda each: "Instance_")
    slots = {each: [("string", *field) for field in each.properties.items()] for each in ids}
    for relation in (each for each in annotations if not each.spans and len(each.links) == 2):
        (_, source), (_, target) = relation.links
        if source in ids and target in ids:
            slots[source].append(("complex", relation.label, ids[target]))
    for each, own in ids.items():
        words = " ... ".join(text[start:end] for start, end, _ in each.spans) if text else each.text or ""
        element = child(root, "annotation")
        child(element, "mention", id=own)
        child(element, "annotator", "gold", id="gold")
        for start, end, _ in each.spans:
            child(element, "span", start=start, end=end)
        child(element, "spannedText", words)
        mention = child(root, "classMention", id=own)
        for number, (kind, slot, value) in enumerate(slots[each], 1):
            child(mention, "hasSlotMention", id=f"{own}_{number}")
            holder = child(root, f"{kind}SlotMention", id=f"{own}_{number}")
            child(holder, "mentionSlot", id=slot)
            child(holder, f"{kind}SlotMentionValue", value=value)
        child(mention, "mentionClass", words, id=each.label)
    return xml_text(root)
