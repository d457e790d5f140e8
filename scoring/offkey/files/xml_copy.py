"""Changing some elements of an XML file, and no other byte. lxml alone would respell every tag, entity and line end."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from offkey.files.source import SourceFile
from offkey.files.xml import Element, decoded_xml, parse_xml
from offkey.model import OffkeyError

_MARKUP = re.compile(
    r"""<!--.*?-->|<\?.*?\?>|<!\[CDATA\[.*?]]>|<!DOCTYPE(?:"[^"]*"|\[.*?]\s*(?=>)|[^>])*>|<(?:"[^"]*"|'[^']*'|[^>])*+>""",
    re.DOTALL,
)
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})


class _Tags(NamedTuple):
    said: object
    opening: str
    closing: str


class XmlEditor:
    """Change `root` as any tree, and then ask for the `content`."""

    def __init__(self, file: SourceFile) -> None:
        file.refuse_if_changed()
        self.root, self._decoded = parse_xml(file, keep_comments=True), decoded_xml(file)
        text = self._text = self._decoded.text
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._empty = " />" if " />" in text else "/>" if "/>" in text else ""
        self._tags: dict[Element, _Tags] = {}
        self._stretches: dict[tuple[Element, bool], tuple[str | None, str]] = {}
        """The text inside each element, and that after it: what it says, and how it is spelled."""
        self._lines: dict[str, str] = {}
        marks = [mark for mark in _MARKUP.finditer(text) if not mark[0].startswith("<![CDATA[")]
        first = next(index for index, mark in enumerate(marks) if mark[0][1] not in "!?")
        self._marks, self._at = marks, first
        if sum(mark[0][1] not in "!?/" for mark in marks) != sum(1 for _ in self.root.iter(etree.Element)):
            raise OffkeyError("Its entities stand for tags, so a copy cannot be written. Spell them out.", file.label)
        self._note(self.root)
        self._before, self._after = text[: marks[first].start()], text[marks[self._at - 1].end() :]

    def content(self) -> bytes:
        body = "".join(self._written(self.root))
        return self._decoded.encoded(self._before + body + self._after, "xmlcharrefreplace")

    def _note(self, element: Element) -> None:
        opening, closing = self._next_mark(), ""
        if isinstance(element.tag, str) and not opening.endswith("/>"):
            self._note_stretch(element, element.text, is_tail=False)
            for child in element:
                self._note(child)
                self._note_stretch(child, child.tail, is_tail=True)
            closing = self._next_mark()
        self._tags[element] = _Tags((element.tag, element.items()), opening, closing)

    def _next_mark(self) -> str:
        self._at += 1
        return self._marks[self._at - 1][0]

    def _note_stretch(self, element: Element, said: str | None, is_tail: bool) -> None:
        spelled = self._text[self._marks[self._at - 1].end() : self._marks[self._at].start()]
        self._stretches[element, is_tail] = said, spelled
        # A tag that is put into a text parts it, and the lines on either side should stay as they were.
        if said and "&" in spelled and "<" not in spelled and said.count("\n") == spelled.count("\n"):
            self._lines.update(zip(said.split("\n"), re.split("\r?\n", spelled), strict=True))

    def _written(self, element: Element) -> Iterator[str]:
        is_empty = not isinstance(element.tag, str) or not (element.text or len(element))
        tags = self._tags.get(element)
        if tags is None or tags.said != (element.tag, element.items()) or not (tags.closing or is_empty):
            tags = self._new_tags(element, is_empty)
        yield tags.opening
        if tags.closing:
            yield self._stretch(element, element.text, is_tail=False)
            for child in element:
                yield from self._written(child)
                yield self._stretch(child, child.tail, is_tail=True)
            yield tags.closing

    def _new_tags(self, element: Element, is_empty: bool) -> _Tags:
        attributes = {str(name): str(value) for name, value in element.items()}
        bare = str(etree.tostring(etree.Element(element.tag, attributes), encoding="unicode")).removesuffix("/>")
        if is_empty and self._empty:
            return _Tags(None, bare + self._empty, "")
        return _Tags(None, bare + ">", f"</{element.tag}>")

    def _stretch(self, element: Element, said: str | None, is_tail: bool) -> str:
        before, spelled = self._stretches.get((element, is_tail), (None, ""))
        if (said or None) == (before or None):
            return spelled
        return self._newline.join(
            self._lines.get(line) or line.translate(_ESCAPES) for line in (said or "").split("\n")
        )
