"""Requests for adjudication: the cases in which the key was judged wrong, written for whoever keeps the key."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from typing import NamedTuple

from offkey.measures.straddles import straddles
from offkey.measures.verdicts import Ruling, Verdict
from offkey.model import Annotation, Counts, Evaluation, Progress, ScoredRun, no_progress, total
from offkey.model.measure import score_title
from offkey.model.wording import counted
from offkey.review.adjudication import Adjudication
from offkey.review.changes import change_id, spelt_out
from offkey.review.decision import Change, Subject
from offkey.review.describing import EVERYTHING, Describer, Disclosure
from offkey.review.effects import Effects
from offkey.review.hearing import step_text, steps_of, task_of
from offkey.review.keeping import disclosed
from offkey.review.letters import ID, REASON, SITE, TASK, Entry, letter_text
from offkey.review.unit_adjudication import AGAINST_KEY, UnitAdjudication

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MOST_STEPS = 12


class Asking(NamedTuple):
    """One change, and the verdicts that call for it. There are several where one difference only follows another."""

    id: str
    change: Change
    subjects: list[Subject]


def site_name(evaluation: Evaluation, adjudication: Adjudication, given: str | None) -> str:
    return " ".join((given or adjudication.policy.site or evaluation.runs[0].name).split())


def file_name_part(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", name).strip("-.")[:100] or "site"


def default_name(evaluation: Evaluation, adjudication: Adjudication, site: str | None, day: date) -> str:
    """Such as `MySite-NE-adjudication.13oct`."""
    name = file_name_part(site_name(evaluation, adjudication, site))
    return f"{name}-{task_of(evaluation)}-adjudication.{day.day:02}{_MONTHS[day.month - 1]}"


def askings(unit: UnitAdjudication, with_text: bool = True) -> list[Asking]:
    """In reading order. What an organiser has refused or amended is not asked again."""
    run, found = unit.index.runs[0], dict[str, Asking]()
    hide = partial(disclosed, run, with_text)
    wrong = [
        (subject, ruling)
        for subject, ruling in unit.rulings.items()
        if ruling.verdict in AGAINST_KEY and ruling.edits is None
    ]
    # A difference that is only inherited comes after its root, so that the request is about the root.
    for subject, _ in sorted(wrong, key=lambda pair: unit.is_inherited(pair[0])):
        if places := unit.amended_by([subject]).places:
            change = spelt_out(places, unit.index.key_claims, hide)
            name = change_id(unit.index.unit, change)
            found.setdefault(name, Asking(name, change, [])).subjects.append(subject)
    return sorted(found.values(), key=lambda each: _position(_first(unit.rulings[each.subjects[0]])))


def find_requests(
    adjudication: Adjudication, disclosure: Disclosure = EVERYTHING, progress: Progress = no_progress
) -> list[Entry]:
    describer = Describer(adjudication.runs[0], disclosure)
    return [entry for unit in adjudication.units(progress=progress) for entry in _entries(unit, describer, disclosure)]


def requests_text(
    evaluation: Evaluation, adjudication: Adjudication, entries: Sequence[Entry], site: str | None
) -> str:
    lines = [f"Adjudication of {evaluation.title}: {counted(len(entries), 'request')}", evaluation.signature]
    lines += [f"{SITE}: {site_name(evaluation, adjudication, site)}", f"{TASK}: {task_of(evaluation)}"]
    for run in evaluation.runs:
        lead = run.measure.lead
        lines.append(
            f"{run.name}: {score_title(lead)} {run.headline.scores[lead]:.4f} against the key as it is "
            f"({run.full_standing}); {adjudication.what_if(run).scores[lead]:.4f} against the key as amended."
        )
    if entries:
        lines.append(
            "Offsets are as the key's files count them. Each effect is that of granting the one request alone."
        )
    return letter_text(lines, entries)


def place_lines(run: ScoredRun, unit: str, about: Annotation, describer: Describer) -> dict[str, str]:
    noun = run.rules.unit_noun
    return {
        noun.capitalize(): describer.unit(unit),
        "Document": about.document
        if noun != "document" and about.document != unit
        else unit
        if noun == "document"
        else "",
        "Offsets": describer.offsets(about),
        "Context": describer.context(about),
    }


def _entries(unit: UnitAdjudication, describer: Describer, disclosure: Disclosure) -> Iterator[Entry]:
    own, index = askings(unit, disclosure.text), unit.index
    effects = [(run, Effects(unit, run)) for run in index.runs if own]
    across = straddles(index.runs[0].judgments(index.unit)) if own else {}
    for name, change, subjects in own:
        ruling, amendment = unit.rulings[subjects[0]], unit.amended_by(subjects[:1])
        steps = steps_of(amendment.places, index.in_key)
        # A verdict on a run's answer may change a row of the key that its judgment does not hold.
        before = ruling.key or [old for old, _ in steps if old and old not in amendment.followers]
        others = [step for place, step in zip(amendment.places, steps, strict=True) if place in amendment.followers]
        relinked = (source for old in ruling.key for source in index.linked_from.get(old, ()))
        further = [step_text(*step, describer.speaker) for step in others[:_MOST_STEPS]]
        further += [
            f"relink {describer.brief(each)}"
            for each in dict.fromkeys(relinked)
            if each not in amendment.places and amendment.changes(each)
        ]
        notes = dict.fromkeys(describer.note(unit.decisions[each].note) for each in subjects)
        key, response = describer.several(before), describer.several(ruling.run)
        judgment = index.judgment_on(subjects[0])
        if judgment in across and not (judgment.key and judgment.run):
            within = f"(only as part of) {describer.several([across[judgment].whole])}"
            key, response = (key, within) if judgment.key else (within, response)
        lines = {
            ID: name,
            **place_lines(index.runs[0], index.unit, _first(ruling), describer),
            "Key": key,
            "Response": response,
            "Proposed key": describer.several(amendment.proposed),
            "With it": "; ".join(further),
            REASON: " ".join([_reason(unit, subjects[0], bool(before), describer), *filter(None, notes)]),
            "Effect": "; ".join(
                (f"{run.name}: " if len(effects) > 1 else "") + _effect(run, each.of(amendment))
                for run, each in effects
            ),
        }
        yield Entry(lines, index.unit, change)


def _first(ruling: Ruling) -> Annotation:
    return next(filter(None, (*ruling.key, *ruling.run, ruling.corrected)))


def _position(annotation: Annotation) -> tuple[object, ...]:
    return annotation.document, annotation.anchors, annotation.label


def _reason(unit: UnitAdjudication, subject: Subject, key_has_it: bool, describer: Describer) -> str:
    ruling, judgment = unit.rulings[subject], unit.index.judgment_on(subject)
    if ruling.verdict is Verdict.NEITHER:
        return "Key and response both miss this." if subject.missed else "Neither key nor response is right."
    if not (key_has_it and ruling.run):
        return "The key lacks this." if ruling.run else "The key should not have this."
    is_paired = judgment and judgment.key and judgment.cause
    return (
        f"The response is right: {describer.cause(judgment)}." if judgment and is_paired else "The response is right."
    )


def _effect(run: ScoredRun, change: Counts) -> str:
    lead = run.measure.lead
    gain = run.measure.score(total([run.headline.counts, change]))[lead] - run.headline.scores[lead]
    amounts = {"TP": change.tp, "FP": change.fp, "FN": change.fn}
    details = ", ".join(f"{kind} {round(amount, 4):+g}" for kind, amount in amounts.items() if round(amount, 4))
    return f"{score_title(lead)} {round(gain, 5) + 0.0:+.5f}" + (f" ({details})" if details else "")
