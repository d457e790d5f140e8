"""Requests for adjudication: the cases in which the key was judged wrong, written for whoever keeps the key."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from offkey.files.output import harmless
from offkey.measures.verdicts import Ruling, Verdict
from offkey.model import Annotation, Counts, Evaluation, Progress, ScoredRun, no_progress, total
from offkey.model.measure import score_title
from offkey.model.wording import counted
from offkey.review.adjudication import Adjudication
from offkey.review.decision import Subject
from offkey.review.describing import EVERYTHING, Describer, Disclosure
from offkey.review.effects import Effects
from offkey.review.unit_adjudication import AGAINST_KEY, UnitAdjudication

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


class Request(NamedTuple):
    unit: str
    document: str
    offsets: str
    context: str
    key: str
    response: str
    proposed: str
    with_it: str
    """What else changes in the key, through links."""
    reason: str
    effect: str


def default_name(evaluation: Evaluation, adjudication: Adjudication, site: str | None, day: date) -> str:
    """Such as `MySite-NE-adjudication.13oct`."""
    site = re.sub(r"[^\w.-]+", "-", site or adjudication.policy.site or evaluation.runs[0].name).strip("-.") or "site"
    task = adjudication.policy.task_name or evaluation.task
    return f"{site}-{task}-adjudication.{day.day:02}{_MONTHS[day.month - 1]}"


def find_requests(
    adjudication: Adjudication, disclosure: Disclosure = EVERYTHING, progress: Progress = no_progress
) -> list[Request]:
    describer = Describer(adjudication.runs[0], disclosure)
    return [request for unit in adjudication.units(progress=progress) for request in _requests(unit, describer)]


def requests_text(evaluation: Evaluation, adjudication: Adjudication, requests: Sequence[Request]) -> str:
    lines = [f"Adjudication of {evaluation.title}: {counted(len(requests), 'request')}", evaluation.signature]
    for run in evaluation.runs:
        lead = run.measure.lead
        lines.append(
            f"{run.name}: {score_title(lead)} {run.headline.scores[lead]:.4f} against the key as it is "
            f"({run.full_standing}); {adjudication.what_if(run).scores[lead]:.4f} against the key as amended."
        )
    if requests:
        lines.append(
            "Offsets are as the key's files count them. Each effect is that of granting the one request alone."
        )
    for number, request in enumerate(requests, 1):
        parts = {
            evaluation.rules.unit_noun.capitalize(): request.unit,
            "Document": request.document or (request.unit if evaluation.rules.unit_noun == "document" else ""),
            "Offsets": request.offsets,
            "Context": request.context,
            "Key": request.key,
            "Response": request.response,
            "Proposed key": request.proposed,
            "With it": request.with_it,
            "Reason": request.reason,
            "Effect": request.effect,
        }
        lines += ["", f"Request {number}"]
        lines += [f"  {name + ':':14}{' '.join(text.splitlines())}" for name, text in parts.items() if text]
    return "".join(harmless(line) + "\n" for line in lines)


def _requests(unit: UnitAdjudication, describer: Describer) -> Iterator[Request]:
    wrong = [(subject, ruling) for subject, ruling in unit.rulings.items() if ruling.verdict in AGAINST_KEY]
    effects = [(run, Effects(unit, run)) for run in unit.index.runs if wrong]
    for subject, ruling in sorted(wrong, key=lambda pair: _position(_first(pair[1]))):
        amendment = unit.amended_by([subject])
        if amendment.is_empty:
            continue
        first = _first(ruling)
        brought = [f"add {describer.whole(each)}" for each in amendment.brought]
        relinked = [
            f"relink {describer.brief(source)}"
            for source in dict.fromkeys(each for old in ruling.key for each in unit.index.linked_from.get(old, ()))
            if amendment.changes(source)
        ]
        yield Request(
            *(ruling.unit, first.document, describer.offsets(first), describer.context(first)),
            *(describer.several(ruling.key), describer.several(ruling.run), describer.several(amendment.proposed)),
            "; ".join(brought + relinked),
            _reason(unit, subject, ruling, describer),
            "; ".join(
                (f"{run.name}: " if len(effects) > 1 else "") + _effect(run, own.of(amendment)) for run, own in effects
            ),
        )


def _first(ruling: Ruling) -> Annotation:
    return next(filter(None, (*ruling.key, *ruling.run, ruling.corrected)))


def _position(annotation: Annotation) -> tuple[object, ...]:
    return annotation.document, annotation.anchors, annotation.label


def _reason(unit: UnitAdjudication, subject: Subject, ruling: Ruling, describer: Describer) -> str:
    judgment = unit.index.judgment_on(subject)
    if ruling.verdict is Verdict.NEITHER:
        reason = "Key and response both miss this" if subject.missed else "Neither key nor response is right"
    elif not (ruling.key and ruling.run):
        reason = "The key lacks this" if ruling.run else "The key should not have this"
    else:
        reason = "The response is right" + (f": {describer.cause(judgment)}" if judgment and judgment.cause else "")
    return f"{reason}. {describer.note(unit.decisions[subject].note)}".rstrip()


def _effect(run: ScoredRun, change: Counts) -> str:
    lead = run.measure.lead
    gain = run.measure.score(total([run.headline.counts, change]))[lead] - run.headline.scores[lead]
    amounts = {"TP": change.tp, "FP": change.fp, "FN": change.fn}
    details = ", ".join(f"{kind} {round(amount, 4):+g}" for kind, amount in amounts.items() if round(amount, 4))
    return f"{score_title(lead)} {round(gain, 5) + 0.0:+.5f}" + (f" ({details})" if details else "")
