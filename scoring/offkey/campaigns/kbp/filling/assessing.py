"""Adjudication: a verdict on a response becomes a row of the assessments."""

import zlib
from collections.abc import Sequence

from offkey.campaigns.kbp.filling.judge import UNASSESSED, Judge
from offkey.formats.kbp.annotations import Origin
from offkey.measures.slots.pool import RIGHT, Pool
from offkey.measures.verdicts import NO_EDITS, Choice, Question, Ruling, Verdict, VerdictPolicy
from offkey.model import Annotation, Edits, Judgment, ScoredRun
from offkey.model.schemes.kbp import Row

JUDGMENT, CLASS, NEW = "judgment", "class", "new"

_FOR_THE_RUN = (Verdict.RUN_RIGHT, Verdict.BOTH)
_RIGHT = (Choice("C", "Correct"), Choice("R", "Correct, and already in the knowledge base"))
_WRONG = (Choice("W", "Wrong"), Choice("X", "Inexact"), Choice("I", "Justification too long"))
_OFFSET_VERDICTS = {"C": "CCC", "R": "CCC", "X": "XCC", "W": "WWW", "I": "III"}


class Assessing(VerdictPolicy):
    task_name = "SF"
    holds_alternatives = True
    takes_corrections = False

    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def questions(self, judgment: Judgment, verdict: Verdict, run: ScoredRun) -> Sequence[Question]:
        response = self._response(judgment.run)
        if response is None:
            return ()
        is_unassessed = judgment.cause == UNASSESSED
        if verdict is Verdict.NEITHER or (verdict is Verdict.KEY_RIGHT and is_unassessed):
            return [Question(JUDGMENT, "Judgment", _WRONG, "W")]
        if verdict not in _FOR_THE_RUN or judgment.code in RIGHT:
            return ()
        pool = self._judge.pool(run.annotations(judgment.unit)[0], judgment.label)
        choices = {str(number): row.filler for number, row in _classes(pool).items()}
        for other in run.judgments(judgment.unit):
            alike = other.cause == UNASSESSED and other.label == judgment.label and self._response(other.run)
            if alike and _new_class(alike.filler) != _new_class(response.filler):
                choices.setdefault(str(_new_class(alike.filler)), f"{alike.filler} (unassessed)")
        classes = [Choice(NEW, "A new answer"), *(Choice(value, f"Same as {name}") for value, name in choices.items())]
        known = None if judgment.code == "r" else _same_filler(response, pool)
        return [
            Question(JUDGMENT, "Judgment", _RIGHT, known.verdict if known else "C"),
            Question(CLASS, "Equivalence class", tuple(classes), str(known.answer) if known else NEW, is_open=True),
        ]

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        response = self._response(ruling.run)
        pools, view = self._judge.pools(key)
        pool = pools.get((ruling.key or ruling.run)[0].label) if ruling.key or ruling.run else None
        pool = pool or self._judge.pool((), "")
        if response is None:
            if not ruling.key or ruling.verdict not in (Verdict.RUN_RIGHT, Verdict.NEITHER):
                return NO_EDITS
            return Edits({view.annotation(row): self._assessed(row, "W", 0) for row in self._class_of(ruling, pool)})
        entry = pool.entries.get(self._judge.matching.response(response))
        given = ruling.answers.get(JUDGMENT, "").upper()
        if ruling.verdict in _FOR_THE_RUN and not (ruling.key and entry):
            verdict, answer = _rightly(response, given, ruling.answers.get(CLASS), pool)
        elif ruling.verdict is Verdict.NEITHER or entry is None:
            verdict, answer = given if given in ("X", "I") else "W", 0
        else:
            return NO_EDITS
        if entry is None:
            return Edits({}, [(ruling.unit, self._assessed(response, verdict, answer))])
        return Edits({view.annotation(row): self._assessed(row, verdict, answer) for row in entry.rows})

    def _response(self, run: Sequence[Annotation]) -> Row | None:
        return self._judge.annotator.row_of(run[0]) if run and run[0].document else None

    def _class_of(self, ruling: Ruling, pool: Pool) -> list[Row]:
        """Every row that gives a missed answer, not only those that were shown."""
        shown = [self._judge.annotator.row_of(annotation) for annotation in ruling.key]
        answers = {row.answer for row in shown} - {0}
        return [row for row in pool.right_rows[None] if row.answer in answers or row in shown]

    def _assessed(self, row: Row, verdict: str, answer: int) -> Annotation:
        offsets = [code if cell else "0" for code, cell in zip(_OFFSET_VERDICTS[verdict], row.offsets, strict=True)]
        kept = row.verdict in RIGHT and verdict in RIGHT
        changed = Row(
            None,
            row.query,
            row.slot,
            row.document,
            filler=row.filler,
            offsets=row.offsets,
            verdict=verdict,
            offset_verdicts=offsets,
            answer=answer,
        )
        changed = changed._replace(offset_verdicts=row.offset_verdicts) if kept else changed
        return self._judge.annotator.annotate(changed, Origin())


def _classes(pool: Pool) -> dict[int, Row]:
    """Each class, with its best row."""
    classes: dict[int, Row] = {}
    for row in pool.right_rows[None]:
        if row.answer:
            classes.setdefault(row.answer, row)
    return dict(sorted(classes.items()))


def _same_filler(response: Row, pool: Pool) -> Row | None:
    filler = response.filler.casefold()
    return next((row for row in pool.right_rows[None] if row.answer and row.filler.casefold() == filler), None)


def _rightly(response: Row, verdict: str, named: str | None, pool: Pool) -> tuple[str, int]:
    """The judgment and class of a right response."""
    if named is None and (known := _same_filler(response, pool)):
        answer = known.answer
    elif named and named.isdecimal() and len(named) < 10 and int(named):
        answer = int(named)
    else:
        answer = _new_class(response.filler if named in (None, "", "0", NEW) else str(named))
    # A class that is judged both C and R would count twice in recall, so the key's judgment of it stands.
    classes = _classes(pool)
    return classes[answer].verdict if answer in classes else "R" if verdict == "R" else "C", answer


def _new_class(name: str) -> int:
    """Verdicts are applied one by one and merged across reviewers, so the number follows from the filler alone."""
    return 100_000 + zlib.crc32(name.casefold().encode(errors="replace")) % 900_000
