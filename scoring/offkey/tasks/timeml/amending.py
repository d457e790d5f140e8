"""How verdicts change a TimeML key."""

from collections.abc import Mapping, Sequence

from offkey.model import Annotation
from offkey.tasks.amending import Amending
from offkey.tasks.timeml.alignment import Aligner
from offkey.tasks.timeml.placing import Frame
from offkey.tasks.timeml.read import INSTANCE


class TimeMLAmending(Amending):
    def __init__(self, frames: Mapping[str, Frame]) -> None:
        self._frames = frames

    def counterpart(self, annotation: Annotation, key: Sequence[Annotation]) -> Annotation | None:
        """The end of a link is the key's entity that scoring aligns it with, even if their boundaries differ."""
        if annotation.document not in self._frames:
            return None
        run = [annotation, *annotation.ends] if annotation.label == INSTANCE else [annotation]
        alignment = Aligner(self._frames[annotation.document]).align(key, run, bridging=False)
        node = alignment.run.get(annotation)
        return next((each for each, other in alignment.key.items() if other == node), None)
