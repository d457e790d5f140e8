"""Records in Parquet, as Hugging Face's datasets writes them, with the names of its tags."""

import json
from typing import Any

from offkey.files import limits
from offkey.files.source import SourceFile
from offkey.formats.records.objects import tag_names_of
from offkey.model import Code, OffkeyError

_MOST_VALUES = 50_000_000


def parquet_records(file: SourceFile) -> tuple[list[Any], dict[str, list[str]]]:
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise OffkeyError(
            "Parquet is read with pyarrow, which is not installed: pip install pyarrow", file.label
        ) from None
    try:
        table = ParquetFile(pyarrow.BufferReader(file.read()))
        groups = [table.metadata.row_group(number) for number in range(table.num_row_groups)]
        values = sum(group.column(number).num_values for group in groups for number in range(group.num_columns))
        if values > _MOST_VALUES or sum(group.total_byte_size for group in groups) > limits.JSON_BYTES:
            message = (
                f"It holds more than {_MOST_VALUES:,} values or 256 MB, which is the limit. Score a part at a time."
            )
            raise OffkeyError(message, file.label, code=Code.LIMIT)
        described = json.loads((table.schema_arrow.metadata or {}).get(b"huggingface", b"{}"))
        return table.read(use_threads=False).to_pylist(), tag_names_of(described.get("info", {}).get("features"))
    except (pyarrow.ArrowException, OSError, ValueError, AttributeError) as error:
        raise OffkeyError(f"The Parquet is damaged: {error}", file.label, code=Code.MALFORMED) from None
