"""Arranging one document's scored expressions as judgments."""

from collections.abc import Iterator
from dataclasses import replace

from offkey.measures import near_misses
from offkey.measures.intervals.comparison import Comparison, Credit, share
from offkey.measures.intervals.expression import Expression, Status
from offkey.model import NOTHING, Counts, Judgment, Outcome, Part

PARTIAL, ELSEWHERE = "partial overlap", "another time"

# Weighing every pair is quadratic. An expression with more partners is paired by place and fields instead.
_MOST_WEIGHED = 20


def judgments(unit: str, comparison: Comparison) -> Iterator[Judgment]:
    """Pairing the closest only arranges them: each expression keeps the score that it has against all."""
    keys, runs = dict(comparison.key), dict(comparison.run)
    pairs = [
        (key.expression, runs[partner].expression)
        for key in keys.values()
        if len(key.partners) <= _MOST_WEIGHED
        for partner in key.partners
    ]
    for ours, theirs in sorted(pairs, key=_unlikeness):
        if ours.annotation in keys and theirs.annotation in runs:
            yield _judge_pair(unit, keys.pop(ours.annotation), runs.pop(theirs.annotation))
    crowded = [(each,) for each, credit in keys.items() if len(credit.partners) > _MOST_WEIGHED]
    free = [(each,) for each, credit in runs.items() if credit.partners]
    for (key,), (run,) in near_misses.pair_near_misses(crowded, free, near_misses.Comparison())[0]:
        yield _judge_pair(unit, keys.pop(key), runs.pop(run))
    yield from (_judge_alone(unit, credit, is_key=True) for credit in keys.values())
    yield from (_judge_alone(unit, credit, is_key=False) for credit in runs.values())


def _unlikeness(pair: tuple[Expression, Expression]) -> tuple[float, int, str, str]:
    key, run = pair
    ours, theirs = key.annotation, run.annotation
    shared = share(key, run.intervals) + share(run, key.intervals)
    return -shared, abs(ours.spans[0].start - theirs.spans[0].start), ours.fingerprint, theirs.fingerprint


def _judge_pair(unit: str, key: Credit, run: Credit) -> Judgment:
    sides, counts = ((key.expression.annotation,), (run.expression.annotation,)), Counts(1, 1, key.score, run.score)
    if key.score >= 1 and run.score >= 1:
        return Judgment(unit, Outcome.TP, *sides, counts, reason="the intervals agree")
    if min(key.expression.size, run.expression.size) <= 0:
        cause, reason = ELSEWHERE, "an interval is empty or reversed"
    elif not (key.score or run.score):
        cause, reason = ELSEWHERE, "the intervals do not overlap"
    elif max(key.score, run.score) >= 1:
        cause, reason = PARTIAL, f"the run's interval is too {'long' if key.score >= 1 else 'short'}"
    else:
        cause, reason = PARTIAL, "the intervals overlap in part"
    return Judgment(unit, Outcome.NEAR_MISS, *sides, counts, cause, reason)


def _judge_alone(unit: str, credit: Credit, is_key: bool) -> Judgment:
    (annotation, status, _, reason), score = credit.expression, credit.score
    key, run = ((annotation,), ()) if is_key else ((), (annotation,))
    if status is not Status.SCORED:
        return Judgment(unit, Outcome.IGNORED, key, run, NOTHING, cause=status.value, reason=reason)
    counts = Counts(key=1, key_hits=score) if is_key else Counts(run=1, run_hits=score)
    lone = Judgment.missed(unit, key, counts) if is_key else Judgment.spurious(unit, run, counts)
    if not credit.partners:
        return lone
    # Its partners are each paired with an expression that suits them better.
    parts = (Part("scored against", key or credit.partners, run or credit.partners, agrees=True),)
    if score >= 1:
        reason = "one of several here, and it is shared in full"
        return replace(lone, outcome=Outcome.TP, cause="", reason=reason, parts=parts)
    why, extent = (PARTIAL, "overlaps in part") if score else (ELSEWHERE, "does not overlap")
    return replace(lone, cause=why, reason=f"one of several here, and it {extent}", parts=parts)
