"""How a verdict changes a key: all that a campaign has to say to get adjudication.

The default suits a key that is a plain list of annotations. A campaign whose key is something else subclasses
`Amending` and gives its Rules an `amending` attribute. Storage, links, what-if scores and exports are not its concern.
"""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple, Protocol, runtime_checkable

from offkey.model import Annotation, Edits, Judgment, Rules, ScoredRun

NO_EDITS = Edits(MappingProxyType({}))


class Verdict(StrEnum):
    KEY_RIGHT = "key-right"
    RUN_RIGHT = "run-right"
    BOTH = "both"
    """Either is acceptable."""
    NEITHER = "neither"
    """Also for a hit that is wrong on both sides, and for what both missed."""
    UNSURE = "unsure"


class Choice(NamedTuple):
    value: str
    """Kept in the review file, so a code or a number rather than words of the source."""
    title: str = ""
    """Only shown, so it may quote the source."""


class Question(NamedTuple):
    """Something that a verdict must also say, such as an equivalence class."""

    name: str
    """As in `review set --field NAME=VALUE`."""
    title: str
    choices: tuple[Choice, ...] = ()
    default: str | None = None
    """What is taken when nobody is asked, as with a verdict on many judgments. With None, an answer must be given."""
    is_open: bool = False
    """Whether an answer that is not among the choices will do."""


class Ruling(NamedTuple):
    """A verdict, with the annotations of the judgment that it was given on. For what both missed there are none."""

    unit: str
    verdict: Verdict
    key: tuple[Annotation, ...]
    run: tuple[Annotation, ...]
    corrected: Annotation | None = None
    """With `neither`, what is right instead, if anything is: the first annotation with the reviewer's changes."""
    answers: Mapping[str, str] = MappingProxyType({})
    """By the name of each question. One may be lacking, if the verdict was given under another measure."""


class Amending:
    task_name = ""
    """For the name of a file of requests, such as the NE of `MySite-NE-adjudication.13oct`. Else the task's name."""
    site = ""
    """Its MySite. Else the first run's name."""
    takes_corrections = True
    """Whether a reviewer may change a span, label or field freely, and add what both sides missed."""

    def questions(self, judgment: Judgment, verdict: Verdict, run: ScoredRun) -> Sequence[Question]:
        """What to ask before this verdict is recorded. Never called for `unsure`."""
        return ()

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        """What one ruling does to `key`, the unit's annotations as read. Never called for `unsure`.

        New annotations may be the run's own or copies of them, and may link to either side: the review then
        re-points the links, gives the first new one the links that led to `ruling.run`, and amends again for whatever
        they bring in. Where two rulings replace one annotation, the later wins.

        By default `both` changes nothing, as a plain list cannot hold alternatives.
        """
        if ruling.verdict is Verdict.RUN_RIGHT:
            return replacing(ruling.unit, ruling.key, ruling.run[:1])
        if ruling.verdict is Verdict.NEITHER:
            return replacing(ruling.unit, ruling.key, [ruling.corrected] if ruling.corrected else [])
        return NO_EDITS

    def counterpart(self, annotation: Annotation, key: Sequence[Annotation]) -> Annotation | None:
        """The key's version of a run's annotation that is linked to but not judged, such as the event of a link."""
        place = (annotation.document, annotation.label, annotation.spans)
        return next((each for each in key if each.spans and (each.document, each.label, each.spans) == place), None)


@runtime_checkable
class AmendsKey(Protocol):
    @property
    def amending(self) -> Amending: ...


def amending_of(rules: Rules) -> Amending:
    return rules.amending if isinstance(rules, AmendsKey) else Amending()


def replacing(unit: str, old: Sequence[Annotation], new: Sequence[Annotation]) -> Edits:
    """The new take the places of the old, one for one. What is left over is removed or added."""
    replaced: dict[Annotation, Annotation | None] = dict.fromkeys(old)
    replaced.update(zip(old, new, strict=False))
    return Edits(replaced, [(unit, annotation) for annotation in new[len(old) :]])
