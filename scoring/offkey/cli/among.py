"""The commands of `offkey review` for a review among annotators."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

import click

from offkey.campaigns.team import read_team
from offkey.cli.options import (
    format_option,
    input_options,
    team_from,
    with_wildcards_expanded,
)
from offkey.cli.printing import print_json, print_line, print_table, print_tsv, progress_line, report_briefly
from offkey.model import Code, Inputs, OffkeyError, Severity, Side
from offkey.model.annotation import format_spans
from offkey.model.records import Record
from offkey.model.wording import counted, listed
from offkey.review.among import gold
from offkey.review.among.claims import Claim
from offkey.review.among.curation import Curation, Rule, tally
from offkey.review.among.disputes import Dispute, Variant
from offkey.review.among.wording import Teller, decided_how, dispute_id, state_of, variant_id
from offkey.review.corrections import parse_spans
from offkey.review.decision import Decision, login_name
from offkey.review.log import Decisions
from offkey.review.opening import located, overridden
from offkey.review.review_file import WAIT_MS, ReviewFile
from offkey.review.sources import Sources

review_argument = click.argument("path", metavar="REVIEW", type=click.Path(path_type=Path))
by_option = click.option("--by", "who", metavar="NAME", default=login_name, help="Who decided. Else your login name.")


@click.command("among")
@review_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, callback=with_wildcards_expanded)
@input_options
def among(path: Path, paths: tuple[str, ...], **given: Any) -> int:
    """Start a review among annotators, with no key. The paths are as for `offkey agree`.

    Given such a review that exists, it takes these paths from now on, as when someone joins. Decisions stay.
    """
    inputs = team_from(paths, given)
    if not path.exists():
        curation = _curation(inputs, {})
        ReviewFile.create(path, Sources.of_team(curation.team).hashed()).close()
        print_line(f"Started {path}.")
    else:
        with ReviewFile(path) as review:
            _refuse_other_kind(review)
            review.claim(WAIT_MS)
            curation = _curation(
                overridden(review.sources.to_load()._replace(run_formats={}), inputs), review.decisions
            )
            review.save_sources(Sources.of_team(curation.team).hashed())
    _print_progress(curation)
    return report_briefly(curation.team.problems, "agree")


@click.command("accept")
@review_argument
@click.argument("rule", metavar="unanimous|majority|single", type=click.Choice(get_args(Rule), case_sensitive=False))
@by_option
def accept(path: Path, rule: Rule, who: str) -> int:
    """Among annotators: accept what all marked, or what most did, as one step.

    A tie stays open, and so does whatever was decided by hand. `single` accepts the documents that only one did.
    """
    with _opened(path, to_write=True) as (review, curation):
        with progress_line() as progress:
            decisions = curation.accept(rule, who, progress)
        return _record(review, curation, decisions, who)


@click.command("settle")
@review_argument
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option("--label", metavar="LABEL", default="", help="A correction: the right label.")
@click.option("--span", metavar="START-END", default="", help="A correction: the right offsets, in characters.")
@click.option("--note", metavar="TEXT", default="", help="Why.")
@by_option
def settle(path: Path, ids: tuple[str, ...], label: str, span: str, note: str, who: str) -> int:
    """Among annotators: take these variants, and reject their rivals.

    The ids are those of `offkey review disputes`. A dispute's own id says that nothing belongs there.
    """
    with _opened(path, to_write=True) as (review, curation):
        unknown, decisions = {each.lower() for each in ids}, list[Decision]()
        for dispute in curation.disputes():
            taken = {name: each.claim for each in dispute.variants if (name := variant_id(dispute, each)) in unknown}
            if taken or dispute_id(dispute) in unknown:
                unknown -= {*taken, dispute_id(dispute)}
                claims = (
                    [_corrected(dispute, taken.values(), label, span, curation.team.text(dispute.document))]
                    if label or span
                    else taken.values()
                )
                decisions += curation.settle(dispute, claims, who, note)
        if unknown:
            message = f"No dispute or variant has the id {listed(sorted(unknown))}. Nothing was recorded."
            raise OffkeyError(message, str(path))
        return _record(review, curation, decisions, who)


def _corrected(dispute: Dispute, taken: Iterable[Claim], label: str, span: str, text: str | None) -> Claim:
    if dispute.kind != "span":
        raise OffkeyError("--label and --span correct a span, and this dispute is about a field or a relation.")
    base = next(iter(taken), dispute.variants[0].claim)
    return Claim(label.strip() or base.label, parse_spans(span, Side("", {}), text) if span else base.spans)


@click.command("disputes")
@review_argument
@click.option("--all", "is_all", is_flag=True, help="Also those that are settled.")
@format_option
def disputes(path: Path, is_all: bool, output_format: str) -> int:
    """Among annotators: list the open disputes, with their variants and votes."""
    with _opened(path) as (_, curation):
        records = [_dispute_record(curation, each) for each in curation.disputes() if is_all or each.is_open]
    lines = [
        {"dispute": each["id"], "document": each["document"], **variant, "annotators": ", ".join(variant["annotators"])}
        for each in records
        for variant in each["variants"]
    ]
    if output_format == "json":
        print_json({"annotators": curation.team.names, "disputes": records})
    elif output_format == "tsv":
        print_tsv(lines)
    else:
        names = ("dispute", "id", "document", "offsets", "statement", "annotators", "state")
        print_table(
            ["Dispute", "Variant", "Document", "Offsets", "Marked", "By", "State"],
            ([each[n] for n in names] for each in lines),
            "<" * 7,
        )
    return _finish(curation)


def _dispute_record(curation: Curation, dispute: Dispute) -> Record:
    team, teller = curation.team, Teller(curation.team, dispute.document)

    def record(variant: Variant) -> Record:
        claim = variant.claim
        return {
            "id": variant_id(dispute, variant),
            "label": claim.label,
            "offsets": format_spans(claim.spans or claim.anchors),
            "statement": teller.claim(claim),
            "annotators": team.named(variant.voters),
            "state": state_of(variant),
            "how": decided_how(variant),
        }

    return {
        "id": dispute_id(dispute),
        "document": dispute.document,
        "kind": dispute.kind,
        "open": dispute.is_open,
        "voters": team.named(dispute.voters),
        "variants": list(map(record, dispute.variants)),
    }


def is_among(path: Path) -> bool:
    return ReviewFile.sources_of(path).is_among


def show(path: Path, output_format: str) -> int:
    with _opened(path) as (_, curation):
        spans = sum(len(curation.sitting(name).spans) for name in curation.team.did)
        record = {"documents": len(curation.team.did), **tally(curation.disputes()), "gold_spans": spans}
    if output_format == "json":
        print_json({"annotators": curation.team.names, **record})
    elif output_format == "tsv":
        print_tsv([record])
    else:
        _print_progress(curation)
    return _finish(curation)


def export(path: Path, kind: str, target: Path | None, to: str | None, with_text: bool) -> int:
    if kind not in get_args(gold.Handover):
        raise OffkeyError(f"A review among annotators exports {listed(get_args(gold.Handover))}.", str(path))
    if target is None:
        raise OffkeyError(f"Say where to write the {kind}, with -o OUT.")
    with _opened(path) as (_, curation), progress_line() as progress:
        written = gold.export(curation, kind, target, to, with_text, progress)  # type: ignore[arg-type]
    print_line(written.summary)
    return max(report_briefly(written.problems), _finish(curation))


@contextmanager
def _opened(path: Path, to_write: bool = False) -> Iterator[tuple[ReviewFile, Curation]]:
    with ReviewFile(path) as review:
        _refuse_other_kind(review)
        if to_write:
            review.claim(WAIT_MS)
        yield review, _curation(located(review.path, review.sources).to_load(), review.decisions)


def _refuse_other_kind(review: ReviewFile) -> None:
    if not review.sources.is_among:
        raise OffkeyError("This is a review of runs against a key, not among annotators.", str(review.path))


def _curation(inputs: Inputs, decisions: Decisions) -> Curation:
    with progress_line() as progress:
        return Curation(read_team(inputs, progress), decisions)


def _record(review: ReviewFile, curation: Curation, decisions: Sequence[Decision], who: str) -> int:
    review.record(decisions, who)
    curation.follow(review.decisions)
    taken = sum(each.correction is not None for each in decisions)
    print_line(f"Took {counted(taken, 'variant')}, and rejected {len(decisions) - taken:,}.")
    _print_progress(curation)
    return _finish(curation)


def _print_progress(curation: Curation) -> None:
    team, states = curation.team, tally(curation.disputes())
    print_line(
        f"{counted(len(team.names), 'annotator')} ({listed(team.names, 8)}), {counted(len(team.did), 'document')}."
    )
    print_line(f"Disputes: {states['open']:,} open, {states['settled']:,} settled.")


def _finish(curation: Curation) -> int:
    """`among` has given the warnings already, but errors make the gold incomplete."""
    problems = [each for each in curation.team.problems if each.severity is Severity.ERROR]
    if lapsed := len(curation.lapsed()):
        message = f"The review keeps {counted(lapsed, 'decision')} on documents that nobody has now."
        problems.append(Code.LAPSED.problem(message))
    return report_briefly(problems, "agree")


COMMANDS = (among, accept, settle, disputes)
