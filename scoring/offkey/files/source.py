"""A file, a folder or an archive, all seen as a list of files."""

from __future__ import annotations

import io
import os
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import IO, Any, Final, NamedTuple

from offkey.files import limits
from offkey.files.text import WINDOWS, Decoded, EncodingNeeded, decode, glimpse
from offkey.model import Code, OffkeyError

CROWDED = 400
"""A folder with more entries than this is worth a first look at some of them."""

_SAMPLE_BYTES = 16 * 1024
_COMPRESSED_ENDINGS = (".gz", ".z")
_PACKED_ENDINGS = (".zip", ".tar", ".tgz", ".tbz2", ".txz", ".taz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.z")


class Marks(NamedTuple):
    """What reading a file has shown."""

    checksum: int | None = None
    """Of the first reading."""
    codecs: tuple[str, ...] = ()
    doubt: EncodingNeeded | None = None


_UNREAD = Marks()


@dataclass(slots=True, eq=False)
class SourceFile:
    parts: Final[tuple[str, ...]]
    """Its path within the source, less any `.gz` or `.Z`."""
    label: Final[str]
    """Its path as messages give it."""
    encoding: Final[str | None] = None
    content: Final[bytes | None] = field(default=None, repr=False)
    """Set when it is held in memory, as an archive's member is. Otherwise `label` is its path on disk."""
    marks: Marks = field(default=_UNREAD, init=False, repr=False)
    _sample: str | None = field(default=None, init=False, repr=False)

    def size(self) -> int:
        """As stored. 0 if that cannot be told."""
        return self.stamp()[1]

    def stamp(self) -> tuple[int, int, object]:
        """When it last changed, its size, and whatever else differs if its content does."""
        if self.content is not None:
            return 0, len(self.content), zlib.crc32(os.fsencode(self.label) + self.content)
        try:
            status = os.stat(self.label)  # noqa: PTH116
        except OSError:
            return 0, 0, 0
        mark = zlib.crc32(os.fsencode(self.label)), status.st_mtime_ns, status.st_ino
        return max(status.st_mtime_ns, status.st_ctime_ns), status.st_size, mark

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def suffix(self) -> str:
        stem, dot, ending = self.parts[-1].rpartition(".")
        return (dot + ending).lower() if stem else ""

    @property
    def stem(self) -> str:
        return self.name[: len(self.name) - len(self.suffix)]

    @contextmanager
    def stored(self) -> Iterator[IO[bytes]]:
        """Its bytes as they are stored, which may be gzipped."""
        try:
            with open(self.label, "rb") if self.content is None else io.BytesIO(self.content) as stream:  # noqa: PTH123
                yield stream
        except OSError as error:
            raise unreadable(self.label, error) from None

    @property
    def is_gzipped(self) -> bool:
        return self.label.lower().endswith(".gz")

    @property
    def is_compressed(self) -> bool:
        return self.label.lower().endswith(_COMPRESSED_ENDINGS)

    def read(self) -> bytes:
        with self.stored() as stream:
            if self.is_compressed:
                from offkey.files.archives import decompressed

                data = decompressed(stream, self.label)
            elif stream.seek(0, os.SEEK_END) > limits.FILE_BYTES:
                raise limits.too_large(self.label, limits.FILE_BYTES)
            else:
                stream.seek(0)
                data = stream.read()
        if self.marks.checksum is None:
            self.marks = Marks(zlib.crc32(data), *self.marks[1:])
        return data

    def refuse_if_changed(self) -> None:
        """Copies are edited by place, which is safe only while the file is as it was first read."""
        if self.marks.checksum is not None and zlib.crc32(self.read()) != self.marks.checksum:
            raise OffkeyError("The file has changed since it was read. Open it again.", self.label)

    def text(self) -> str:
        return self.decoded().text

    def decoded(self, presuming: bool = False, declared: Callable[[bytes], str | None] | None = None) -> Decoded:
        """`presuming` takes what is not Unicode for Windows-1252. Then only ASCII may be compared: see `doubt`.

        `declared` finds the encoding that a file states for itself.
        """
        data = self.read()
        decoded = self._decoded(data, presuming, declared(data) if declared else None)
        if decoded.codec not in self.marks.codecs:
            self.marks = Marks(self.marks.checksum, (*self.marks.codecs, decoded.codec), self.marks.doubt)
        return decoded

    def _decoded(self, data: bytes, presuming: bool, declared: str | None) -> Decoded:
        try:
            return decode(data, self.label, self.encoding, declared)
        except EncodingNeeded as error:
            if self.encoding or error.is_damaged or b"\0" in data or b"\x1b" in data or not (presuming or self.doubt):
                raise
            doubt = error
        try:
            decoded = decode(data, self.label, WINDOWS)
        except EncodingNeeded:
            raise doubt from None
        self.marks = self.marks._replace(doubt=doubt)
        return decoded

    @property
    def doubt(self) -> EncodingNeeded | None:
        """If its encoding was presumed, the error to raise should anything depend on that."""
        return self.marks.doubt

    @property
    def sample(self) -> str:
        """The start of the file, good only for recognising its format."""
        if self._sample is None:
            self._sample = self._start()
        return self._sample

    def _start(self) -> str:
        try:
            with self.stored() as stream:
                if self.is_compressed:
                    from offkey.files.archives import decompressed

                    head = decompressed(stream, self.label, _SAMPLE_BYTES)
                else:
                    head = stream.read(_SAMPLE_BYTES)
        except OffkeyError:
            return ""
        return glimpse(head)


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    """What to call it on screen."""
    path: Path | None
    files: Sequence[SourceFile]
    """Sorted by path, without hidden files and the litter of file managers."""
    is_file: bool = False
    data: Any = None
    """What the library was given in place of a path."""
    format: str = ""
    """Its name, once that is settled."""
    is_format_named: bool = False

    def __fspath__(self) -> str:
        """A pipe can be read only once, so once it is open it stands for its path."""
        return self.label

    @property
    def label(self) -> str:
        return self.name if self.path is None else str(self.path)

    @cached_property
    def by_ending(self) -> Mapping[str, Sequence[SourceFile]]:
        """Names such as APW19980807.0261 have no real ending."""
        found: dict[str, list[SourceFile]] = {}
        for file in self.files:
            suffix = file.suffix
            found.setdefault(suffix if suffix[1:].isalpha() else "", []).append(file)
        return found

    def empty_folders(self) -> list[str]:
        """Those that hold nothing at all. They are looked for in folders and zip files."""
        if self.path and self.path.is_dir():
            walked = os.walk(self.path)
            return sorted(Path(top).relative_to(self.path).as_posix() for top, *held in walked if not any(held))
        if self.path and self.path.suffix.lower() == ".zip":
            from offkey.files.archives import empty_zip_folders

            return empty_zip_folders(self.path)
        return []

    def only_file(self) -> SourceFile:
        if len(self.files) != 1:
            raise OffkeyError(f"One file is needed here, but this holds {len(self.files)}.", self.label)
        return self.files[0]


