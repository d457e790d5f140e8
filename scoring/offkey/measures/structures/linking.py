"""Entity linking: a mention's place and its concept's id, whatever its label."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

from offkey.measures.pairing import first_come, left_over
from offkey.model import (
    HIT,
    NEAR_MISS,
    WHOLE,
    Annotation,
    Explanation,
    Judgment,
    Layer,
    Outcome,
    Part,
    Scope,
    ScoredRun,
    Span,
)
from offkey.model.schemes.spans import CONCEPT, NO_CONCEPT, USUAL_PREFIX
from offkey.model.schemes.structures import TARGET, in_layer, place_of
from offkey.model.statement import Speaker
from offkey.offsets.overlaps import overlapping_pairs

NIL = "NIL"
MENTION_ERROR = "mention"
_WRONG, _NIL_FOR_KNOWN, _KNOWN_FOR_NIL = "wrong concept", "NIL for a known concept", "concept for NIL"

Which: TypeAlias = Literal["all", "known", "nil"]
_Link: TypeAlias = tuple[tuple[Span, ...], str]


def links_in(annotations: Sequence[Annotation], which: Which = "all") -> dict[_Link, tuple[Annotation, ...]]:
    """Repeats count once."""
    links: dict[_Link, tuple[Annotation, ...]] = {}
    for each in (*(each for each in annotations if each.spans and each.fields), *in_layer(Layer.LINKS, annotations)):
        concept = str(each.get(CONCEPT) or "").strip().removeprefix(USUAL_PREFIX)
        concept = NIL if concept.startswith(NIL) else concept
        if concept not in NO_CONCEPT and which in ("all", "nil" if concept == NIL else "known"):
            link = place_of(each), concept
            links[link] = (*links.get(link, ()), each)
    return links


def judge_links(
    unit: str, key: Sequence[Annotation], run: Sequence[Annotation], *, which: Which = "all", overlap: bool = False
) -> list[Judgment]:
    """By overlap, each of the run's in turn takes the first free mention that it touches, right or wrong."""
    ours, theirs = links_in(key, which), links_in(run, which)
    same = {link: link for link in ours if link in theirs}
    missed, spurious = map(sorted, left_over(same, ours, theirs))
    touching = sorted(overlapping_pairs([place for place, _ in spurious], [place for place, _ in missed]))
    near = [(missed[one], spurious[other]) for other, one in touching]
    if not overlap:
        near.sort(key=lambda pair: (pair[0][0] != pair[1][0], pair[0][1] != pair[1][1]))
    partners = first_come(near)
    judgments = []
    for one, other in (same | partners).items():
        parts = (Part(CONCEPT, (one[1],), (other[1],), one[1] == other[1]),)
        if one == other or (overlap and one[1] == other[1]):
            reason = "" if one == other else "the mentions overlap"
            judgments.append(Judgment(unit, Outcome.TP, ours[one], theirs[other], HIT, reason=reason, parts=parts))
        else:
            is_moved = one[0] != other[0] and not overlap
            cause = MENTION_ERROR if is_moved else _concept_fault(one[1], other[1])
            reason = "the mention has the wrong bounds" if is_moved else cause
            judgments.append(
                Judgment(unit, Outcome.NEAR_MISS, ours[one], theirs[other], NEAR_MISS, cause, reason, parts=parts)
            )
    missed, spurious = left_over(partners, missed, spurious)
    judgments += [replace(Judgment.missed(unit, ours[a]), parts=(Part(CONCEPT, (a[1],), ()),)) for a in missed]
    return judgments + [
        replace(Judgment.spurious(unit, theirs[b]), parts=(Part(CONCEPT, (), (b[1],)),)) for b in spurious
    ]


def _concept_fault(key: str, run: str) -> str:
    return _NIL_FOR_KNOWN if run == NIL else _KNOWN_FOR_NIL if key == NIL else _WRONG


def link_scope(judgment: Judgment, run: Sequence[Annotation]) -> Scope:
    if not judgment.key:
        return Scope(fields=(CONCEPT,)) if judgment.first.spans else WHOLE
    is_moved = judgment.cause == MENTION_ERROR
    fields = (CONCEPT, TARGET) if is_moved and not judgment.first.spans else (CONCEPT,)
    return Scope(place=is_moved, label=False, fields=fields)


def explain_link(judgment: Judgment, run: ScoredRun) -> Explanation | None:
    if not (judgment.differs and judgment.key and judgment.run):
        return None
    speaker, part = Speaker(run), judgment.parts[0]
    ours, theirs = (speaker.words(side[0]) for side in (judgment.key, judgment.run))
    sentences = [f"The key's mention is {ours}, and the run's is {theirs}."] if judgment.cause == MENTION_ERROR else []
    if part.agrees:
        sentences.append(f"Both link it to {part.key[0]}.")
    else:
        sentences.append(f"The key links it to {part.key[0]}, and the run to {part.run[0]}.")
    if NIL in (*part.key, *part.run):
        sentences.append("NIL says that the knowledge base has no entry for it.")
    return Explanation(paragraphs=((" ".join(sentences),),))
