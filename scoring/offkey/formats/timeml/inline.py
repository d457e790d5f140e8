"""Adding and removing tags without changing the text around them."""

from offkey.files.xml import Element
from offkey.formats.timeml.markup import flatten
from offkey.model import Span


def unwrap(element: Element) -> None:
    """Take an element out of its tree and leave its content in its place."""
    parent = element.getparent()
    if parent is not None:
        _add_before(parent, element, element.text or "")
        element.text = None
        for child in list(element):
            element.addprevious(child)
        _add_before(parent, element, element.tail or "")
        element.tail = None
        parent.remove(element)


def remove(element: Element) -> None:
    """Take out an empty element, with the line that it stood on unless that would move any text."""
    if element.tail == "\n" and not str(element.xpath("normalize-space(following::text()[normalize-space()])")):
        element.tail = None
    unwrap(element)


def wrap(root: Element, element: Element, span: Span) -> None:
    """Put an empty element around a span of the text. Raises ValueError if its tags would cross others."""
    text, places = flatten(root)
    start, end, _ = span
    holders = [each for each, place in places.items() if place.start <= start < end <= place.end]
    if not holders:
        raise ValueError(f"{start}–{end} selects nothing in the text")
    parent = holders[-1]
    inside = [child for child in parent if places[child].start < end and start < places[child].end]
    if crossed := [child for child in inside if places[child].start < start or end < places[child].end]:
        raise ValueError(f"the {element.tag} at {start}–{end} would cross the tags of a {crossed[0].tag}")
    before = [child for child in parent if places[child].end <= start]
    following = next((places[child].start for child in list(parent)[len(before) + len(inside) :]), places[parent].end)
    element.extend(inside)
    element.text = text[start : places[inside[0]].start if inside else end]
    if inside:
        inside[-1].tail = text[places[inside[-1]].end : end]
    element.tail = text[end:following]
    if before:
        before[-1].tail = text[places[before[-1]].end : start]
    else:
        parent.text = text[places[parent].start : start]
    parent.insert(len(before), element)


def _add_before(parent: Element, element: Element, text: str) -> None:
    previous = element.getprevious()
    if previous is None:
        parent.text = (parent.text or "") + text
    else:
        previous.tail = (previous.tail or "") + text
