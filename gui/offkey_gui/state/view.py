"""A listing seen through a filter, and the places in it."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from offkey.model import Annotation, Judgment, Progress
from offkey_gui.state.filtering import Filter, Passing
from offkey_gui.state.listing import DOCUMENT, Listing
from offkey_gui.state.place import Place


class View(NamedTuple):
    listing: Listing
    filter: Filter
    passing: Passing

    @classmethod
    def of(cls, listing: Listing, chosen: Filter, progress: Progress) -> "View":
        if chosen.browse_by not in listing.shelves:
            chosen = chosen._replace(browse_by=listing.run.rules.unit_noun)
        return cls(listing, chosen, Passing(listing, chosen, progress))

    def place_of(self, judgment: Judgment, annotation: Annotation | None = None) -> Place:
        shelf = self.listing.shelf_of(judgment, self.filter.browse_by)
        return Place(shelf, (annotation and annotation.document) or judgment.document, judgment, annotation)

    def shelf_place(self, name: str) -> Place:
        judgments = self.listing.shelves[self.filter.browse_by][name]
        first = next((judgment for judgment in judgments if judgment in self.passing.position), None)
        if self.filter.browse_by == DOCUMENT:
            return Place(name, name, first)
        shown = first or next(iter(judgments), None)
        return Place(name, shown.document if shown else (name if name in self.listing.run.documents else ""), first)

    def nearest_passing(self, place: Place) -> Place:
        """In place of a judgment that the filter has removed: the next on its shelf that passes, or else the last."""
        judgments = self.listing.shelves[self.filter.browse_by].get(place.shelf, ())
        passing = [each for each in judgments if each in self.passing.position]
        if not passing:
            has_others = self.filter.whole_corpus and self.passing.judgments
            return self.first_place() if has_others else Place(place.shelf, place.document)
        rank = self.listing.rank
        later = (each for each in passing if place.judgment and rank[each] > rank[place.judgment])
        return self.place_of(next(later, passing[-1]))

    def first_place(self, near: Place | None = None) -> Place:
        """The first judgment that passes; on the shelf of `near`, if the table shows one shelf."""
        shelves = self.listing.shelves[self.filter.browse_by]
        if near and near.shelf in shelves and not (self.filter.whole_corpus and self.passing.judgments):
            return self.shelf_place(near.shelf)
        if self.passing.judgments:
            return self.place_of(self.passing.judgments[0])
        return self.shelf_place(next(iter(shelves))) if shelves else Place()

    def stops_from(self, place: Place, forwards: bool) -> Iterator[Judgment]:
        """Once round the differences that pass or, if none does, all that passes."""
        passing = self.passing
        if place.judgment and place.judgment in passing.position:
            order, index = passing.judgments, passing.position[place.judgment]
        else:
            order = self.listing.judgments
            index = self.listing.rank[place.judgment] if place.judgment else self._rank_at(place.shelf) - forwards
        indexes = (
            chain(range(index + 1, len(order)), range(index + 1))
            if forwards
            else chain(range(index - 1, -1, -1), range(len(order) - 1, index - 1, -1))
        )
        for judgment in map(order.__getitem__, indexes):
            if judgment in passing.position and (judgment.differs or not passing.has_differences):
                yield judgment

    def _rank_at(self, shelf: str) -> int:
        """That of the first judgment on or after a shelf."""
        is_reached = False
        for name, judgments in self.listing.shelves[self.filter.browse_by].items():
            is_reached |= name == shelf
            if is_reached and judgments:
                return self.listing.rank[judgments[0]]
        return len(self.listing.judgments)