def open_source(given: Any, name: str = "", encoding: str | None = None, only: Collection[str] = ()) -> Source:
    """`only` names the documents to take from any crowded folder, for a first look."""
    if isinstance(given, Source):
        return replace(given, name=name or given.name)
    if not isinstance(given, str | os.PathLike):
        return Source(name, None, (), data=given)
    path = Path(given)
    name = name or bare_name(path.resolve().name)
    try:
        if path.is_dir():
            return Source(name, path, _sorted_files(path, _walk(str(path), (), encoding, only)))
        path.stat()
        if not path.is_file():
            # A pipe can be read only once.
            with path.open("rb") as pipe:
                content = pipe.read(limits.FILE_BYTES + 1)
            return Source(name, path, [SourceFile((path.name,), str(path), encoding, content)], is_file=True)
    except OSError as error:
        raise unreadable(error.filename or str(path), error) from None
    if path.name.lower().endswith(_PACKED_ENDINGS):
        return Source(name, path, _sorted_files(path, _members(path, encoding)))
    return Source(name, path, [file_at(path, encoding)], is_file=True)


def unpacked_files(file: SourceFile) -> list[SourceFile]:
    """Of a zip within a folder or an archive, as if it were a folder."""
    from offkey.files.archives import unpack

    members = ((name.split("/"), content) for name, content in sorted(unpack(Path(file.label), file.content).items()))
    return [
        SourceFile((*file.parts[:-1], file.stem, *parts), "/".join([file.label, *parts]), file.encoding, content)
        for parts, content in members
        if content is not None and not any(map(_is_litter, parts))
    ]


