"""CoNLL columns: a token on each line with its tag, and a blank line between sentences."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise

from offkey.files.source import SourceFile
from offkey.files.table import is_workbook
from offkey.files.text import split_lines
from offkey.formats.conll.tags import chunks
from offkey.formats.format import Format, later

TELLING = 3
"""So many entities within others, and nowhere else, are no system's mistakes."""
_METADATA = re.compile(r"# ?[a-z][\w.:]* = ")
_BARE_LABEL = re.compile(r"[^\W\d][\w./-]+")
_PREFIXES = frozenset("BIMESLU")


def is_tag(tag: str) -> bool:
    return tag in ("O", "B", "I", "E", "S") or (len(tag) > 2 and tag[0] in _PREFIXES and tag[1] in "-_")


def has_two_tag_columns(file: SourceFile) -> bool:
    """CoNLL-2003 also ends in two columns of tags, but its chunks and its entities share no label."""
    rows = _token_rows(file)
    if not _is_tagged([row[:-1] for row in rows if row[1:]]) or sum(len(row) > 2 for row in rows) * 2 < len(rows):
        return False
    key, run = ({row[place][2:] for row in rows if row[1:] and is_tag(row[place])} - {""} for place in (-2, -1))
    return bool(key & run) or not ((key and run) or "NP" in key)


def has_nested_columns(file: SourceFile, fewest: int = 1) -> bool:
    """Whether the last column has entities within those of the one before, as in GermEval, and is no run of it."""
    if not has_two_tag_columns(file):
        return False
    rows = [row for row in _token_rows(file) if row[1:] and is_tag(row[-1]) and is_tag(row[-2])]
    outer, inner = ({chunk[:3] for chunk in chunks([row[place] for row in rows])} for place in (-2, -1))
    are_within = all(any(first <= start and end <= last for first, last, _ in outer) for start, end, _ in inner)
    return len(inner) >= fewest and are_within and 10 * len(inner & outer) < len(inner)


def has_numbered_tokens(file: SourceFile) -> bool:
    """Whether the first column counts each sentence's tokens, which then stand in the second."""
    rows = [row for row in _token_rows(file) if is_tag(row[-1])]
    steps = [(row[0], after[0]) for row, after in pairwise(rows) if len(row) > 2 and not is_tag(row[1])]
    counting = sum(len(one) < 9 and one.isdecimal() and other in ("0", "1", str(int(one) + 1)) for one, other in steps)
    return counting > 0.8 * len(rows[1:]) > 0


def token_cells(line: str) -> list[str]:
    """Between tabs, a token may hold spaces. Other blanks, such as the ideographic space, may be tokens."""
    cells = [cell.strip(" ") for cell in line.rstrip("\t ").split("\t")]
    return [*cells[:-1], *re.split(" +", cells[-1])]


def line_shape(file: SourceFile) -> tuple[bool, int]:
    """Whether a token's line usually has tabs, and how many cells."""
    return _layout(file.sample)[0]


def is_comment(line: str, shape: tuple[bool, int]) -> bool:
    """`#` and hashtags are tokens too, and a comment may end in a word like a tag, such as “I” or “B-52”."""
    if not line.startswith("#"):
        return False
    cells = token_cells(line)
    return bool(_METADATA.match(line)) or not is_tag(cells[-1]) or ("\t" in line, len(cells)) != shape


def _token_rows(file: SourceFile) -> list[list[str]]:
    return _layout(file.sample)[1]


@lru_cache(maxsize=4)
def _layout(sample: str) -> tuple[tuple[bool, int], list[list[str]]]:
    rows = [(line, token_cells(line)) for line in split_lines(sample) if line.strip()]
    shapes = Counter(("\t" in line, len(cells)) for line, cells in rows if not line.startswith("#"))
    shape = max(shapes, key=shapes.__getitem__, default=(False, 2))
    return shape, [cells for line, cells in rows if not is_comment(line, shape)]


def _is_tagged(rows: list[list[str]]) -> bool:
    # The last line of a sample may be cut short.
    tags = [row[-1] for row in rows if is_tag(row[-1])]
    return (
        len(tags) >= 0.8 * (len(rows) - 1)
        and any(tag == "O" or "-" in tag for tag in tags)
        and len(tags) * 2 > len(rows)
    )


def has_bare_labels(file: SourceFile) -> bool:
    """Whether its tags are O and labels such as PER, with no prefix."""
    rows = _token_rows(file)[:-1]
    tags = Counter(row[-1] for row in rows if row[1:])
    labels = tags.keys() - {"O"}
    is_plain = all(_BARE_LABEL.fullmatch(each) and not is_tag(each) for each in labels)
    return bool(labels) and is_plain and tags.total() == len(rows) and tags["O"] * 5 >= len(rows)


def _rate(file: SourceFile) -> float:
    """A little below a table that has a header."""
    if is_workbook(file):
        return 0
    if _is_tagged(_token_rows(file)):
        return 0.75
    return 0.5 if has_bare_labels(file) else 0


FORMAT = Format(
    "conll",
    "CoNLL",
    _rate,
    later("offkey.formats.conll.read:ConllReader"),
    later("offkey.formats.conll.write:create"),
    "CoNLL holds only whole tokens in one piece, with no overlaps, and no spaces in labels.",
    holds_both_sides=lambda file: has_two_tag_columns(file) and not has_nested_columns(file, TELLING),
)
