"""A judgment for each trial of a segment.

The key has one annotation for a segment, labelled with its class. The run has one for each trial, labelled with the
target, with the score as its confidence. A trial that the run lacks is a rejection that gives no information.
"""

from collections.abc import Sequence

from offkey.measures.detection.cost import bits, names
from offkey.model import Annotation, Cause, Counts, Judgment, Outcome
from offkey.model.schemes.lre import ACCEPTED, OUT_OF_SET, REJECTED, is_accepted


def answers_by_target(run: Sequence[Annotation]) -> dict[str, Annotation]:
    """An ensemble can hold both decisions for a trial. Enough runs then accept it, so it is accepted."""
    answers: dict[str, Annotation] = {}
    for answer in run:
        if answer.label not in answers or is_accepted(answer):
            answers[answer.label] = answer
    return answers


def truth_of(key: Sequence[Annotation], targets: Sequence[str], is_open: bool) -> Annotation | None:
    """None for a segment that is not scored."""
    return key[0] if key and (key[0].label in targets or (is_open and key[0].label == OUT_OF_SET)) else None


def judge(
    targets: Sequence[str], is_open: bool, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]
) -> list[Judgment]:
    truth = truth_of(key, targets, is_open)
    if truth is None:
        return []
    answers = answers_by_target(run)
    return [
        _judge_trial(unit, truth, answers.get(target) or Annotation(unit, target, fields=REJECTED))
        for target in targets
    ]


def _judge_trial(unit: str, truth: Annotation, answer: Annotation) -> Judgment:
    is_target, accepted = answer.label == truth.label, answer.fields == ACCEPTED
    named = names(truth.label, is_target)
    extra = {named.trials: 1, named.bits: bits(answer.confidence or 0, is_target)}
    if accepted != is_target:
        extra[named.errors] = 1
    if is_target and accepted:
        return Judgment(unit, Outcome.TP, (truth,), (answer,), Counts(1, 1, 1, 1, extra), code="hit")
    if is_target:
        return Judgment.missed(unit, (truth,), Counts(key=1, extra=extra), "miss")
    if accepted:
        counts, reason = Counts(0, 1, 0, 0, extra), f"the segment is {truth.label}"
        return Judgment(
            unit, Outcome.FP, (), (answer,), counts, cause=Cause.SPURIOUS, reason=reason, code="false alarm"
        )
    extra["TN"] = 1
    return Judgment(unit, Outcome.TN, (), (answer,), Counts(0, 0, 0, 0, extra), reason="rightly rejected")
