"""Finding documents without a list of offsets. The index in the user's cache holds ids and positions, never text."""

import os
import re
import sqlite3
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from offkey.files.folders import user_folder
from offkey.files.source import Source, SourceFile
from offkey.formats.kbp.corpus.stream import CLOSING_TAG, LONGEST_DOCUMENT, Extent, pieces, units_in, unread
from offkey.model import Cancelled, Code, OffkeyError, Problem, Progress
from offkey.model.annotation import digest

_OPENING_TAG = re.compile(r"""<(?:DOC|doc)(?:\s[^>]{0,200}?\b(?:id|ID)\s*=\s*["']([^"'\s]+)|>\s*<DOCID>\s*([^<\s]+))""")
_LONGEST_TAG = 1024
_VERSION = 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (number INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp TEXT);
CREATE TABLE IF NOT EXISTS documents (
    id TEXT, file INTEGER, position INTEGER, length INTEGER, is_wide INTEGER, is_last INTEGER, PRIMARY KEY (id, file)
) WITHOUT ROWID;
"""
Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 4


def scan(file: SourceFile) -> Iterator[tuple[str, str, Extent]]:
    """Each document's id, text and extent."""
    held, position, searched = "", 0, 0
    source = pieces(file)
    is_read = False
    while not is_read:
        piece = next(source, None)
        is_read = piece is None
        held += piece or ""
        done = 0
        while True:
            end = CLOSING_TAG.search(held, max(done, searched))
            # What follows a closing tag must be in sight, to tell its line end and whether the file ends there.
            if done == len(held) or not (is_read or (end and end.end() + 2 < len(held))):
                break
            stretch = held[done : end.end() if end else None]
            done += len(stretch)
            position += units_in(stretch)
            if opening := _OPENING_TAG.search(stretch):
                text = stretch[opening.start() :]
                length = units_in(text)
                extent = Extent(position - length, length, length != len(text), done == len(held))
                yield opening[1] or opening[2], text, extent
        held = held[done:]
        searched = max(len(held) - _LONGEST_TAG, 0)
        if len(held) > LONGEST_DOCUMENT:
            raise OffkeyError(f"No document ends within {LONGEST_DOCUMENT:,} characters.", file.label)


class Index:
    def __init__(self, source: Source, progress: Progress, keep: Callable[[str, SourceFile, str], None]) -> None:
        """`keep` is given the id, file and text of each wanted document that indexing comes across."""
        self.problems: list[Problem] = []
        self._source = source
        self._files = {"/".join(file.parts).encode(errors="backslashreplace").decode(): file for file in source.files}
        self._progress = progress
        self._keep = keep

    def find(self, wanted: Collection[str]) -> dict[str, tuple[SourceFile, Extent]]:
        if self._source.path is None or any(file.content is not None for file in self._source.files):
            return self._find_in(":memory:", wanted)
        path = user_folder("cache") / "corpora" / f"{digest([_VERSION, str(self._source.path.resolve())])}.sqlite"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            return self._find_in(path, wanted)
        except (OSError, sqlite3.Error) as error:
            if not isinstance(error, OSError | sqlite3.OperationalError):
                with suppress(OSError):
                    path.unlink()
            self.problems = [Code.INDEX_NOT_KEPT.problem(f"The index of the corpus was not kept: {error}.", str(path))]
            return self._find_in(":memory:", wanted)

    def _find_in(self, path: Path | str, wanted: Collection[str]) -> dict[str, tuple[SourceFile, Extent]]:
        query = (
            "SELECT path, position, length, is_wide, is_last FROM documents JOIN files ON file = number "
            "WHERE id = ? ORDER BY path"
        )
        with closing(sqlite3.connect(path)) as database:
            database.executescript(_SCHEMA)
            self._refresh(database, wanted)
            rows = {name: database.execute(query, (name,)).fetchone() for name in wanted}
        return {name: (self._files[row[0]], Extent(*row[1:])) for name, row in rows.items() if row}

    def _refresh(self, database: sqlite3.Connection, wanted: Collection[str]) -> None:
        stamps = {path: _stamp(file) for path, file in self._files.items()}
        known = dict(database.execute("SELECT path, stamp FROM files"))
        with database:
            if stale := [(path,) for path, stamp in known.items() if stamps.get(path) != stamp]:
                database.executemany("DELETE FROM files WHERE path = ?", stale)
                database.execute("DELETE FROM documents WHERE file NOT IN (SELECT number FROM files)")
        new = [path for path, stamp in stamps.items() if known.get(path) != stamp]
        try:
            scans = each_result(partial(self._scan, wanted), new, "Indexing the corpus", self._progress)
            for path, extents in zip(new, scans, strict=True):
                if isinstance(extents, OffkeyError):
                    self.problems.append(unread(extents))
                    continue
                number = database.execute("INSERT INTO files VALUES (NULL, ?, ?)", (path, stamps[path])).lastrowid
                rows = ((name, number, *extent) for name, extent in extents)
                database.executemany("INSERT OR IGNORE INTO documents VALUES (?, ?, ?, ?, ?, ?)", rows)
        except Cancelled:
            # It stops between one file's rows and the next's, so the next time can go on from here.
            database.commit()
            raise
        database.commit()

    def _scan(self, wanted: Collection[str], path: str) -> list[tuple[str, Extent]] | OffkeyError:
        file, extents = self._files[path], []
        try:
            for name, text, extent in scan(file):
                extents.append((name, extent))
                if name in wanted:
                    self._keep(name, file, text)
        except OffkeyError as error:
            return error
        return extents


def _stamp(file: SourceFile) -> str:
    try:
        status = Path(file.label).stat()
    except OSError:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}"


def each_result(
    work: Callable[[Item], Result], items: Sequence[Item], doing: str, progress: Progress
) -> Iterator[Result]:
    """In order, and never far ahead of the caller. Progress is reported on the caller's thread."""
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    pool = ThreadPoolExecutor(threads)
    try:
        pending = deque(pool.submit(work, item) for item in items[: 2 * threads])
        for done in range(len(items)):
            progress(doing, done, len(items))
            while not wait([pending[0]], timeout=0.1).done:
                progress(doing, done, len(items))
            pending.extend(pool.submit(work, item) for item in items[done + 2 * threads : done + 2 * threads + 1])
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
