"""The review file's format, which docs/review-format.md describes. Every released format must open for ever."""

import json
import math
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any, TypeVar

from offkey.files.reviews import APPLICATION_ID
from offkey.measures.verdicts import Verdict
from offkey.model import Scope, Span
from offkey.review.decision import AsInRun, Change, Correction, Decision, Edit, Link, Pointer, Quote, Stored, Subject
from offkey.review.keeping import Kept
from offkey.review.tagging import Sample, Tagging

APPLICATION_NUMBER = int.from_bytes(APPLICATION_ID)


def _keep_what_was_accepted(connection: sqlite3.Connection) -> None:
    connection.execute("CREATE TABLE kept (fingerprint TEXT PRIMARY KEY, annotation TEXT NOT NULL)")
    connection.execute("INSERT OR REPLACE INTO settings VALUES ('has_presumptions', 'true')")


def _allow_links_and_requests(connection: sqlite3.Connection) -> None:
    """No table changes. The number keeps an older offkey from taking the new values for damage."""


MIGRATIONS: Sequence[Callable[[sqlite3.Connection], None]] = (_keep_what_was_accepted, _allow_links_and_requests)
"""The first takes format 1 to format 2, and so on. Name each for what it does, and store a fixture of each format."""

TABLES = {
    "settings": "name TEXT PRIMARY KEY, value TEXT NOT NULL",
    "inputs": "number INTEGER PRIMARY KEY, role TEXT NOT NULL, path TEXT NOT NULL, sha256 TEXT",
    "steps": "number INTEGER PRIMARY KEY, kind TEXT NOT NULL, who TEXT NOT NULL, time TEXT NOT NULL",
    "kept": "fingerprint TEXT PRIMARY KEY, annotation TEXT NOT NULL",
    "verdicts": """
        number INTEGER PRIMARY KEY, step INTEGER NOT NULL REFERENCES steps,
        unit TEXT NOT NULL, key TEXT NOT NULL, run TEXT NOT NULL, missed TEXT NOT NULL,
        verdict TEXT, who TEXT NOT NULL, time TEXT NOT NULL,
        document TEXT NOT NULL, label TEXT NOT NULL, offsets TEXT NOT NULL, note TEXT NOT NULL,
        seconds REAL, details TEXT
    """,
}
VERDICT_COLUMNS = (
    *("unit", "key", "run", "missed", "verdict", "who", "time"),
    *("document", "label", "offsets", "note", "seconds", "details"),
)

_REQUEST = "request:"

Kind = TypeVar("Kind")


def current_format() -> int:
    return 1 + len(MIGRATIONS)


def create_tables(connection: sqlite3.Connection) -> None:
    connection.execute(f"PRAGMA application_id = {APPLICATION_NUMBER}")
    connection.execute(f"PRAGMA user_version = {current_format()}")
    for name, columns in TABLES.items():
        connection.execute(f"CREATE TABLE {name} ({' '.join(columns.split())})")


def format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    for step in MIGRATIONS[format_of(connection) - 1 :]:
        step(connection)
        connection.execute(f"PRAGMA user_version = {format_of(connection) + 1}")


def decision_row(decision: Decision) -> list[Any]:
    row = _cells(decision)
    row[-1] = json.dumps(row[-1]) if row[-1] else None
    return row


def decision_from(row: Sequence[Any]) -> Decision:
    """Raises one of DAMAGE if the row is not as `decision_row` makes them."""
    *cells, details = row
    return _decision_from(dict(zip(VERDICT_COLUMNS, [*cells, json.loads(details or "{}")], strict=True)))


def kept_text(kept: Kept) -> str:
    return json.dumps({**kept._asdict(), "fields": [(name, _value_record(value)) for name, value in kept.fields]})


def change_record(change: Change) -> list[Any]:
    def record(edit: Edit) -> list[Any]:
        fields = {name: list(map(_value_record, values)) for name, values in edit.fields.items()}
        return [*edit[:-1], fields] if edit.name else [edit.old]

    return list(map(record, change))


def change_from(record: Any) -> Change:
    def edit(own: Any) -> Edit:
        if len(checked(own, list)) == 1:
            return Edit(checked(own[0], str))
        *texts, spans, is_looked_up, fields = own
        old, name, document, label = _texts_from(texts)
        values = {
            name: list(map(_kept_value_from, checked(each, list))) for name, each in checked(fields, dict).items()
        }
        return Edit(old, name, document, label, _spans_from(spans), bool(is_looked_up), values)

    return tuple(map(edit, checked(record, list)))


def _kept_value_from(record: Any) -> str | Quote | Link | None:
    if isinstance(record, dict) and "link" in record:
        return Link(checked(record["link"], str))
    value = _value_from(record)
    if isinstance(value, AsInRun | Pointer):
        raise TypeError("only a correction has such a value")
    return value


def kept_from(text: str) -> Kept:
    record = json.loads(text)
    return Kept(
        document=checked(record["document"], str),
        label=checked(record["label"], str),
        spans=_spans_from(record["spans"]),
        fields=tuple((checked(name, str), _kept_value_from(each)) for name, each in record["fields"]),
        is_looked_up=bool(record["is_looked_up"]),
        differs=None if record["differs"] is None else bool(record["differs"]),
        partners=_texts_from(record["partners"]),
    )


