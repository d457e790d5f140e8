import pytest

from offkey.files.source import new_file
from offkey.files.xml_copy import XmlEditor

ODD = (
    "\ufeff<?xml version='1.0'?>\r\n<!DOCTYPE r [<!ENTITY me 'a>b'>]>\r\n<!-- <top> -->\r\n"
    "<r  a='>' >\r\n<one />&quot;&me;&#65;\r\nsecond &apos;\r\n<two></two><![CDATA[<x>]]><?pi a?>"
    '<three\r\n  b="1"/><four>old</four></r >\r\n<!-- end -->'
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_an_untouched_file_keeps_every_byte(encoding):
    assert XmlEditor(new_file("a.xml", content=ODD.encode(encoding))).content() == ODD.encode(encoding)


def test_only_what_changed_is_spelled_anew():
    editor = XmlEditor(new_file("a.xml", content=ODD.encode()))
    editor.root.find("four").text = "new & <b>"
    editor.root.find("three").set("b", "2")
    editor.root.find("one").tail += "more"
    changes = {">old<": ">new &amp; &lt;b&gt;<", '<three\r\n  b="1"/>': '<three b="2" />', "<two>": "more<two>"}
    expected = ODD
    for old, new in changes.items():
        expected = expected.replace(old, new)
    assert editor.content().decode() == expected
