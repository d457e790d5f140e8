"""What the rulings on one unit do to its key, with links kept whole."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from types import MappingProxyType

from offkey.analysis.roots import Dependencies
from offkey.measures.verdicts import Ruling, Verdict, VerdictPolicy
from offkey.model import WHOLE, Annotation, Edits, Judgment, Scope, rewrite
from offkey.review.claims import UnitIndex


class AmendedUnit:
    """A *place* in the amended key is one of the key's own annotations, whatever replaces it, or an added one."""

    def __init__(
        self,
        index: UnitIndex,
        policy: VerdictPolicy,
        rulings: Iterable[Ruling],
        verdict_on: Callable[[Judgment, Dependencies], Verdict | None],
        repeats: Collection[Annotation] = (),
        recalled: Mapping[Annotation, Judgment] = MappingProxyType({}),
    ) -> None:
        """`repeats` are annotations of a run that count although they say again what another says.

        `recalled` has the judgments of annotations that the review kept, and that no run has any more.
        """
        self._recalled = recalled
        self._index = index
        self._policy = policy
        self._verdict_on = verdict_on
        self._repeats = repeats
        self._places: dict[Annotation, Annotation | None] = {}
        """What is new in each place that changes; None where the key's annotation is removed."""
        self._causes: dict[Annotation, Ruling] = {}
        self._new: dict[str, Annotation] = {}
        self._stand_ins: dict[str, Annotation] = {}
        self._moved: dict[Annotation, Annotation] = {}
        self._targets: dict[Annotation, Annotation | None] = {}
        self._unlinked: list[tuple[Annotation, Ruling]] = []
        self.brought: dict[Annotation, Ruling] = {}
        """The run's annotations that come in through links, each with the ruling that wanted it."""
        self.refused: dict[Annotation, Ruling] = {}
        """Those that a ruling's links want but another verdict keeps out."""

        planned, earlier = [], dict[Annotation, Annotation | None]()
        for ruling in rulings:
            planned.append((ruling, ruling.edits or policy.amend(ruling._replace(earlier=earlier), index.key)))
            earlier.update(planned[-1][1].replaced)
        self._last_word = {old: ruling for ruling, edits in planned for old in edits.replaced}
        for ruling, edits in planned:
            self._apply(ruling, edits, ruling)
        self._asked_for = list(self._places)
        self._first = next((each for ruling, _ in planned[:1] for each in ruling.key[:1]), None)
        while self._unlinked:
            annotation, cause = self._unlinked.pop()
            for _, target in annotation.links:
                if target not in self._targets:
                    self._targets[target] = self._place_for(target, cause)

    @property
    def is_empty(self) -> bool:
        return not self._places

    @property
    def proposed(self) -> list[Annotation]:
        """What the rulings themselves put into the key, without what follows through links."""
        return list(filter(None, rewrite(self._asked_for, self._content).values()))

    @cached_property
    def places(self) -> dict[Annotation, Annotation | None]:
        """What each place that changes is to say, with links that lead to places. The first ruling's comes first."""
        relinked = (source for old in self._moved for source in self._index.linked_from.get(old, ()))
        order = [*([self._first] if self._first in self._places else []), *self._places, *relinked]
        contents = {place: self._content(place) for place in filter(None, order)}
        return {place: new for place, new in contents.items() if not self._is_as_it_was(place, new)}

    def _is_as_it_was(self, place: Annotation, new: Annotation | None) -> bool:
        """As where only what it links to changes."""
        if new is None or place not in self._index.in_key:
            return new is None and place not in self._index.in_key
        return new.fingerprint == place.fingerprint and dict(new.fields).keys() == dict(place.fields).keys()

    @cached_property
    def followers(self) -> set[Annotation]:
        """The places that change only through links."""
        return self.places.keys() - self._asked_for

    def cause_of(self, place: Annotation) -> Ruling:
        return self._causes.get(place) or next(self._causes[to] for _, to in place.links if to in self._moved)

    def cause_of_added(self, annotation: Annotation) -> Ruling | None:
        return next((self._causes.get(place) for place, new in self._results.items() if new is annotation), None)

    @property
    def touched(self) -> list[Annotation]:
        """What is taken out of the key, and what is put in."""
        return [*self._places, *filter(None, self._places.values())]

    def changes(self, annotation: Annotation) -> bool:
        """Whether one of the key's annotations stays, but changed."""
        return rewrite([annotation], self._content)[annotation] not in (annotation, None)

    def original_of(self, annotation: Annotation) -> Annotation:
        """The key's annotation that one of the amended key stands in place of; itself if it was added."""
        return self._originals.get(annotation, annotation)

    @cached_property
    def _originals(self) -> dict[Annotation, Annotation]:
        return {new: old for old, new in self.edits.replaced.items() if new}

    def applied_to(self, key: Iterable[Annotation]) -> list[Annotation]:
        """A part of the key, as amended. It must hold all of the key's that are touched, and what links to those."""
        return list(filter(None, rewrite(dict.fromkeys([*key, *self._places]), self._content).values()))

    @cached_property
    def edits(self) -> Edits:
        """Every annotation that ends up different is here, so no link is left for a writer to follow."""
        results, in_key = self._results, self._index.in_key
        replaced = {old: new for old, new in results.items() if old in in_key and new is not old}
        return Edits(replaced, [(self._index.unit, new) for old, new in results.items() if new and old not in in_key])

    @cached_property
    def annotations(self) -> Sequence[Annotation]:
        """The unit's key, as amended."""
        return [each for each in self._results.values() if each] if self._places else self._index.key

    @cached_property
    def _results(self) -> dict[Annotation, Annotation | None]:
        return rewrite(dict.fromkeys([*self._index.key, *self._places]), self._content) if self._places else {}

    def _apply(self, ruling: Ruling, edits: Edits, cause: Ruling) -> None:
        replaced = {
            old: new for old, new in edits.replaced.items() if self._last_word.setdefault(old, ruling) is ruling
        }
        filled = [(old, new) for old, new in replaced.items() if new] + [(new, new) for _, new in edits.added]
        is_repeat = any(each in self._repeats for each in ruling.run)
        places = [self._fill(place, new, cause, is_repeat) for place, new in filled]
        for old in replaced.keys() - {place for place, _ in filled}:
            self._places[old] = None
            if places and old in ruling.key:
                self._moved[old] = places[0]
        self._causes.update((place, cause) for place in (*replaced, *places) if place in self._places)
        if places and ruling.verdict is not Verdict.KEY_RIGHT:
            self._stand_ins.update((annotation.fingerprint, places[0]) for annotation in ruling.run)

    def _fill(self, place: Annotation, new: Annotation, cause: Ruling, is_repeat: bool) -> Annotation:
        """Gives the place that now says this, which is another if the key says it already."""
        if new is not place and new in self._index.in_key:
            self._places[place], self._moved[place] = None, new
            return new
        twins = self._index.key_claims.twins.get(new.fingerprint, ())
        kept = (twin for twin in twins if twin in self._index.in_key and twin not in self._last_word)
        existing = None if is_repeat else self._new.get(new.fingerprint) or next(kept, None)
        if existing and (place is new or any(new.fingerprint in each.twins for each in self._index.run_claims)):
            if place is not new:
                self._places[place], self._moved[place] = None, existing
            self._targets[new] = existing
            return existing
        self._places[place] = new
        self._new[new.fingerprint] = self._targets[new] = place
        self._unlinked.append((new, cause))
        return place

    def _place_for(self, target: Annotation, cause: Ruling) -> Annotation | None:
        """Where a link from a new annotation is to lead."""
        index, fingerprint = self._index, target.fingerprint
        if target in index.in_key:
            return target
        standing = (each for each in index.key_claims.twins.get(fingerprint, ()) if self._places.get(each, each))
        if known := self._stand_ins.get(fingerprint) or next(standing, None):
            return known
        # Where only places were compared, the key's annotation in that place will do, whatever else it says.
        is_shallow = cause.scope.fields is not None and not (cause.run or cause.key)[0].spans
        if is_shallow and (counterpart := self._policy.counterpart(target, index.key)):
            return counterpart
        judgment, dependencies = index.judgment_of(target) or (self._recalled.get(target), Dependencies(()))
        partners = judgment.key if judgment else ()
        if not (judgment and judgment.differs):
            if partner := next(iter(partners), None) or self._policy.counterpart(target, index.key):
                return partner
        else:
            verdict = self._verdict_on(judgment, dependencies)
            if verdict in (Verdict.KEY_RIGHT, Verdict.NEITHER) or (verdict is Verdict.BOTH and partners):
                self.refused[target] = cause
                return next(iter(partners), None)
        twins = [each for each in judgment.run if each is not target] if judgment and judgment.differs else []
        scope = Scope(fields=()) if is_shallow and target.spans else WHOLE
        if not judgment and (rival := self._policy.displaced(target, index.key, cause)):
            if rival.spans == target.spans and not cause.scope.place:
                return rival
            partners, scope = (rival,), Scope(fields=())
        ruling = Ruling(index.unit, Verdict.RUN_RIGHT, partners, (target, *twins), scope=scope)
        self._apply(ruling, self._policy.amend(ruling, index.key), cause)
        self.brought[target] = cause
        return self._stand_ins.get(fingerprint) or next(iter(partners), None)

    def _content(self, place: Annotation) -> Annotation | None:
        content = self._places.get(place, place)
        if content is None or not (place in self._places or self._moved):
            return content
        fields = tuple((name, self._led(to) if isinstance(to, Annotation) else to) for name, to in content.fields)
        if content in self._index.in_runs:
            return replace(content, fields=fields, written=None, confidence=None)
        return content if fields == content.fields else replace(content, fields=fields)

    def _led(self, target: Annotation) -> Annotation | None:
        place = self._targets.get(target, target)
        return place and self._moved.get(place, place)
