"""Bytes to an XML tree, reaching for nothing outside the file."""

import re
from typing import TypeAlias

from lxml import etree

from offkey.files import limits
from offkey.files.source import SourceFile
from offkey.files.text import Decoded
from offkey.model import Code, OffkeyError

Element: TypeAlias = etree._Element

_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?\sencoding\s*=\s*["']([\w.:-]+)["']""")


def decoded_xml(file: SourceFile) -> Decoded:
    """Its own declaration comes before --encoding. One of Unicode adds nothing to what the bytes show."""
    return file.decoded(declared=_declared)


def _declared(data: bytes) -> str | None:
    found = _DECLARED.match(data)
    return found[1].decode() if found and not found[1].lower().startswith((b"utf", b"unicode")) else None


def parse_xml(file: SourceFile, *, keep_blanks: bool = True, keep_comments: bool = False) -> Element:
    return tree_of(decoded_xml(file).text, file, keep_blanks=keep_blanks, keep_comments=keep_comments)


def tree_of(text: str, file: SourceFile, *, keep_blanks: bool = True, keep_comments: bool = False) -> Element:
    """Dropping the blanks between elements is faster, and right only where no offsets count them."""
    data = text.encode()
    if len(data) > limits.XML_BYTES:
        raise limits.too_large(file.label, limits.XML_BYTES)
    if not data or data.isspace():
        raise OffkeyError("The file is empty.", file.label, 1, code=Code.EMPTY_FILE)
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
            raise OffkeyError(message, file.label, error.lineno or 1, code=Code.LIMIT) from None
        message = f"The XML is malformed: {cause}."
        raise OffkeyError(message, file.label, error.lineno or 1, code=Code.MALFORMED) from None


def line_of(element: Element) -> int | None:
    line: int | None = element.sourceline  # type: ignore[assignment]  # The stubs do not know that it is a number.
    return line
