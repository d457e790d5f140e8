"""The organiser's side of adjudication: sites' requests, listed against the key as a run's judgments are."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Final, NamedTuple

from offkey.campaigns.loading import load, with_lone_input_placed
from offkey.corpus.request import USUAL_PLAN, Plan
from offkey.files.reviews import REQUESTS_HEADING, is_requests
from offkey.files.source import open_source
from offkey.measures.verdicts import policy_of
from offkey.model import (
    FALSE_ALARM,
    MISS,
    NEAR_MISS,
    Annotation,
    Code,
    Evaluation,
    Explanation,
    Inputs,
    Judgment,
    Measure,
    Mention,
    OffkeyError,
    Outcome,
    Part,
    Phrase,
    Problem,
    Progress,
    ScoredRun,
    Side,
    Table,
    no_progress,
    rewrite,
)
from offkey.model.annotation import differing_fields
from offkey.model.rules import ListingRules
from offkey.model.statement import Speaker
from offkey.model.wording import listed
from offkey.review.changes import Places, Unfit, change_id, edits_of, placed, spelt_out
from offkey.review.claims import Claims
from offkey.review.clashes import Footprint, Habits, clashes
from offkey.review.corrections import Lost
from offkey.review.keeping import KnownValues, disclosed
from offkey.review.letters import REASON, SITE, TASK, Entry, read_letter

ADDITION, CHANGE, REMOVAL = "addition", "change", "removal"

_MOST_SHOWN = 12
_WITHHELD = "its words were left out, and are in neither the texts nor the runs at hand"
_UNFIT = "it is about another version of the key"


class Plea(NamedTuple):
    """One site's asking for one change."""

    site: str
    id: str
    entry: Entry
    file: str

    @property
    def reason(self) -> str:
        return self.entry.lines.get(REASON, "")


@dataclass(slots=True, eq=False, kw_only=True)
class Request(Judgment):
    """Its `key` is what the key has, and its `run` what is asked for in that place."""

    id: Final[str]
    pleas: Final[Sequence[Plea]]
    places: Final[Places]
    rivals: list["Request"] = field(default_factory=list)
    """Those that cannot be granted together with it."""

    @property
    def request(self) -> str:
        return self.id

    @property
    def sites(self) -> list[str]:
        return list(dict.fromkeys(plea.site for plea in self.pleas))


class Hearing(ScoredRun):
    def __init__(
        self,
        run: ScoredRun,
        requests: Mapping[str, Sequence[Request]],
        unheard: Sequence[tuple[Plea, str]],
        sites: Sequence[str],
        problems: Sequence[Problem],
    ) -> None:
        measure = Measure("requests", "Requests", lambda unit, key, own: requests.get(unit, ()))
        side = Side("requests", dict.fromkeys(requests, ()), problems)
        rules = _HearingRules(run.rules, measure)
        super().__init__(run.key, side, rules, measure, list(requests), run.documents)
        self.requests = [each for unit in requests for each in self.judgments(unit) if isinstance(each, Request)]
        self.unheard = unheard
        """Each with why not."""
        self.sites = sites

    def but(self, *, key: Side | None = None, side: Side | None = None, measure: str | None = None) -> ScoredRun:
        """Requests are what they are under any measure."""
        return self

    def id_of(self, judgment: Judgment) -> str:
        return judgment.request


class _HearingRules(ListingRules):
    has_own_account = True

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        assert isinstance(judgment, Request)
        speaker = Speaker(run)
        pleas: list[Phrase] = [(f"{plea.site}: {plea.reason}",) for plea in judgment.pleas]
        _, *others = steps_of(judgment.places, run.key.units.get(judgment.unit, ()))
        explanations = [Explanation(str(speaker.judgment(judgment)), tuple(pleas))]
        if judgment.rivals:
            contested = [judgment, *judgment.rivals[:_MOST_SHOWN]]
            rows = (
                ((each.reason,), (Mention(asked_for(each, speaker), (each.run or each.key)[0]),)) for each in contested
            )
            explanations.append(
                Explanation("Requests that contradict", table=Table(("", ""), tuple(rows), frozenset([0])))
            )
        if others:
            rest = [(f"… and {len(others) - _MOST_SHOWN:,} more.",)] if others[_MOST_SHOWN:] else []
            steps = [(step_text(*each, speaker),) for each in others[:_MOST_SHOWN]]
            explanations.append(Explanation("With it", (*steps, *rest)))
        return explanations


