"""Unpacking into memory. Nothing is extracted to disk, so a member's name can reach nowhere."""

import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from offkey.files import limits
from offkey.model import OffkeyError

_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)


def unpack(path: Path) -> list[tuple[str, bytes]]:
    """The name and content of each regular file."""
    members: list[tuple[str, bytes]] = []
    room = limits.UNPACKED_BYTES
    with _reporting_damage(str(path)):
        for name, size, stream in _zip_members(path) if path.suffix.lower() == ".zip" else _tar_members(path):
            if size > limits.FILE_BYTES:
                raise limits.too_large(f"{path}/{name}", limits.FILE_BYTES)
            room -= size
            if room < 0:
                raise limits.too_large(str(path), limits.UNPACKED_BYTES)
            if len(members) == limits.FILE_COUNT:
                raise limits.too_many_files(str(path))
            members.append((name, stream.read(size)))
    return members


def empty_zip_folders(path: Path) -> list[str]:
    with _reporting_damage(str(path)), zipfile.ZipFile(path) as archive:
        names = sorted(archive.namelist())
    following = zip(names, [*names[1:], ""], strict=False)
    return [name.rstrip("/") for name, after in following if name.endswith("/") and not after.startswith(name)]


def gunzip(stream: IO[bytes], file: str) -> bytes:
    with _reporting_damage(file), gzip.open(stream) as unzipped:
        pieces, size = [], 0
        while piece := unzipped.read(limits.MEGABYTE):
            size += len(piece)
            if size > limits.FILE_BYTES:
                raise limits.too_large(file, limits.FILE_BYTES)
            pieces.append(piece)
    return b"".join(pieces)


@contextmanager
def _reporting_damage(file: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0].rstrip(":.") or "it is cut short"
        raise OffkeyError(f"It cannot be unpacked: {cause}.", file) from None


def _zip_members(path: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if not member.is_dir():
                with archive.open(member) as stream:
                    yield member.filename, member.file_size, stream


def _tar_members(path: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    with _tar_stream(path) as raw, tarfile.open(fileobj=raw, mode="r|*") as archive:
        for member in archive:
            if member.isfile() and (stream := archive.extractfile(member)):
                yield member.name, member.size, stream


def _tar_stream(path: Path) -> IO[bytes]:
    if path.name.lower().endswith((".z", ".taz")):
        from uncompresspy import LZWFile

        stream: IO[bytes] = LZWFile(path)
        return stream
    return path.open("rb")
