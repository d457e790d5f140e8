"""Writing results: whole or not at all, and never over an input."""

import csv
import io
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from offkey.files.source import Source, SourceFile
from offkey.model import OffkeyError


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A path beside `target` to write a file or folder to. It takes the target's place only if all goes well."""
    try:
        # Renaming would destroy a pipe, a device or a link, where the user meant to write through it.
        if target.exists() and not (target.is_file() or target.is_dir()):
            raise OffkeyError("This is a pipe or a device. Give the name of a file.", str(target))
        place = Path(os.path.realpath(target))
        place.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".offkey-", dir=place.parent) as folder:
            draft = Path(folder) / place.name
            yield draft
            if place.exists() and draft.is_dir() == place.is_dir():
                shutil.copymode(place, draft)
            if draft.is_dir() and place.is_dir():
                if any(place.iterdir()):
                    raise OffkeyError("The folder is not empty. Choose a new one.", str(target))
                place.rmdir()
            draft.replace(place)
    except OSError as error:
        raise OffkeyError(f"It cannot be written: {error.strerror or error}.", str(target)) from None


def write_file(target: Path, content: bytes | str) -> None:
    """A name that ends in `.gz` gets gzipped content, since that is how it will be read."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    with staged(target) as draft:
        draft.write_bytes(zlib.compress(data, wbits=zlib.MAX_WBITS + 16) if target.suffix.lower() == ".gz" else data)


def write_copy(source: Source, changed: Mapping[SourceFile, bytes], target: Path) -> None:
    """Copy a source with some files changed or added: a file to a file, a folder or an archive to a folder."""
    refuse_overwriting(target, [source.path])
    for file in changed:
        file.refuse_if_changed()
    if source.is_file:
        file = source.only_file()
        content = changed[file] if file in changed else file.read()
        # A workbook is known by its name, so a copy that is misnamed could not be opened.
        is_workbook = content.startswith(b"PK\x03\x04")
        if is_workbook != (target.suffix.lower() in (".xlsx", ".xlsm")):
            ending = ".xlsx" if is_workbook else ".txt" if file.suffix in ("", ".xlsx", ".xlsm") else file.suffix
            kind = "a workbook" if is_workbook else "plain text"
            raise OffkeyError(f"The copy is {kind}, so end its name in {ending}.", str(target))
        write_file(target, content)
        return
    with staged(target) as draft:
        draft.mkdir()
        for file in dict.fromkeys([*source.files, *changed]):
            path = draft.joinpath(*file.parts)
            if not path.resolve().is_relative_to(draft.resolve()):
                raise OffkeyError("This name would lead outside the output folder.", file.label)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(changed[file] if file in changed else file.read())


def refuse_overwriting(target: Path, inputs: Iterable[object]) -> None:
    place = Path(os.path.realpath(target))
    for given in inputs:
        if isinstance(given, str | os.PathLike) and place.is_relative_to(os.path.realpath(given)):
            raise OffkeyError(f"Inputs are never changed. Choose a place outside {given}.", str(target))


def spreadsheet_cell(value: object) -> str:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    if isinstance(value, str):
        return "'" + value if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return "" if value is None else str(value)


def tsv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    buffer = io.StringIO()
    writer = csv.writer(buffer, dialect="excel-tab", lineterminator="\n")
    writer.writerow(map(spreadsheet_cell, header))
    writer.writerows(map(spreadsheet_cell, row) for row in rows)
    return buffer.getvalue()


def records_as_tsv(records: Sequence[Mapping[str, object]]) -> str:
    header = list(dict.fromkeys(name for record in records for name in record))
    return tsv_text(header, ([record.get(name) for name in header] for record in records))
