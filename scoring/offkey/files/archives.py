"""Unpacking into memory. Nothing is extracted to disk, so a member's name can reach nowhere."""

import gzip
import io
import lzma
import posixpath
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from offkey.files import limits
from offkey.model import Code, OffkeyError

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
_NAMES_ARE_UTF8 = 0x800
_MOST_LINKS_FOLLOWED = 8


class _Member(NamedTuple):
    name: str
    size: int = 0
    stream: IO[bytes] | None = None
    target: str = ""
    """For a link, the name of the member that it leads to."""


def unpack(path: Path, content: bytes | None = None) -> dict[str, bytes | None]:
    """The content of each file by its name, or None for a link that leads to no file of the archive.

    Of members with one name the last counts, as it does when they are extracted. `content` is that of a zip
    which is itself in an archive.
    """
    contents: dict[str, bytes | None] = {}
    links: dict[str, str] = {}
    room = limits.UNPACKED_BYTES
    with _reporting_damage(str(path)):
        members = _zip_members(path, content) if path.suffix.lower() == ".zip" else _tar_members(path)
        for number, (name, size, stream, target) in enumerate(members):
            if size > limits.FILE_BYTES:
                raise limits.too_large(f"{path}/{name}", limits.FILE_BYTES)
            room -= size
            if room < 0:
                raise limits.too_large(str(path), limits.UNPACKED_BYTES)
            if number == limits.FILE_COUNT:
                raise limits.too_many_files(str(path))
            name = posixpath.normpath(name)
            contents[name] = stream.read(size) if stream else None
            links[name] = posixpath.normpath(target)
    for _ in range(_MOST_LINKS_FOLLOWED):
        contents |= {name: contents.get(links[name]) for name, content in contents.items() if content is None}
    if sum(map(len, filter(None, contents.values()))) > limits.UNPACKED_BYTES:
        raise limits.too_large(str(path), limits.UNPACKED_BYTES)
    return contents


def empty_zip_folders(path: Path) -> list[str]:
    with _reporting_damage(str(path)), zipfile.ZipFile(path) as archive:
        names = sorted(map(_zip_name, archive.infolist()))
    following = zip(names, [*names[1:], ""], strict=False)
    return [name.rstrip("/") for name, after in following if name.endswith("/") and not after.startswith(name)]


def decompressed(stream: IO[bytes], file: str, most: int | None = None) -> bytes:
    """Of a .gz or a .Z file: all of it, or only so many bytes."""
    with _reporting_damage(file), gzip.open(stream) if file.lower().endswith(".gz") else _lzw(stream) as unzipped:
        if most:
            return unzipped.read(most)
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
        raise OffkeyError(f"It cannot be unpacked: {cause}.", file, code=Code.MALFORMED) from None


def _zip_members(path: Path, content: bytes | None) -> Iterator[_Member]:
    with zipfile.ZipFile(path if content is None else io.BytesIO(content)) as archive:
        for member in archive.infolist():
            if member.is_dir():
                continue
            name = _zip_name(member)
            with archive.open(member) as stream:
                if stat.S_ISLNK(member.external_attr >> 16):
                    yield _Member(name, target=_beside(name, stream.read(4096).decode(errors="replace")))
                else:
                    yield _Member(name, member.file_size, stream)


def _zip_name(member: zipfile.ZipInfo) -> str:
    """With no flag a name is in code page 437 by the format, but Info-ZIP and macOS write UTF-8 there."""
    if not member.flag_bits & _NAMES_ARE_UTF8:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _tar_members(path: Path) -> Iterator[_Member]:
    # Not as a stream (`r|*`), which ends silently with the first of several compressed members.
    with _tar_stream(path) as raw, tarfile.open(fileobj=raw, mode="r:*") as archive:
        for member in archive:
            if member.isfile():
                yield _Member(member.name, member.size, archive.extractfile(member))
            elif member.islnk():
                yield _Member(member.name, target=member.linkname)
            elif member.issym():
                yield _Member(member.name, target=_beside(member.name, member.linkname))
        # tarfile takes a damaged header, or the end of the first of two joined archives, for the end.
        archive.fileobj.seek(archive.offset)
        if archive.fileobj.read(16 * limits.MEGABYTE).strip(b"\0"):
            raise tarfile.ReadError("a member's header is damaged, or more follows the end of the archive")


def _tar_stream(path: Path) -> IO[bytes]:
    return _lzw(path) if path.name.lower().endswith((".z", ".taz")) else path.open("rb")


def _lzw(source: Path | IO[bytes]) -> IO[bytes]:
    from uncompresspy import LZWFile

    stream: IO[bytes] = LZWFile(source)
    return stream


def _beside(link: str, target: str) -> str:
    return posixpath.join(posixpath.dirname(link), target)
