"""Making decisions, checked against the annotations and the campaign's questions, ready to be recorded."""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType

from offkey.measures.verdicts import Question, Ruling, Verdict
from offkey.model import Annotation, Judgment, OffkeyError, Scope, ScoredRun
from offkey.model.annotation import parts_of
from offkey.model.wording import listed
from offkey.review.adjudication import Adjudication
from offkey.review.changes import Places, spelt_out
from offkey.review.checking import refuse_doubtful, refuse_impossible
from offkey.review.corrections import corrected, sources_of, stored, to_store
from offkey.review.decision import Correction, Decision, Quote, Stored, Subject, now, withdrawn
from offkey.review.describing import Describer
from offkey.review.hearing import Request
from offkey.review.keeping import NEEDING_THE_RUN, hidden


class MisplacedSpan(OffkeyError):
    """A verdict on a group passes over the judgments for which this is raised."""


class DecisionMaker:
    """One person's decisions on the judgments of one run."""

    def __init__(self, adjudication: Adjudication, run: ScoredRun, who: str, is_checked: bool = True) -> None:
        """Unless it `is_checked`, a correction may depart from the schema and from the key's own use."""
        self.is_checked = is_checked
        self.adjudication = adjudication
        self.run = run
        self.who = who

    def questions(self, judgment: Judgment, verdict: Verdict) -> Sequence[Question]:
        return (
            ()
            if verdict is Verdict.UNSURE or judgment.request
            else self.adjudication.policy.questions(judgment, verdict, self.run)
        )

    def decide(
        self,
        judgment: Judgment,
        verdict: Verdict,
        note: str | None = None,
        correction: Correction | None = None,
        answers: Mapping[str, str] = MappingProxyType({}),
    ) -> Decision:
        """With no note given, the one that is there is kept."""
        if note is None:
            note = self.adjudication.standing(self.run, judgment).note
        if isinstance(judgment, Request):
            return self._answer(judgment, verdict, note, correction)
        index = self.adjudication.index(judgment.unit)
        subject, first = index.subject_of(judgment), judgment.first
        if index.find(subject) is None:
            raise OffkeyError("This is not in the run's files, but in a preview. Go back to the run to give a verdict.")
        if correction:
            self._check_correctable(verdict)
            run = next(iter(judgment.run), None)
            correction = to_store(correction, first, run, self._sources(judgment))
            if correction == Correction():
                raise OffkeyError(f"The correction says just what the {'key' if judgment.key else 'run'} says.")
        decision = Decision(
            subject=subject,
            verdict=verdict,
            who=self.who,
            time=now(),
            document=first.document,
            label=first.label,
            offsets=first.offsets,
            note=note.strip(),
            correction=correction,
            answers=self._answers(judgment, verdict, answers),
            scope=self._scope(judgment, verdict),
        )
        if verdict in NEEDING_THE_RUN and (span := self.adjudication.unit(judgment.unit).misplaced_by(decision)):
            raise MisplacedSpan(
                f"The run's span {span} is reversed or outside its text, so it cannot go into the key. "
                "Give the right span with the verdict neither."
            )
        if correction:
            self._check(decision)
        return decision

    def _answer(self, request: Request, verdict: Verdict, note: str, correction: Correction | None) -> Decision:
        if verdict is Verdict.BOTH or (correction is None) == (verdict is Verdict.NEITHER):
            raise OffkeyError("A request is granted, denied, or amended with another label, span or field.")
        unit, first = self.adjudication.unit(request.unit), request.first
        places = request.places if verdict is Verdict.RUN_RIGHT else {}
        typed = {value for value in correction.fields.values() if isinstance(value, str)} if correction else set()
        if correction:
            correction = to_store(correction, (request.run or request.key)[0], None, self._sources(request))
            if correction == Correction():
                raise OffkeyError(f"That is just what {'is asked for' if request.run else 'the key says'}.")
            places = self._amended(request, correction)

        def hide(annotation: Annotation, field: str, value: str) -> str | Quote:
            return hidden(self.run, annotation, field, value, is_typed=value in typed)

        return Decision(
            unit.index.subject_of(request),
            verdict,
            self.who,
            now(),
            document=first.document,
            label=first.label,
            offsets=first.offsets,
            note=note.strip(),
            correction=correction,
            change=spelt_out(places, unit.index.key_claims, hide),
        )

    def _amended(self, request: Request, correction: Correction) -> Places:
        unit, policy, text = (
            self.adjudication.unit(request.unit),
            self.adjudication.policy,
            self.run.text(request.document),
        )

        def in_key(fingerprint: str) -> Annotation:
            if twins := unit.index.key_claims.twins.get(fingerprint):
                return twins[0]
            raise OffkeyError("A request can be amended to link only to what the key has.")

        (place, asked), *others = request.places.items()
        new = corrected(correction, asked or place, None, text, self._sources(request), in_key)
        new = policy.completed(new) if new.links or not policy.takes_corrections else new
        refuse_impossible(new, place, self.adjudication.vocabulary)
        places: dict[Annotation, Annotation | None] = {place: new}
        if policy.takes_corrections:
            edits = policy.amend(Ruling(request.unit, Verdict.NEITHER, request.key, (), new), unit.index.key)
            places = {**{each: each for _, each in edits.added}, **edits.replaced}
        self._refuse_doubtful(filter(None, places.values()), [asked or place])
        needed = {part for each in places.values() if each for part in parts_of(each)}
        return places | {old: new for old, new in others if old not in places and (old in needed or new is not old)}

    def _check(self, decision: Decision) -> None:
        unit = self.adjudication.unit(decision.subject.unit)
        ruling = unit.ruling_for(decision)
        if ruling and ruling.corrected:
            held = (*ruling.key, *ruling.run)
            refuse_impossible(ruling.corrected, next(iter(held), None), self.adjudication.vocabulary)
            edits = self.adjudication.policy.amend(ruling, unit.index.key)
            self._refuse_doubtful([*filter(None, edits.replaced.values()), *(each for _, each in edits.added)], held)

    def _refuse_doubtful(self, new: Iterable[Annotation], old: Iterable[Annotation]) -> None:
        if self.is_checked:
            corrections = (each.correction for own in self.adjudication.decisions.values() for each in own.values())
            known = {each.label for each in corrections if each and each.label}
            refuse_doubtful(new, old, self.adjudication.vocabulary, known)

    def _scope(self, judgment: Judgment, verdict: Verdict) -> Scope:
        """Of every judgment that shares the verdict, and of the same verdict if it was given under another measure."""
        index, run = self.adjudication.index(judgment.unit), self.run.annotations(judgment.unit)[1]
        subject, scope = index.subject_of(judgment), self.run.measure.scope(judgment, run)
        for other in index.of_run(self.run).holding([judgment.first.fingerprint]) if scope.values else ():
            if index.subject_of(other) == subject:
                scope = scope.joined(self.run.measure.scope(other, run))
        earlier = self.adjudication.decisions.get(judgment.unit, {}).get(subject)
        return scope.joined(earlier.scope) if earlier and earlier.scope and earlier.verdict is verdict else scope

    def annotate(self, judgment: Judgment, note: str) -> list[Decision]:
        """Change only the note. A judgment with no verdict of its own keeps the one it inherits, or becomes unsure."""
        standing = self.adjudication.standing(self.run, judgment)
        if standing.decisions:
            return [each.restated(self.who, note) for each in standing.decisions]
        return [self.decide(judgment, standing.verdict or Verdict.UNSURE, note)]

    def withdraw(self, judgment: Judgment) -> list[Decision]:
        return [withdrawn(each, self.who) for each in self.adjudication.standing(self.run, judgment).decisions]

    def add(self, document: str, correction: Correction, note: str = "", unit: str | None = None) -> Decision:
        """An annotation that both sides missed."""
        self._check_correctable(Verdict.NEITHER)
        if not correction.label:
            raise OffkeyError("An annotation that is added needs a label.")
        rule = self.adjudication.vocabulary.labels.get(correction.label)
        if rule and rule.relation and correction.spans:
            ends = f"{rule.relation.source} and {rule.relation.target}"
            raise OffkeyError(f"A {correction.label} joins two annotations, so it takes a {ends}, and no span.")
        unit = unit or self.unit_at(document, correction.spans[0].start if correction.spans else 0)
        text, adjudged = self.run.text(document), self.adjudication.unit(unit)
        sources = sources_of(text, ())
        correction = to_store(correction, None, None, sources)
        new = corrected(correction, Annotation(document, ""), None, text, sources, adjudged.target)
        new = self.adjudication.policy.completed(new) if new.links else new
        if new.fingerprint in self.adjudication.index(unit).key_claims.twins:
            raise OffkeyError(f"The key has this {new.label} already.")
        offsets = Describer(self.run).offsets(new)
        subject = Subject(unit, missed=new.fingerprint)
        decision = Decision(
            subject,
            Verdict.NEITHER,
            self.who,
            now(),
            document=document,
            label=new.label,
            offsets=offsets,
            note=note.strip(),
            correction=correction,
        )
        self._check(decision)
        return decision

    def unit_at(self, document: str, start: int) -> str:
        """The document itself or, where units are parts of documents, the one with the nearest annotation."""
        if self.adjudication.covers(document):
            return document
        distances = (
            (abs(annotation.spans[0].start - start), unit)
            for unit in self.run.units
            for side in self.run.annotations(unit)
            for annotation in side
            if annotation.document == document and annotation.spans
        )
        nearest = min(distances, default=None)
        if nearest is None:
            raise OffkeyError(f"The document “{document}” is not among those scored.")
        return nearest[1]

    def _check_correctable(self, verdict: Verdict) -> None:
        if verdict is not Verdict.NEITHER:
            raise OffkeyError(f"A correction goes only with the verdict neither, not with {verdict}.")
        if not self.adjudication.policy.takes_corrections:
            raise OffkeyError("This campaign's key takes verdicts, but no annotations written by hand.")

    def _sources(self, judgment: Judgment) -> list[str]:
        return sources_of(self.run.text(judgment.first.document), judgment.key + judgment.run)

    def _answers(self, judgment: Judgment, verdict: Verdict, given: Mapping[str, str]) -> dict[str, Stored]:
        answers: dict[str, Stored] = {}
        for question in self.questions(judgment, verdict):
            values = [choice.value for choice in question.choices]
            answer = given.get(question.name, "").strip() or question.default
            if answer is None:
                choices = f" Choose one of {listed(values, 20)}." if values else ""
                raise OffkeyError(f"The verdict {verdict} needs a value for {question.name} here.{choices}")
            alike = [value for value in values if value.casefold() == answer.casefold()]
            if answer in values or answer == question.default or len(alike) == 1:
                answers[question.name] = alike[0] if len(alike) == 1 else answer
            elif question.is_open:
                answers[question.name] = stored(answer, self._sources(judgment))
            else:
                raise OffkeyError(f"{question.name} takes one of {listed(values, 20)}, not “{answer}”.")
        return answers
