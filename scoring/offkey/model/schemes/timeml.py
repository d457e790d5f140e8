"""TimeML's labels. A link's `source` and `target` lead to an EVENT, a further instance, a TIMEX3 or the DCT."""

from collections.abc import Sequence

from offkey.model import Annotation, Span

EVENT, TIMEX, DCT, INSTANCE, LINK = "EVENT", "TIMEX3", "DCT", "MAKEINSTANCE", "TLINK"


def link_spans(ends: Sequence[Annotation]) -> tuple[Span, ...]:
    """A link with the creation time lies on its other end. Every such link would otherwise be listed in the header."""
    in_text = [end for end in ends if end.label != DCT]
    return in_text[0].anchors if len(in_text) == 1 else ()


def instance_number(annotation: Annotation) -> int:
    """Which of its event's instances it is. Anything but a further instance counts as a first."""
    number = str(annotation.get("instance")) if annotation.label == INSTANCE else ""
    return int(number) if number.isdecimal() else 1
