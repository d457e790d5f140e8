"""What a verdict would do beyond its own judgment, said before it is given."""

from collections.abc import Iterable, Iterator

from offkey.analysis.causes import joined, mention
from offkey.measures.verdicts import Verdict
from offkey.model import Annotation, Judgment, Outcome, Phrase, ScoredRun
from offkey.review.adjudication import Adjudication
from offkey.review.aftermath import is_idle, why_idle
from offkey.review.decision import Decision, now
from offkey.review.unit_adjudication import UnitAdjudication


def consequences(adjudication: Adjudication, run: ScoredRun, judgment: Judgment) -> list[Phrase]:
    """Nothing for a judgment that neither links nor is linked to."""
    if judgment.request:
        return []
    has_links = any(each.links for each in judgment.run)
    twins = adjudication.index(judgment.unit).key_claims.twins if judgment.outcome is Outcome.FP else {}
    if not (has_links or _is_linked_to(run, judgment) or judgment.first.fingerprint in twins):
        return []
    return list(_consequences(adjudication, run, judgment))


def _is_linked_to(run: ScoredRun, judgment: Judgment) -> bool:
    own = set(judgment.key)
    key = run.annotations(judgment.unit)[0] if own else ()
    return any(value in own for annotation in key for _, value in annotation.fields)


def _consequences(adjudication: Adjudication, run: ScoredRun, judgment: Judgment) -> Iterator[Phrase]:
    def mentions(annotations: Iterable[Annotation]) -> Phrase:
        return joined([mention(run, each) for each in dict.fromkeys(annotations)])

    unit = adjudication.unit(judgment.unit)
    index, subject = unit.index, unit.index.subject_of(judgment)
    linkers = [source for old in judgment.key for source in index.linked_from.get(old, ())]
    if not judgment.differs:
        if linkers:
            yield ("Removing it from the key clears the link from ", *mentions(linkers), ".")
        return
    trial = Decision(subject, Verdict.RUN_RIGHT, "", now(), judgment.first.document)
    trial = trial._replace(scope=run.measure.scope(judgment, run.annotations(judgment.unit)[1]))
    others = {each: decision for each, decision in unit.decisions.items() if each != subject}
    imagined = UnitAdjudication(index, adjudication.policy, {**others, subject: trial}, unit.recall)
    ruling, amendment = imagined.rulings.get(subject), imagined.amendment
    if is_idle(imagined, judgment):
        yield (f"Run right has no effect, as {why_idle(imagined, run, judgment)}.",)
        return
    clauses: list[Phrase] = []
    if brought := [annotation for annotation, cause in amendment.brought.items() if cause is ruling]:
        clauses.append(("brings in ", *mentions(brought)))
    if refused := [to for each in judgment.run[:1] for _, to in each.links if to in amendment.refused]:
        clauses.append(("cannot keep its link to ", *mentions(refused), ", which was not accepted"))
    if linkers:
        clauses.append((f"{'re-points' if judgment.run else 'clears'} the key's link from ", *mentions(linkers)))
    if clauses:
        yield ("Run right ", *[piece for clause in clauses for piece in ("; ", *clause)][1:], ".")
    waiting = (each for each in index.of_run(run).dependencies.dependants(judgment) if each not in unit.standings(run))
    if dependants := [each for each in waiting if each in imagined.standings(run)]:
        yield ("A verdict here also settles ", *mentions(each.first for each in dependants), ".")
