"""A table of our own formats or campaigns, to which installed packages add theirs through entry points."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pkgutil import resolve_name
from typing import Generic, TypeVar

from offkey.model import OffkeyError

Item = TypeVar("Item")


class Registry(Generic[Item]):
    """Ours come first. Looking for entry points takes as long as scoring a small corpus, so it waits for a need."""

    def __init__(self, noun: str, ours: Mapping[str, str]) -> None:
        self._noun = noun
        self._ours = ours
        self._loaded: dict[str, Item] = {}

    def __getitem__(self, name: str) -> Item:
        if name not in self._loaded:
            place = self._ours.get(name.lower()) or self._theirs.get(name.lower())
            if place is None:
                raise OffkeyError(f"There is no {self._noun} “{name}”. Choose one of {', '.join(self.names())}.")
            try:
                self._loaded[name] = resolve_name(place)
            except (ImportError, AttributeError) as error:
                raise OffkeyError(f"The {self._noun} “{name}” cannot be loaded from {place}: {error}.") from None
        return self._loaded[name]

    def names(self) -> list[str]:
        return sorted([*self._ours, *self._theirs])

    def ours(self) -> Iterator[Item]:
        """Each is imported when its turn comes."""
        return (self[name] for name in self._ours)

    def installed(self) -> list[Item]:
        return [self[name] for name in self._theirs]

    def every(self) -> list[Item]:
        return [self[name] for name in self.names()]

    @cached_property
    def _theirs(self) -> Mapping[str, str]:
        from importlib.metadata import entry_points

        found = entry_points(group=f"offkey.{self._noun}s")
        return {each.name.lower(): each.value for each in found if each.name.lower() not in self._ours}
