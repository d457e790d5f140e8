"""What a review holds: decisions on subjects, made in steps. None of it is source text."""

from __future__ import annotations

import getpass
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from types import MappingProxyType
from typing import Literal, NamedTuple, TypeAlias

from offkey.measures.verdicts import Verdict
from offkey.model import OffkeyError, Scope, Span
from offkey.model.annotation import digest

UNDECIDED, CONFLICT = "undecided", "conflict"
STATUSES = (*Verdict, CONFLICT, UNDECIDED)

BY_NUMBER = {"1": Verdict.KEY_RIGHT, "2": Verdict.RUN_RIGHT, "3": Verdict.BOTH, "4": Verdict.NEITHER}
GRANTED, DENIED, AMENDED = "granted", "denied", "amended"
_ANSWERS: Mapping[str, str] = {Verdict.RUN_RIGHT: GRANTED, Verdict.KEY_RIGHT: DENIED, Verdict.NEITHER: AMENDED}
_ON_REQUESTS = {"grant": Verdict.RUN_RIGHT, "deny": Verdict.KEY_RIGHT, "amend": Verdict.NEITHER}


class Subject(NamedTuple):
    """What a verdict is about: the claims of each side, by fingerprint, in sorted order."""

    unit: str
    key: tuple[str, ...] = ()
    run: tuple[str, ...] = ()
    missed: str = ""
    """The fingerprint of what both sides missed, which has no claims to go by."""
    request: str = ""
    """The id of a site's request, which is all that a decision on one goes by."""

    @property
    def id(self) -> str:
        """But for repeats, the same as the id of a judgment that holds these claims."""
        return self.request or digest([self.unit, [self.key, self.run, *filter(None, [self.missed])]])


class Quote(NamedTuple):
    """Stands for a value with words of the source in it, which a review may not hold."""

    pieces: tuple[tuple[int, int] | str, ...]
    """Where the source has a piece, or else the piece itself."""
    digest: str


@dataclass(frozen=True)
class AsInRun:
    """Stands for what the run gives for a field, which may be a link or may quote the source."""


class Pointer(NamedTuple):
    """Stands for the annotations that a field links to, by their fingerprints."""

    targets: tuple[str, ...]


Stored: TypeAlias = str | Quote | AsInRun | Pointer | None


class Link(NamedTuple):
    name: str
    """A claim of the key, or what names another annotation that is stored with this one."""


class Edit(NamedTuple):
    """What is to become of one of the key's annotations, or one to add."""

    old: str
    """The claim. Empty for an addition."""
    name: str = ""
    """A digest of all that it is to say. Empty for a removal."""
    document: str = ""
    label: str = ""
    spans: tuple[Span, ...] = ()
    is_looked_up: bool = False
    fields: Mapping[str, Sequence[str | Quote | Link | None]] = MappingProxyType({})
    """All the values of each field that changes."""


Change: TypeAlias = tuple[Edit, ...]


class Correction(NamedTuple):
    """Changes to the key's annotation or, if there is none, to the run's. None leaves a part as it is."""

    label: str | None = None
    spans: tuple[Span, ...] | None = None
    fields: Mapping[str, Stored] = MappingProxyType({})


class Decision(NamedTuple):
    subject: Subject
    verdict: Verdict | None
    """None if it was withdrawn, or if reviewers disagree."""
    who: str
    time: datetime
    document: str = ""
    label: str = ""
    offsets: str = ""
    """With document and label, this says what it was about once the annotations are gone."""
    note: str = ""
    correction: Correction | None = None
    answers: Mapping[str, Stored] = MappingProxyType({})
    rivals: tuple[Decision, ...] = ()
    """The decisions that a merge found to be in conflict."""
    seconds: float | None = None
    """How long it took in the window. The decisions on a group share the time equally."""
    scope: Scope | None = None
    """What the measure compared. None if it was not stored, and then the review's own measure stands in."""
    change: Change | None = None
    """What it does to the key, where that was settled by a request or a reply and follows from no run."""
    request: str = ""
    """The id of the request whose reply made it what it is."""

    @property
    def status(self) -> str:
        return self.verdict or (CONFLICT if self.rivals else UNDECIDED)

    def restated(self, who: str, note: str | None = None) -> Decision:
        """The same verdict, given again now."""
        return self._replace(who=who, time=now(), note=self.note if note is None else note.strip(), seconds=None)

    @property
    def substance(self) -> tuple[object, ...]:
        """What two reviewers must share in order to agree."""
        return self.verdict, self.correction, self.answers, self.change


StepKind: TypeAlias = Literal["decide", "import", "merge", "undo", "redo"]


class Step(NamedTuple):
    """What is saved, and undone, as one."""

    kind: StepKind
    who: str
    time: datetime
    decisions: tuple[Decision, ...]


def now() -> datetime:
    return datetime.now(UTC)


def withdrawn(decision: Decision, who: str) -> Decision:
    return Decision(
        decision.subject, None, who, now(), document=decision.document, label=decision.label, offsets=decision.offsets
    )


def answer_of(status: str) -> str:
    """A status in the words that suit a request."""
    return _ANSWERS.get(status, status)


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def parse_verdict(typed: str) -> Verdict | None:
    """A verdict by name or by its key in the window, however it is spaced or capitalised. None for `undecided`."""
    name = "-".join(re.findall(r"[^\W_]+", typed.casefold()))
    if name == UNDECIDED:
        return None
    try:
        return BY_NUMBER.get(name) or _ON_REQUESTS.get(name) or Verdict("unsure" if name == "u" else name)
    except ValueError:
        raise OffkeyError(
            f"“{typed}” is not a verdict. Choose one of {', '.join(Verdict)} or {UNDECIDED}; "
            f"for a request, {', '.join(_ON_REQUESTS)}."
        ) from None