def steps_of(places: Places, key: Collection[Annotation]) -> list[tuple[Annotation | None, Annotation | None]]:
    """What each place says before and after, with links that lead to what the other places will say."""
    after, own = rewrite(places, lambda each: places.get(each, each)), {each for each in places if each in key}
    return [(place if place in own else None, after[place]) for place in places]


def step_text(old: Annotation | None, new: Annotation | None, speaker: Speaker) -> str:
    if old and new:
        return f"change {speaker.change(old, new)}"
    return f"add {speaker.line([new])}" if new else f"remove {speaker.brief(old)}" if old else ""


def asked_for(request: Judgment, speaker: Speaker) -> str:
    return step_text(next(iter(request.key), None), next(iter(request.run), None), speaker)


def with_requests_apart(inputs: Inputs) -> Inputs:
    """Requests may be given among the runs."""
    requests = [os.fspath(each) for each in inputs.runs if is_requests(each)]
    if not (requests or inputs.requests):
        return inputs
    runs = tuple(each for each in inputs.runs if each not in (*requests, inputs.key))
    return inputs._replace(runs=runs, requests=tuple(dict.fromkeys([*inputs.requests, *requests])))


def load_with_requests(inputs: Inputs, progress: Progress = no_progress, plan: Plan = USUAL_PLAN) -> Evaluation:
    """Requests need no run, so where none is given the key stands in for one."""
    inputs = with_requests_apart(inputs)
    if not inputs.requests:
        return load(inputs, progress, plan)
    if inputs.runs or with_lone_input_placed(inputs).key is not None:
        evaluation = load(inputs, progress, plan)
    else:
        try:
            evaluation = load(inputs._replace(runs=(inputs.key,)), progress, plan)
        except OffkeyError as error:
            raise OffkeyError(f"This key can be read only beside a run, so give one too. {error}") from None
    return replace(evaluation, hearing=heard(evaluation))


def real_runs(evaluation: Evaluation) -> Sequence[ScoredRun]:
    """Without the key, where that only stands in for one."""
    return () if evaluation.hearing and evaluation.inputs.runs == (evaluation.inputs.key,) else evaluation.runs


def task_of(evaluation: Evaluation) -> str:
    return policy_of(evaluation.rules).task_name or evaluation.task


def heard(evaluation: Evaluation) -> Hearing:
    run, problems = evaluation.runs[0], list[Problem]()
    letters = dict(_letters(evaluation, problems))
    alike: defaultdict[tuple[str, str], list[Plea]] = defaultdict(list)
    for pleas in letters.values():
        for plea in pleas:
            alike[plea.entry.unit, plea.id].append(plea)
    values, claims = KnownValues(evaluation.runs), dict[str, Claims]()
    requests: defaultdict[str, list[Request]] = defaultdict(list)
    unheard: list[tuple[Plea, str]] = []
    for (unit, _), pleas in alike.items():
        if unit not in claims:
            claims[unit] = Claims(run.key.units.get(unit, ()))
        try:
            requests[unit].append(_request(pleas, _places(pleas, claims[unit], run, values), run))
        except Lost as error:
            unheard += [(plea, _UNFIT if isinstance(error, Unfit) else _WITHHELD) for plea in pleas]
    for plea, why in unheard:
        message = f"The request {plea.id} of {plea.site} is not heard, as {why}."
        problems.append(Code.NOT_HEARD.problem(message, plea.file, plea.entry.line))
    habits = Habits(run)
    for own in requests.values():
        _find_rivals(own, run, habits)
    order = {unit: number for number, unit in enumerate(run.key.units)}
    by_unit = {unit: requests[unit] for unit in sorted(requests, key=lambda unit: order.get(unit, len(order)))}
    return Hearing(run, {unit: own for unit, own in by_unit.items() if own}, unheard, list(letters), problems)


