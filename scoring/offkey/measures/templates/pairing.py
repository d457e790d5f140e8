"""Objects as the scorer paired them: what the judgments, the score table and the report all come from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from offkey.measures.templates.tallies import ZERO, Tally, summed
from offkey.model import Annotation
from offkey.model.schemes.muc_settings import ObjectType, SlotType
from offkey.model.schemes.muc_slots import Slot

ALL = "all"
TEXT_FILTER = "text-filter"
LEFT_OUT = "it is optional, and the run leaves it out"


class SlotResult(NamedTuple):
    type: SlotType
    key: Slot | None
    run: Slot | None
    tally: Tally


class Pairing(NamedTuple):
    type: ObjectType | None
    """None for what is not scored."""
    key: Annotation | None
    run: Annotation | None
    tally: Tally = ZERO
    """For the class row, which counts objects."""
    slots: Sequence[SlotResult] = ()
    remark: str = ""
    """Why it is not scored, or not as one would expect."""
    further_rows: Mapping[str, Tally] = {}

    @property
    def total(self) -> Tally:
        return summed(slot.tally for slot in self.slots)

    def rows(self) -> Iterator[tuple[str, Tally]]:
        """What it adds to each row of the score table."""
        yield ALL, self.total
        if self.type:
            yield self.type.name, self.tally
            for slot in self.slots:
                yield f"{self.type.name}:{slot.type.name}", slot.tally
        yield from self.further_rows.items()


Align: TypeAlias = Callable[[Sequence[Annotation], Sequence[Annotation]], Sequence[Pairing]]
"""Takes one document of the key, then of the run."""


def without_lone_non(pairings: Sequence[Pairing]) -> list[Pairing]:
    """The scorer omits a document's slot row that has nothing but NON, and loses that NON from every total."""
    filled = {
        (each.type.name, slot.type.name)
        for each in pairings
        for slot in each.slots
        if each.type and (slot.tally.pos or slot.tally.act)
    }

    def lost(owner: ObjectType, slot: SlotResult) -> SlotResult:
        return slot._replace(tally=ZERO) if slot.tally.non and (owner.name, slot.type.name) not in filled else slot

    return [
        each._replace(slots=[lost(each.type, slot) for slot in each.slots]) if each.type else each for each in pairings
    ]
