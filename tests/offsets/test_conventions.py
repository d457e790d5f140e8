import random
from itertools import combinations

import pytest

from offkey.model import Span
from offkey.offsets.conventions import PLAIN, Ruler

LENGTHS = {
    "characters": len,
    "utf16": lambda text: len(text.encode("utf-16-le")) // 2,
    "bytes": lambda text: len(text.encode()),
}


@pytest.mark.parametrize("unit", LENGTHS)
@pytest.mark.parametrize("words", ["", "crlf-one", "inclusive", "one-based,inclusive,crlf-one"])
def test_written_offsets_are_the_lengths_of_what_comes_before(unit, words):
    pieces = random.Random(words).choices(["a", "é", "語", "🌍", "\r\n", "\n"], k=14)
    convention = PLAIN.declared(f"{unit},{words}")
    ruler = Ruler(convention, "".join(pieces))
    for edges in combinations(range(len(pieces) + 1), 2):
        before = ["".join(pieces[:edge]) for edge in edges]
        start, end = (LENGTHS[unit](each.replace("\r\n", "\n") if "crlf" in words else each) for each in before)
        written = Span(start + ("one-based" in words), end + ("one-based" in words) - ("inclusive" in words))
        assert ruler.to_written(Span(*map(len, before))) == written
        assert ruler.to_plain(written) == Span(*map(len, before))
    assert PLAIN.declared(str(convention)) == convention


def test_an_offset_inside_a_character_covers_all_of_it():
    assert Ruler(PLAIN.declared("bytes"), "a🌍b").to_plain(Span(2, 3)) == Span(1, 2)
