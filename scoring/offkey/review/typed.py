"""Verdicts given in words, on the command line or in a table, for judgments named by id."""

from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from offkey.measures.verdicts import Verdict
from offkey.model import Judgment, OffkeyError, ScoredRun
from offkey.review.adjudication import Adjudication
from offkey.review.corrections import parse_spans, with_main_spans
from offkey.review.deciding import DecisionMaker
from offkey.review.decision import AsInRun, Correction, Decision, Stored
from offkey.review.describing import AS_IN_RUN, WITHHELD
from offkey.review.review_file import withdrawn


class Typed(NamedTuple):
    verdict: Verdict | None
    """None withdraws the verdict."""
    note: str | None = None
    label: str = ""
    offsets: str = ""
    fields: Mapping[str, str] = MappingProxyType({})
    """Answers to the campaign's questions, and corrected fields."""


def parse_field(typed: str) -> tuple[str, str]:
    name, equals, value = typed.partition("=")
    if not (equals and name.strip()):
        raise OffkeyError(f"“{typed}” is not a field with its value. Write NAME=VALUE, or NAME= to empty it.")
    return name.strip(), value.strip()


class TypedVerdictReader:
    """Turns what one person typed into decisions."""

    def __init__(self, adjudication: Adjudication) -> None:
        self._adjudication = adjudication

    @cached_property
    def judgments(self) -> Mapping[str, tuple[ScoredRun, Judgment]]:
        runs = self._adjudication.runs[::-1]
        return {run.id_of(judgment): (run, judgment) for run in runs for judgment in run.judgments()}

    @cached_property
    def decisions(self) -> Mapping[str, Decision]:
        """By id, for those that no judgment holds: additions, and verdicts that no longer apply."""
        units = self._adjudication.decisions.values()
        return {subject.id: decision for decisions in units for subject, decision in decisions.items()}

    def decide(self, name: str, typed: Typed, who: str) -> list[Decision]:
        if name in self.judgments:
            run, judgment = self.judgments[name]
            return self._on_judgment(DecisionMaker(self._adjudication, run, who), judgment, typed)
        if name not in self.decisions:
            raise OffkeyError(f"No judgment of this review has the id “{name}”. `offkey judgments` lists the ids.")
        decision = self.decisions[name]
        if typed.verdict is None:
            return [withdrawn(decision, who)]
        if decision.subject.missed and typed.verdict is Verdict.NEITHER:
            if not (typed.label or typed.offsets or typed.fields):
                return [decision.restated(who, typed.note)]
            return [withdrawn(decision, who), self.add(decision.document, typed, who)]
        what = "was added by hand" if decision.subject.missed else "is no longer in these files"
        raise OffkeyError(f"What {name} is about {what}, so it takes no {typed.verdict}. `undecided` withdraws it.")

    def add(self, document: str, typed: Typed, who: str) -> Decision:
        run = self._adjudication.runs[0]
        spans = parse_spans(typed.offsets, run.key, run.text(document)) if typed.offsets else None
        correction = Correction(typed.label, spans, _values(typed.fields))
        return DecisionMaker(self._adjudication, run, who).add(document, correction, typed.note or "")

    def _on_judgment(self, reviewer: DecisionMaker, judgment: Judgment, typed: Typed) -> list[Decision]:
        if typed.verdict is None:
            return reviewer.withdraw(judgment)
        run, first = reviewer.run, judgment.first
        asked = {question.name for question in reviewer.questions(judgment, typed.verdict)}
        fields = _values(typed.fields)
        fields = {name: value for name, value in fields.items() if name not in asked}
        spans = None
        if typed.offsets:
            spans = with_main_spans(first, parse_spans(typed.offsets, run.key, run.text(first.document)))
        correction = Correction(typed.label or None, spans, fields)
        is_corrected = correction != Correction()
        return [
            reviewer.decide(judgment, typed.verdict, typed.note, correction if is_corrected else None, typed.fields)
        ]


def _values(fields: Mapping[str, str]) -> dict[str, Stored]:
    if withheld := [name for name, value in fields.items() if value == WITHHELD]:
        raise OffkeyError(f"The value of {withheld[0]} was left out of the table. Write it in, to change this row.")
    return {name: AsInRun() if value == AS_IN_RUN else value or None for name, value in fields.items()}
