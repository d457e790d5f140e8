"""The labels and fields that a key may have: by its schema or, failing one, by its own use."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from offkey.model.annotation import Annotation
from offkey.model.notation import Notation, Relation
from offkey.model.schemes.structures import subject_of
from offkey.model.wording import listed

_MOST_EXAMINED = 2_000
"""Of the key's annotations with one label."""
_FEWEST_TO_REQUIRE = 10
_MOST_VALUES = 200


class FieldRule(NamedTuple):
    values: tuple[str, ...] = ()
    links_to: tuple[str, ...] | None = None
    """None for a field of text, and empty for a link to anything."""
    is_closed: bool = False
    """Whether only `values` will do."""
    is_required: bool = False
    most: int | None = None
    takes_text: bool = False
    """For a link: whether text will also do."""


class LabelRule(NamedTuple):
    fields: Mapping[str, FieldRule]
    relation: Relation | None = None
    needs_span: bool = True


class Vocabulary(NamedTuple):
    labels: Mapping[str, LabelRule]
    is_schema: bool = False
    of_events: Mapping[str, LabelRule] = MappingProxyType({})
    """For a label that spans have too, as an event's trigger or a concept link's mention has."""

    def rule(self, label: str, like: Annotation | None = None) -> LabelRule | None:
        return (like and not like.spans and self.of_events.get(label)) or self.labels.get(label)

    def field(self, annotation: Annotation, name: str) -> FieldRule | None:
        """Where a label is not known to have the field, as any other label has it."""
        rules = filter(None, (self.rule(annotation.label, annotation), *self.labels.values()))
        return next((rule.fields[name] for rule in rules if name in rule.fields), None)

    def faults(self, annotation: Annotation) -> Iterator[str]:
        """Each completes a sentence about the annotation."""
        rule = self.rule(annotation.label, annotation)
        if rule is None:
            yield f"has a type that {'the schema does not define' if self.is_schema else 'the key does not use'}"
            return
        given = Counter(name for name, value in annotation.fields if value is not None)
        for name, field in rule.fields.items():
            if field.is_required and not given[name]:
                yield f"lacks {name}, which {'the schema requires' if self.is_schema else 'its type always has'}"
            if field.most is not None and given[name] > field.most:
                yield f"has {given[name]} values of {name}, where {self._allows} {field.most}"
        for name, value in annotation.fields:
            if value is not None and (fault := self._value_fault(name, value, rule.fields.get(name))):
                yield fault

    @property
    def _allows(self) -> str:
        return "the schema allows" if self.is_schema else "the key has only"

    def _value_fault(self, name: str, value: str | Annotation, rule: FieldRule | None) -> str:
        if rule is None:
            return f"has a property {name}, which the schema does not give that type" if self.is_schema else ""
        if rule.links_to is not None and isinstance(value, str):
            return "" if rule.takes_text else f"links {name} to “{value}”, which is the id of no annotation in the file"
        if rule.links_to and isinstance(value, Annotation) and value.label not in rule.links_to:
            return f"links {name} to a {value.label}, where {self._allows} {listed(rule.links_to, 8)}"
        if rule.is_closed and value not in rule.values:
            shown = value if isinstance(value, str) else value.id
            allows = self._allows if self.is_schema else "it must be one of"
            return f"has “{shown}” as its {name}, where {allows} {listed(rule.values, 8 if self.is_schema else 20)}"
        return ""


def vocabulary_of(key: Iterable[Annotation], notation: Notation, defined: Mapping[str, LabelRule]) -> Vocabulary:
    """What a campaign has `defined` goes before what the key's use suggests."""
    examples: defaultdict[str, list[Annotation]] = defaultdict(list)
    built: defaultdict[str, list[Annotation]] = defaultdict(list)
    for annotation in key:
        is_built = subject_of(annotation) is not annotation
        if len(own := (built if is_built else examples)[annotation.label]) < _MOST_EXAMINED:
            own.append(annotation)
    labels = {label: _used(own, notation, may_require=label not in defined) for label, own in examples.items()}
    for label, rule in defined.items():
        used = labels[label].fields if label in labels else {}
        own_fields = {
            name: field._replace(values=field.values or used[name].values) if name in used else field
            for name, field in rule.fields.items()
        }
        labels[label] = rule._replace(fields={**own_fields, **{n: f for n, f in used.items() if n not in own_fields}})
    of_events = {label: _used(own, notation, may_require=False) for label, own in built.items()}
    return Vocabulary(of_events | labels, of_events=of_events)


def _used(examples: Sequence[Annotation], notation: Notation, may_require: bool) -> LabelRule:
    texts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    targets: defaultdict[str, Counter[str]] = defaultdict(Counter)
    having: Counter[str] = Counter()
    for annotation in examples:
        having.update(dict.fromkeys((name for name, value in annotation.fields if value is not None), 1))
        for name, value in annotation.fields:
            if isinstance(value, str):
                texts[name][value] += 1
            elif value:
                targets[name][value.label] += 1
    fields = {
        name: FieldRule(
            tuple(value for value, _ in texts[name].most_common(_MOST_VALUES)),
            links_to=tuple(sorted(targets[name])) or None,
            is_required=may_require and number == len(examples) >= _FEWEST_TO_REQUIRE,
        )
        for name, number in having.items()
    }
    relation = next(filter(None, map(notation.relation, examples)), None)
    return LabelRule(fields, relation, needs_span=any(each.spans for each in examples) and not relation)
