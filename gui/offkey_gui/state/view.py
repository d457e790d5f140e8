"""A listing seen through a filter, and the places in it."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from offkey.model import Annotation, Judgment, Progress
from offkey.model.rows import Rows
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
        first = next(iter(self._passing_among(judgments)), None)
        if self.filter.browse_by == DOCUMENT:
            return Place(name, name, first)
        shown = first or next(iter(judgments), None)
        return Place(name, shown.document if shown else (name if name in self.listing.run.documents else ""), first)

    def nearest_passing(self, place: Place) -> Place:
        """In place of a judgment that the filter has removed: the next on its shelf that passes, or else the last."""
        judgments = self.listing.shelves[self.filter.browse_by].get(place.shelf)
        passing = self._passing_among(judgments) if judgments else None
        if not passing:
            has_others = self.filter.whole_corpus and self.passing.judgments
            return self.first_place() if has_others else Place(place.shelf, place.document)
        here = self.listing.run.address_of(place.judgment) if place.judgment else None
        later = (each for each in passing.addresses if here is not None and each > here)
        return self.place_of(self.listing.run.at(next(later, passing.addresses[-1])))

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
        passing, listing = self.passing, self.listing
        index = passing.position_of(place.judgment) if place.judgment else None
        order = listing.judgments.addresses if index is None else passing.judgments.addresses
        if index is None:
            here = listing.run.address_of(place.judgment) if place.judgment else None
            index = self._row_at(place.shelf) - forwards if here is None else listing.row_of(here)
        indexes = (
            chain(range(index + 1, len(order)), range(index + 1))
            if forwards
            else chain(range(index - 1, -1, -1), range(len(order) - 1, index - 1, -1))
        )
        for address in map(order.__getitem__, indexes):
            if passing.has(address) and (listing.shape_at(address).differs or not passing.has_differences):
                yield listing.run.at(address)

    def _passing_among(self, judgments: Rows) -> Rows:
        return Rows(judgments.run, list(filter(self.passing.has, judgments.addresses)))

    def _row_at(self, shelf: str) -> int:
        """That of the first judgment on or after a shelf."""
        is_reached = False
        for name, judgments in self.listing.shelves[self.filter.browse_by].items():
            is_reached |= name == shelf
            if is_reached and judgments:
                return self.listing.row_of(judgments.addresses[0])
        return len(self.listing.judgments)
