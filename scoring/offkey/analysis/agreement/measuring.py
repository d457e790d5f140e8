"""Every figure of agreement for a project."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from offkey.analysis.agreement.counting import Array, Counted, Tallies
from offkey.analysis.agreement.figures import (
    Figure,
    Figures,
    Pool,
    cohen,
    estimated,
    figures_by_document,
    figures_of,
    is_widespread,
    marked_by_pair,
    mean,
    pairs_of,
    ratio,
    resampling,
)
from offkey.analysis.agreement.pairs import Pair, apart, pair_of, scored_in_turn
from offkey.campaigns.loading import collector_paused
from offkey.campaigns.team import Team, prepare_team, read_team
from offkey.corpus.request import ANNOTATORS
from offkey.model import Code, Counts, Inputs, Measure, Problem, Progress, ScoredRun, no_progress

_PLAIN_MEASURES = ("exact", "overlap", "exact-unlabelled", "overlap-unlabelled")


class Slice(NamedTuple):
    """One label or one document."""

    name: str
    spans: int
    """How many different ones were marked."""
    figures: Figures


class Standing(NamedTuple):
    """One annotator against the majority of the others."""

    name: str
    documents: int
    counts: Counts


class Agreement(NamedTuple):
    task: str
    measure: Measure
    measures: Sequence[Measure]
    """Those that could have been chosen."""
    annotators: Sequence[str]
    pairs: Sequence[Pair]
    mean_f1: Figure
    """By the measure."""
    problems: Sequence[Problem]
    team: Team | None = None
    """None for a campaign that is compared only pair by pair. Then all that follows is empty."""
    overall: Figures = Figures(*[Figure(None)] * 4)
    """Of plain spans, whatever the measure."""
    sizes: Mapping[str, int | None] = {}
    labels: Sequence[Slice] = ()
    documents: Sequence[Slice] = ()
    standings: Sequence[Standing] = ()
    confusions: Sequence[tuple[str, str, int]] = ()
    """Two labels, and in how many places one annotator gave the first and another the second."""


def measure_agreement(inputs: Inputs, progress: Progress = no_progress) -> Agreement:
    campaign, request = prepare_team(inputs)
    if campaign.team:
        return agreement_of(read_team(inputs, progress), progress)
    problems: list[Problem] = []
    evaluations = scored_in_turn(campaign, request, inputs, problems, progress)
    pairs, last = [pair_of(each.runs[0], each.inputs) for each in evaluations], evaluations[-1]
    names = list(dict.fromkeys(name for pair in pairs for name in pair[:2]))
    values = [pair.f1.value for pair in pairs if pair.f1.value is not None]
    mean_f1 = Figure(sum(values) / len(values) if values else None)
    return Agreement(
        last.task, last.runs[0].measure, last.rules.measures, names, pairs, mean_f1, [*dict.fromkeys(problems)]
    )


def agreement_of(team: Team, progress: Progress = no_progress) -> Agreement:
    rules = team.rules
    measure = rules.measure(team.inputs.measure) if team.inputs.measure else rules.measures[0]
    everyone = list(combinations(range(len(team.sides)), 2))
    sets = set(team.did.values())
    meeting = sum(any(voters >> a & voters >> b & 1 for voters in sets) for a, b in everyone)
    problems = [*team.problems, *apart(meeting, len(everyone), team.inputs.team)]
    with collector_paused():
        tallies = Tallies(team, not measure.name.endswith("unlabelled"), progress)
        counted, resampled = tallies.of_all(), resampling(len(team.shared))
        by_label = {label: tallies.of_label(label) for label in tallies.labels}
        pairs, mean_f1 = _pairs(team, measure, counted, by_label, resampled, progress)
    if textless := sum(team.text(name) is None for name in team.shared):
        message = (
            f"Kappa and alpha need the texts, and {textless:,} of {len(team.shared):,} were not found. Give --text."
        )
        problems.append(Code.UNCHECKED.problem(message))
    uses = Counter(place.label for votes in tallies.votes for place in votes)
    documents = zip(team.shared, map(len, tallies.votes), figures_by_document(counted), strict=True)
    standings = zip(team.names, counted.did.sum(0).tolist(), tallies.against_the_others().tolist(), strict=True)
    return Agreement(
        team.campaign.name,
        measure,
        rules.measures,
        team.names,
        pairs,
        mean_f1,
        problems,
        team,
        overall=figures_of(counted, resampled),
        sizes=_sizes(team, tallies, counted),
        labels=[
            Slice(label, uses[label], figures_of(own, resampled if is_widespread(own) else None))
            for label, own in by_label.items()
        ],
        documents=[Slice(*each) for each in documents],
        standings=[Standing(name, did, Counts(key, own, both, both)) for name, did, (own, key, both) in standings],
        confusions=[(*labels, number) for labels, number in Counter(_confused(tallies)).most_common()],
    )


def _pairs(
    team: Team,
    measure: Measure,
    counted: Counted,
    by_label: Mapping[str, Counted],
    resampled: Pool | None,
    progress: Progress,
) -> tuple[list[Pair], Figure]:
    """Plain spans are counted already. Any other measure judges each pair."""
    is_counted = measure.name in _PLAIN_MEASURES and team.request.options.get("profile") == "plain"
    firsts, seconds, both = pairs_of(counted)

    def counts_of(own: Counted) -> Array:
        hits = own.overlapping if measure.name.startswith("overlap") else own.exact
        return np.stack([*marked_by_pair(own), hits, hits], 2)

    counts = counts_of(counted).astype(float)
    totals = {label: counts_of(own).sum(0).tolist() for label, own in by_label.items()}
    pairs: dict[int, Pair] = {}
    for number in np.flatnonzero(both.any(0)).tolist():
        key, side = team.sides[firsts[number]], team.sides[seconds[number]]
        places = np.flatnonzero(both[:, number])
        inputs = _as_key_and_run(team, firsts[number], seconds[number], [team.shared[place] for place in places])
        if is_counted and not measure.name.endswith("unlabelled"):
            rows = {name: measure.row(Counts(*own[number]), name) for name, own in totals.items() if any(own[number])}
            overall = measure.row(Counts(*counts[:, number].sum(0).astype(int).tolist()))
            pairs[number] = Pair(key.name, side.name, inputs, len(places), overall, rows)
        else:
            progress("Scoring the pairs", number, len(firsts))
            run = ScoredRun(key, side, team.rules, measure, [team.shared[place] for place in places], team.documents)
            counts[places, number] = [run.counts(unit)[:4] for unit in run.units]
            pairs[number] = pair_of(run, inputs)

    def f1(pool: Pool) -> Array:
        key, run, key_hits, run_hits = np.moveaxis(pool(counts), 2, 0)
        return np.where(
            key + run > 0, np.nan_to_num(ratio(2 * key_hits * run_hits, key_hits * run + run_hits * key)), np.nan
        )

    marked = np.add(*marked_by_pair(counted))
    f1s, near = (
        estimated(f1, resampled),
        estimated(lambda pool: ratio(2 * pool(counted.overlapping), pool(marked)), resampled),
    )
    kappas = estimated(lambda pool: cohen(counted, pool), resampled)
    of_labels = {label: estimated(lambda pool, own=own: cohen(own, pool), None) for label, own in by_label.items()}  # type: ignore[misc]
    (mean_f1,) = estimated(lambda pool: mean(f1(pool)), resampled)
    # A mean over labels, say, does not follow from summed counts.
    if any(abs((f1s[number].value or 0) - pair.overall.f1) > 1e-9 for number, pair in pairs.items()):
        f1s = [pairs[number].f1 if number in pairs else each for number, each in enumerate(f1s)]
        values = [each.value for each in f1s if each.value is not None]
        mean_f1 = Figure(sum(values) / len(values))
    return [
        pair._replace(
            f1=f1s[number],
            overlap_f1=near[number],
            kappa=kappas[number],
            kappa_by_label={label: own[number].value for label, own in of_labels.items()},
        )
        for number, pair in pairs.items()
    ], mean_f1


def _as_key_and_run(team: Team, first: int, second: int, shared: Sequence[str]) -> Inputs | None:
    """None where one of them is only a part of an archive."""
    sides = team.sides[first], team.sides[second]
    key, run = (side.reader.source.path for side in sides)
    if not (key and run and key.exists() and run.exists()):
        return None
    options = {name: value for name, value in team.inputs.options.items() if name != ANNOTATORS.name}
    if key == run or any(side.reader.is_one_of_several for side in sides):
        options[ANNOTATORS.name] = tuple(side.name for side in sides)
    options |= {f"key_{name}": options[name] for name in ("layer", "offsets") if name in options}
    is_whole = key == run or sides[0].reader.lists_records or all(len(side.units) == len(shared) for side in sides)
    documents = (
        team.inputs.documents if is_whole else tuple(name for name in shared if name in sides[0].reader.documents)
    )
    both = team.inputs._replace(key=str(key), runs=(str(run),), team=(), options=options, documents=documents)
    return both._replace(task=team.campaign.name).with_run_format(team.inputs.key_format)


def _sizes(team: Team, tallies: Tallies, counted: Counted) -> dict[str, int | None]:
    people = (team.did[name].bit_count() for name in team.shared)
    shares = Counter(
        (each.bit_count(), size) for votes, size in zip(tallies.votes, people, strict=True) for each in votes.values()
    )
    complete, has_texts = counted.did.all(1), any(team.text(name) is not None for name in team.shared)
    return {
        "documents": len(team.shared),
        "documents_by_all": int(complete.sum()),
        "tokens": int(counted.tokens.sum()) if has_texts else None,
        "tokens_by_all": int(counted.tokens[complete].sum()) if has_texts else None,
        "distinct_spans": shares.total(),
        "majority_spans": sum(number for (votes, size), number in shares.items() if 2 * votes > size),
        "unanimous_spans": sum(number for (votes, size), number in shares.items() if votes == size),
    }


def _confused(tallies: Tallies) -> Iterator[tuple[str, str]]:
    for votes in tallies.votes:
        at = defaultdict(list)
        for (label, spans), voters in votes.items():
            at[spans].append((label, voters))
        for labels in (own for own in at.values() if len(own) > 1):
            for (one, these), (other, those) in combinations(sorted(labels), 2):
                if these & ~those and those & ~these:
                    yield one, other