def crowds_in(folder: str, depth: int = 3) -> list[str]:
    """The names in it, or in the folders below it, wherever there are very many."""
    try:
        with os.scandir(folder) as listing:
            entries = sorted((entry for entry in listing if not _is_litter(entry.name)), key=attrgetter("name"))
    except OSError:
        return []
    if len(entries) > CROWDED:
        return [entry.name for entry in entries]
    # A folder with some hundreds of folders in it has documents there, and no parts of a corpus.
    parts = [entry.path for entry in entries if entry.is_dir()] if depth and len(entries) <= CROWDED // 10 else []
    return [name for part in parts for name in crowds_in(part, depth - 1)]


def file_at(path: str | Path, encoding: str | None = None) -> SourceFile:
    return SourceFile((without_compression(Path(path).name),), str(path), encoding)


def new_file(*parts: str, content: bytes = b"") -> SourceFile:
    return SourceFile(parts, "/".join(parts), content=content)


def bare_name(name: str) -> str:
    """A file's name without the endings that only say how it is stored."""
    for ending in (
        *_PACKED_ENDINGS,
        *_COMPRESSED_ENDINGS,
        ".xml",
        ".txt",
        ".tsv",
        ".csv",
        ".tab",
        ".xlsx",
        ".jsonl",
        ".json",
    ):
        if name.lower().endswith(ending) and len(name) > len(ending):
            name = name[: -len(ending)]
    return name


def unreadable(file: str, error: OSError) -> OffkeyError:
    if isinstance(error, FileNotFoundError):
        message = "There is no such file or folder."
    elif isinstance(error, NotADirectoryError):
        message = "There is no such file: in an archive, it is a link that leads outside."
    else:
        message = f"It cannot be read: {error.strerror or error}."
    return OffkeyError(message, file, code=Code.UNREADABLE_FILE)


def without_compression(name: str) -> str:
    return name.rpartition(".")[0] if name.lower().endswith(_COMPRESSED_ENDINGS) else name


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def _walk(
    folder: str,
    parts: tuple[str, ...],
    encoding: str | None,
    only: Collection[str],
    above: frozenset[Path] = frozenset(),
) -> Iterator[SourceFile]:
    if len(parts) > limits.FOLDER_DEPTH:
        raise OffkeyError(f"Folders are nested more than {limits.FOLDER_DEPTH} deep, which is the limit.", folder)
    with os.scandir(folder) as listing:
        entries = [entry for entry in listing if not _is_litter(entry.name)]
    if only and len(entries) > CROWDED:
        starts = tuple(f"{name}." for name in only)
        entries = [entry for entry in entries if entry.name in only or entry.name.startswith(starts)]
    for entry in entries:
        if not entry.is_dir():
            if entry.is_file() or (entry.is_symlink() and not Path(entry.path).exists()):
                yield SourceFile((*parts, without_compression(entry.name)), entry.path, encoding)
        elif not entry.is_symlink():
            yield from _walk(entry.path, (*parts, entry.name), encoding, only, above)
        else:
            here, target = Path(folder).resolve(), Path(entry.path).resolve()
            if target not in above and not here.is_relative_to(target):
                yield from _walk(entry.path, (*parts, entry.name), encoding, only, above | {target})


def _members(path: Path, encoding: str | None) -> Iterator[SourceFile]:
    from offkey.files.archives import unpack

    for name, content in unpack(path).items():
        parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
        if parts and not any(map(_is_litter, parts)):
            # With no content it is like a dangling link on disk: reading it gives an error, if it is needed.
            yield SourceFile(
                (*parts[:-1], without_compression(parts[-1])), f"{path}/{'/'.join(parts)}", encoding, content
            )


def _sorted_files(path: Path, found: Iterator[SourceFile]) -> list[SourceFile]:
    files = []
    for file in found:
        files.append(file)
        if len(files) > limits.FILE_COUNT:
            raise limits.too_many_files(str(path))
    return sorted(files, key=attrgetter("parts"))
