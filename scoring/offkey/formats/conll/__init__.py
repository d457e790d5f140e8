"""CoNLL columns: a token on each line with its tag, and a blank line between sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from offkey.files.source import SourceFile
from offkey.files.table import is_workbook
from offkey.files.text import split_lines
from offkey.formats.conll.tags import chunks, is_tag
from offkey.formats.format import Format, later

TELLING = 3
"""So many entities within others, and nowhere else, are no system's mistakes."""
_METADATA = re.compile(r"# ?[a-z][\w.:]* = ")
_BARE_LABEL = re.compile(r"[^\W\d][\w./-]+")
HIPE_TAGS = "NE-COARSE-LIT"
_DECLARED = re.compile(r"^# global\.columns\s*=(.*)", re.MULTILINE)
_TAG_ID = re.compile(r"\d{1,3}")


class WideLayout(NamedTuple):
    names: Sequence[str]
    token: int
    tagged: Sequence[int]
    """The columns that may be the one to read."""
    is_hipe: bool = False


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


def has_tag_ids(file: SourceFile) -> bool:
    """Whether each line is a word and a small number, and blank lines part sentences."""
    rows = _token_rows(file)[:-1]
    if not rows or not all(len(row) > 1 and _TAG_ID.fullmatch(row[-1]) for row in rows):
        return False
    return (
        bool(re.search(r"\n\s*\n\S", file.sample))
        and len({row[-1] for row in rows}) < max(len(rows) / 2, 8)
        and max(map(len, rows)) < 5
        and not any(row[1].isdecimal() for row in rows if row[3:])
    )


def wide_layout(file: SourceFile) -> WideLayout | None:
    """If the file names its columns, or numbers its tokens and has further columns after its tags."""
    lines = split_lines(file.sample)[:400]
    rows = [line.rstrip().split("\t") for line in lines if line.strip() and line[0] != "#"]
    if rows and rows[0][0] == "TOKEN" and HIPE_TAGS in rows[0]:
        return WideLayout(rows[0], 0, [rows[0].index(HIPE_TAGS)], is_hipe=True)
    declared, rows = (
        _DECLARED.search(file.sample),
        [row for row in rows[:-1] or rows if not re.fullmatch(r"\d+[-.]\d+", row[0])],
    )
    if not rows or not (declared or all(row[0].isdecimal() and row[3:] for row in rows)):
        return None
    names = declared[1].split() if declared else [str(at + 1) for at in range(max(map(len, rows)))]
    token = names.index("FORM") if "FORM" in names else 1
    columns = ({row[at] for row in rows if row[at:]} - {"_", "-", "*"} for at in range(len(names)))
    tagged = [
        at
        for at, cells in enumerate(columns)
        if at > token
        and sum(map(is_tag, cells)) > 0.8 * len(cells) - 1
        and ("O" in cells or any(is_tag(each) and each[1:] for each in cells))
    ]
    return WideLayout(names, token, tagged) if tagged and (declared or len(names) - 1 not in tagged) else None


def _why_one_side(file: SourceFile) -> str:
    is_nested = has_nested_columns(file, TELLING)
    return (
        "Its two columns of tags are layers, of outer entities and inner ones, so neither is a run."
        if is_nested
        else ""
    )


def _rate_wide(is_hipe: bool, file: SourceFile) -> float:
    layout = wide_layout(file) if "\t" in file.sample else None
    return 0.9 if layout and layout.is_hipe == is_hipe and (is_hipe or not _is_tagged(_token_rows(file))) else 0


def _rate(file: SourceFile) -> float:
    """A little below a table that has a header."""
    if is_workbook(file):
        return 0
    if _is_tagged(_token_rows(file)):
        return 0.75
    return 0.5 if has_bare_labels(file) or has_tag_ids(file) else 0


FORMAT = Format(
    "conll",
    "CoNLL",
    _rate,
    later("offkey.formats.conll.read:ConllReader"),
    later("offkey.formats.conll.write:create"),
    "CoNLL holds only whole tokens in one piece, with no overlaps, and no spaces in labels.",
    holds_both_sides=lambda file: has_two_tag_columns(file) and not has_nested_columns(file, TELLING),
    why_one_side=_why_one_side,
)
_WIDE = later("offkey.formats.conll.wide:WideReader")
CONLL_U = Format("conll-u", "CoNLL-U with tags", partial(_rate_wide, False), _WIDE, limits=FORMAT.limits)
HIPE = Format("hipe", "HIPE", partial(_rate_wide, True), _WIDE, limits=FORMAT.limits)
