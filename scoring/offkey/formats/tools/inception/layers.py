"""Which layers are read, and which feature of each is its label."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from offkey.formats.tools.inception.cas import Cas, Linked, Marked, short_name
from offkey.model import OffkeyError
from offkey.model.wording import listed

_USUAL_LABELS = ("value", "label")
_NO_STRINGS = ("true", "false")


class Home(NamedTuple):
    """Where a label is written."""

    layer: str
    feature: str | None
    slot: str = ""


class Layers:
    """One choice for all the annotators and sides that are read together."""

    def __init__(self) -> None:
        self.homes: dict[tuple[bool, str], Home] = {}
        """By whether it is a relation's, and the label."""
        self._uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._of_spans: dict[str, None] = {}
        self._features: dict[str, str | None] = {}

    def note(self, cas: Cas) -> None:
        self._of_spans.update(dict.fromkeys(each.layer for each in cas.spans.values()))
        labelled: list[Marked | Linked] = [*cas.spans.values(), *(link for link in cas.links if not link.slot)]
        for each in labelled:
            self._uses[each.layer].update(name for name, value in each.features.items() if value not in _NO_STRINGS)

    def chosen(self, asked: Sequence[str], flag: str, file: str) -> Mapping[str, str | None]:
        """The feature for the label in each layer of spans that is wanted. An item is LAYER or LAYER:FEATURE."""
        wanted = {}
        for name, _, feature in (each.partition(":") for each in asked):
            found = [layer for layer in self._of_spans if name in (layer, short_name(layer))]
            if not found:
                known = listed(sorted(map(short_name, self._of_spans)), 30) or "none"
                raise OffkeyError(f"{flag} names {name}, but the layers are {known}.", file)
            for layer in found:
                if feature and feature not in self._uses[layer]:
                    known = listed(sorted(self._uses[layer]), 30) or "none"
                    raise OffkeyError(f"{flag} names {name}:{feature}, but its features are {known}.", file)
                wanted[layer] = feature or self.feature(layer)
        return wanted or {layer: self.feature(layer) for layer in self._of_spans}

    def usual_feature(self, layer: str) -> str | None:
        return next((name for name in _USUAL_LABELS if name in self._uses[layer]), None)

    def feature(self, layer: str) -> str | None:
        if layer not in self._features:
            uses = self._uses[layer]
            self._features[layer] = self.usual_feature(layer) or min(
                uses, key=lambda name: (-uses[name], name), default=None
            )
        return self._features[layer]
