"""Annotations and notes as one line each, for people who have only the export."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from offkey.measures.verdicts import Verdict
from offkey.model import Annotation, Judgment, ScoredRun
from offkey.model.annotation import format_spans
from offkey.model.statement import Speaker
from offkey.model.wording import counted
from offkey.offsets.conventions import Ruler
from offkey.offsets.snippets import in_context
from offkey.review.corrections import Lost, key_ruler, restored, sources_of
from offkey.review.decision import CONFLICT, AsInRun, Correction, Decision, Pointer, Stored, answer_of
from offkey.review.pointing import SEPARATOR, Targets
from offkey.review.unit_adjudication import UnitAdjudication

NOTHING = "(nothing)"
AS_IN_RUN = "(as in run)"

_CONTEXT = 60
_MOST_DESCRIBED = 12


def decided(tally: Counter[str]) -> int:
    return sum(tally[verdict] for verdict in Verdict)


def progress_text(tally: Counter[str], of_requests: bool = False) -> str:
    parts = [
        f"{tally[verdict]:,} {answer_of(verdict) if of_requests else verdict}" for verdict in Verdict if tally[verdict]
    ]
    details = f" ({', '.join(parts)})" if parts else ""
    conflicts = f", {tally[CONFLICT]:,} in conflict" if tally[CONFLICT] else ""
    everything = counted(tally.total(), "request" if of_requests else "difference")
    return f"{decided(tally):,} of {everything} decided{details}{conflicts}"


def said(decision: Decision) -> str:
    status = answer_of(decision.status) if decision.subject.request else decision.status
    return f"{status} by {decision.who}" + (f" (“{decision.note}”)" if decision.note else "")


class Disclosure(NamedTuple):
    """What an export may hold. Nothing can tell a quotation from a comment, so notes go or stay whole."""

    text: bool = True
    notes: bool = True


EVERYTHING = Disclosure()


class Describer:
    """Offsets are all given as the key counts them, since it is the key that is to be corrected."""

    def __init__(self, run: ScoredRun, disclosure: Disclosure = EVERYTHING) -> None:
        self._run = run
        self._with_text, self._with_notes = disclosure
        self._rulers: dict[str, Ruler] = {}
        self.speaker = Speaker(run, disclosure.text, offsets=self.offsets)

    def ruler(self, document: str) -> Ruler:
        if document not in self._rulers:
            self._rulers[document] = key_ruler(self._run.key, self._run.text(document))
        return self._rulers[document]

    def offsets(self, annotation: Annotation) -> str:
        return "; ".join(format_spans(map(self.ruler(end.document).to_written, end.spans)) for end in annotation.ends)

    def context(self, annotation: Annotation) -> str:
        return in_context(annotation, self._run, _CONTEXT).strip() if self._with_text else ""

    def brief(self, annotation: Annotation) -> str:
        return self._placed(self.speaker.brief(annotation), annotation)

    def whole(self, annotation: Annotation) -> str:
        brief = self.speaker.brief(annotation)
        return self._placed(brief, annotation) + self.speaker.whole([annotation]).removeprefix(brief)

    def several(self, annotations: Iterable[Annotation]) -> str:
        lines = list(dict.fromkeys(map(self.whole, annotations)))
        rest = [f"{len(lines) - _MOST_DESCRIBED:,} more"] if len(lines) > _MOST_DESCRIBED else []
        return " | ".join([*lines[:_MOST_DESCRIBED], *rest]) or NOTHING

    def _placed(self, statement: str, annotation: Annotation) -> str:
        offsets = self.offsets(annotation)
        return (
            f"{statement} at {offsets}"
            if offsets and not statement.endswith(offsets) and self._with_text
            else statement
        )

    def details(self, decision: Decision, about: Sequence[Annotation], unit: UnitAdjudication) -> tuple[str, str, str]:
        """The corrected label, offsets and fields, with any answers, as they would be typed."""
        label, spans, fields = decision.correction or Correction()
        values = {**fields, **decision.answers}
        sources = sources_of(self._run.text(decision.document), about) if values else []

        def shown(name: str, value: Stored) -> str:
            if isinstance(value, AsInRun):
                return AS_IN_RUN
            with suppress(Lost):
                if isinstance(value, Pointer):
                    targets = Targets(unit, self._run, decision.document)
                    return SEPARATOR.join(targets.name(unit.target(each)) for each in value.targets)
                return self.speaker.value(restored(value, sources)) if value else ""
            return ""

        main = (
            [self.ruler(decision.document).to_written(span) for span in spans if span.role == spans[0].role]
            if spans
            else []
        )
        return label or "", format_spans(main), "; ".join(f"{name}={shown(name, values[name])}" for name in values)

    def unit(self, unit: str) -> str:
        return self._run.rules.unit_title(unit) if self._with_text else unit

    def cause(self, judgment: Judgment) -> str:
        return judgment.reason if self._with_text or judgment.request else judgment.reason_without_values

    def note(self, note: str) -> str:
        return note if self._with_notes else ""
