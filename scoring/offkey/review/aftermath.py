"""What verdicts did that their giver may not expect: they made new differences, or they changed nothing."""

from collections.abc import Iterator

from offkey.measures.verdicts import Verdict
from offkey.model import Judgment, Progress, ScoredRun, no_progress
from offkey.model.statement import Speaker
from offkey.review.adjudication import Adjudication
from offkey.review.unit_adjudication import UnitAdjudication

NEW_DIFFERENCES = "Made differences by the verdicts"


def new_differences(adjudication: Adjudication, run: ScoredRun, progress: Progress = no_progress) -> list[Judgment]:
    """The run's judgments that were no differences, are so against the key as amended, and have no verdict."""
    return [
        judgment
        for unit in (adjudication.units(run, progress) if run is not adjudication.hearing else ())
        if unit.may_make_differences(run)
        for judgment in unit.still_differing(run)
        if not (judgment.differs or unit.standing(run, judgment).verdict)
    ]


def without_effect(adjudication: Adjudication, run: ScoredRun) -> list[Judgment]:
    """Differences that were decided for the run, where that changes nothing in the key."""
    return [
        judgment
        for unit in adjudication.units(run)
        for judgment in unit.still_differing(run)
        if judgment.differs and unit.standing(run, judgment).verdict is Verdict.RUN_RIGHT and is_idle(unit, judgment)
    ]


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