def _letters(evaluation: Evaluation, problems: list[Problem]) -> Iterator[tuple[str, list[Plea]]]:
    """Each file is one site's. Where two give the same name, that of the file tells them apart."""
    inputs, letters = evaluation.inputs, []
    for file in (file for path in inputs.requests for file in open_source(path, encoding=inputs.encoding).files):
        try:
            letter = read_letter(file, REQUESTS_HEADING, "requests")
            if (task := letter.head.get(TASK, "")) != task_of(evaluation):
                raise OffkeyError(
                    f"These requests are for {task}, but the key is for {task_of(evaluation)}.", file.label
                )
        except OffkeyError as error:
            problems.append(error.with_consequence("The file is left out.")._replace(code=Code.NOT_HEARD))
        else:
            problems += letter.problems
            letters.append((letter.head.get(SITE) or file.name, file, letter.entries))
    if not letters:
        if not problems:
            raise OffkeyError("This holds no file of requests.", str(evaluation.inputs.requests[0]))
        raise OffkeyError(problems[0].message.removesuffix(" The file is left out."), problems[0].file)
    sites, files = Counter(site for site, _, _ in letters), Counter((site, file.name) for site, file, _ in letters)
    for number, (site, file, entries) in enumerate(letters, 1):
        name = site if sites[site] == 1 else f"{site} ({file.name if files[site, file.name] == 1 else number})"
        yield name, [Plea(name, change_id(each.unit, each.change), each, file.label) for each in entries]


def _places(pleas: Sequence[Plea], key: Claims, run: ScoredRun, values: KnownValues) -> Places:
    """One site may have sent the words that another left out."""
    first, *others = pleas
    try:
        places = placed(first.entry.change, key, run, policy_of(run.rules), values)
    except Lost:
        if not others:
            raise
        return _places(others, key, run, values)
    subject = next(iter(places), None)
    is_there = subject and places[subject] is subject and subject.fingerprint in key.twins
    if (
        not subject
        or is_there
        or change_id(first.entry.unit, spelt_out(places, key, partial(disclosed, run, True))) != first.id
    ):
        raise Unfit
    return places


def _request(pleas: Sequence[Plea], places: Places, run: ScoredRun) -> Request:
    unit = pleas[0].entry.unit
    old, new = steps_of(places, run.key.units.get(unit, ()))[0]
    parts: tuple[Part, ...] = ()
    if old and new:
        outcome, counts, cause = Outcome.NEAR_MISS, NEAR_MISS, CHANGE
        parts = tuple(Part(name, old.values(name), new.values(name)) for name in differing_fields(old, new))
    else:
        outcome, counts, cause = (Outcome.FP, FALSE_ALARM, ADDITION) if new else (Outcome.FN, MISS, REMOVAL)
    return Request(
        unit,
        outcome,
        (old,) if old else (),
        (new,) if new else (),
        counts,
        cause=cause,
        reason=listed(list(dict.fromkeys(plea.site for plea in pleas))),
        parts=parts,
        id=pleas[0].id,
        pleas=pleas,
        places=places,
    )


def _find_rivals(requests: Sequence[Request], run: ScoredRun, habits: Habits) -> None:
    key = run.key.units.get(requests[0].unit, ()) if requests else ()
    own = frozenset(key)
    footprints = {each: Footprint(edits_of(each.unit, each.places, own), frozenset(each.sites)) for each in requests}
    for one, other, _ in clashes(footprints, footprints, habits):
        one.rivals.append(other)
