"""Relations, events, attributes, concept links and chains.

Each is an annotation with no spans that links to others, so no span's fingerprint depends on one. The name of its first
field says which it is. What it links to need not be listed in its unit: a chain's mentions are often no entities.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from offkey.model.account import Layer
from offkey.model.annotation import Annotation, Field, Span
from offkey.model.schemes.spans import ARGUMENTS, CONCEPT, STRING

TRIGGER, TARGET, VALUE, MENTION = "trigger", "of", "value", "mention"
"""Names of fields. `mention` is also the label of a span that exists only to be linked to."""
CHAIN, EQUIVALENCE, STEP = "chain", "Equiv", "next"
"""Labels: of a chain, of brat's set of equivalent entities, and of the relation from one mention to the next."""
HEAD, WORDS, PARENTS = "head", "words", "parents"
"""CorefUD's fields of a mention. A word is its number in the document, and an empty node `sentence:id`."""

_LAYERS = {TRIGGER: Layer.EVENTS, TARGET: Layer.ATTRIBUTES, MENTION: Layer.CHAINS}
_ROLE_NUMBER = re.compile(r"(?<=[^\W\d])(?<!arg)\d+$", re.IGNORECASE)


class Chain(NamedTuple):
    holders: tuple[Annotation, ...]
    """The annotations that say it."""
    mentions: Sequence[Annotation]


def layer_of(annotation: Annotation) -> Layer:
    if annotation.spans or not annotation.fields:
        return Layer.SPANS
    name, value = annotation.fields[0]
    if isinstance(value, str):
        return Layer.SPANS if name == STRING else Layer.RELATIONS
    if name == TARGET and annotation.fields[-1][0] == CONCEPT:
        return Layer.LINKS
    return _LAYERS.get(name) or (Layer.CHAINS if annotation.label == STEP else Layer.RELATIONS)


def in_layer(layer: Layer, annotations: Iterable[Annotation]) -> list[Annotation]:
    return [each for each in annotations if not each.spans and layer_of(each) is layer and is_whole(each)]


def is_whole(annotation: Annotation) -> bool:
    """False once a verdict has removed something that it cannot do without."""
    if annotation.spans or not annotation.fields:
        return True
    name, first = annotation.fields[0]
    if name == MENTION:
        return len(annotation.links) > (annotation.label != CHAIN)
    if name in _LAYERS or isinstance(first, str):
        return isinstance(first, str) or (first is not None and is_whole(first))
    ends = [end for _, end in annotation.links]
    return len(ends) > 1 and all(map(is_whole, ends))


def is_bare(annotation: Annotation) -> bool:
    """Whether a span that is linked to exists only for that, and so is listed in no unit."""
    return annotation.label == MENTION and not annotation.id


def subject_of(annotation: Annotation) -> Annotation:
    """An event's trigger, or what an attribute or a concept link is of."""
    first = annotation.fields[0] if annotation.fields and not annotation.spans else ("", None)
    return first[1] if first[0] in (TRIGGER, TARGET) and isinstance(first[1], Annotation) else annotation


def place_of(annotation: Annotation) -> tuple[Span, ...]:
    """Where it stands. An event's arguments are no part of that."""
    if annotation.spans:
        return annotation.spans
    subject = subject_of(annotation)
    return annotation.anchors if subject is annotation else place_of(subject)


def arguments_of(event: Annotation) -> list[tuple[str, Annotation]]:
    return [(role, each) for role, each in event.links[1:] if is_whole(each)]


def plain_role(role: str) -> str:
    """`Theme2` is a second Theme, but `Arg1` and `Arg2` are different roles."""
    return _ROLE_NUMBER.sub("", role)


def relation_fields(source: Annotation, target: Annotation) -> tuple[Field, ...]:
    return (ARGUMENTS[0], source), (ARGUMENTS[1], target)


def chain_fields(mentions: Iterable[Annotation]) -> tuple[Field, ...]:
    return tuple((MENTION, each) for each in mentions)


def chains_in(annotations: Iterable[Annotation]) -> list[Chain]:
    return joined_chains(in_layer(Layer.CHAINS, annotations))


def joined_chains(holders: Sequence[Annotation]) -> list[Chain]:
    """In the order given. Those that link to the very same annotation are one chain."""
    held = [[mention for _, mention in holder.links] for holder in holders]
    if len(set().union(*held)) == sum(map(len, held)):
        return [Chain((holder,), sorted(own, key=place_of)) for holder, own in zip(holders, held, strict=True)]
    holding: dict[Annotation, list[Annotation]] = {}
    for holder, linked in zip(holders, held, strict=True):
        for mention in linked:
            holding.setdefault(mention, []).append(holder)
    chains, seen = [], set()
    for first in holders:
        if first in seen:
            continue
        own, mentions = [first], dict[Annotation, None]()
        seen.add(first)
        for holder in own:
            for _, mention in holder.links:
                mentions[mention] = None
                own += (others := [each for each in holding.pop(mention, ()) if each not in seen])
                seen.update(others)
        chains.append(Chain(tuple(own), sorted(mentions, key=place_of)))
    return chains


def holders_like(model: Annotation, mentions: Sequence[Annotation]) -> list[Annotation]:
    """What says that these are a chain, in the way that `model` says of others."""
    names = [name for name, _ in model.links]
    if model.label == STEP:
        every = [relation_fields(*pair) for pair in pairwise(mentions)]
    elif mentions[1:] or (mentions and model.label == CHAIN):
        every = [((names[0], mentions[0]), *((names[-1], each) for each in mentions[1:]))]
    else:
        every = []
    return [Annotation(model.document, model.label, fields=fields) for fields in every]
