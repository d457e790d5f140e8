"""Bytes to an XML tree, reaching for nothing outside the file."""

import re
from typing import TypeAlias

from lxml import etree

from offkey.files.source import SourceFile
from offkey.files.text import Decoded, decode
from offkey.model import OffkeyError

Element: TypeAlias = etree._Element

_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?\sencoding\s*=\s*["']([\w.:-]+)["']""")


def decoded_xml(file: SourceFile) -> Decoded:
    """Its own declaration comes before --encoding. One of Unicode adds nothing to what the bytes show."""
    data = file.read()
    found = _DECLARED.match(data)
    declared = found[1].decode() if found and not found[1].lower().startswith((b"utf", b"unicode")) else None
    return decode(data, file.label, file.encoding, declared)


def parse_xml(file: SourceFile, *, keep_blanks: bool = True, keep_comments: bool = False) -> Element:
    """Dropping the blanks between elements is faster, and right only where no offsets count them."""
    data = decoded_xml(file).text.encode()
    if not data.strip():
        raise OffkeyError("The file is empty.", file.label, 1)
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",  # type: ignore[arg-type]  # The stubs predate lxml 5.
        no_network=True,
        collect_ids=False,
        remove_blank_text=not keep_blanks,
        remove_comments=not keep_comments,
        remove_pis=not keep_comments,
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg).strip().rstrip(".")
        if any(words in cause for words in ("XML_PARSE_HUGE", "huge text", "amplification")):
            message = (
                "The XML is past a limit: 10 MB for a text between two tags, 256 elements within each other, "
                "or entities that swell it many times over."
            )
        else:
            message = f"The XML is malformed: {cause}."
        raise OffkeyError(message, file.label, error.lineno or 1) from None


def serialise_like(root: Element, original: SourceFile) -> bytes:
    """An edited tree, with the original's encoding, declaration, line ends and way of writing empty elements."""
    tree, decoded = root.getroottree(), decoded_xml(original)
    text = decoded.text
    for element in root.iter(etree.Element) if "/>" not in text else ():
        if element.text is None and not len(element):
            element.text = ""
    opening = re.match(r"\ufeff?(<\?xml.*?\?>\s*)?", text, re.DOTALL)
    body = etree.tostring(tree, encoding="unicode").replace("\n", "\r\n" if "\r\n" in text else "\n")
    closing = text[len(text.rstrip()) :]
    return decoded.encoded(f"{opening[0] if opening else ''}{body}{closing}", "xmlcharrefreplace")


def line_of(element: Element) -> int | None:
    line: int | None = element.sourceline  # type: ignore[assignment]  # The stubs do not know that it is a number.
    return line
