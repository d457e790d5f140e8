"""Telling the formats apart, by the start of a file."""

import re
from collections import Counter
from enum import StrEnum
from itertools import combinations, pairwise

from offkey.files.columns import Column, by_header
from offkey.files.source import Source, SourceFile
from offkey.files.table import Table, is_workbook, sample_tables, whole_number
from offkey.files.text import split_lines
from offkey.tasks.spans.tags import is_tag


class Format(StrEnum):
    TABLE = "table"
    BRAT = "brat"
    PUBTATOR = "PubTator"
    CONLL = "CoNLL"
    JSON = "JSON"
    MEMORY = "data in memory"


def _headers(names: str) -> tuple[str, ...]:
    return tuple(names.split())


COLUMNS = (
    Column(
        "document",
        _headers("filename document_id doc_id doc file document_name doc_name file_id note_id text_id article_id pmid"),
        required=True,
    ),
    Column(
        "start",
        _headers("start_span off0 start_offset start_char char_start span_start offset_start start_pos begin"),
        required=True,
        numeric=True,
    ),
    Column(
        "end",
        _headers("end_span off1 end_offset end_char char_end span_end offset_end end_pos stop"),
        required=True,
        numeric=True,
    ),
    Column("label", _headers("type entity_type entity_label entity_group tag category class")),
    Column("text", _headers("span mention span_text mention_text entity_text surface word")),
    Column("confidence", _headers("score probability prob conf")),
    Column("concept", _headers("code concept_id cui")),
    Column("id", _headers("ann_id mark annotation_id")),
)
USUAL_ORDER = ("document", "start", "end", "label", "text", "confidence")

_BRAT = re.compile(r"^T\d+\t\S+ \d+ \d+", re.MULTILINE)
_PUBTATOR = re.compile(r"^[^\s|]+\|t\|", re.MULTILINE)
_PUBTATOR_MENTION = re.compile(
    r"^\d+\t\d+\t\d+\t[^\t\n]+\t(?:Disease|Chemical|Gene|Species)\t[^\t\n]*[A-Z-]", re.MULTILINE
)
_JSON = re.compile(r'(?:(?:```|//|#).*\n)*\s*(?:(?:\[\s*)*\{\s*"|(?:\[\s*)+")')
_JSON_SPANS = re.compile(r'"(?:spans|ents|entities|labels?|annotations|predictions|start\w*)"\s*:')
_METADATA = re.compile(r"# ?[a-z][\w.:]* = ")
_FILES_OF_A_KIND = 3
_KINDS = 12


def rate(source: Source) -> float:
    if source.path is None:
        return 0.5 if source.data is not None else 0
    by_ending: dict[str, list[SourceFile]] = {}
    for file in source.files:
        by_ending.setdefault(file.suffix if file.suffix[1:].isalpha() else "", []).append(file)
    tried = [file for files in list(by_ending.values())[:_KINDS] for file in files[:_FILES_OF_A_KIND]]
    best = max((identify(file)[1] for file in tried), default=0)
    # A folder is not worth a guess: some file in it may well look a little like spans.
    return best if source.is_file or best >= 0.5 else 0


def identify(file: SourceFile) -> tuple[Format, float]:
    """The likeliest format, and how sure that is. What looks like nothing else is tried as a table."""
    if not is_workbook(file):
        sample = file.sample
        if file.suffix == ".ann" or _BRAT.search(sample):
            return Format.BRAT, 0.9 if _BRAT.search(sample) else 0.5
        if _PUBTATOR.search(sample) or _PUBTATOR_MENTION.match(sample) or file.suffix == ".pubtator":
            return Format.PUBTATOR, 0.9
        if _JSON.match(sample) or file.suffix in (".json", ".jsonl"):
            has_spans = _JSON_SPANS.search(sample) or ('"text"' in sample and file.suffix == ".jsonl")
            return Format.JSON, 0.8 if has_spans and re.search(r'"(?:text|data|entities|end\w*)"', sample) else 0
        if sample.lstrip().startswith("<?xml") or file.suffix == ".xml":
            return Format.TABLE, 0
    as_table = max(map(_rate_table, sample_tables(file)), default=0)
    if as_table < 0.8 and not is_workbook(file) and _is_tagged(_token_rows(file)):
        return Format.CONLL, 0.8
    return Format.TABLE, as_table


def holds_both_sides(source: Source) -> bool:
    if not source.is_file:
        return False
    file = source.only_file()
    kind, _ = identify(file)
    if kind is Format.JSON:
        return all(re.search(rf'"{side}"\s*:\s*\[\s*\{{', file.sample) for side in ("annotations", "predictions"))
    return kind is Format.CONLL and has_two_tag_columns(file)


def has_two_tag_columns(file: SourceFile) -> bool:
    """CoNLL-2003 also ends in two columns of tags, but its chunks and its entities share no label."""
    rows = _token_rows(file)
    if not _is_tagged([row[:-1] for row in rows if row[1:]]) or sum(len(row) > 2 for row in rows) * 2 < len(rows):
        return False
    key, run = ({row[place][2:] for row in rows if row[1:] and is_tag(row[place])} - {""} for place in (-2, -1))
    return bool(key & run) or not ((key and run) or "NP" in key)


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
    lines = [line for line in split_lines(file.sample) if line.strip() and not line.startswith("#")]
    shapes = Counter(("\t" in line, len(token_cells(line))) for line in lines)
    return max(shapes, key=shapes.__getitem__, default=(False, 2))


def is_comment(line: str, shape: tuple[bool, int]) -> bool:
    """`#` and hashtags are tokens too, and a comment may end in a word like a tag, such as “I” or “B-52”."""
    if not line.startswith("#"):
        return False
    cells = token_cells(line)
    return bool(_METADATA.match(line)) or not is_tag(cells[-1]) or ("\t" in line, len(cells)) != shape


def _token_rows(file: SourceFile) -> list[list[str]]:
    shape = line_shape(file)
    return [token_cells(line) for line in split_lines(file.sample) if line.strip() and not is_comment(line, shape)]


def _is_tagged(rows: list[list[str]]) -> bool:
    # The last line of a sample may be cut short.
    tags = [row[-1] for row in rows if is_tag(row[-1])]
    return (
        len(tags) >= 0.8 * (len(rows) - 1)
        and any(tag == "O" or "-" in tag for tag in tags)
        and len(tags) * 2 > len(rows)
    )


def _rate_table(table: Table) -> float:
    if by_header(table, COLUMNS):
        return 0.8
    rows = [row for row in table.rows if len(row.cells) >= 3]
    if len(rows) * 2 <= len(table.rows):
        return 0
    numbers = [list(map(whole_number, row.cells[:12])) for row in rows]
    # All but a header and a few faults.
    enough = max(1, 0.75 * (len(rows) - 1))

    def bound_spans(start: int, end: int) -> bool:
        pairs = [(row[start], row[end]) for row in numbers if len(row) > end]
        spans = [(first, last) for first, last in pairs if first is not None and last and 0 < last - first < 1000]
        return len(spans) >= enough

    if bound_spans(1, 2) and len(rows[-1].cells) <= len(USUAL_ORDER):
        return 0.5
    # Enough for the user to be asked which column is which, if no other campaign knows the table.
    few_numbers = sum(number is not None for number in numbers[len(numbers) // 2]) <= 4
    has_header = all(number is None for number in numbers[0])
    places = combinations(range(12), 2) if has_header else pairwise(range(12))
    return 0.05 if few_numbers and any(bound_spans(*pair) for pair in places) else 0
