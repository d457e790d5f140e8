"""Spans that the library is given as lists, mappings or frames. A problem's line is the item's number, from 1."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from offkey.files.columns import Layout, columns_for
from offkey.files.source import SourceFile
from offkey.files.table import Table, TableRow
from offkey.files.workbook import cell_text
from offkey.model import OffkeyError, Options
from offkey.tasks.spans.conll import sentence_of
from offkey.tasks.spans.content import Content, brief
from offkey.tasks.spans.formats import COLUMNS, USUAL_ORDER
from offkey.tasks.spans.records import annotations_of, is_list, is_record, read_records
from offkey.tasks.spans.tables import read_rows
from offkey.tasks.spans.tags import is_tag


def read_data(content: Content, data: Any, options: Options) -> None:
    name = content.source.name
    if hasattr(data, "itertuples"):
        frame = data.reset_index() if any(data.index.names) and not set(data.index.names) & set(data) else data
        rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
        has_header = any(isinstance(column, str) for column in frame.columns)
        _read_grid(content, list(frame.columns) if has_header else None, rows, options)
    elif isinstance(data, Mapping):
        _read_documents(content, {str(document): spans for document, spans in data.items()})
    elif isinstance(data, Iterable) and not isinstance(data, bytes):
        read_items(content, [(line, _plain(item)) for line, item in enumerate(data, 1)], name, options)
    else:
        raise OffkeyError(f"A path, list, mapping or frame is needed, not {type(data).__name__}.", name)


def read_items(content: Content, items: Sequence[tuple[int, Any]], file: str, options: Options) -> None:
    """The first item that holds anything shows what kind of list it is."""
    first = next((item for _, item in items if item), None)
    values = [item for _, item in items]
    if is_record(first):
        read_records(content, items, file, options["key_layer" if content.is_key else "layer"])
    elif isinstance(first, Mapping):
        header = list(dict.fromkeys(name for item in values if isinstance(item, Mapping) for name in item))
        rows = [[item.get(name) for name in header] if isinstance(item, Mapping) else [item] for item in values]
        _read_grid(content, header, rows, options, file, [line for line, _ in items])
    elif first is None or (is_list(first) and isinstance(first[0], list | tuple | Mapping)):
        _read_documents(content, {f"d{place}": spans for place, spans in enumerate(values, 1)})
        content.records.update(dict.fromkeys(content.units))
        content.record_numbers.update({f"d{number + 1}": number for number in range(len(values))})
    elif is_list(first) and all(isinstance(tag, str) and is_tag(tag) for tag in first):
        _read_tags(content, items, file)
    elif is_list(first) and len(first) == 3 and not isinstance(first[0], str) and isinstance(first[2], str):
        _read_documents(content, {"d1": values})
    elif is_list(first):
        rows = [list(item) if is_list(item) else [item] for item in values]
        _read_grid(content, None, rows, options, file, [line for line, _ in items])
    else:
        raise OffkeyError(f"“{brief(str(first))}” is not a span, a record, or a list of spans or tags.", file)


def _plain(item: Any) -> Any:
    """Named tuples keep their names, and arrays become lists."""
    if hasattr(item, "_asdict"):
        return item._asdict()
    return item.tolist() if hasattr(item, "tolist") else item


def _read_grid(
    content: Content,
    header: Sequence[Any] | None,
    rows: Iterable[Sequence[Any]],
    options: Options,
    file: str = "",
    lines: Sequence[int] = (),
) -> None:
    texts = [list(map(cell_text, row)) for row in rows]
    body = [TableRow(line, cells, cells) for line, cells in zip(lines or range(1, len(texts) + 1), texts, strict=True)]
    name = file or content.source.name
    table = Table(SourceFile((name,), name), body)
    if header:
        names = list(map(str, header))
        table = table._replace(rows=[TableRow(1, names, names), *body])
    elif not options["key_columns" if content.is_key else "columns"] and not options["columns"]:
        read_rows(content, Layout(table, {column: place for place, column in enumerate(USUAL_ORDER)}, None, body))
        return
    read_rows(content, columns_for(table, COLUMNS, options, content.is_key, USUAL_ORDER))


def _read_documents(content: Content, documents: Mapping[str, Any]) -> None:
    file = content.source.label
    for place, (name, spans) in enumerate(documents.items(), 1):
        annotations = content.open_document(name, file, place)
        if isinstance(spans, str) or not isinstance(spans, Iterable):
            content.skip("The document's spans are not a list.", file, place, name)
            continue
        for item in spans:
            annotations += annotations_of(content, _plain(item), name, file, place)


def _read_tags(content: Content, items: Sequence[tuple[int, Any]], file: str) -> None:
    for line, tags in items:
        if not is_list(tags) or not all(isinstance(tag, str) and is_tag(tag) for tag in tags):
            raise OffkeyError("This is not a list of tags such as O, B-PER and I-PER.", file, line)
        content.sentences.append(sentence_of(["_"] * len(tags), tags, file, line))
