"""Making decisions, checked against the annotations and the campaign's questions, ready to be recorded."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from offkey.measures.verdicts import Question, Verdict
from offkey.model import Annotation, Judgment, OffkeyError, Scope, ScoredRun
from offkey.model.annotation import format_spans
from offkey.model.wording import listed
from offkey.review.adjudication import Adjudication
from offkey.review.corrections import corrected, key_ruler, sources_of, stored, to_store
from offkey.review.decision import Correction, Decision, Stored, Subject, now
from offkey.review.keeping import NEEDING_THE_RUN
from offkey.review.review_file import withdrawn


class MisplacedSpan(OffkeyError):
    """A verdict on a group passes over the judgments for which this is raised."""


class DecisionMaker:
    """One person's decisions on the judgments of one run."""

    def __init__(self, adjudication: Adjudication, run: ScoredRun, who: str) -> None:
        self.adjudication = adjudication
        self.run = run
        self.who = who

    def questions(self, judgment: Judgment, verdict: Verdict) -> Sequence[Question]:
        return () if verdict is Verdict.UNSURE else self.adjudication.policy.questions(judgment, verdict, self.run)

    def decide(
        self,
        judgment: Judgment,
        verdict: Verdict,
        note: str | None = None,
        correction: Correction | None = None,
        answers: Mapping[str, str] = MappingProxyType({}),
    ) -> Decision:
        """With no note given, the one that is there is kept."""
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
        if note is None:
            note = self.adjudication.standing(self.run, judgment).note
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
        return decision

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
        if not (correction.label and correction.spans):
            raise OffkeyError("An annotation that is added needs a label and a span.")
        unit = unit or self._unit_at(document, correction.spans[0].start)
        text = self.run.text(document)
        sources = sources_of(text, ())
        correction = to_store(correction, None, None, sources)
        new = corrected(correction, Annotation(document, ""), None, text, sources)
        if new.fingerprint in self.adjudication.index(unit).key_claims.twins:
            raise OffkeyError(f"The key has this {new.label} already.")
        offsets = format_spans(map(key_ruler(self.run.key, text).to_written, new.spans))
        subject = Subject(unit, missed=new.fingerprint)
        return Decision(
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

    def _unit_at(self, document: str, start: int) -> str:
        """The document itself or, where units are parts of documents, the one with the nearest annotation."""
        if document in self.run.units:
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
