"""Writing whole or not at all: beside the target, then to the disk, then into the target's place."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from offkey.model import OffkeyError

_PREFIX, _LOCK, _DRAFTS = ".offkey-", "lock", "drafts"
_ABANDONED_AFTER_SECONDS = 3600


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A path beside `target` to write a file or folder to. It takes the target's place only if all goes well."""
    try:
        # Renaming would destroy a pipe, a device or a link, where the user meant to write through it.
        if target.exists() and not (target.is_file() or target.is_dir()):
            raise OffkeyError("This is a pipe or a device. Give the name of a file.", str(target))
        place = Path(os.path.realpath(target))
        place.parent.mkdir(parents=True, exist_ok=True)
        clear_abandoned(place.parent)
        with _hidden_folder(place.parent) as folder:
            draft = folder / place.name
            yield draft
            for path in [*draft.rglob("*"), draft] if draft.is_dir() else [draft]:
                _sync(path)
            if place.exists() and draft.is_dir() == place.is_dir():
                shutil.copymode(place, draft)
            if draft.is_dir() and place.is_dir():
                if any(place.iterdir()):
                    raise OffkeyError("The folder is not empty. Choose a new one.", str(target))
                place.rmdir()
            draft.replace(place)
            _sync(place.parent)
    except OSError as error:
        raise OffkeyError(f"It cannot be written: {error.strerror or error}.", str(target)) from None


def clear_abandoned(parent: Path) -> None:
    """Remove what a writer that was killed left in a folder, since it may hold source texts."""
    with suppress(OSError):
        for folder in parent.glob(_PREFIX + "?" * 8):
            if folder.is_dir() and not folder.is_symlink() and _is_abandoned(folder):
                shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _hidden_folder(parent: Path) -> Iterator[Path]:
    # Not mkdtemp: on Windows, what is made in its folder keeps the owner-only rights after it is moved out.
    folder = parent / (_PREFIX + secrets.token_hex(4))
    folder.mkdir()
    try:
        with _locked(folder):
            (folder / _DRAFTS).mkdir()
            yield folder / _DRAFTS
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _locked(folder: Path) -> Iterator[bool]:
    """SQLite's lock works on every system and ends with its process. Says whether it could be had."""
    import sqlite3

    try:
        connection = sqlite3.connect(folder / _LOCK, timeout=0, isolation_level=None)
    except sqlite3.Error:
        yield False
        return
    with closing(connection):
        with suppress(sqlite3.Error):
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("BEGIN EXCLUSIVE")
        yield connection.in_transaction


def _is_abandoned(folder: Path) -> bool:
    if not (folder / _DRAFTS).is_dir():
        return time.time() - folder.stat().st_mtime > _ABANDONED_AFTER_SECONDS
    with _locked(folder) as is_free:
        return is_free


def _sync(path: Path) -> None:
    if path.is_file():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
        return
    # Windows cannot open a folder, and some file systems cannot sync one.
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
