"""Anafora's schemas. Scoring never consults one."""

from collections.abc import Iterator

from offkey.files.source import SourceFile
from offkey.files.xml import Element, parse_xml
from offkey.model import Annotation, Code, OffkeyError, Problem
from offkey.model.notation import Relation
from offkey.model.vocabulary import FieldRule, LabelRule, Vocabulary


def read_schema(file: SourceFile) -> Vocabulary:
    root = parse_xml(file)
    defaults = root.find("defaultattribute")
    required = defaults is not None and _is_true(defaults.findtext("required"))
    labels = {name: _label(each, required) for each in root.iter("entity", "relation") if (name := each.get("type"))}
    if root.tag != "schema" or not labels:
        raise OffkeyError("This is not an Anafora schema: it defines no entity or relation.", file.label)
    return Vocabulary(labels, is_schema=True)


def schema_problems(schema: Vocabulary, annotation: Annotation) -> Iterator[Problem]:
    for fault in schema.faults(annotation):
        message = f"The {annotation.label} “{annotation.id}” {fault}."
        yield Code.SCHEMA.problem(message, annotation.file, annotation.line, annotation.document)


def _label(element: Element, required_by_default: bool) -> LabelRule:
    fields = {each.get("type", ""): _field(each, required_by_default) for each in element.iter("property")}
    ends = [name for name, rule in fields.items() if rule.links_to is not None]
    if element.tag == "entity" or len(ends) != 2:
        return LabelRule(fields, needs_span=element.tag == "entity")
    kind = next((name for name in fields if name.lower().endswith("type") and name not in ends), "")
    return LabelRule(fields, Relation(ends[0], kind, ends[1]), needs_span=False)


def _field(element: Element, required_by_default: bool) -> FieldRule:
    kind, most = element.get("input", "text"), element.get("maxlink", "")
    names = element.get("instanceOf") if kind == "list" else element.text
    allowed = tuple(filter(None, map(str.strip, (names or "").split(","))))
    return FieldRule(
        () if kind == "list" else allowed,
        links_to=allowed if kind == "list" else None,
        is_closed=kind == "choice",
        is_required=required_by_default if element.get("required") is None else _is_true(element.get("required")),
        most=int(most) if most.isdecimal() else None,
    )


def _is_true(word: str | None) -> bool:
    return (word or "").strip().lower() == "true"
