"""Label Studio's CSV and TSV: a row for each annotation of a task, with its spans as JSON in one cell."""

import json
import re
from collections.abc import Iterator
from typing import Any

from offkey.files.source import SourceFile
from offkey.formats.format import Ledger

_HEADER = re.compile(r'[^\n]*(?<![^,;\t"\n])annotation_id(?![^,;\t"\r\n])')
_SPANS = re.compile(r'\[\{\s*""?(?:start|end|text|labels)""?\s*:')


def is_studio_table(file: SourceFile) -> bool:
    return file.suffix in (".csv", ".tsv") and bool(_HEADER.match(file.sample) and _SPANS.search(file.sample))


def studio_records(ledger: Ledger, file: SourceFile) -> Iterator[tuple[int, Any]]:
    """Each with its line."""
    from offkey.files.table import read_table

    header, *rows = read_table(file).rows
    for row in rows:
        try:
            cells = [json.loads(cell) if _SPANS.match(cell.lstrip()) else cell for cell in row.cells]
        except (ValueError, RecursionError):
            ledger.skip("The JSON of the row's spans is malformed.", file.label, row.line)
        else:
            yield row.line, dict(zip(header.cells, cells, strict=False))
