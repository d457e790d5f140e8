"""Whose work a record is. Label Studio, Prodigy and doccano may each put several people's in one file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from offkey.formats.format import Progressed
from offkey.formats.records.read import Record, attempts_in, id_of, is_accepted, is_list, person, text_in
from offkey.model.annotation import digest

REVIEWER = "reviewed"

_STAMP = re.compile(r"\d{4}-\d\d-\d\d[_T ]\d\d")
_AUTHORS = ("_annotator_id", "_session_id", "annotator")


class Work(NamedTuple):
    annotator: str
    record: Record
    """With nobody else's spans."""
    progress: Progressed = "done"


def author_of(record: Record) -> str:
    """Prodigy gives a session that has no name the time at which it began."""
    names = (person(record.get(member)) for member in _AUTHORS)
    return next((name for name in names if name and not _STAMP.search(name)), "")


def task_of(record: Record) -> object:
    """The same for records that answer one task, in the exports that have a record for each answer. Else None."""
    if isinstance(record.get("_input_hash"), int | str):
        return record["_input_hash"], text_in(record)
    return (id_of(record), text_in(record)) if "annotation_id" in record else None


def lasting_name(record: Record) -> str | None:
    """One that does not depend on the record's place in its file."""
    text = text_in(record)
    return id_of(record) or str(record.get("_input_hash") or "") or (digest(text)[:10] if text else None)


def work_in(record: Record, members: Sequence[str]) -> Iterator[Work]:
    if not (is_accepted(record) and record.get("annotation_id", True)):
        return
    member = members[0] if members else ""
    given: Any = record.get(member) if is_list(record.get(member)) else ()
    if isinstance(record.get("data"), Mapping) and not any(
        isinstance(each, Mapping) and "start" in each for each in given
    ):
        for attempt in attempts_in(record, member):
            yield Work(
                person(attempt.get("completed_by") or attempt.get("model_version")), {**record, member: [attempt]}
            )
    elif is_list(versions := record.get("versions")):
        yield Work(REVIEWER, record, "gold")
        for version in (each for each in versions if isinstance(each, Mapping) and is_accepted(each)):
            for session in version.get("sessions") or [author_of(version)]:
                yield Work(str(session), {**record, member: version.get(member) or []})
    elif users := dict.fromkeys(
        person(each.get("user")) for each in given if isinstance(each, Mapping) and "user" in each
    ):
        for user in users:
            own = [each for each in given if isinstance(each, Mapping) and person(each.get("user")) == user]
            yield Work(user, {**record, member: own})
    else:
        yield Work(author_of(record), record)
