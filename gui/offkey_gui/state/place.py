"""Where the user is, and where they have been."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar
from weakref import ref

from offkey.model import Annotation, Judgment, ScoredRun
from offkey.model.rows import Rows
from offkey_gui.state.filtering import Filter, Shortlist
from offkey_gui.state.listing import Listing

Entry = TypeVar("Entry")

_REMEMBERED = 200


class Place(NamedTuple):
    shelf: str = ""
    """The line chosen in the list on the left: usually a document."""
    document: str = ""
    """The one in the text pane."""
    judgment: Judgment | None = None
    annotation: Annotation | None = None
    """The one to bring into view, if not the judgment's first."""


def carried_over(place: Place, before: Listing, after: Listing) -> Judgment | None:
    """The judgment that takes the place of the selected one: the same one, or else the nearest."""
    old = place.judgment
    if old is None or old.unit not in after.shelves[after.run.rules.unit_noun]:
        return None
    old_id, (_, start, _, label) = before.run.id_of(old), old.position
    return min(
        after.run.judgments(old.unit),
        key=lambda new: (after.run.id_of(new) != old_id, abs(new.position[1] - start), new.label != label),
        default=None,
    )


class Visit(NamedTuple):
    """A place to come back to. It holds addresses, so that it keeps no judgments or indexes alive."""

    run: ref[ScoredRun]
    likeness: ScoredRun
    """One with nothing worked out, for when the run itself is gone."""
    filter: Filter
    """Without the shortlist."""
    shortlist: tuple[str, Sequence[int]] | None
    place: Place
    address: int | None

    @classmethod
    def of(cls, run: ScoredRun, chosen: Filter, place: Place) -> "Visit":
        listed = chosen.shortlist and (chosen.shortlist.title, Rows.of(run, chosen.shortlist.judgments).addresses)
        address = run.address_of(place.judgment) if place.judgment else None
        return cls(ref(run), run.but(), chosen._replace(shortlist=None), listed, place._replace(judgment=None), address)

    def filter_for(self, run: ScoredRun) -> Filter:
        return self.filter._replace(
            shortlist=self.shortlist and Shortlist(self.shortlist[0], Rows(run, self.shortlist[1]))
        )

    def place_in(self, run: ScoredRun) -> Place:
        return self.place._replace(judgment=None if self.address is None else run.at(self.address))


class History(Generic[Entry]):
    def __init__(self) -> None:
        self.behind: list[Entry] = []
        self.ahead: list[Entry] = []

    def leave(self, entry: Entry) -> None:
        self.behind = [*self.behind[-_REMEMBERED:], entry]
        self.ahead = []

    def retrace(self, current: Entry, backwards: bool) -> Entry | None:
        source, target = (self.behind, self.ahead) if backwards else (self.ahead, self.behind)
        if not source:
            return None
        target.append(current)
        return source.pop()
