"""What verdicts did that their giver may not expect: they made new differences, or they changed nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from offkey.measures.verdicts import Verdict
from offkey.model import Judgment, Progress, ScoredRun, no_progress
from offkey.model.statement import Speaker
from offkey.review.adjudication import Adjudication
from offkey.review.unit_adjudication import UnitAdjudication

NEW_DIFFERENCES = "Made differences by the verdicts"


class Aftermath(NamedTuple):
    new: list[Judgment]
    """The run's judgments that were no differences, are so against the key as amended, and have no verdict."""
    idle: list[Judgment]
    """Differences that were decided for the run, where that changes nothing in the key."""


def aftermath(adjudication: Adjudication, run: ScoredRun, progress: Progress = no_progress) -> Aftermath:
    found = Aftermath([], [])
    for unit in adjudication.units(run, progress) if run is not adjudication.hearing else ():
        for judgment in unit.still_differing(run):
            standing = unit.standing(run, judgment)
            if not (judgment.differs or standing.verdict):
                found.new.append(judgment)
            elif judgment.differs and standing.verdict is Verdict.RUN_RIGHT and is_idle(unit, judgment):
                found.idle.append(judgment)
    return found


def is_idle(unit: UnitAdjudication, judgment: Judgment) -> bool:
    subject = unit.index.subject_of(judgment)
    return subject in unit.rulings and unit.amended_by([subject]).is_empty


def why_idle(unit: UnitAdjudication, run: ScoredRun, judgment: Judgment) -> str:
    """Completes "it has no effect, as"."""
    twins = (twin for each in judgment.run for twin in unit.index.key_claims.twins.get(each.fingerprint, ()))
    wholes: Iterator[str] = (
        Speaker(run).brief(whole) for twin in twins for whole in unit.index.linked_from.get(twin, ())
    )
    if whole := next(wholes, None):
        return f"the key has this already as a part of {whole}, and a part is not scored by itself"
    return "the key says this already, or its format cannot say it"
