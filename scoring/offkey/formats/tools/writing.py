"""New XML files."""

import re

from lxml import etree

from offkey.files.xml import Element

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NAME = re.compile(r"(?!(?i:xml))[A-Za-z_][\w.-]*", re.ASCII)


def holdable(text: str) -> str:
    """XML cannot hold most control characters. A space in their place keeps every offset."""
    return _NOT_IN_XML.sub(" ", text)


def is_xml_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def child(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    element = etree.SubElement(parent, tag, {name: holdable(str(value)) for name, value in attributes.items()})
    element.text = None if text is None else holdable(text)
    return element


def xml_text(root: Element) -> str:
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="unicode", pretty_print=True)
