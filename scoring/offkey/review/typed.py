"""Verdicts given in words, on the command line or in a table, for judgments named by id."""

from collections.abc import Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from offkey.measures.verdicts import Verdict
from offkey.model import Annotation, Judgment, OffkeyError, ScoredRun
from offkey.model.statement import WITHHELD
from offkey.review.adjudication import Adjudication
from offkey.review.corrections import parse_spans, with_main_spans
from offkey.review.deciding import DecisionMaker
from offkey.review.decision import AsInRun, Correction, Decision, Pointer, Stored, withdrawn
from offkey.review.describing import AS_IN_RUN
from offkey.review.pointing import SEPARATOR, Targets, link_rule, reversed_ends


class Typed(NamedTuple):
    verdict: Verdict | None
    """None withdraws the verdict."""
    note: str | None = None
    label: str = ""
    offsets: str = ""
    fields: Mapping[str, str] = MappingProxyType({})
    """Answers to the campaign's questions, and corrected fields."""
    reverses: bool = False
    """Whether a link's ends change places."""


def parse_field(typed: str) -> tuple[str, str]:
    name, equals, value = typed.partition("=")
    if not (equals and name.strip()):
        raise OffkeyError(f"“{typed}” is not a field with its value. Write NAME=VALUE, or NAME= to empty it.")
    return name.strip(), value.strip()


class TypedVerdictReader:
    """Turns what one person typed into decisions."""

    def __init__(self, adjudication: Adjudication, is_checked: bool = True) -> None:
        self._adjudication = adjudication
        self._is_checked = is_checked

    @cached_property
    def judgments(self) -> Mapping[str, tuple[ScoredRun, Judgment]]:
        runs = self._adjudication.listed[::-1]
        return {run.id_of(judgment): (run, judgment) for run in runs for judgment in run.judgments()}

    @cached_property
    def decisions(self) -> Mapping[str, Decision]:
        """By id, for those that no judgment holds: additions, and verdicts that no longer apply."""
        units = self._adjudication.decisions.values()
        return {subject.id: decision for decisions in units for subject, decision in decisions.items()}

    def decide(self, name: str, typed: Typed, who: str) -> list[Decision]:
        if name in self.judgments:
            run, judgment = self.judgments[name]
            return self._on_judgment(DecisionMaker(self._adjudication, run, who, self._is_checked), judgment, typed)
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
        reviewer = DecisionMaker(self._adjudication, run, who, self._is_checked)
        unit = reviewer.unit_at(document, spans[0].start if spans else 0)
        fields = self._values(typed.fields, Annotation(document, typed.label), unit, run)
        return reviewer.add(document, Correction(typed.label, spans, fields), typed.note or "", unit)

    def _on_judgment(self, reviewer: DecisionMaker, judgment: Judgment, typed: Typed) -> list[Decision]:
        if typed.verdict is None:
            return reviewer.withdraw(judgment)
        run, first = reviewer.run, (judgment.run or judgment.key)[0] if judgment.request else judgment.first
        asked = {question.name for question in reviewer.questions(judgment, typed.verdict)}
        given = {name: value for name, value in typed.fields.items() if name not in asked}
        fields = self._values(given, replace(first, label=typed.label or first.label), judgment.unit, run)
        if typed.reverses:
            fields = {**reversed_ends(first, run), **fields}
        spans = None
        if typed.offsets:
            spans = with_main_spans(first, parse_spans(typed.offsets, run.key, run.text(first.document)))
        correction = Correction(typed.label or None, spans, fields)
        is_corrected = correction != Correction()
        return [
            reviewer.decide(judgment, typed.verdict, typed.note, correction if is_corrected else None, typed.fields)
        ]

    def _values(self, fields: Mapping[str, str], base: Annotation, unit: str, run: ScoredRun) -> dict[str, Stored]:
        if withheld := [name for name, value in fields.items() if value == WITHHELD]:
            raise OffkeyError(f"The value of {withheld[0]} was left out of the table. Write it in, to change this row.")
        values: dict[str, Stored] = {}
        for name, typed in fields.items():
            rule = link_rule(self._adjudication.vocabulary, base, name)
            values[name] = AsInRun() if typed == AS_IN_RUN else typed or None
            if rule and typed and typed != AS_IN_RUN:
                targets = Targets(self._adjudication.unit(unit), run, base.document)
                with suppress(OffkeyError) if rule.takes_text else nullcontext():
                    named = [targets.named(name, each, rule) for each in typed.split(SEPARATOR.strip())]
                    values[name] = Pointer(tuple(each.fingerprint for each in named))
        return values
