"""Annotations and notes as one line each, for people who have only the export."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from offkey.measures.verdicts import Verdict
from offkey.model import Annotation, Judgment, ScoredRun
from offkey.model.annotation import format_spans
from offkey.model.wording import counted
from offkey.offsets.conventions import Ruler
from offkey.offsets.snippets import snippet
from offkey.review.corrections import Lost, key_ruler, restored, sources_of
from offkey.review.decision import CONFLICT, AsInRun, Correction, Decision, Stored

NOTHING = "(nothing)"
AS_IN_RUN = "(as in run)"
WITHHELD = "[…]"

_CONTEXT = 60
_MOST_DESCRIBED = 12


def decided(tally: Counter[str]) -> int:
    return sum(tally[verdict] for verdict in Verdict)


def progress_text(tally: Counter[str]) -> str:
    parts = [f"{tally[verdict]:,} {verdict}" for verdict in Verdict if tally[verdict]]
    details = f" ({', '.join(parts)})" if parts else ""
    conflicts = f", {tally[CONFLICT]:,} in conflict" if tally[CONFLICT] else ""
    return f"{decided(tally):,} of {counted(tally.total(), 'difference')} decided{details}{conflicts}"


def said(decision: Decision) -> str:
    return f"{decision.status} by {decision.who}" + (f" (“{decision.note}”)" if decision.note else "")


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

    def ruler(self, document: str) -> Ruler:
        if document not in self._rulers:
            self._rulers[document] = key_ruler(self._run.key, self._run.text(document))
        return self._rulers[document]

    def offsets(self, annotation: Annotation) -> str:
        return "; ".join(format_spans(map(self.ruler(end.document).to_written, end.spans)) for end in annotation.ends)

    def context(self, annotation: Annotation) -> str:
        if not self._with_text:
            return ""
        before, selected, after = snippet(annotation, self._run.text(annotation.document), _CONTEXT).on_one_line()
        return f"{before}[{selected}]{after}".strip() if before or selected or after else ""

    def brief(self, annotation: Annotation) -> str:
        words = snippet(annotation, self._run.text(annotation.document), 0).on_one_line().selected
        offsets = self.offsets(annotation)
        return (
            annotation.label
            + (f" “{words}”" if words and self._with_text else "")
            + (f" at {offsets}" if offsets else "")
        )

    def whole(self, annotation: Annotation) -> str:
        fields = [
            f"{name} → {self.brief(value)}" if isinstance(value, Annotation) else f"{name}: {self.value(value)}"
            for name, value in annotation.fields
            if value is not None
        ]
        return self.brief(annotation) + (f" ({', '.join(fields)})" if fields else "")

    def several(self, annotations: Iterable[Annotation]) -> str:
        lines = list(dict.fromkeys(map(self.whole, annotations)))
        rest = [f"{len(lines) - _MOST_DESCRIBED:,} more"] if len(lines) > _MOST_DESCRIBED else []
        return " | ".join([*lines[:_MOST_DESCRIBED], *rest]) or NOTHING

    def details(self, decision: Decision, about: Sequence[Annotation]) -> tuple[str, str, str]:
        """The corrected label, offsets and fields, with any answers, as they would be typed."""
        label, spans, fields = decision.correction or Correction()
        values = {**fields, **decision.answers}
        sources = sources_of(self._run.text(decision.document), about) if values else []

        def shown(name: str, value: Stored) -> str:
            if isinstance(value, AsInRun):
                return AS_IN_RUN
            with suppress(Lost):
                return self.value(restored(value, sources)) if value else ""
            return ""

        main = (
            [self.ruler(decision.document).to_written(span) for span in spans if span.role == spans[0].role]
            if spans
            else []
        )
        return label or "", format_spans(main), "; ".join(f"{name}={shown(name, values[name])}" for name in values)

    def value(self, value: str) -> str:
        """Any value may come from the text, if in other words, unless it is one of the campaign's own codes."""
        return value if self._with_text or value in self._run.rules.codes else WITHHELD

    def cause(self, judgment: Judgment) -> str:
        return judgment.reason if self._with_text else judgment.reason_without_values

    def note(self, note: str) -> str:
        return note if self._with_notes else ""
