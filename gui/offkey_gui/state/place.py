"""Where the user is, and where they have been."""

from typing import Generic, NamedTuple, TypeVar

from offkey.model import Annotation, Judgment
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
