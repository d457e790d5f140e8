"""The review file. Steps are only ever appended, each in a transaction that is on disk when it returns."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any, NamedTuple, cast, get_args

from offkey.files.staging import staged
from offkey.model import OffkeyError
from offkey.model.version import __version__
from offkey.review import schema
from offkey.review.decision import Step, StepKind
from offkey.review.keeping import Kept
from offkey.review.schema import checked
from offkey.review.sources import ANNOTATORS, KEY, Input, Sources, relative_path
from offkey.review.tagging import Tagging

_PATIENCE_MS = 5000
_VERDICT_COLUMNS = ", ".join(["step", *schema.VERDICT_COLUMNS])

_NOT_A_REVIEW = "This is not a review, or its beginning is damaged. It has been left as it is."
_DAMAGED = "The review is damaged and cannot be read. It has been left as it is; go back to a copy, if you have one."
_MOVED = "The review has been moved or deleted while open, so this was not saved."
_MESSAGES = {
    "SQLITE_BUSY": "The review is open in another window or command. Close that one to make changes here.",
    "SQLITE_FULL": "The disk is full, so this was not saved. Earlier verdicts are safe. Make room and try again.",
    "SQLITE_READONLY_DBMOVED": _MOVED,
    "SQLITE_READONLY": "The review or its folder is read-only, so this was not saved. Work on a copy elsewhere.",
    "SQLITE_CANTOPEN": "The review cannot be opened or saved here. Check that it and its folder are not read-only.",
    "SQLITE_IOERR": "The disk is full or failing, so this was not saved. Earlier verdicts are safe.",
    "SQLITE_NOTADB": _NOT_A_REVIEW,
}


class Contents(NamedTuple):
    sources: Sources
    place: Mapping[str, Any]
    steps: Sequence[Step]
    kept: Mapping[str, Kept]
    tagging: Tagging


class Store:
    """Whoever writes keeps a transaction open between steps. That turns other writers away, lets readers in, and
    leaves no lock behind if the process is killed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._folder = path.resolve().parent
        self._version_read: int | None = None
        self._keeps_journal = False
        if not path.is_file():
            raise OffkeyError(
                "This is a folder, not a review." if path.is_dir() else "There is no such file.", str(path)
            )
        with _explained(path):
            self._connection = _connect(path, "rw")

    @staticmethod
    def create(path: Path, contents: Contents) -> None:
        if os.path.lexists(path):
            raise OffkeyError(
                "There is already a file of this name, and it is left as it is. Choose another.", str(path)
            )
        with staged(path) as draft, _explained(path), closing(_connect(draft, "rwc")) as connection:
            connection.execute("BEGIN")
            schema.create_tables(connection)
            _write(connection, path.resolve().parent, contents.steps, contents.sources, contents.place)
            _write_kept(connection, contents.kept)
            _write_tagging(connection, contents.tagging)
            connection.execute("COMMIT")

    def read(self) -> Contents:
        with _explained(self.path):
            self._connection.execute("SAVEPOINT reading")
            try:
                self._check()
                self._version_read = self._version()
                if schema.format_of(self._connection) == schema.current_format():
                    return _read(self._connection, self._folder)
                # An old file is upgraded on disk only when something is saved to it.
                with closing(sqlite3.connect(":memory:")) as copy:
                    copy.deserialize(self._connection.serialize())
                    schema.migrate(copy)
                    return _read(copy, self._folder)
            except schema.DAMAGE:
                raise OffkeyError(_DAMAGED, str(self.path)) from None
            finally:
                if self._connection.in_transaction:
                    self._connection.execute("RELEASE reading")

    def read_sources(self) -> Sources:
        with _explained(self.path):
            self._check()
            try:
                return _read_sources(self._connection, self._folder, _read_settings(self._connection))
            except schema.DAMAGE:
                raise OffkeyError(_DAMAGED, str(self.path)) from None

    def claim(self, wait_ms: int = 0) -> bool:
        """Become the one writer. Says whether another has written since the last `read`."""
        if not os.path.lexists(self.path):
            raise OffkeyError(_MOVED, str(self.path))
        with _explained(self.path):
            # The lock is taken afresh, as POSIX drops it unseen if anything else in the process reads the file.
            self._connection.rollback()
            self._connection.execute(f"PRAGMA busy_timeout = {wait_ms}")
            try:
                self._connection.execute("BEGIN IMMEDIATE")
            finally:
                self._connection.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")
            if not self._keeps_journal:
                # Making and deleting the journal for each verdict can take longer than all else together.
                self._connection.execute("PRAGMA journal_mode = PERSIST").fetchall()
                self._keeps_journal = True
            return self._version() != self._version_read

    def save(
        self,
        steps: Sequence[Step] = (),
        sources: Sources | None = None,
        place: Mapping[str, Any] | None = None,
        kept: Mapping[str, Kept] | None = None,
        tagging: Tagging | None = None,
    ) -> None:
        """All of it or, with an OffkeyError, none. Call `claim` first."""
        try:
            with _explained(self.path):
                schema.migrate(self._connection)
                _write(self._connection, self._folder, steps, sources, place)
                _write_kept(self._connection, kept or {})
                if tagging is not None:
                    _write_tagging(self._connection, tagging)
                self._connection.execute("COMMIT")
        finally:
            with suppress(sqlite3.Error, OffkeyError):
                self.claim()

    def close(self) -> None:
        if self._keeps_journal:
            with suppress(sqlite3.Error):
                self._connection.rollback()
                self._connection.execute("PRAGMA journal_mode = DELETE").fetchall()
        self._connection.close()

    def _version(self) -> int:
        return int(self._connection.execute("PRAGMA data_version").fetchone()[0])

    def _check(self) -> None:
        execute, found = self._connection.execute, schema.format_of(self._connection)
        if execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_NUMBER:
            raise OffkeyError(_NOT_A_REVIEW, str(self.path))
        if found > schema.current_format():
            raise OffkeyError(
                f"This review was saved by a newer version of offkey, in format {found}; this version reads up to "
                f"format {schema.current_format()}. Upgrade offkey to open it. It has been left as it is.",
                str(self.path),
            )
        # A view or a trigger could run without end.
        has_code = execute("SELECT 1 FROM sqlite_master WHERE type IN ('view', 'trigger')").fetchone()
        if found < 1 or has_code or execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise OffkeyError(_DAMAGED, str(self.path))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:
        name = getattr(error, "sqlite_errorname", "")
        message = next((message for kind, message in _MESSAGES.items() if name.startswith(kind)), _DAMAGED)
        raise OffkeyError(message, str(path)) from None


