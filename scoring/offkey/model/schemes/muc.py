"""MUC-6's four tasks, and the fields of its inline tags."""

from collections.abc import Sequence
from enum import StrEnum

from offkey.model import Annotation

# An entity's label is its TYPE, or its element if it has none. These are its fields, besides ALT and STATUS.
ELEMENT, AFTER_ALT, UNCLOSED = "element", "after ALT", "unclosed"
TYPES = {"ENAMEX": ("ORGANIZATION", "PERSON", "LOCATION"), "TIMEX": ("DATE", "TIME"), "NUMEX": ("MONEY", "PERCENT")}
SECTION_GROUPS = (
    ("HEADLINE", "headline", "HL", "hl", "SLUG", "PREAMBLE"),
    ("DD", "DATE"),
    ("DATELINE",),
    ("TXT", "TEXT"),
    ("IDS",),
    ("TRAILER",),
)
SECTIONS = tuple(name for group in SECTION_GROUPS for name in group)
SECTION = "section"
MENTION, CHAIN = "COREF", "chain"
ELEMENTS = {name: element for element, names in TYPES.items() for name in names}
# The types that IE-ER added.
ELEMENTS |= {"DURATION": "TIMEX", "CARDINAL": "NUMEX", "MEASURE": "NUMEX"}


class Kind(StrEnum):
    NE = "NE"
    CO = "CO"
    TE = "TE"
    ST = "ST"

    @property
    def is_inline(self) -> bool:
        """Whether its files are texts with tags, as opposed to templates."""
        return self in (Kind.NE, Kind.CO)

    def suits(self, task: "Kind") -> bool:
        """Whether a file of this kind will do for a task. One of organizations and persons alone will do for ST."""
        return self is task or (self, task) == (Kind.TE, Kind.ST)

    @property
    def noun(self) -> str:
        return _NOUNS[self]


_NOUNS = {"NE": "named entities", "CO": "coreference", "TE": "template elements", "ST": "scenario templates"}


def field_text(annotation: Annotation, name: str) -> str:
    value = annotation.get(name)
    return value if isinstance(value, str) else ""


def values_of(tag: Annotation, attribute: str) -> list[str]:
    """Those of ALT or MIN."""
    return list(filter(None, field_text(tag, attribute).split("|")))


def in_opening_order(annotations: Sequence[Annotation]) -> list[Annotation]:
    return sorted((each for each in annotations if each.spans), key=lambda tag: (tag.spans[0].start, -tag.spans[0].end))


def chain_name(mention: Annotation) -> str:
    return field_text(mention, CHAIN) or mention.offsets
