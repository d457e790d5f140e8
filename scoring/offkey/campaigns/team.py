"""Several annotators' work on one corpus, read once."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

from offkey.campaigns.campaign import Campaign
from offkey.campaigns.loading import collector_paused, prepare
from offkey.corpus.coverage import RUN_ONLY, named_units
from offkey.corpus.presuming import with_presumptions_checked
from offkey.corpus.request import ANNOTATORS, Request
from offkey.corpus.sentences import as_documents
from offkey.model import Code, Document, Inputs, OffkeyError, Problem, Progress, Rules, Side, Span, no_progress
from offkey.model.account import kinds_text
from offkey.model.wording import counted, listed

Voters: TypeAlias = int
"""A set of annotators: a bit for each, by their place in the team."""

SENTENCE = "sentence"

_FEWEST_SHIFTED, _FURTHEST_SHIFT = 3, 200


class Place(NamedTuple):
    label: str
    spans: tuple[Span, ...]


@dataclass(eq=False)
class Team:
    campaign: Campaign
    inputs: Inputs
    request: Request
    sides: Sequence[Side]
    """One for each annotator, with the documents that they did."""
    documents: Mapping[str, Document]
    rules: Rules

    @cached_property
    def names(self) -> list[str]:
        return [side.name for side in self.sides]

    @cached_property
    def did(self) -> Mapping[str, Voters]:
        """By document."""
        did: Counter[str] = Counter()
        for number, side in enumerate(self.sides):
            did.update(dict.fromkeys(side.units, 1 << number))
        return did

    @cached_property
    def shared(self) -> list[str]:
        """The documents that at least two did."""
        return [name for name, voters in self.did.items() if voters.bit_count() > 1]

    @cached_property
    def votes(self) -> Mapping[str, Mapping[Place, Voters]]:
        """By document: who marked each span."""
        return {name: self._votes_in(name) for name in self.did}

    def text(self, document: str) -> str | None:
        return self.documents[document].text if document in self.documents else None

    def named(self, voters: Voters) -> list[str]:
        return [name for number, name in enumerate(self.names) if voters >> number & 1]

    @cached_property
    def problems(self) -> list[Problem]:
        problems = [each for side in self.sides for each in side.problems]
        unread = sum((Counter(side.account.unread) for side in self.sides), Counter[str]())
        # Each annotator's side counts the texts of the documents that only others did.
        if unread := unread - Counter({"other file": unread["other file"] * (self.campaign.annotators is not None)}):
            problems.append(Code.LEFT_OUT.problem(f"Not read: {kinds_text(unread)}."))
        if alone := [name for name, voters in self.did.items() if voters.bit_count() == 1]:
            message = (
                f"Only one annotator did {counted(len(alone), 'document')}, which no figure counts: {listed(alone)}."
            )
            problems.append(Code.NOT_SHARED.problem(message))
        for name in self.shared:
            problems += self._shifts(name)
            document = self.documents.get(name)
            if document and document.text is None and document.error:
                problems.append(document.error.with_consequence("Until then it has no part in kappa or alpha."))
        return list(dict.fromkeys(problems))

    def _votes_in(self, document: str) -> dict[Place, Voters]:
        votes: dict[tuple[str, tuple[Span, ...]], Voters] = {}
        for number, side in enumerate(self.sides):
            for claim in ((each.label, each.spans) for each in side.units.get(document, ()) if each.spans):
                votes[claim] = votes.get(claim, 0) | 1 << number
        return {Place(*claim): voters for claim, voters in votes.items()}

    def _shifts(self, document: str) -> Iterator[Problem]:
        """Copies of a text differ between machines, and then one annotator seems to agree with nobody."""
        votes = self.votes[document]
        lone = Counter(voters for voters in votes.values() if voters.bit_count() == 1)
        for one, number in lone.items():
            if number < _FEWEST_SHIFTED or number <= sum(bool(voters & one) for voters in votes.values()) / 2:
                continue
            theirs = {place for place, voters in votes.items() if voters & ~one}
            own = [place for place, voters in votes.items() if voters == one][:_FURTHEST_SHIFT]
            starts: dict[tuple[str, int], list[int]] = {}
            for label, ((start, end, _), *_) in theirs:
                starts.setdefault((label, end - start), []).append(start)
            gaps = (
                start - other for label, ((start, end, _), *_) in own for other in starts.get((label, end - start), ())
            )
            for shift, fitting in Counter(gap for gap in gaps if 0 < abs(gap) <= _FURTHEST_SHIFT).most_common(1):
                if fitting >= max(_FEWEST_SHIFTED, len(own) / 2):
                    where = f"{abs(shift)} {'after' if shift > 0 else 'before'} the others'"
                    message = (
                        f"{fitting:,} spans of {self.named(one)[0]} stand {where}, as if in another copy of the text. "
                        "They count as disagreements."
                    )
                    yield Code.OFFSET_FAULT.problem(message, document=document)


def prepare_team(inputs: Inputs, progress: Progress = no_progress) -> tuple[Campaign, Request]:
    runs = inputs._replace(key=None, runs=tuple(inputs.team), team=())
    named = inputs.key_format or next(iter(inputs.run_formats.values()), None)
    return prepare(
        runs.with_run_format(named) if named and len(inputs.run_formats) < len(inputs.team) else runs, progress
    )


def read_team(inputs: Inputs, progress: Progress = no_progress) -> Team:
    campaign, request = prepare_team(inputs, progress)
    if campaign.team is None:
        raise OffkeyError(f"Annotators' work is adjudicated as spans or as Anafora, and this is {campaign.title}.")
    with collector_paused():
        reading = campaign.team(request)
    files = [file for source in request.sources for file in source.files]
    sides = [with_presumptions_checked(side, files) for side in reading.runs]
    documents = reading.documents
    if reading.rules.unit_noun == SENTENCE:
        sides, documents = as_documents(sides, next(iter(documents.values())))
    every = dict.fromkeys(unit for side in sides for unit in side.units)
    if (wanted := named_units(inputs, every)) not in ((), RUN_ONLY):
        if unknown := [name for name in wanted if name not in every]:
            raise OffkeyError(f"--documents names {listed(unknown)}, which nobody did.")
        sides = [
            replace(side, units={name: side.units[name] for name in wanted if name in side.units}) for side in sides
        ]
    return Team(campaign, inputs, request, sides, documents, reading.rules)


def as_team(inputs: Inputs) -> Inputs:
    """A key and its runs taken for annotators, or a pair's whole project."""
    paths = tuple(dict.fromkeys(inputs._replace(text=None, requests=()).paths))
    options = {name: value for name, value in inputs.options.items() if name != ANNOTATORS.name}
    documents = () if len(paths) == 1 else inputs.documents
    return inputs._replace(key=None, runs=(), requests=(), team=paths, documents=documents, options=options)


def annotators_in(inputs: Inputs) -> Sequence[str]:
    """The names in one input, if it is a project that several people worked on."""
    campaign, request = prepare_team(as_team(inputs))
    if campaign.annotators:
        return campaign.annotators(request.runs[0], request.options)[0]
    if campaign.team is None:
        return ()
    shares = request.open(request.runs[0]).shares
    return sorted({share.annotator for share in shares if share.progress != "gold"})
