"""What one input holds, and what of it was not read."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from offkey.model.wording import counted, listed


class Layer(StrEnum):
    """What kind of claim an annotation makes."""

    SPANS = "spans"
    ATTRIBUTES = "attributes"
    RELATIONS = "relations"
    EVENTS = "events"
    LINKS = "links"
    """To a knowledge base."""
    CHAINS = "chains"


class Account(NamedTuple):
    format: str = ""
    """As `--key-format` names it."""
    title: str = ""
    encoding: str | None = None
    """None where nothing was decoded, as for a workbook."""
    convention: str = ""
    """How its files count offsets, in the words of `--offsets`; empty for the way that spans count."""
    documents: int = 0
    annotators: Sequence[str] = ()
    layers: Mapping[Layer, int] = {}
    kept: Mapping[str, int] = {}
    """What the format defines and no measure looks at. A corrected copy keeps it."""
    unread: Mapping[str, int] = {}

    def facts(self, most: int = 50) -> dict[str, str]:
        """For people to read, by heading."""
        return {
            "Format": self.title,
            "Encoding": self.encoding or "none",
            "Offsets": self.convention or "characters from 0, end exclusive",
            "Documents": f"{self.documents:,}",
            "Annotators": listed(self.annotators, most) or "not named",
            "Holds": layers_text(self.layers) or "nothing",
            "Never scored": kinds_text(self.kept, most) or "nothing",
            "Not read": kinds_text(self.unread, most) or "nothing",
        }


def layers_text(layers: Mapping[Layer, int]) -> str:
    nouns = {layer: "concept link" if layer is Layer.LINKS else layer.removesuffix("s") for layer in Layer}
    return listed([counted(layers[layer], noun) for layer, noun in nouns.items() if layer in layers], len(Layer))


def kinds_text(kinds: Mapping[str, int], most: int = 4) -> str:
    return listed([f"{what} ({number:,})" for what, number in kinds.items()], most)
