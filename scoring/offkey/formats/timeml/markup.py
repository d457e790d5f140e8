"""A TimeML file as its text, and the place of each tag in that text."""

from typing import NamedTuple

from offkey.files.source import SourceFile
from offkey.files.xml import Element, line_of, parse_xml
from offkey.model import OffkeyError, Span


class Markup(NamedTuple):
    file: SourceFile
    root: Element
    text: str
    """All the character data under the root, which is also what Anafora offsets count."""
    places: dict[Element, Span]
    """Of every element, in file order."""
    body: Element
    """<TEXT> or, as taggers write TimeML, the root."""

    def text_of(self, element: Element) -> str:
        start, end, _ = self.places[element]
        return self.text[start:end]

    @property
    def creation_time(self) -> Element | None:
        return self.root.find("DCT//TIMEX3")


def read_markup(file: SourceFile, root: Element | None = None) -> Markup:
    root = parse_xml(file) if root is None else root
    if root.tag != "TimeML":
        raise OffkeyError(f"The root element is <{root.tag}>, but TimeML's is <TimeML>.", file.label, line_of(root))
    bodies = list(root.iter("TEXT"))
    if bodies[1:]:
        raise OffkeyError(
            f"A TimeML document has one <TEXT>, but this has {len(bodies)}.", file.label, line_of(bodies[1])
        )
    return Markup(file, root, *flatten(root), bodies[0] if bodies else root)


def flatten(root: Element) -> tuple[str, dict[Element, Span]]:
    pieces: list[str] = []
    places: dict[Element, Span] = {}
    _visit(root, 0, pieces, places)
    return "".join(pieces), places


def _visit(element: Element, start: int, pieces: list[str], places: dict[Element, Span]) -> int:
    """Gives the element's end. As a closure it would be in a cycle, and keep each tree while the collector is off."""
    places[element] = Span(start, start)
    end = start
    # A comment's tag is not a string, and its text is no part of the document's.
    if (text := element.text) and isinstance(element.tag, str):
        pieces.append(text)
        end += len(text)
    for child in element:
        end = _visit(child, end, pieces, places)
        if tail := child.tail:
            pieces.append(tail)
            end += len(tail)
    if end > start:
        places[element] = Span(start, end)
    return end
