"""A correction in words."""

from collections.abc import Collection
from typing import NamedTuple

from offkey.model.wording import counted
from offkey.offsets.conventions import Convention
from offkey.offsets.correction import Correction
from offkey.offsets.counting import Counting


class Slip(NamedTuple):
    name: str
    clause: str
    """It follows "The run's offsets"."""
    word: str = ""
    """How `--offsets` declares it, if it can."""


LENGTHS = Slip("length for end", "give each span's length in place of its end")
TOKENS = Slip("token numbers", "count tokens, not characters")
OWN_SHIFT = Slip("shift by document", "are shifted by an amount of the document's own")
PART_WAY = Slip("shift from part-way", "are shifted in a part of the text only")
ANCHORED = Slip("anchored on its words", "miss their words by no rule, but the words can be found")
OTHER_COPY = Slip("another copy of the text", "count in the copy of the text that the system read")
SNAPPED = Slip("widened to whole words", "cut words")

_UNITS = {
    "characters": Slip("characters", "count characters, not the units of their format", "characters"),
    "utf16": Slip("UTF-16 units", "count UTF-16 units, in which an emoji takes two", "utf16"),
    "bytes": Slip("UTF-8 bytes", "count UTF-8 bytes", "bytes"),
}
_LINE_ENDS = {
    "one": Slip("CRLF counted as one", "count each CRLF line end as one character", "crlf-one"),
    "kept": Slip("CRLF counted as two", "count each CRLF line end as two characters", "crlf-two"),
    "two": Slip("CRLF counted as two", "count each line end as two characters, as in a copy saved with CRLF"),
}
_ESCAPED = Slip("XML entities counted", "count XML entities in full, as in a copy that spells & as &amp;")
_COPIES = {
    "bom": Slip("BOM counted", "count the byte-order mark (BOM) at the start of the text"),
    "nfc": Slip("NFC", "count a letter and its accent as one (NFC), where the text has them apart"),
    "nfd": Slip("NFD", "count a letter and its accent apart (NFD), where the text has them as one"),
    "decoded": Slip("XML entities not counted", "count each XML entity, such as &amp;, as one character"),
    "untagged": Slip("XML tags not counted", "do not count the XML tags in the text"),
    "parsed": Slip("XML tags and entities not counted", "skip the text's XML tags, and count each entity as one"),
    "escaped": _ESCAPED,
    "quotes-escaped": _ESCAPED,
    "squeezed": Slip("blank space squeezed", "count each stretch of spaces and line breaks as one character"),
}
_BLANKS = {"the start": "the blank space before", "the end": "the blank space after", "an edge": "blank space around"}


def restarting(noun: str) -> Slip:
    return Slip(f"counted from each {noun}", f"start again in each {noun}")


def slips_of(correction: Correction, declared: Convention, shifts: Collection[int], edges: str) -> list[Slip]:
    """`shifts` has the shift of each document, and `edges` says where blank space was trimmed."""
    counting, expected = correction.counting, Counting.of(declared)
    slips = [
        table[ours]
        for table, ours, theirs in zip((_UNITS, _LINE_ENDS, _COPIES), counting, expected, strict=True)
        if ours != theirs
    ]
    if len(set(shifts)) > 1:
        moved = [shift for shift in shifts if shift]
        amounts = f"{min(moved):+,}" + (f" to {max(moved):+,}" if len(set(moved)) > 1 else "")
        clause = f"are shifted by document ({amounts}, in {len(moved):,} of {len(shifts):,}), as by a trimmed header"
        slips.append(Slip("shift by document", clause))
    elif shift := next(iter(shifts)):
        slips.append(_shift(shift, declared))
    if correction.overshoot:
        slips.append(_overshoot(correction.overshoot, declared))
    if correction.trims:
        slips.append(Slip(f"blank space at {edges}", f"take in {_BLANKS[edges]} the words"))
    return slips


def shift_text(shift: int) -> str:
    return f"{counted(abs(shift), 'place')} too {'late' if shift > 0 else 'early'}" if shift else "right"


def _shift(shift: int, declared: Convention) -> Slip:
    if shift == 1 and not declared.one_based:
        return Slip("one-based counting", "count from 1 instead of 0", "one-based")
    if shift == -1 and declared.one_based:
        return Slip("zero-based counting", "count from 0 instead of 1", "zero-based")
    return Slip(f"constant shift of {shift:+}", f"are all shifted {shift_text(shift)}")


def _overshoot(overshoot: int, declared: Convention) -> Slip:
    if overshoot < 0 and not declared.inclusive:
        return Slip("inclusive ends", "have inclusive ends, so that each span stops one short", "inclusive")
    if overshoot > 0 and declared.inclusive:
        return Slip("exclusive ends", "have exclusive ends, so that each span runs one over", "exclusive")
    when = "late" if overshoot > 0 else "early"
    return Slip(f"ends one {when}", f"end one place too {when}")
