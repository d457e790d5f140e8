"""Records whose spans have no offsets: a model's reply, or the strings that were parsed from one."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from offkey.formats.format import Ledger, Reader
from offkey.formats.records import REPLY_NAMES
from offkey.formats.records.read import SPAN_LISTS, Record, is_of_strings
from offkey.formats.replies.parsing import has_tags, items_in, parsed
from offkey.model import Code, OffkeyError
from offkey.model.grounding import Finding, Reply
from offkey.model.wording import listed


class Replies(NamedTuple):
    member: str
    is_inline: bool

    @classmethod
    def of(cls, records: Sequence[Record], members: Sequence[str]) -> "Replies | None":
        values = [record.get(members[0]) for record in records] if len(members) == 1 else []
        written = [each for each in values if isinstance(each, str)]
        if (written and members[0] not in SPAN_LISTS[3:]) or any(is_of_strings("spans", each) for each in values):
            return cls(members[0], any(map(has_tags, written)))
        return None

    def in_record(self, record: Record, ledger: Ledger) -> Reply:
        value = record.get(self.member)
        if isinstance(value, str):
            return parsed(value, self.is_inline, ledger)
        if value is None:
            return Reply("", fault=Finding.UNREADABLE if self.member in REPLY_NAMES else None)
        return Reply(json.dumps(value, ensure_ascii=False, default=str), list(items_in(value, ledger)))


def reply_member(reader: Reader, records: Sequence[Record], file: str) -> list[str]:
    """That of a run's raw replies, unless its predictions are there too, or a member was named."""
    names = dict.fromkeys(str(name) for record in records for name, value in record.items() if value)
    replies = [name for name in REPLY_NAMES if any(isinstance(record.get(name), str) for record in records)]
    is_parsed = any("pred" in name and not isinstance(records[0].get(name), str) for name in names)
    if not replies or is_parsed or reader.opening.option("layer"):
        return []
    # Such a member may be the gold, or what was parsed from the reply.
    spans = [name for name in SPAN_LISTS[:3] if name in names]
    if reader.opening.is_key:
        return [] if spans or any("gold" in name for name in names) else replies[:1]
    if rivals := [*replies[1:], *(() if reader.opening.is_both_sides else spans)]:
        message = f"The run may be in {listed([f'“{name}”' for name in (replies[0], *rivals)])}. Choose with --layer."
        raise OffkeyError(message, file, code=Code.OTHER_LAYERS)
    return replies