def database_uri(path: PurePath) -> str:
    """SQLite takes no host but localhost, so a Windows share's server goes into the path: file:////server/share."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    uri = f"{database_uri(path.resolve())}?mode={mode}"
    connection = sqlite3.connect(
        uri, timeout=_PATIENCE_MS / 1000, isolation_level=None, check_same_thread=False, uri=True
    )
    try:
        # Unlike a write-ahead log, a journal leaves all in the one file, which can be copied while it is open.
        for setting in ("synchronous = EXTRA", "fullfsync = ON", "trusted_schema = OFF"):
            connection.execute(f"PRAGMA {setting}")
    except BaseException:
        connection.close()
        raise
    return connection


def _rows(connection: sqlite3.Connection, query: str) -> Iterator[list[Any]]:
    for row in connection.execute(query):
        yield [cell.decode(errors="surrogatepass") if isinstance(cell, bytes) else cell for cell in row]


def _insert(connection: sqlite3.Connection, table: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
    statement = f"INSERT OR REPLACE INTO {table} ({columns}) VALUES (?{', ?' * columns.count(',')})"
    for row in rows:
        try:
            connection.execute(statement, row)
        except UnicodeEncodeError:
            connection.execute(statement, list(map(_storable, row)))


def _storable(cell: object) -> object:
    """The name of a file or document need not be valid Unicode, which SQLite's text must be."""
    if isinstance(cell, str) and not cell.isascii():
        try:
            cell.encode()
        except UnicodeEncodeError:
            return cell.encode(errors="surrogatepass")
    return cell


