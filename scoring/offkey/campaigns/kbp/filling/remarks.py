"""What SFScore's report says beside the scores, and what it leaves unsaid."""

from collections import Counter
from collections.abc import Iterator, Sequence

from offkey.campaigns.kbp.filling.explaining import OFFSET_VERDICTS
from offkey.campaigns.kbp.filling.judge import Judge
from offkey.campaigns.quirks import quirk_note
from offkey.measures.slots.marking import Mark, answers_of, assessment_of
from offkey.measures.slots.ways import BEST_CASE, OFFICIAL
from offkey.model import Code, Problem, ScoredRun, total
from offkey.model.schemes.kbp import ROLES, SCORABLE
from offkey.model.wording import counted, listed

_COUNTED_CODES = {
    "C": "correct",
    "R": "in the knowledge base",
    "r": "repeated",
    "X": "inexact",
    "W": "wrong",
    "I": "too long",
}


def remarks(judge: Judge, run: ScoredRun) -> Iterator[Problem]:
    marks = [mark for unit in run.units for mark in judge.official_marks(unit, *run.annotations(unit))]
    for message in filter(None, [_unassessed(run, marks), _codes(marks), _offsets(marks), _surplus(marks)]):
        yield Code.ASSESSMENTS.problem(message, run.side.path)
    if not judge.scope.is_listed:
        yield from _slots_left_out(judge, run)


def _unassessed(run: ScoredRun, marks: Sequence[Mark]) -> str:
    number = sum(mark.is_unassessed for mark in marks)
    if not number:
        return ""
    low, high = (
        run.rules.measure(way.name).row(total(run.tally(unit)[way.name] for unit in run.units)).f1
        for way in (OFFICIAL, BEST_CASE)
    )
    return (
        f"The run has {counted(number, 'unassessed response')}, counted as wrong, as SFScore counts them. "
        f"Once they are assessed, the official F1 could be anything from {low:.3f} to {high:.3f}."
    )


def _codes(marks: Sequence[Mark]) -> str:
    codes = Counter(mark.code for mark in marks if mark.entry)
    parts = [f"{codes[code]:,} {words} ({code})" for code, words in _COUNTED_CODES.items() if codes[code]]
    return f"The assessed responses: {listed(parts, 6)}." if parts else ""


def _offsets(marks: Sequence[Mark]) -> str:
    assessments = [assessment_of(mark.response, mark.entry) for mark in marks if mark.response and mark.entry]
    sentences = []
    for column, role in enumerate(ROLES[:3]):
        verdicts = Counter(row.offset_verdicts[column] for row in assessments)
        parts = [f"{number:,} {OFFSET_VERDICTS.get(code, code)}" for code, number in verdicts.most_common()]
        sentences.append(f"{role.capitalize()}: {', '.join(parts)}.")
    return (
        " ".join(["The judgments of their offsets, which no official score uses (our reading).", *sentences])
        if assessments
        else ""
    )


def _surplus(marks: Sequence[Mark]) -> str:
    number = sum(mark.code in ("C", "R") and mark.answer is None for mark in marks)
    if not number:
        return ""
    return (
        f"SFScore merges classes incompletely under lenient matching. Here that credits {counted(number, 'response')} "
        "for an answer that the key counts once and the run already has, so recall is too high."
    )


def _slots_left_out(judge: Judge, run: ScoredRun) -> list[Problem]:
    if run.measure.name != OFFICIAL.name:
        return []
    whole = len(run.units) == len(list(run.rules.scored_units(run.key, run.side)))
    lost = 0
    for query in run.key.units if whole else run.units:
        key, responses = run.annotations(query)
        scored = judge.scope.of(query, (row.slot for row in judge.annotator.view(responses).rows))
        pools = judge.pools(key)[0]
        lost += sum(len(answers_of(slot, pools[slot])) for slot in (pools.keys() & SCORABLE) - scored)
    counts = run.headline.counts
    quirk = f"With no --slots, a slot that the run leaves out costs nothing. Those hold {counted(lost, 'answer')}."
    return quirk_note(run, quirk, counts._replace(key=counts.key + lost), "With them")
