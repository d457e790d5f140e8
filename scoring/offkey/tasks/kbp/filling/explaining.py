"""What the assessors made of a response, and what else they know of its slot."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from offkey.model import Annotation, Explanation, Judgment, Mention, Phrase, ScoredRun
from offkey.model.wording import listed
from offkey.tasks.kbp.filling.judge import UNASSESSED
from offkey.tasks.kbp.filling.marking import answers_of
from offkey.tasks.kbp.filling.pool import Pool, merit
from offkey.tasks.kbp.filling.words import CODES
from offkey.tasks.kbp.rows import FILLER, ROLES, Row
from offkey.tasks.kbp.slots import is_date

if TYPE_CHECKING:
    from offkey.tasks.kbp.filling.rules import FillingRules

_MOST_ANSWERS = 8


def explain(rules: FillingRules, judgment: Judgment, run: ScoredRun) -> list[Explanation]:
    pool = rules.pool(run.annotations(judgment.unit)[0], judgment.label)
    shown = next((each for each in judgment.run if each.document), judgment.first)
    title = rules.question(judgment.unit, judgment.label)
    return [Explanation(title, tuple(_paragraphs(rules, judgment, run, pool)), rules.citations(shown, run))]


def _paragraphs(rules: FillingRules, judgment: Judgment, run: ScoredRun, pool: Pool) -> Iterator[Phrase]:
    response = rules.annotator.row_of(judgment.run[0]) if judgment.run else None
    if judgment.cause == UNASSESSED and response:
        yield ("W: no assessor saw this very response, so it counts as wrong.", _nearest(response, pool))
    elif judgment.code in CODES and judgment.cause != "offsets":
        yield (f"{judgment.code}: {CODES[judgment.code]}.",)
    if judgment.code == "r" and response and (first := _first_with_same_answer(rules, judgment, run, pool)):
        yield ("The earlier response is ", Mention(f"“{first.text}”", first), ".")
    if len(documents := list(dict.fromkeys(each.document for each in judgment.key))) > 1:
        firsts = {each.document: each for each in reversed(judgment.key)}
        links = [piece for name in documents[:_MOST_ANSWERS] for piece in (", ", Mention(name, firsts[name]))]
        more = f" and {len(documents) - _MOST_ANSWERS:,} more" * (len(documents) > _MOST_ANSWERS)
        yield ("The key has this answer in ", *links[1:], f"{more}.")
    if judgment.key and _ends_late(judgment.key[0]):
        yield ("The key's filler offsets end one character late, as they do for a third of the fillers of 2013.",)
    answers = answers_of(judgment.label, pool)
    if answers and judgment.differs and not judgment.key:
        fillers = list(dict.fromkeys(f"“{pool.evidence(answer.number)[0].filler}”" for answer in answers))
        yield (f"For this slot the key has {listed(fillers, _MOST_ANSWERS)}.",)


def _ends_late(assessed: Annotation) -> bool:
    sizes = [span.end - span.start for span in assessed.spans if span.role == FILLER]
    return not is_date(assessed.label) and sizes == [len(assessed.text or "") + 1]


def _nearest(response: Row, pool: Pool) -> str:
    rows = [row for entry in pool.entries.values() for row in entry.rows]
    alike = [row for row in rows if row.filler.casefold() == response.filler.casefold()]
    if not alike:
        return ""
    row = min(alike, key=lambda row: (row.document != response.document, merit(row)))
    roles = [role for role, ours, theirs in zip(ROLES, row.offsets, response.offsets, strict=False) if ours != theirs]
    if row.document != response.document:
        how = "from another document"
    else:
        how = f"with other {listed(roles)} offsets" if roles else "in another letter case"
    return f" The same filler {how} was judged {row.verdict}, at line {row.line} of the key."


def _first_with_same_answer(rules: FillingRules, judgment: Judgment, run: ScoredRun, pool: Pool) -> Annotation | None:
    def answer(annotation: Annotation) -> int | None:
        entry = pool.entries.get(rules.matching.response(rules.annotator.row_of(annotation)))
        return entry.answer if entry else None

    hits = (each for each in run.judgments(judgment.unit) if each.label == judgment.label and each.code in ("C", "R"))
    return next((each.run[0] for each in hits if answer(each.run[0]) == answer(judgment.run[0])), None)
