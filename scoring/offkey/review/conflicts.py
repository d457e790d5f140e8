"""A verdict is never at odds with another: two that would be become a conflict, which waits for a person."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from offkey.review.adjudication import Adjudication
from offkey.review.clashes import clashes
from offkey.review.decision import UNDECIDED, Decision, Subject, now


def positions(decisions: Iterable[Decision]) -> list[Decision]:
    """The verdicts in some decisions and conflicts, each once."""
    found: list[Decision] = []
    for decision in decisions:
        found += [each for each in decision.rivals or [decision] if each not in found]
    return found


def conflict(about: Decision, rivals: Iterable[Decision], who: str) -> Decision:
    place = about.document, about.label, about.offsets
    return Decision(about.subject, None, who, now(), *place, rivals=tuple(positions(rivals)))


def with_conflicts(adjudication: Adjudication, decisions: Sequence[Decision], who: str) -> list[Decision]:
    """The decisions to record, and after them a conflict in place of each verdict that would be at odds."""

    def is_meant(one: Decision, other: Decision, is_strict: bool) -> bool:
        before = adjudication.decisions.get(one.subject.unit, {}).get(one.subject)
        if before and before.substance == one.substance:
            return True
        was_shown = before and any(each.subject == other.subject for each in before.rivals)
        # A verdict on a new version of a run takes the place of one on the old.
        is_outdated = not adjudication.unit(other.subject.unit).is_at_hand(other.subject)
        return is_outdated or (bool(was_shown) and not is_strict)

    return [*decisions, *conflicts_among(_after(adjudication, decisions), decisions, is_meant, who)]


def conflicts_among(
    adjudication: Adjudication, new: Iterable[Decision], is_meant: Callable[[Decision, Decision, bool], bool], who: str
) -> list[Decision]:
    """`new` are among the adjudication's decisions."""
    rivals: defaultdict[Subject, list[Decision]] = defaultdict(list)
    for one, other, is_strict in at_odds(adjudication, new):
        if not is_meant(one, other, is_strict):
            rivals[one.subject] += [one, other]
            rivals[other.subject] += [other, one]
    return [conflict(own[0], own, who) for own in rivals.values()]


def at_odds(adjudication: Adjudication, new: Iterable[Decision]) -> Iterator[tuple[Decision, Decision, bool]]:
    by_unit = defaultdict(list)
    for decision in new:
        by_unit[decision.subject.unit].append(decision.subject)
    for name, subjects in by_unit.items():
        if len(adjudication.decisions.get(name, ())) > 1 and adjudication.covers(name):
            unit = adjudication.unit(name)
            if own := unit.footprints(subjects):
                for one, other, is_strict in clashes(own, unit.footprints(unit.decisions), adjudication.habits):
                    yield unit.decisions[one], unit.decisions[other], is_strict


def _after(adjudication: Adjudication, decisions: Sequence[Decision]) -> Adjudication:
    touched: dict[str, dict[Subject, Decision]] = {}
    for decision in decisions:
        unit = decision.subject.unit
        if unit not in touched:
            touched[unit] = dict(adjudication.decisions.get(unit, {}))
        touched[unit].pop(decision.subject, None)
        if decision.status != UNDECIDED:
            touched[unit][decision.subject] = decision
    return adjudication.with_decisions({**adjudication.decisions, **touched})
