"""A review, as lines for people and as records for programs."""

from collections.abc import Sequence

from offkey.cli.printing import print_line, print_table
from offkey.cli.score_output import print_headline, print_what_if
from offkey.model import Evaluation
from offkey.model.records import Record, row_record
from offkey.review.adjudication import Adjudication
from offkey.review.decision import STATUSES, Decision
from offkey.review.describing import progress_text, said
from offkey.review.effort import effort_on
from offkey.review.review_file import ReviewFile


def print_summary(adjudication: Adjudication) -> None:
    for run in adjudication.runs:
        print_line(f"{run.name}: {progress_text(adjudication.tally(run))}")
        print_headline(run)
        if any(adjudication.decisions.values()):
            print_what_if(run, adjudication.what_if(run))


def print_review(review: ReviewFile, adjudication: Adjudication) -> None:
    print_summary(adjudication)
    for run in adjudication.runs:
        if (effort := effort_on(run, review.history(), adjudication)).seconds:
            print_line(f"{run.name}: {effort}")
    _print_decisions("In conflict", [each for each in review.current() if each.rivals], adjudication)
    _print_decisions("Added, as both sides missed them", adjudication.additions(), adjudication)
    _print_decisions("Kept from an earlier run", adjudication.outlasting(), adjudication)
    _print_decisions("No longer applying", adjudication.lapsed(), adjudication)


def review_record(review: ReviewFile, evaluation: Evaluation, adjudication: Adjudication) -> Record:
    runs = [
        {
            "name": run.name,
            "headline": row_record(run.headline),
            "what_if": row_record(adjudication.what_if(run)),
            "differences": {str(status): tally[status] for status in STATUSES},
            "effort": effort_on(run, review.history(), adjudication)._asdict(),
        }
        for run in evaluation.runs
        for tally in [adjudication.tally(run)]
    ]
    verdicts = verdict_records(review, adjudication)
    return {"task": evaluation.task, "signature": evaluation.signature, "runs": runs, "verdicts": verdicts}


def verdict_records(review: ReviewFile, adjudication: Adjudication) -> list[Record]:
    lapsed = {decision.subject for decision in adjudication.lapsed()}
    return [
        {
            "id": _id(decision, adjudication),
            "unit": decision.subject.unit,
            "document": decision.document or None,
            "label": decision.label,
            "offsets": decision.offsets,
            "verdict": str(decision.status),
            "note": decision.note,
            "who": decision.who,
            "time": decision.time.isoformat(),
            "applies": decision.subject not in lapsed,
        }
        for decision in review.current()
    ]


def _id(decision: Decision, adjudication: Adjudication) -> str:
    """That of its judgment, if there is one."""
    subject = decision.subject
    if "-" in "".join(subject.key + subject.run):
        for run in adjudication.runs:
            for judgment in run.judgments(subject.unit):
                if adjudication.index(subject.unit).subject_of(judgment) == subject:
                    return run.id_of(judgment)
    return subject.id


def _print_decisions(title: str, decisions: Sequence[Decision], adjudication: Adjudication) -> None:
    if not decisions:
        return
    print_line()
    print_line(f"{title} ({len(decisions):,}):")
    rows = (
        [
            _id(each, adjudication),
            each.subject.unit,
            each.offsets,
            each.label,
            "; ".join(map(said, each.rivals or [each])),
        ]
        for each in decisions
    )
    print_table(["Id", adjudication.runs[0].rules.unit_noun.capitalize(), "Offsets", "Label", "Verdict"], rows, "<<<<<")
