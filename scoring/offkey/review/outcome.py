"""What came of a review: each change to the key, and every run's score and rank before and after."""

from collections.abc import Sequence
from typing import NamedTuple

from offkey.files.sheets import Heading, Sheet
from offkey.model import Annotation, Progress, Row, ScoredRun, no_progress
from offkey.model.measure import score_text, score_title
from offkey.review.adjudication import Adjudication
from offkey.review.decision import Decision
from offkey.review.describing import Describer, Disclosure
from offkey.review.hearing import steps_of


class KeyChange(NamedTuple):
    old: Annotation | None
    new: Annotation | None
    decision: Decision

    @property
    def annotation(self) -> Annotation:
        return next(filter(None, (self.old, self.new)))


class Rank(NamedTuple):
    run: ScoredRun
    after: Row
    rank_before: int
    rank_after: int


def changes_sheet(
    adjudication: Adjudication, disclosure: Disclosure, progress: Progress = no_progress
) -> Sheet[KeyChange]:
    """An annotation whose links only follow another's change is not listed."""
    describer, changes = Describer(adjudication.runs[0], disclosure), []
    for unit in adjudication.units(progress=progress):
        amendment, subjects = unit.amendment, {id(ruling): subject for subject, ruling in unit.rulings.items()}
        steps = zip(amendment.places, steps_of(amendment.places, unit.index.in_key), strict=True)
        own = [KeyChange(*step, unit.decisions[subjects[id(amendment.cause_of(place))]]) for place, step in steps]
        changes += sorted(own, key=lambda each: (each.annotation.document, each.annotation.anchors))
    sites = {each.id: each.reason for each in adjudication.hearing.requests} if adjudication.hearing else {}
    headings: list[Heading[KeyChange]] = [
        Heading(adjudication.runs[0].rules.unit_noun.capitalize(), lambda each: each.decision.subject.unit),
        Heading("Offsets", lambda each: describer.offsets(each.annotation)),
        Heading("Change", lambda each: "changed" if each.old and each.new else "added" if each.new else "removed"),
        Heading("Before", lambda each: describer.whole(each.old) if each.old else ""),
        Heading("After", lambda each: describer.whole(each.new) if each.new else ""),
        Heading("Id", lambda each: each.decision.subject.id),
        Heading("Asked by", lambda each: sites.get(each.decision.subject.request, "")),
        Heading("Decided by", lambda each: each.decision.who),
        Heading("Reason", lambda each: describer.note(each.decision.note)),
    ]
    return Sheet("Changes to the key", headings, changes)


def ranks(adjudication: Adjudication, runs: Sequence[ScoredRun], progress: Progress = no_progress) -> list[Rank]:
    """Best first, against the key as amended. Equal scores share a rank."""
    after = [adjudication.what_if(run, progress) for run in runs]

    def places(rows: Sequence[Row]) -> list[int]:
        sign = 1 if not runs or runs[0].measure.higher_is_better else -1
        merits = [round(sign * row.scores[runs[0].measure.lead], 12) for row in rows]
        return [1 + sum(other > merit for other in merits) for merit in merits]

    found = map(Rank, runs, after, places([run.headline for run in runs]), places(after))
    return sorted(found, key=lambda each: (each.rank_after, each.rank_before))


def ranking_sheet(found: Sequence[Rank]) -> Sheet[Rank]:
    measure = found[0].run.measure
    lead, title = measure.lead, score_title(measure.lead)

    def figure(score: float) -> str:
        return score_text(lead, score, max(measure.places, 4))

    headings: list[Heading[Rank]] = [
        Heading("Run", lambda each: each.run.name + (" (incomplete)" if each.run.incomplete else "")),
        Heading(f"{title} before", lambda each: each.run.headline.scores[lead], figure),
        Heading(f"{title} after", lambda each: each.after.scores[lead], figure),
        Heading("Rank before", lambda each: each.rank_before, str),
        Heading("Rank after", lambda each: each.rank_after, str),
    ]
    return Sheet("Scores and ranks", headings, found, f"{measure.title}, against the key as it was and as amended.")
