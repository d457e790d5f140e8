"""How verdicts change a TimeML key."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from offkey.model import Annotation, Edits, Judgment, ScoredRun
from offkey.model.wording import listed
from offkey.tasks.amending import Amending, Choice, Question, Ruling, Verdict, replacing
from offkey.tasks.timeml.alignment import Aligner
from offkey.tasks.timeml.entities import ATTRIBUTES
from offkey.tasks.timeml.placing import Frame
from offkey.tasks.timeml.read import INSTANCE

_TAKE, _ALL, _EXTENT = "take", "all", "extent"


class TimeMLAmending(Amending):
    def __init__(self, frames: Mapping[str, Frame]) -> None:
        self._frames = frames

    def questions(self, judgment: Judgment, verdict: Verdict, run: ScoredRun) -> Sequence[Question]:
        """A run that is right about an event's class may still be wrong about its tense."""
        differing = _differences(judgment.key, judgment.run) if verdict is Verdict.RUN_RIGHT else []
        if len(differing) < 2:
            return ()
        judged = judgment.parts[0].name if judgment.parts else _EXTENT
        names = sorted(differing, key=lambda name: name != judged)
        choices = (*(Choice(name, f"Only its {name}") for name in names), Choice(_ALL, f"Its {listed(differing)}"))
        return [Question(_TAKE, "Take from the run", choices, names[0])]

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        """An entity keeps the key's attributes that are never scored, which systems seldom give."""
        differing = _differences(ruling.key, ruling.run)
        if ruling.verdict is not Verdict.RUN_RIGHT or not differing:
            return super().amend(ruling, key)
        ours, theirs, answer = ruling.key[0], ruling.run[0], ruling.answers.get(_TAKE)
        taken = [name for name in differing if name == answer] or differing
        fields = dict(ours.fields) | {name: theirs.get(name) for name in taken if name != _EXTENT}
        extent = theirs if _EXTENT in taken else ours
        kept = tuple((name, value) for name, value in fields.items() if value is not None)
        return replacing(ruling.unit, ruling.key, [replace(ours, spans=extent.spans, text=extent.text, fields=kept)])

    def counterpart(self, annotation: Annotation, key: Sequence[Annotation]) -> Annotation | None:
        """The end of a link is the key's entity that scoring aligns it with, even if their boundaries differ."""
        if annotation.document not in self._frames:
            return None
        run = [annotation, *annotation.ends] if annotation.label == INSTANCE else [annotation]
        alignment = Aligner(self._frames[annotation.document]).align(key, run, bridging=False)
        node = alignment.run.get(annotation)
        return next((each for each, other in alignment.key.items() if other == node), None)


def _differences(key: Sequence[Annotation], run: Sequence[Annotation]) -> list[str]:
    """Those between two entities that some measure scores."""
    if not (key and run) or key[0].label not in ATTRIBUTES:
        return []
    attributes = [name for name in ATTRIBUTES[key[0].label] if key[0].get(name) != run[0].get(name)]
    return [_EXTENT] * (key[0].spans != run[0].spans) + attributes
