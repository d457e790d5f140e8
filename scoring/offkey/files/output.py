"""Writing results: whole or not at all, and never over an input."""

import os
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from offkey.files.source import Source, SourceFile
from offkey.files.staging import staged
from offkey.model import OffkeyError

_WORKBOOKS = (".xlsx", ".xlsm")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_CONTROLS_IN_CELLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def write_file(target: Path, content: bytes | str) -> None:
    """A name that ends in `.gz` gets gzipped content, since that is how it will be read."""
    if target.suffix.lower() == ".z":
        raise OffkeyError("Unix compress is read, but not written. End the name in .gz, or in neither.", str(target))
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
        # A workbook's kind is known by its name, so a copy that is misnamed could not be opened.
        if content.startswith(b"PK\x03\x04"):
            if target.suffix.lower() != file.suffix:
                raise OffkeyError(f"The copy is a workbook, so end its name in {file.suffix}.", str(target))
        elif target.suffix.lower() in _WORKBOOKS:
            ending = ".txt" if file.suffix in ("", *_WORKBOOKS) else file.suffix
            raise OffkeyError(f"The copy is plain text, so end its name in {ending}.", str(target))
        write_file(target, content)
        return
    with staged(target) as draft:
        draft.mkdir()
        is_archive = source.path is not None and source.path.is_file()
        held = (file for file in source.files if not (is_archive and file.content is None))
        for file in dict.fromkeys([*held, *changed]):
            path = draft.joinpath(*file.parts)
            if not path.resolve().is_relative_to(draft.resolve()):
                raise OffkeyError("This name would lead outside the output folder.", file.label)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(changed[file] if file in changed else file.read())


def refuse_overwriting(target: Path, inputs: Iterable[object]) -> None:
    """By what each file is, since on some disks two spellings are one name, and a folder may be mounted twice."""
    place = Path(os.path.realpath(target))
    holders = []
    for each in (place, *place.parents):
        with suppress(OSError):
            holders.append(each.stat())
    for given in inputs:
        with suppress(OSError):
            if isinstance(given, str | os.PathLike) and any(os.path.samestat(Path(given).stat(), h) for h in holders):
                raise OffkeyError(f"Inputs are never changed. Choose a place outside {given}.", str(target))


def harmless(text: str) -> str:
    """Users' text on one line, with the characters that would steer a terminal spelt out."""
    return _CONTROLS.sub(_spelt_out, text)


def spreadsheet_cell(value: object) -> str:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe, and escape codes are spelt out."""
    if isinstance(value, str):
        text = _CONTROLS_IN_CELLS.sub(_spelt_out, value)
        return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
    return "" if value is None else str(value)


def tsv_text(header: Sequence[str], rows: Iterable[Iterable[object]], delimiter: str = "\t") -> str:
    # Not the csv module, which before Python 3.13 leaves a carriage return bare unless lines end in one.
    needs_quotes = re.compile(f'[{delimiter}"\r\n]').search

    def spelled(value: object) -> str:
        cell = spreadsheet_cell(value)
        return '"' + cell.replace('"', '""') + '"' if needs_quotes(cell) else cell

    return "".join(delimiter.join(map(spelled, row)) + "\n" for row in (header, *rows))


def records_as_tsv(records: Sequence[Mapping[str, object]], header: Sequence[str] = ()) -> str:
    """With no header given, it has every name that a record has."""
    header = header or list(dict.fromkeys(name for record in records for name in record))
    return tsv_text(header, ([record.get(name) for name in header] for record in records))


def _spelt_out(control: re.Match[str]) -> str:
    return control[0].encode("unicode_escape").decode()
