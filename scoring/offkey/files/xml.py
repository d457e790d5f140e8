"""Bytes to an XML tree, reaching for nothing outside the file."""

import re
from typing import TypeAlias

from lxml import etree

from offkey.files.source import SourceFile
from offkey.model import OffkeyError

Element: TypeAlias = etree._Element


def parse_xml(file: SourceFile, *, keep_blanks: bool = True, keep_comments: bool = False) -> Element:
    """Dropping the blanks between elements is faster, and right only where no offsets count them."""
    data = file.read()
    if not data.strip():
        raise OffkeyError("The file is empty.", file.label, 1)
    parser = etree.XMLParser(
        encoding=file.encoding,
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
        advice = " Declare its encoding in its first line, or with --encoding." if "ncoding" in cause else ""
        raise OffkeyError(f"The XML is malformed: {cause}.{advice}", file.label, error.lineno or 1) from None


def serialise_like(root: Element, original: SourceFile) -> bytes:
    """An edited tree, with the original's encoding, declaration, line ends and way of writing empty elements."""
    tree, before = root.getroottree(), original.read()
    encoding = original.encoding or tree.docinfo.encoding or "utf-8"
    text = before.decode(encoding, "replace")
    for element in root.iter(etree.Element) if "/>" not in text else ():
        if element.text is None and not len(element):
            element.text = ""
    opening = re.match(r"\ufeff?(<\?xml.*?\?>\s*)?", text, re.DOTALL)
    body = etree.tostring(tree, encoding="unicode").replace("\n", "\r\n" if "\r\n" in text else "\n")
    closing = text[len(text.rstrip()) :]
    return f"{opening[0] if opening else ''}{body}{closing}".encode(encoding, "xmlcharrefreplace")


def line_of(element: Element) -> int | None:
    line: int | None = element.sourceline  # type: ignore[assignment]  # The stubs do not know that it is a number.
    return line
