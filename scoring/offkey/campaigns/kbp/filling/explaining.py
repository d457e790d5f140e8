"""The campaign's codes, in words."""

from collections.abc import Iterator

from offkey.campaigns.kbp.filling.judge import UNASSESSED, Judge
from offkey.measures.slots.marking import answers_of
from offkey.measures.slots.pool import Pool, merit
from offkey.model import Annotation, Judgment, Mention, Phrase, ScoredRun
from offkey.model.schemes.kbp import FILLER, ROLES, Row, is_date
from offkey.model.wording import listed

CODES = {
    "C": "correct, and not in the reference knowledge base",
    "R": "correct, but redundant with the reference knowledge base: it counts officially, and not in the diagnostic",
    "r": "redundant with an earlier response of this run, which gives the same answer: it counts as wrong",
    "X": "inexact, with too much or too little in the filler: it counts as wrong",
    "W": "wrong",
    "I": "ignored by the assessor, because its justification is too long: it counts as wrong",
    "M": "the run says NIL, but there is a filler that the reference knowledge base lacks",
    "m": "the run says NIL, but there is a filler, which the reference knowledge base has",
    "c": "the run says NIL, and no filler is known: right, but it earns nothing",
}
OFFSET_VERDICTS = {
    "C": "correct",
    "W": "wrong",
    "X": "inexact",
    "I": "ignored",
    "L": "too long",
    "S": "too short",
    "0": "not given",
}


_MOST_ANSWERS = 8


def paragraphs(judge: Judge, judgment: Judgment, run: ScoredRun) -> Iterator[Phrase]:
    pool = judge.pool(run.annotations(judgment.unit)[0], judgment.label)
    response = judge.annotator.row_of(judgment.run[0]) if judgment.run else None
    if judgment.cause == UNASSESSED and response:
        yield ("W: no assessor saw this very response, so it counts as wrong.", _nearest(response, pool))
    elif judgment.code in CODES and judgment.cause != "offsets":
        yield (f"{judgment.code}: {CODES[judgment.code]}.",)
    if judgment.code == "r" and response and (first := _first_with_same_answer(judge, judgment, run, pool)):
        yield ("The earlier response is ", Mention(f"“{first.text}”", first), ".")
    if len(documents := list(dict.fromkeys(each.document for each in judgment.key))) > 1:
        firsts = {each.document: each for each in reversed(judgment.key)}
        links = [piece for name in documents[:_MOST_ANSWERS] for piece in (", ", Mention(name, firsts[name]))]
        more = f" and {len(documents) - _MOST_ANSWERS:,} more" if len(documents) > _MOST_ANSWERS else ""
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


def _first_with_same_answer(judge: Judge, judgment: Judgment, run: ScoredRun, pool: Pool) -> Annotation | None:
    def answer(annotation: Annotation) -> int | None:
        entry = pool.entries.get(judge.matching.response(judge.annotator.row_of(annotation)))
        return entry.answer if entry else None

    hits = (each for each in run.judgments(judgment.unit) if each.label == judgment.label and each.code in ("C", "R"))
    return next((each.run[0] for each in hits if answer(each.run[0]) == answer(judgment.run[0])), None)
