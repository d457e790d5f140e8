"""What a review among annotators hands over: the gold, who is behind each annotation, and a page for each annotator."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from offkey.campaigns.converting import write_entries
from offkey.campaigns.protecting import refuse_replacing_team
from offkey.campaigns.team import SENTENCE, Team, Voters
from offkey.corpus.sentences import as_one
from offkey.files.output import write_file
from offkey.files.sheets import Heading, Sheet, as_html, content_for
from offkey.files.staging import staged
from offkey.formats.format import Entry
from offkey.formats.registry import FORMATS
from offkey.model import Annotation, Code, Field, OffkeyError, Problem, Progress, no_progress
from offkey.model.annotation import format_spans
from offkey.model.wording import counted
from offkey.review.among.claims import Claim, Value
from offkey.review.among.curation import Curation
from offkey.review.among.disputes import Dispute, Sitting, Variant
from offkey.review.among.wording import Teller, decided_how
from offkey.review.exporting import Exported

Handover: TypeAlias = Literal["key", "table", "feedback"]

_CONTEXT = 60
_DEEPEST = 100
_STYLE = (
    "body{font:15px sans-serif;margin:2em}table{border-collapse:collapse}tr{border-top:1px solid #ccc}"
    "td,th{padding:.3em .8em;text-align:left;vertical-align:top}"
)


class Credit(NamedTuple):
    """One annotation, field or relation of the gold."""

    document: str
    variant: Variant
    voters: Voters
    """Who had a say."""


class Difference(NamedTuple):
    document: str
    offsets: str
    context: str
    theirs: str
    gold: str


def own_format(team: Team) -> str:
    """That of the first annotator, if it can be written."""
    name = team.sides[0].account.format
    return name if FORMATS[name].create else "records"


def export(
    curation: Curation,
    kind: Handover,
    target: Path,
    to: str | None = None,
    with_text: bool = True,
    progress: Progress = no_progress,
) -> Exported:
    refuse_replacing_team(target, curation.team)
    waiting = sum(each.is_open for each in curation.disputes(progress))
    problems: list[Problem] = []
    if kind == "key":
        if not with_text:
            raise OffkeyError("The gold holds what the annotators' files do, so the text cannot be left out of it.")
        summary, problems = _write_gold(curation, to or own_format(curation.team), target)
    elif kind == "table":
        sheet = credits_sheet(curation, with_text)
        write_file(target, content_for(sheet, target))
        summary = f"Wrote {counted(len(sheet.items), 'row')} to {target}."
    else:
        summary = _write_feedback(curation, target, with_text)
    left = f"{counted(waiting, 'dispute')} {'is' if waiting == 1 else 'are'} still open, and left out."
    return Exported(f"{summary} {left if waiting else 'Every dispute is settled.'}", problems)


def _write_gold(curation: Curation, kind: str, target: Path) -> tuple[str, list[Problem]]:
    team, entries, lost, untouched = curation.team, {}, Counter[str](), 0
    readers = [side.reader for side in team.sides if side.account.format == kind]
    for name in team.did:
        sitting = curation.sitting(name)
        # As an empty document, it would say that nothing belongs there.
        if sitting.disputes and not any(each.decision for dispute in sitting.disputes for each in dispute.variants):
            untouched += 1
            continue
        original = next((reader.originals[name] for reader in readers if name in reader.originals), None)
        entries[name] = Entry(annotations_of(team, sitting, lost), text=team.documents.get(name), original=original)
    if not entries:
        raise OffkeyError("Nothing is decided yet, so there is no gold. `offkey review accept` makes a start.")
    for side in (side for side in team.sides if side.account.format in ("brat", "records")):
        lost.update(
            {what: number for what, number in side.account.kept.items() if not re.search("member|file|document", what)}
        )
    whole = as_one(entries, "gold") if team.rules.unit_noun == SENTENCE else entries
    summary, problems = write_entries(whole, kind, target, lost)
    message = f"The gold lacks {counted(untouched, 'document')} in which nothing is decided yet."
    return summary, [*problems, *([Code.OPEN_DISPUTES.problem(message)] if untouched else [])]


def annotations_of(team: Team, sitting: Sitting, lost: Counter[str]) -> list[Annotation]:
    """The gold of one document."""
    teller = Teller(team, sitting.document)
    taken = [
        each.claim
        for dispute in sitting.disputes
        if dispute.kind != "span"
        for each in dispute.variants
        if each.is_taken
    ]
    fields: defaultdict[Claim, list[tuple[str, Value]]] = defaultdict(list)
    for claim in (*sitting.agreed, *taken):
        fields[claim.span if claim.spans else claim] += claim.fields
    made: dict[Claim, Annotation] = {}

    def annotation(claim: Claim, above: frozenset[Claim]) -> Annotation:
        if claim not in made:
            own: list[Field] = []
            for name, value in fields.get(claim, ()):
                if isinstance(value, Claim) and (value in above or value == claim or len(above) > _DEEPEST):
                    lost["link that would close a circle"] += 1
                elif value is not None:
                    own.append((name, annotation(value, above | {claim}) if isinstance(value, Claim) else value))
            words = teller.words(claim) if len(claim.spans) == 1 else None
            made[claim] = Annotation(sitting.document, claim.label, claim.spans, tuple(own), text=words)
        return made[claim]

    lost["link to what the gold does not have"] += sitting.dropped
    claims = [
        *sorted(sitting.spans, key=lambda each: (each.spans, each.label)),
        *(each for each in taken if not each.spans),
    ]
    return [annotation(each, frozenset()) for each in claims]


def credits_sheet(curation: Curation, with_text: bool) -> Sheet[Credit]:
    team, items = curation.team, []
    for name in team.did:
        sitting = curation.sitting(name)
        own = [
            Credit(name, each, dispute.voters)
            for dispute in sitting.disputes
            for each in dispute.variants
            if each.is_taken
        ]
        own += [Credit(name, Variant(claim, voters), voters) for claim, voters in sitting.agreed.items()]
        items += sorted(own, key=lambda each: (each.variant.claim.anchors[0], bool(each.variant.claim.fields)))

    def said(each: Credit) -> str:
        teller, claim = Teller(team, each.document, with_text), each.variant.claim
        return teller.claim(claim) if claim.fields else teller.words(claim) or ""

    headings: list[Heading[Credit]] = [
        Heading("document", lambda each: each.document),
        Heading("offsets", lambda each: format_spans(each.variant.claim.spans or each.variant.claim.anchors)),
        Heading("label", lambda each: each.variant.claim.label),
        Heading("annotation", said),
        Heading("votes", lambda each: each.variant.votes, str),
        Heading("voters", lambda each: each.voters.bit_count(), str),
        Heading("marked by", lambda each: ", ".join(team.named(each.variant.voters))),
        Heading("decided by", lambda each: each.variant.decision.who if each.variant.decision else ""),
        Heading("how", lambda each: decided_how(each.variant) or "undisputed"),
    ]
    return Sheet("Who is behind the gold", headings, items)


def _write_feedback(curation: Curation, target: Path, with_text: bool) -> str:
    team, used = curation.team, Counter[str]()
    settled = [each for each in curation.disputes() if not each.is_open]
    titles = ("Document", "Offsets", "Context", "You marked", "The gold has")
    headings = [Heading[Difference](title, itemgetter(at)) for at, title in enumerate(titles) if with_text or at != 2]
    with staged(target) as folder:
        folder.mkdir()
        for one, name in enumerate(team.names):
            items = list(_differences(team, settled, 1 << one, with_text))
            title, cases = (
                html.escape(f"Where {name} differed from the gold"),
                sum(each.voters >> one & 1 for each in settled),
            )
            page = (
                f"<!DOCTYPE html>\n<meta charset='utf-8'><title>{title}</title><style>{_STYLE}</style>\n"
                f"<h1>{title}</h1>\n<p>In {len(items):,} of {counted(cases, 'settled dispute')}.</p>\n"
                f"{as_html(Sheet(title, headings, items))}\n"
            )
            stem = re.sub(r"[^\w@.-]+", "_", name).strip(".")[:100] or "annotator"
            used[stem.casefold()] += 1
            ending = "" if used[stem.casefold()] == 1 else f" ({used[stem.casefold()]})"
            (folder / f"{stem}{ending}.html").write_bytes(page.encode(errors="backslashreplace"))
    return f"Wrote {counted(len(team.names), 'page')} to {target}."


def _differences(team: Team, settled: list[Dispute], one: Voters, with_text: bool) -> Iterator[Difference]:
    for dispute in (each for each in settled if each.voters & one):
        theirs, gold = (
            [each for each in dispute.variants if each.voters & one],
            [each for each in dispute.variants if each.is_taken],
        )
        if theirs != gold:
            teller, (start, end) = Teller(team, dispute.document, with_text), dispute.extent
            context = " ".join((team.text(dispute.document) or "")[max(start - _CONTEXT, 0) : end + _CONTEXT].split())
            said = ("; ".join(teller.claim(each.claim) for each in own) or "nothing" for own in (theirs, gold))
            yield Difference(dispute.document, f"{start}–{end}", context, *said)


def suggested_name(team: Team, kind: str) -> str:
    """With the ending that makes it the kind of file that the project is."""
    own = team.sides[0].reader.files[0].suffix if team.sides[0].account.format == kind else ""
    endings = {"table": ".tsv", "records": ".jsonl", "bioc": ".xml", "pubtator": ".txt", "conll": ".conll"}
    return "gold" + (own if own == ".json" and kind in endings else endings.get(kind, ""))
