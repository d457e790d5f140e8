"""What the scorer's configuration decides, and the MUC-6 defaults."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from offkey.model.schemes.muc import Kind

SET, STRING = "set", "string"
# The report names that call for the scorer's special rules.
TEMPLATE, CONTENT, IN_AND_OUT, STATUS = "template", "content", "in_and_out", "status"


class Defect(StrEnum):
    """Those of the scorer that change numbers, and that are reproduced unless the intended rules are asked for."""

    ALT = "alt"
    OPTIONAL_POINTER = "optional pointer"
    FREE_CONTENT = "free content"
    LOST_NON = "lost NON"


class SlotType(NamedTuple):
    name: str
    """As the report has it."""
    label: str
    """As files have it, in capitals."""
    holds: str = STRING
    """`set`, the name of the class that it points to, or anything else for a string."""
    scored: bool = True
    weight: int = 0


class ObjectType(NamedTuple):
    name: str
    label: str
    slots: tuple[SlotType, ...]
    threshold: int = 0

    def slot(self, name: str) -> SlotType | None:
        return next((slot for slot in self.slots if slot.name == name), None)


class WordLists(NamedTuple):
    premodifiers: tuple[str, ...] = ()
    postmodifiers: tuple[str, ...] = ()
    corporate_designators: tuple[str, ...] = ()


class Settings(NamedTuple):
    kind: Kind
    classes: tuple[ObjectType, ...] = ()
    map_order: tuple[str, ...] = ()
    words: WordLists = WordLists()
    defects: frozenset[Defect] = frozenset(Defect)
    realigns: bool = False
    """Whether a response's tags are moved into the key's text, where its own differs."""

    @property
    def by_label(self) -> Mapping[str, ObjectType]:
        return {each.label: each for each in self.classes}


_REMARKS = (SlotType("status", "OBJ_STATUS", SET, scored=False), SlotType("comment", "COMMENT", scored=False))
_ENTITIES = tuple(
    ObjectType(name, name.upper(), (SlotType("type", "TYPE", SET), SlotType("text", "TEXT")))
    for name in ("enamex", "timex", "numex")
)
_ELEMENTS = (
    ObjectType(
        "organization",
        "ORGANIZATION",
        (
            SlotType("name", "ORG_NAME"),
            SlotType("alias", "ORG_ALIAS"),
            SlotType("descriptor", "ORG_DESCRIPTOR"),
            SlotType("type", "ORG_TYPE", SET),
            SlotType("locale", "ORG_LOCALE", "location"),
            SlotType("country", "ORG_COUNTRY", "location_country_only"),
            *_REMARKS,
        ),
    ),
    ObjectType(
        "person",
        "PERSON",
        (SlotType("name", "PER_NAME"), SlotType("alias", "PER_ALIAS"), SlotType("title", "PER_TITLE"), *_REMARKS),
    ),
)
_SCENARIO = (
    ObjectType(
        "template",
        "TEMPLATE",
        (SlotType("doc_nr", "DOC_NR", scored=False), SlotType("content", "CONTENT", "succession_event"), _REMARKS[1]),
    ),
    ObjectType(
        "succession_event",
        "SUCCESSION_EVENT",
        (
            SlotType("success_org", "SUCCESSION_ORG", "organization"),
            SlotType("post", "POST"),
            SlotType("in_and_out", "IN_AND_OUT", "in_and_out"),
            SlotType("vac_reason", "VACANCY_REASON", SET),
            *_REMARKS,
        ),
    ),
    ObjectType(
        "in_and_out",
        "IN_AND_OUT",
        (
            SlotType("io_person", "IO_PERSON", "person"),
            SlotType("new_status", "NEW_STATUS", SET),
            SlotType("on_the_job", "ON_THE_JOB", SET),
            SlotType("other_org", "OTHER_ORG", "organization"),
            SlotType("rel_oth_org", "REL_OTHER_ORG", SET),
            *_REMARKS,
        ),
    ),
    *_ELEMENTS,
)
_WORDS = WordLists(
    ("a", "an", "the"), (".", ","), ("Co", "Co.", "Corp", "Corp.", "Inc", "Inc.", "Ltd", "Ltd.", "PLC", "& Co")
)

DEFAULTS = {
    Kind.NE: Settings(Kind.NE, _ENTITIES, ("enamex", "timex", "numex")),
    Kind.CO: Settings(Kind.CO),
    Kind.TE: Settings(Kind.TE, _ELEMENTS, ("organization", "person"), _WORDS),
    Kind.ST: Settings(
        Kind.ST, _SCENARIO, ("organization", "person", "in_and_out", "succession_event", "template"), _WORDS
    ),
}
