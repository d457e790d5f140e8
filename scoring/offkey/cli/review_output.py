"""A review, as lines for people and as records for programs."""

from collections.abc import Sequence

from offkey.cli.printing import print_line, print_table
from offkey.cli.score_output import print_headline, print_what_if
from offkey.model import Evaluation
from offkey.model.records import Record, row_record
from offkey.model.statement import Speaker
from offkey.model.wording import listed
from offkey.review.adjudication import Adjudication
from offkey.review.aftermath import new_differences, why_idle, without_effect
from offkey.review.decision import STATUSES, Decision, answer_of
from offkey.review.describing import Describer, progress_text, said
from offkey.review.effort import effort_on
from offkey.review.hearing import Hearing, asked_for, real_runs
from offkey.review.outcome import ranking_sheet, ranks
from offkey.review.review_file import ReviewFile


def print_summary(evaluation: Evaluation, adjudication: Adjudication) -> None:
    if hearing := adjudication.hearing:
        rivals = sum(bool(each.rivals) for each in hearing.requests)
        print_line(f"From {listed(hearing.sites)}: {progress_text(adjudication.tally(hearing), of_requests=True)}")
        shared = sum(len(each.sites) > 1 for each in hearing.requests)
        print_line(f"{shared:,} made by several sites, {rivals:,} contradicting another.")
        if runs := real_runs(evaluation):
            sheet = ranking_sheet(ranks(adjudication, runs))
            print_table(sheet.header, sheet.rows, "".join(sheet.alignment("<", ">")))
        return
    for run in adjudication.runs:
        print_line(f"{run.name}: {progress_text(adjudication.tally(run))}")
        print_headline(run)
        if any(adjudication.decisions.values()):
            print_what_if(run, adjudication.what_if(run))


def print_what_waits(adjudication: Adjudication, most: int | None = None) -> None:
    """Conflicts, and what the verdicts did that their giver may not expect."""
    conflicts = [each for own in adjudication.decisions.values() for each in own.values() if each.rivals]
    _print_decisions("In conflict", conflicts, adjudication, most)
    for run in () if adjudication.hearing else adjudication.runs:
        new, idle = new_differences(adjudication, run), without_effect(adjudication, run)
        whose, speaker = f" of {run.name}" if adjudication.runs[1:] else "", Speaker(run)
        rows = [[run.id_of(each), each.unit, each.outcome, str(speaker.judgment(each))] for each in new[:most]]
        header = ["Id", run.rules.unit_noun.capitalize(), "Was", "Statement"]
        _print_list(f"New differences{whose} that the verdicts have made, to be decided", len(new), header, rows)
        for judgment in idle[:most]:
            why = why_idle(adjudication.unit(judgment.unit), run, judgment)
            print_line(f"The verdict on {run.id_of(judgment)} has no effect, as {why}.")


def print_review(review: ReviewFile, evaluation: Evaluation, adjudication: Adjudication) -> None:
    print_summary(evaluation, adjudication)
    for run in adjudication.runs:
        if (effort := effort_on(run, review.history(), adjudication)).seconds:
            print_line(f"{run.name}: {effort}")
    print_what_waits(adjudication)
    _print_decisions("Added, as both sides missed them", adjudication.additions(), adjudication)
    _print_decisions("Kept from an earlier run", adjudication.outlasting(), adjudication)
    _print_decisions("No longer applying", adjudication.lapsed(), adjudication)


def review_record(review: ReviewFile, evaluation: Evaluation, adjudication: Adjudication) -> Record:
    ranked = {each.run: each for each in ranks(adjudication, real_runs(evaluation))}
    runs = [
        {
            "name": run.name,
            "headline": row_record(run.headline),
            "what_if": row_record(adjudication.what_if(run)),
            "differences": {str(status): tally[status] for status in STATUSES},
            "effort": effort_on(run, review.history(), adjudication)._asdict(),
            "rank": ranked[run].rank_before,
            "what_if_rank": ranked[run].rank_after,
            "new_differences": list(map(run.id_of, new_differences(adjudication, run))),
            "without_effect": list(map(run.id_of, without_effect(adjudication, run))),
        }
        for run in real_runs(evaluation)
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


def request_records(hearing: Hearing, adjudication: Adjudication) -> list[Record]:
    """Those that contradict each other follow each other."""
    speaker, describer = Speaker(hearing), Describer(hearing)
    ordered = dict.fromkeys(each for request in hearing.requests for each in (request, *request.rivals))
    return [
        {
            "id": request.id,
            "unit": request.unit,
            "document": request.document or None,
            "offsets": describer.offsets(request.first),
            "statement": asked_for(request, speaker),
            "sites": [{"name": plea.site, "reason": plea.reason} for plea in request.pleas],
            "contradicts": [each.id for each in request.rivals],
            "answer": str(answer_of(standing.status)),
            "reason": standing.note,
        }
        for request in ordered
        for standing in [adjudication.standing(hearing, request)]
    ]


def flat_request_record(record: Record) -> Record:
    sites = "; ".join(f"{each['name']}: {each['reason']}" for each in record["sites"])
    return {**record, "sites": sites, "contradicts": " ".join(record["contradicts"])}


def print_requests(records: Sequence[Record], noun: str) -> None:
    rows = (
        [
            *(each[name] for name in ("id", "unit", "offsets", "answer")),
            ", ".join(site["name"] for site in each["sites"]),
            ", ".join(each["contradicts"]),
            each["statement"],
        ]
        for each in records
    )
    print_table(["Id", noun.capitalize(), "Offsets", "Answer", "From", "Contradicts", "Request"], rows, "<" * 7)


def _id(decision: Decision, adjudication: Adjudication) -> str:
    """That of its judgment, if there is one."""
    subject = decision.subject
    if "-" in "".join(subject.key + subject.run):
        for run in adjudication.runs:
            for judgment in run.judgments(subject.unit):
                if adjudication.index(subject.unit).subject_of(judgment) == subject:
                    return run.id_of(judgment)
    return subject.id


def _print_decisions(
    title: str, decisions: Sequence[Decision], adjudication: Adjudication, most: int | None = None
) -> None:
    def verdicts(decision: Decision) -> str:
        own = decision.rivals or [decision]
        elsewhere = [f" on {_id(each, adjudication)}" if each.subject != decision.subject else "" for each in own]
        return "; ".join(said(each) + place for each, place in zip(own, elsewhere, strict=True))

    rows = [
        [_id(each, adjudication), each.subject.unit, each.offsets, each.label, verdicts(each)]
        for each in decisions[:most]
    ]
    header = ["Id", adjudication.runs[0].rules.unit_noun.capitalize(), "Offsets", "Label", "Verdict"]
    _print_list(title, len(decisions), header, rows)


def _print_list(title: str, number: int, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if number:
        print_line()
        print_line(f"{title} ({number:,}):")
        print_table(header, rows, "<" * len(header))
    if number > len(rows):
        print_line("`offkey review show` lists them all.")
