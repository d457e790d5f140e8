"""TimeML's labels. A link's `source` and `target` lead to an EVENT, a further instance, a TIMEX3 or the DCT."""

from offkey.model import Annotation

EVENT, TIMEX, DCT, INSTANCE, LINK = "EVENT", "TIMEX3", "DCT", "MAKEINSTANCE", "TLINK"


def instance_number(annotation: Annotation) -> int:
    """Which of its event's instances it is. Anything but a further instance counts as a first."""
    number = str(annotation.get("instance")) if annotation.label == INSTANCE else ""
    return int(number) if number.isdecimal() else 1
