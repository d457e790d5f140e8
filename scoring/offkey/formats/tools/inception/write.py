"""A CAS XMI for each document, to import into INCEpTION as a new source."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from lxml import etree

from offkey.files.source import SourceFile
from offkey.files.xml import Element
from offkey.formats.format import Entry, text_of
from offkey.formats.tools.inception.cas import ENDS, XMI, short_name
from offkey.formats.tools.inception.layers import Home
from offkey.formats.tools.writing import child, is_xml_name, xml_text
from offkey.model import Annotation
from offkey.offsets.conventions import Convention, Ruler

_ID = f"{{{XMI}}}id"
_USUAL = {
    False: Home("de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity", "value"),
    True: Home("webanno.custom.Relation", "value"),
}
_OF_A_TOKEN = {"POS": "pos", "Lemma": "lemma", "Stem": "stem", "MorphologicalFeatures": "morph"}
"""DKPro's layers that INCEpTION reaches through a feature of the token."""


class Original(NamedTuple):
    homes: Mapping[tuple[bool, str], Home]
    segments: Sequence[tuple[str, int, int]]
    types: SourceFile | None


def create(entries: Mapping[str, Entry], ending: str) -> Mapping[str, str]:
    files = {}
    for name, entry in entries.items():
        original = entry.original if isinstance(entry.original, Original) else Original({}, (), None)
        files[f"{name}.xmi"] = _Writer(text_of(name, entry), original).written(entry.annotations)
        if original.types and "TypeSystem.xml" not in files:
            files["TypeSystem.xml"] = original.types.text()
    return files


class _Writer:
    def __init__(self, text: str, original: Original) -> None:
        self._text = text
        self._original = original
        self._ruler = Ruler(Convention("utf16"), text)
        self._root = etree.Element(f"{{{XMI}}}XMI", {f"{{{XMI}}}version": "2.0"}, nsmap={"xmi": XMI})
        self._ids = count(2)
        self._elements: dict[Annotation, Element] = {}

    def written(self, annotations: Sequence[Annotation]) -> str:
        self._add("uima.cas.NULL", {_ID: 0})
        segments = self._original.segments
        tokens = {(short_name(layer), begin, end): self._placed(layer, begin, end) for layer, begin, end in segments}
        for each in (each for each in annotations if len(each.spans) == 1):
            home, (begin, end, _) = self._home(each), self._ruler.to_written(each.spans[0])
            element = self._elements[each] = self._placed(home.layer, begin, end, _features(each, home))
            feature = _OF_A_TOKEN.get(short_name(home.layer)) if "dkpro" in home.layer else None
            if feature and (token := tokens.get(("Token", begin, end))) is not None:
                token.set(feature, element.get(_ID, ""))
        slots: defaultdict[tuple[Element, str], list[str]] = defaultdict(list)
        for each in (each for each in annotations if not each.spans and len(each.links) == 2):
            self._link(each, slots)
        for (element, feature), ids in slots.items():
            element.set(feature, " ".join(ids))
        members = " ".join(each.get(_ID, "") for each in self._root if each.get("sofa"))
        sofa = {_ID: 1, "sofaNum": 1, "sofaID": "_InitialView", "mimeType": "text", "sofaString": self._text}
        self._add("uima.cas.Sofa", sofa)
        self._add("uima.cas.View", {"sofa": 1, "members": members})
        spaces = sorted({etree.QName(each).namespace or "" for each in self._root})
        prefixes = {"cas" if each.endswith("uima/cas.ecore") else f"type{n}": each for n, each in enumerate(spaces)}
        etree.cleanup_namespaces(self._root, top_nsmap=prefixes)
        return xml_text(self._root)

    def _link(self, relation: Annotation, slots: defaultdict[tuple[Element, str], list[str]]) -> None:
        home, (source, target) = self._home(relation), (self._elements.get(each) for _, each in relation.links)
        # A chain needs a head, whose layer the links do not name.
        if source is None or target is None or home.slot == "next":
            return
        if home.slot:
            given = {_ID: next(self._ids), **_features(relation, home), "target": target.get(_ID)}
            slots[source, home.slot].append(self._add(home.layer, given).get(_ID, ""))
        else:
            ends = dict(zip(ENDS, (source.get(_ID), target.get(_ID)), strict=True))
            self._placed(home.layer, target.get("begin"), target.get("end"), {**_features(relation, home), **ends})

    def _home(self, annotation: Annotation) -> Home:
        """A label that nobody used goes where most others do."""
        homes, is_relation = self._original.homes, not annotation.spans
        if known := homes.get((is_relation, annotation.label)):
            return known
        others = [home for (kind, _), home in homes.items() if kind == is_relation and home.feature]
        return max(others, key=others.count, default=_USUAL[is_relation])

    def _placed(self, layer: str, begin: object, end: object, features: Mapping[str, object] | None = None) -> Element:
        return self._add(layer, {**(features or {}), _ID: next(self._ids), "sofa": 1, "begin": begin, "end": end})

    def _add(self, layer: str, attributes: Mapping[str, object]) -> Element:
        package, _, name = layer.rpartition(".")
        return child(self._root, f"{{http:///{package.replace('.', '/')}.ecore}}{name}", **attributes)


def _features(annotation: Annotation, home: Home) -> dict[str, str]:
    features = {name: value for name, value in annotation.properties.items() if is_xml_name(name)}
    return features | ({home.feature: annotation.label} if home.feature else {})
