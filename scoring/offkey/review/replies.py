"""The organiser's reply to each site, and taking one into the site's own review."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from offkey.files.reviews import REPLY_HEADING
from offkey.files.source import SourceFile
from offkey.measures.verdicts import Verdict
from offkey.model import Code, Evaluation, OffkeyError, Problem
from offkey.model.wording import counted, listed
from offkey.review.adjudication import Adjudication
from offkey.review.changes import spelt_out
from offkey.review.corrections import Lost
from offkey.review.decision import AMENDED, DENIED, GRANTED, Decision, Subject, answer_of, withdrawn
from offkey.review.describing import Describer, Disclosure
from offkey.review.hearing import Hearing, Request, asked_for, step_text, steps_of, task_of
from offkey.review.keeping import disclosed, hidden
from offkey.review.letters import ID, REASON, SITE, TASK, Entry, letter_text, read_letter
from offkey.review.log import History
from offkey.review.requests import askings, file_name_part, place_lines

_ANSWER, _OPEN, _UNHEARD = "Answer", "not decided yet", "not heard"


def reply_texts(evaluation: Evaluation, adjudication: Adjudication, disclosure: Disclosure) -> dict[str, str]:
    """By the name of each file. A site learns nothing in it of who else asked, or of their reasons."""
    hearing = adjudication.hearing
    if hearing is None:
        raise OffkeyError("This review has no requests to reply to. Give them after the key to `offkey review new`.")
    describer, texts = Describer(hearing, disclosure), dict[str, str]()
    answers = {request: _entry(request, hearing, adjudication, describer, disclosure) for request in hearing.requests}
    for site in hearing.sites:
        entries = [entry for request, entry in answers.items() if site in request.sites]
        entries += [
            Entry({ID: plea.id, _ANSWER: _UNHEARD, REASON: f"{why.capitalize()}."}, plea.entry.unit, ())
            for plea, why in hearing.unheard
            if plea.site == site
        ]
        tally = Counter(entry.lines[_ANSWER] for entry in entries)
        lines = [
            f"Reply to {site} on the key {hearing.key.name}: {counted(len(entries), 'request')}",
            f"{SITE}: {site}",
            f"{TASK}: {task_of(evaluation)}",
            listed([f"{number:,} {answer}" for answer, number in tally.items()]).capitalize(),
        ]
        stem = f"{file_name_part(site)}-{task_of(evaluation)}-reply"
        # Some disks do not tell capitals apart.
        taken = sum(name.casefold().startswith(stem.casefold()) for name in texts)
        texts[f"{stem}-{taken + 1}.txt" if taken else f"{stem}.txt"] = letter_text(lines, entries)
    return texts


def _entry(
    request: Request, hearing: Hearing, adjudication: Adjudication, describer: Describer, disclosure: Disclosure
) -> Entry:
    unit, standing = adjudication.unit(request.unit), adjudication.standing(hearing, request)
    subject = unit.index.subject_of(request)
    answer = answer_of(standing.status) if subject in unit.rulings else _OPEN
    places = unit.places_of(unit.decisions[subject]) if answer == AMENDED else {}
    hide = partial(disclosed, hearing, disclosure.text)
    lines = {
        ID: request.id,
        **place_lines(hearing, request.unit, request.first, describer),
        "Asked": asked_for(request, describer.speaker),
        _ANSWER: answer if answer in (GRANTED, DENIED, AMENDED) else _OPEN,
        "Instead": "; ".join(step_text(*each, describer.speaker) for each in steps_of(places, unit.index.in_key)),
        REASON: describer.note(standing.note) if answer in (GRANTED, DENIED, AMENDED) else "",
    }
    return Entry(lines, request.unit, spelt_out(places, unit.index.key_claims, hide))


class Answered(NamedTuple):
    decisions: Sequence[Decision]
    problems: Sequence[Problem]
    summary: str


def is_reply(file: SourceFile) -> bool:
    return bool(REPLY_HEADING.search(file.sample))


def read_reply(file: SourceFile, history: History, adjudication: Adjudication) -> Answered:
    """The review's key as amended then follows the organiser's, in all that was answered."""
    letter = read_letter(file, REPLY_HEADING, "replies")
    asked = dict(_asked(adjudication, history))
    decisions, problems, tally = [], list(letter.problems), Counter[str]()
    for entry in letter.entries:
        name, answer = entry.lines.get(ID, ""), entry.lines.get(_ANSWER, "").casefold()
        try:
            if name not in asked:
                raise OffkeyError(f"This review makes no request {name}, or its verdict has changed since.")
            if answer not in (GRANTED, DENIED, AMENDED, _OPEN, _UNHEARD):
                raise OffkeyError(f"“{answer}” is not an answer. It must be {GRANTED}, {DENIED} or {AMENDED}.")
            if answer in (GRANTED, DENIED, AMENDED):
                decisions += [_answered(each, name, answer, entry, adjudication) for each in asked[name]]
            tally[answer] += 1
        except OffkeyError as error:
            problems.append(Code.UNANSWERED.problem(f"{error} The answer is left out.", file.label, entry.line))

    def is_new(decision: Decision) -> bool:
        old = adjudication.decisions.get(decision.subject.unit, {}).get(decision.subject)
        return (old.substance, old.note) != (decision.substance, decision.note) if old else bool(decision.verdict)

    summary = listed([f"{number:,} {answer}" for answer, number in tally.items()]) or "nothing"
    return Answered(list(filter(is_new, decisions)), problems, f"Read the reply: {summary}.")


def _asked(adjudication: Adjudication, history: History) -> Iterator[tuple[str, list[Decision]]]:
    """The verdicts behind each request, as they were before any reply."""
    own: dict[str, dict[Subject, Decision]] = {}
    for subject, past in history.items():
        unanswered = [each for each in past if not each.request]
        if unanswered and unanswered[-1].verdict:
            own.setdefault(subject.unit, {})[subject] = unanswered[-1]
    for unit in adjudication.with_decisions(own).units():
        yield from ((each.id, [unit.decisions[subject] for subject in each.subjects]) for each in askings(unit))


def _answered(own: Decision, request: str, answer: str, entry: Entry, adjudication: Adjudication) -> Decision:
    reason = entry.lines.get(REASON, "")
    note = " ".join(
        filter(None, [own.note, f"{answer.capitalize()}: {reason}" if reason else f"{answer.capitalize()}."])
    )
    decision = own.restated(own.who, note)._replace(request=request)
    if answer == GRANTED:
        return decision
    if answer == DENIED and own.subject.missed:
        return withdrawn(own, own.who)._replace(request=request, note=note)
    decision = decision._replace(verdict=Verdict.KEY_RIGHT, correction=None, answers={}, change=())
    if answer == DENIED:
        return decision
    unit = adjudication.unit(own.subject.unit)
    try:
        places = unit.places_of(decision._replace(change=entry.change))
    except Lost:
        raise OffkeyError("What the key says instead was left out of the reply, and is not in the text.") from None
    change = spelt_out(places, unit.index.key_claims, partial(hidden, unit.index.runs[0], is_typed=True))
    return decision._replace(verdict=Verdict.NEITHER, change=change)
