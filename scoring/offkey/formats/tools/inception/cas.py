"""UIMA's model of one document, which all three formats spell. Offsets count UTF-16 units."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from lxml import etree

from offkey.files.source import SourceFile
from offkey.files.xml import Element, decoded_xml, line_of, tree_of
from offkey.model import Code, OffkeyError

XMI = "http://www.omg.org/XMI"
SEGMENTS = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type"
ENDS = ("Governor", "Dependent")

_SEGMENTATION = ("Token", "Sentence", "Paragraph", "Div", "Heading")
_BOOKKEEPING = ("DocumentMetaData", "DocumentAnnotation", "TagsetDescription", "LayerDefinition", "FeatureDefinition")
_NO_FEATURES = ("sofa", "begin", "end", "next", *ENDS)
_CONTROL = re.compile(r"&#(?:x0*(?:[0-8bcef]|1[0-9a-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));", re.IGNORECASE)


class Marked(NamedTuple):
    """An annotation of a span."""

    layer: str
    begin: int
    end: int
    features: Mapping[str, str]
    line: int | None = None


class Linked(NamedTuple):
    """A relation, a filled slot, or the step from one link of a chain to the next."""

    layer: str
    source: object
    target: object
    features: Mapping[str, str]
    slot: str = ""
    """The feature that lists it, or `next`."""
    line: int | None = None


class Cas(NamedTuple):
    text: str
    spans: Mapping[object, Marked]
    links: Sequence[Linked]
    segments: Sequence[tuple[str, int, int]]
    """Tokens, sentences and the like, each with its layer."""
    others: Counter[str]


class _Structure(NamedTuple):
    layer: str
    values: Mapping[str, str]
    """References are ids, and lists of them are joined by spaces."""
    line: int | None = None


def short_name(layer: str) -> str:
    return layer.rpartition(".")[2]


def is_segment(layer: str) -> bool:
    return "dkpro" in layer and short_name(layer) in _SEGMENTATION


def from_xmi(file: SourceFile) -> Cas:
    # XML 1.1 may spell control characters, which lxml refuses. A space keeps every offset.
    root = tree_of(_CONTROL.sub(" ", decoded_xml(file).text), file)
    return _interpreted({each.get(f"{{{XMI}}}id", ""): _structure(each) for each in root}, file.label)


def _structure(element: Element) -> _Structure:
    name = etree.QName(element)
    package = (name.namespace or "").removeprefix("http:///").removesuffix(".ecore").replace("/", ".")
    values = {str(feature): str(value) for feature, value in element.items() if "{" not in str(feature)}
    for each in element:
        values[each.tag] = "|".join(filter(None, [values.get(each.tag), each.text]))
    return _Structure(f"{package}.{name.localname}", values, line_of(element))


def from_json(content: Any, file: str) -> Cas:
    if "_context" in content:
        message = "This is the legacy CAS JSON, which is not read. Export as UIMA CAS JSON 0.4, XMI or WebAnno TSV 3."
        raise OffkeyError(message, file, code=Code.UNKNOWN_FORMAT)
    given = content["%FEATURE_STRUCTURES"]
    items = given if isinstance(given, dict) else {str(each["%ID"]): each for each in given}
    arrays = {name: each["%ELEMENTS"] for name, each in items.items() if isinstance(each.get("%ELEMENTS"), list)}

    def spelled(name: str, value: object) -> str:
        if name.startswith("@") and str(value) in arrays:
            is_of_ids = "FS" in items[str(value)]["%TYPE"] or items[str(value)]["%TYPE"].endswith("[]")
            return (" " if is_of_ids else "|").join(map(str, arrays[str(value)]))
        return str(value).lower() if isinstance(value, bool) else str(value)

    def values(item: Any) -> dict[str, str]:
        return {
            name.lstrip("@#"): spelled(name, each) for name, each in item.items() if name[0] != "%" and each is not None
        }

    return _interpreted({name: _Structure(each["%TYPE"], values(each)) for name, each in items.items()}, file)


def _interpreted(structures: Mapping[str, _Structure], file: str) -> Cas:
    sofas = {name: each.values for name, each in structures.items() if each.layer == "uima.cas.Sofa"}
    sofa = min(sofas, key=lambda name: sofas[name].get("sofaID") != "_InitialView", default=None)
    if sofa is None or "sofaString" not in sofas[sofa]:
        raise OffkeyError("It holds no text: there is no Sofa with a sofaString.", file, code=Code.MALFORMED)
    spans, links, segments, others = dict[object, Marked](), list[Linked](), [], Counter[str]()
    for name, (layer, values, line) in structures.items():
        if short_name(layer) in _BOOKKEEPING:
            continue
        if not ("begin" in values or "end" in values):
            is_known = layer.startswith("uima.") or layer.endswith("[]") or values.keys() & {"role", "target", "first"}
            others[f"{short_name(layer)} with no offsets"] += not is_known
            continue
        # A number that is 0 may be left out.
        begin, end = int(values.get("begin", 0)), int(values.get("end", 0))
        if values.get("sofa", sofa) != sofa:
            others["annotation of another view"] += 1
        elif is_segment(layer):
            segments.append((layer, begin, end))
        else:
            own = {each: value for each, value in values.items() if value and each not in _NO_FEATURES}
            slots = {feature: found for feature, value in own.items() if (found := _slots(value, structures))}
            features = {each: value for each, value in own.items() if each not in slots}
            if any(each in values for each in ENDS):
                links.append(Linked(layer, values.get(ENDS[0]), values.get(ENDS[1]), features, line=line))
                continue
            step = {"role": features.pop("referenceRelation", "")}
            spans[name] = Marked(layer, begin, end, features, line)
            if values.get("next", "0") != "0":
                links.append(Linked(layer, name, values["next"], step, "next", line))
            for feature, each in ((feature, each) for feature, filled in slots.items() for each in filled):
                role = {"role": each.values.get("role", "")}
                links.append(Linked(each.layer, name, each.values.get("target"), role, feature, line))
    return Cas(sofas[sofa]["sofaString"], spans, links, segments, others)


def _slots(value: str, structures: Mapping[str, _Structure]) -> Iterable[_Structure]:
    found = [structures.get(each) for each in value.split()] if value[:1].isdecimal() else []
    slots = [each for each in found if each and "end" not in each.values and each.values.keys() & {"role", "target"}]
    return slots if len(slots) == len(found) else ()