def _read_settings(connection: sqlite3.Connection) -> dict[str, Any]:
    return {name: json.loads(value) for name, value in _rows(connection, "SELECT name, value FROM settings")}


def _read_sources(connection: sqlite3.Connection, folder: Path, settings: Mapping[str, Any]) -> Sources:
    inputs = tuple(
        Input(checked(role, str), Path(os.path.normpath(folder / path)), sha256)
        for role, path, sha256 in _rows(connection, "SELECT role, path, sha256 FROM inputs ORDER BY number")
    )
    formats = [name and checked(name, str) for name in settings.get("formats") or [None] * len(inputs)]
    inputs = tuple(each._replace(format=name) for each, name in zip(inputs, formats, strict=True))
    roles = [each.role for each in inputs]
    if roles.count(KEY) != (ANNOTATORS not in roles):
        raise ValueError("a review has one key, or else annotators")
    measure, encoding = (settings[name] and checked(settings[name], str) for name in ("measure", "encoding"))
    documents = tuple(checked(name, str) for name in settings["documents"])
    task, options = checked(settings["task"], str), checked(settings["options"], dict)
    return Sources(
        inputs,
        task,
        measure,
        documents,
        encoding,
        options=options,
        has_presumptions=bool(settings.get("has_presumptions")),
    )


def _read(connection: sqlite3.Connection, folder: Path) -> Contents:
    settings, decisions = _read_settings(connection), defaultdict(list)
    for step, *row in _rows(connection, f"SELECT {_VERDICT_COLUMNS} FROM verdicts ORDER BY number"):
        decisions[step].append(schema.decision_from(row))
    steps = [
        Step(cast(StepKind, kind), checked(who, str), schema.time_from(time), tuple(decisions.pop(number, ())))
        for number, kind, who, time in _rows(connection, "SELECT number, kind, who, time FROM steps ORDER BY number")
    ]
    if decisions or any(step.kind not in get_args(StepKind) for step in steps):
        raise ValueError("verdicts and steps do not match")
    sources = _read_sources(connection, folder, settings)
    kept = {
        name: schema.kept_from(text) for name, text in _rows(connection, "SELECT fingerprint, annotation FROM kept")
    }
    tagging = schema.tagging_from(settings["tagging"]) if "tagging" in settings else Tagging()
    return Contents(sources, checked(settings.get("place", {}), dict), steps, kept, tagging)


def _write_tagging(connection: sqlite3.Connection, tagging: Tagging) -> None:
    _insert(connection, "settings", "name, value", [("tagging", json.dumps(tagging.record()))])


def _write_kept(connection: sqlite3.Connection, kept: Mapping[str, Kept]) -> None:
    _insert(connection, "kept", "fingerprint, annotation", ((name, schema.kept_text(kept[name])) for name in kept))


def _write(
    connection: sqlite3.Connection,
    folder: Path,
    steps: Sequence[Step],
    sources: Sources | None,
    place: Mapping[str, Any] | None,
) -> None:
    settings: dict[str, Any] = {} if place is None else {"place": dict(place)}
    if sources:
        settings |= {name: value for name, value in sources._asdict().items() if name != "inputs"}
        settings |= {"formats": [each.format for each in sources.inputs], "offkey": __version__}
        connection.execute("DELETE FROM inputs")
        rows = ((role, relative_path(path, folder), sha256) for role, path, sha256, _ in sources.inputs)
        _insert(connection, "inputs", "role, path, sha256", rows)
    _insert(connection, "settings", "name, value", ((name, json.dumps(value)) for name, value in settings.items()))
    for step in steps:
        _insert(connection, "steps", "kind, who, time", [(step.kind, step.who, step.time.isoformat())])
        number = connection.execute("SELECT last_insert_rowid()").fetchone()[0]
        verdicts = ([number, *schema.decision_row(decision)] for decision in step.decisions)
        _insert(connection, "verdicts", _VERDICT_COLUMNS, verdicts)
