"""Holding annotations to an Anafora schema. Scoring never consults one."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from offkey.files.source import SourceFile
from offkey.files.xml import Element, parse_xml
from offkey.model import Annotation, Code, OffkeyError, Problem
from offkey.model.wording import listed


class _Property(NamedTuple):
    kind: str
    allowed: tuple[str, ...]
    """The values of a choice, or the types that a list may link to."""
    is_required: bool
    most_links: int | None


class Schema:
    def __init__(self, file: SourceFile) -> None:
        root = parse_xml(file)
        defaults = root.find("defaultattribute")
        required = defaults is not None and _is_true(defaults.findtext("required"))
        self._types = {
            element.get("type"): {each.get("type"): _property(each, required) for each in element.iter("property")}
            for element in root.iter("entity", "relation")
            if element.get("type")
        }
        if root.tag != "schema" or not self._types:
            raise OffkeyError("This is not an Anafora schema: it defines no entity or relation.", file.label)

    def problems(self, annotation: Annotation) -> Iterator[Problem]:
        for fault in self._faults(annotation):
            message = f"The {annotation.label} “{annotation.id}” {fault}."
            yield Code.SCHEMA.problem(message, annotation.file, annotation.line, annotation.document)

    def _faults(self, annotation: Annotation) -> Iterator[str]:
        properties = self._types.get(annotation.label)
        if properties is None:
            yield "has a type that the schema does not define"
            return
        given = Counter(name for name, value in annotation.fields if value is not None)
        for name, rule in properties.items():
            if rule.is_required and not given[name or ""]:
                yield f"lacks {name}, which the schema requires"
            if rule.most_links is not None and given[name or ""] > rule.most_links:
                yield f"has {given[name or '']} values of {name}, where the schema allows {rule.most_links}"
        for name, value in annotation.fields:
            if value is not None and (fault := _value_fault(name, value, properties.get(name))):
                yield fault


def _value_fault(name: str, value: str | Annotation, rule: _Property | None) -> str | None:
    if rule is None:
        return f"has a property {name}, which the schema does not give that type"
    if rule.kind == "list" and isinstance(value, str):
        return f"links {name} to “{value}”, which is the id of no annotation in the file"
    if rule.kind == "list" and isinstance(value, Annotation) and rule.allowed and value.label not in rule.allowed:
        return f"links {name} to a {value.label}, where the schema allows {listed(rule.allowed, 8)}"
    if rule.kind == "choice" and value not in rule.allowed:
        shown = value if isinstance(value, str) else value.id
        return f"has “{shown}” as its {name}, where the schema allows {listed(rule.allowed, 8)}"
    return None


def _property(element: Element, required_by_default: bool) -> _Property:
    kind, most = element.get("input", "text"), element.get("maxlink", "")
    names = element.get("instanceOf") if kind == "list" else element.text
    allowed = tuple(filter(None, map(str.strip, (names or "").split(","))))
    required = required_by_default if element.get("required") is None else _is_true(element.get("required"))
    return _Property(kind, allowed, required, int(most) if most.isdecimal() else None)


def _is_true(word: str | None) -> bool:
    return (word or "").strip().lower() == "true"