def tagging_from(record: Any) -> Tagging:
    def sample(own: Any) -> Sample:
        members = tuple((checked(unit, str), checked(name, str)) for unit, name in own["members"])
        run, measure = _texts_from([own["run"], own["measure"]])
        return Sample(run, measure, checked(own["seed"], int), checked(own["drawn_from"], int), members)

    tags = {name: _texts_from(own) for name, own in checked(record["tags"], dict).items()}
    return Tagging(_texts_from(record["categories"]), tuple(map(sample, record["samples"])), tags)


DAMAGE = (ValueError, TypeError, LookupError, RecursionError)


def checked(value: object, kind: type[Kind]) -> Kind:
    if not isinstance(value, kind):
        raise TypeError(f"{kind.__name__} expected")
    return value


def time_from(written: str) -> datetime:
    time = datetime.fromisoformat(written)
    if time.tzinfo is None:
        raise ValueError("a time has no zone")
    return time


def _cells(decision: Decision) -> list[Any]:
    """In the order of VERDICT_COLUMNS."""
    details: dict[str, Any] = {}
    if correction := decision.correction:
        fields = _values_record(correction.fields)
        details["correction"] = {"label": correction.label, "spans": correction.spans, "fields": fields}
    if decision.answers:
        details["answers"] = _values_record(decision.answers)
    if decision.scope:
        details["scope"] = decision.scope._asdict()
    if decision.change is not None:
        details["change"] = change_record(decision.change)
    if decision.request:
        details["request"] = decision.request
    if decision.rivals:
        details["rivals"] = [dict(zip(VERDICT_COLUMNS, _cells(each), strict=True)) for each in decision.rivals]
    unit, key, run, missed, request = decision.subject
    missed = _REQUEST + request if request else missed
    verdict, time = decision.verdict and str(decision.verdict), decision.time.isoformat()
    about = decision.document, decision.label, decision.offsets, decision.note
    return [unit, " ".join(key), " ".join(run), missed, verdict, decision.who, time, *about, decision.seconds, details]


def _decision_from(record: Any) -> Decision:
    def text(name: str) -> str:
        return checked(record[name], str)

    verdict, seconds, details = record["verdict"], record["seconds"], checked(record["details"], dict)
    if seconds is not None and not 0 <= seconds < math.inf:
        raise ValueError("a duration is out of range")
    missed, _, request = text("missed").partition(_REQUEST)
    return Decision(
        Subject(text("unit"), tuple(text("key").split()), tuple(text("run").split()), missed, request),
        None if verdict is None else Verdict(verdict),
        *(text("who"), time_from(text("time")), text("document"), text("label"), text("offsets"), text("note")),
        _correction_from(details["correction"]) if "correction" in details else None,
        _values_from(details.get("answers", {})),
        tuple(map(_decision_from, details.get("rivals", ()))),
        seconds,
        _scope_from(details["scope"]) if "scope" in details else None,
        change_from(details["change"]) if "change" in details else None,
        checked(details.get("request", ""), str),
    )


def _scope_from(record: Any) -> Scope:
    fields, values = None if record["fields"] is None else _texts_from(record["fields"]), _texts_from(record["values"])
    if values and len(fields or ()) != 1:
        raise ValueError("values belong to one field")
    return Scope(bool(record["place"]), bool(record["label"]), fields, values)


def _texts_from(record: Any) -> tuple[str, ...]:
    return tuple(checked(each, str) for each in checked(record, list))


def _spans_from(record: Any) -> tuple[Span, ...]:
    return tuple(Span(checked(start, int), checked(end, int), checked(role, str)) for start, end, role in record)


def _correction_from(record: Any) -> Correction:
    label, spans = record["label"], None if record["spans"] is None else _spans_from(record["spans"])
    return Correction(None if label is None else checked(label, str), spans, _values_from(record["fields"]))


def _values_record(values: Mapping[str, Stored]) -> dict[str, Any]:
    return {name: _value_record(value) for name, value in values.items()}


def _value_record(value: Stored | Link) -> Any:
    if isinstance(value, Link):
        return {"link": value.name}
    if isinstance(value, Pointer):
        return {"links": value.targets}
    if isinstance(value, Quote):
        return {"quote": value.pieces, "digest": value.digest}
    return {"as_in": "run"} if isinstance(value, AsInRun) else value


def _values_from(records: Any) -> dict[str, Stored]:
    return {name: _value_from(record) for name, record in checked(records, dict).items()}


def _value_from(record: Any) -> Stored:
    def piece(record: Any) -> tuple[int, int] | str:
        if isinstance(record, str):
            return record
        start, end = record
        return checked(start, int), checked(end, int)

    if record is None or isinstance(record, str):
        return record
    if record == {"as_in": "run"}:
        return AsInRun()
    if "links" in record:
        return Pointer(_texts_from(record["links"]))
    return Quote(tuple(map(piece, checked(record["quote"], list))), checked(record["digest"], str))
