"""How verdicts change a TimeML key."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from offkey.campaigns.timeml.notation import LINK_FIELDS
from offkey.measures.tempeval.alignment import Aligner
from offkey.measures.tempeval.entities import ATTRIBUTES
from offkey.measures.tempeval.graph import INVERSES
from offkey.measures.verdicts import NO_EDITS, Choice, Question, Ruling, Verdict, VerdictPolicy, replacing
from offkey.model import Annotation, Edits, Judgment, Scope, ScoredRun
from offkey.model.schemes.timeml import DCT, EVENT, INSTANCE, LINK, TIMEX, link_spans
from offkey.model.vocabulary import FieldRule, LabelRule
from offkey.model.wording import listed
from offkey.offsets.overlaps import any_overlap
from offkey.offsets.snippets import quoted
from offkey.offsets.transfer import Frame

_EXTENT = "extent"


_END = FieldRule(links_to=(EVENT, TIMEX, DCT, INSTANCE), is_required=True, most=1)
_NEEDED = FieldRule(is_required=True)


class TimeMLPolicy(VerdictPolicy):
    labels = MappingProxyType(
        {
            EVENT: LabelRule({"class": _NEEDED}),
            TIMEX: LabelRule({"type": _NEEDED, "value": _NEEDED}),
            LINK: LabelRule(
                {
                    "source": _END,
                    "relType": FieldRule(tuple(INVERSES), is_closed=True, is_required=True),
                    "target": _END,
                },
                LINK_FIELDS,
            ),
        }
    )

    def __init__(self, frames: Mapping[str, Frame]) -> None:
        self._frames = frames

    def questions(self, judgment: Judgment, verdict: Verdict, run: ScoredRun) -> Sequence[Question]:
        if verdict is not Verdict.RUN_RIGHT:
            return ()
        questions = []
        # A run that is right about an event's class may still be wrong about its tense.
        if len(differing := _differences(judgment.key, judgment.run)) > 1:
            scope, others = run.measure.scope(judgment, ()), run.annotations(judgment.unit)[1]
            # Where the run has several tags under the key's one, the key's must shrink to leave room for them.
            under = [
                each
                for each in others
                if each.label == judgment.label and any_overlap(each.spans, judgment.first.spans)
            ]
            choices = _choices(differing, _judged(differing, scope._replace(place=scope.place or len(under) > 1)))
            questions.append(Question("take", "Take from the run", choices, choices[0].value))
        if displaced := _displaced(judgment.run[:1], run.annotations(judgment.unit)[0]):
            words = listed([f"{each.label} {quoted(each, run.text(each.document))}" for each in displaced])
            choice = Choice("remove", f"Remove the key's {words}, with its links")
            questions.append(Question("overlap", "Tags may not overlap", (choice,), choice.value))
        return questions

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        if ruling.verdict is Verdict.RUN_RIGHT and (differing := _differences(ruling.key, ruling.run)):
            chosen = [name for name in differing if name in ruling.answers.get("take", "").split("+")]
            taken = chosen or _judged(differing, ruling.scope)
            edits = (
                replacing(ruling.unit, ruling.key, [_merged(ruling.key[0], ruling.run[0], taken)])
                if taken
                else NO_EDITS
            )
        elif ruling.verdict is Verdict.RUN_RIGHT and not ruling.key:
            # The format requires an entity's attributes, so a new one comes with the run's.
            edits = replacing(ruling.unit, (), ruling.run[:1])
        else:
            edits = super().amend(ruling, key)
        new = [*filter(None, edits.replaced.values()), *(annotation for _, annotation in edits.added)]
        return edits._replace(replaced={**dict.fromkeys(_displaced(new, key)), **edits.replaced})

    def completed(self, annotation: Annotation) -> Annotation:
        spans = link_spans([end for _, end in annotation.links]) if annotation.label == LINK else annotation.spans
        return annotation if spans == annotation.spans else replace(annotation, spans=spans, written=None, text=None)

    def counterpart(self, annotation: Annotation, key: Sequence[Annotation]) -> Annotation | None:
        """The end of a link is the key's entity that scoring aligns it with, even if their boundaries differ."""
        if annotation.document not in self._frames:
            return None
        run = [annotation, *annotation.ends] if annotation.label == INSTANCE else [annotation]
        alignment = Aligner(self._frames[annotation.document]).align(key, run, bridging=False)
        node = alignment.run.get(annotation)
        aligned = (each for each, other in alignment.key.items() if other == node)
        overlapping = (
            each for each in key if each.label == annotation.label and any_overlap(each.spans, annotation.spans)
        )
        return next(aligned, None) or next(overlapping, None)


def _judged(differing: Sequence[str], scope: Scope) -> list[str]:
    return [name for name in differing if (scope.place if name == _EXTENT else scope.covers(name))]


def _choices(differing: Sequence[str], judged: Sequence[str]) -> tuple[Choice, ...]:
    """First what was judged, which is the default."""
    with_extent = tuple(name for name in differing if name in judged or name == _EXTENT)
    offered = dict.fromkeys(
        filter(None, [tuple(judged), with_extent, *((name,) for name in differing), tuple(differing)])
    )
    return tuple(Choice("+".join(names), f"{'Its' if names[1:] else 'Only its'} {listed(names)}") for names in offered)


def _merged(key: Annotation, run: Annotation, taken: Sequence[str]) -> Annotation:
    """It keeps the key's other attributes, among them those that are never scored, which systems seldom give."""
    fields = dict(key.fields) | {name: run.get(name) for name in taken if name != _EXTENT}
    extent = run if _EXTENT in taken else key
    kept = tuple((name, value) for name, value in fields.items() if value is not None)
    return replace(key, spans=extent.spans, text=extent.text, fields=kept)


def _displaced(new: Sequence[Annotation], key: Sequence[Annotation]) -> list[Annotation]:
    """The events under a new timex, and the reverse. One of its own kind is a judgment with a verdict of its own."""
    return [
        old
        for each in new
        for old in (key if each.spans else ())
        if {old.label, each.label} == ATTRIBUTES.keys() and any_overlap(old.spans, each.spans)
    ]


def _differences(key: Sequence[Annotation], run: Sequence[Annotation]) -> list[str]:
    """Those between two entities that some measure scores."""
    if not (key and run) or key[0].label not in ATTRIBUTES:
        return []
    attributes = [name for name in ATTRIBUTES[key[0].label] if key[0].get(name) != run[0].get(name)]
    return ([_EXTENT] if key[0].spans != run[0].spans else []) + attributes
