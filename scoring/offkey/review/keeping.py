"""What a review keeps of a run's annotations, so that what was accepted outlasts the run. None of it is source text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from offkey.measures.verdicts import Verdict, VerdictPolicy
from offkey.model import NOTHING, Annotation, Field, Judgment, Outcome, ScoredRun, Span
from offkey.model.annotation import digest, parts_of, selected_text
from offkey.model.schemes.spans import STRING
from offkey.review.claims import UnitIndex, fingerprint_of
from offkey.review.corrections import Lost, restored, sources_of, stored
from offkey.review.decision import Decision, Link, Pointer, Quote

NEEDING_THE_RUN = (Verdict.RUN_RIGHT, Verdict.BOTH, Verdict.NEITHER)

_WORD = re.compile(r"\w{3,}|[^\x00-\x7f]")


class Kept(NamedTuple):
    document: str
    label: str
    spans: tuple[Span, ...]
    fields: tuple[tuple[str, str | Quote | Link | None], ...]
    is_looked_up: bool
    """Its file gave no offsets."""
    differs: bool | None = None
    """Whether its judgment was a difference, if it had one. With `partners`, this is where a link to it leads."""
    partners: tuple[str, ...] = ()


def to_keep(index: UnitIndex, policy: VerdictPolicy, decision: Decision, known: Mapping[str, Kept]) -> dict[str, Kept]:
    """By fingerprint, what the decision takes from a run that is at hand, with all that this links to."""
    kept = {}
    verdicts = {each.verdict for each in (decision, *decision.rivals)}
    found = index.find(decision.subject) if decision.subject.run and not verdicts.isdisjoint(NEEDING_THE_RUN) else None
    corrections = (each.correction for each in (decision, *decision.rivals) if each.correction)
    pointers = (value for each in corrections for value in each.fields.values() if isinstance(value, Pointer))
    names = [name for each in pointers for name in each.targets if name not in index.key_claims.twins]
    targets = (twin for claims in index.run_claims for name in names for twin in claims.twins.get(name, ())[:1])
    for part in (part for annotation in (*(found[1] if found else ()), *targets) for part in parts_of(annotation)):
        if part.fingerprint not in known:
            kept[part.fingerprint] = _kept(index, policy.placed(part), part)
    return kept


def _kept(index: UnitIndex, placed: Annotation, original: Annotation) -> Kept:
    def value(name: str, given: str | Annotation | None) -> str | Quote | Link | None:
        if isinstance(given, Annotation):
            return Link(given.fingerprint)
        return given and hidden(index.runs[0], original, name, given)

    judgment, _ = index.judgment_of(original) or (None, None)
    fields = tuple((name, value(name, given)) for name, given in original.fields)
    kept = Kept(placed.document, placed.label, placed.spans, fields, original.written == ())
    return kept._replace(differs=judgment.differs, partners=index.subject_of(judgment).key) if judgment else kept


def hidden(run: ScoredRun, annotation: Annotation, field: str, value: str, is_typed: bool = False) -> str | Quote:
    """Where the source has a value or, if it may be in the source in another spelling, only its digest.

    What a person typed could not be found again by a digest, so it stays unless the source is seen to have it.
    """
    rules = run.rules
    if not rules.has_text or value in rules.codes or field in rules.coded_fields:
        return value
    if field == STRING and not is_typed:
        # A model may have taken it from another text.
        return Quote((), digest(value))
    text = run.text(annotation.document)
    if is_typed:
        quote = stored(value, sources_of(text, ()))
        return quote if isinstance(quote, Quote) else value
    if text is not None:
        found = stored(value, [text])
        own = [piece for piece in found.pieces if isinstance(piece, str)] if isinstance(found, Quote) else [value]
        if not any(word in _folded(text) for word in _WORD.findall(" ".join(own).casefold())):
            return found if isinstance(found, Quote) else value
    return Quote((), digest(value))


def disclosed(run: ScoredRun, with_text: bool, annotation: Annotation, field: str, value: str) -> str | Quote:
    """What may be sent to others of a value. Without text: where the source has it whole, or its digest."""
    rules = run.rules
    if with_text or value in rules.codes or field in rules.coded_fields or not rules.has_text:
        return value
    start = (run.text(annotation.document) or "").find(value)
    return Quote(((start, start + len(value)),) if start >= 0 else (), digest(value))


@lru_cache(maxsize=2)
def _folded(text: str) -> str:
    return text.casefold()


class KnownValues:
    """A value that was kept only as a digest is found again if the key or a run has it, or if it is a small number."""

    def __init__(self, runs: Sequence[ScoredRun], further: Iterable[Annotation] = ()) -> None:
        self._runs = runs
        self._further = further

    def restored(self, value: str | Quote, text: str | None) -> str:
        try:
            return restored(value, [text] if text else [])
        except Lost:
            if isinstance(value, Quote) and value.digest in self._by_digest:
                return self._by_digest[value.digest]
            raise

    @cached_property
    def _by_digest(self) -> Mapping[str, str]:
        annotations = chain(
            self._runs[0].key.annotations(), *(run.side.annotations() for run in self._runs), self._further
        )
        values = {value for each in annotations for _, value in each.fields if isinstance(value, str)}
        return {digest(value): value for value in (*values, *self._runs[0].units, *map(str, range(10_000)))}


class Recall:
    """Makes one unit's kept annotations again, where no run has them any more."""

    def __init__(self, index: UnitIndex, kept: Mapping[str, Kept], values: KnownValues) -> None:
        self._index = index
        self._kept = kept
        self.values = values
        self._made: dict[str, Annotation | None] = {}
        self.judgments: dict[Annotation, Judgment] = {}
        """As each was judged when it was kept."""
        self.lost: dict[Annotation, set[str]] = {}
        """The fields whose values could not be had again."""

    def find(self, claims: Iterable[str]) -> tuple[Annotation, ...] | None:
        """None unless all can be made."""
        found = [self._annotation(fingerprint_of(claim)) for claim in claims]
        return None if None in found else tuple(filter(None, found))

    def _annotation(self, fingerprint: str) -> Annotation | None:
        for claims in self._index.run_claims:
            if twins := claims.twins.get(fingerprint):
                return twins[0]
        if fingerprint not in self._made:
            # Set first, so that a damaged file whose links go round in a circle cannot make this endless.
            self._made[fingerprint] = None
            self._made[fingerprint] = self._remade(self._kept[fingerprint]) if fingerprint in self._kept else None
        return self._made[fingerprint]

    def _remade(self, kept: Kept) -> Annotation:
        text, lost = self._index.text(kept.document), set()
        fields: list[Field] = []
        for name, value in kept.fields:
            try:
                fields.append((name, self._value(value, text)))
            except Lost:
                lost.add(name)
        made = Annotation(
            kept.document, kept.label, kept.spans, tuple(fields), written=() if kept.is_looked_up else None
        )
        made = replace(made, text=selected_text(made, text) if made.spans else None)
        self.lost[made] = lost
        if kept.differs is not None and (partners := self._index.key_claims.find(kept.partners)) is not None:
            outcome = Outcome.NEAR_MISS if kept.differs else Outcome.TP
            self.judgments[made] = Judgment(self._index.unit, outcome, partners, (made,), NOTHING)
        return made

    def _value(self, value: str | Quote | Link | None, text: str | None) -> str | Annotation | None:
        if isinstance(value, Link):
            target = self._annotation(value.name)
            if target is None or self.lost.get(target):
                raise Lost
            return target
        return value and self.values.restored(value, text)
