"""A run made of what at least some number of runs say."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace
from functools import partial

from offkey.analysis.runs.claims import Claim, Claims
from offkey.model import Annotation, OffkeyError, Progress, ScoredRun, Severity, no_progress


def votes_needed(given: str, runs: int) -> int:
    """What `--ensemble` means by a number, `any`, `all` or `majority`."""
    choices = {"any": 1, "all": runs, "majority": runs // 2 + 1} | {str(votes): votes for votes in range(1, runs + 1)}
    if given.strip().lower() not in choices:
        raise OffkeyError(f"--ensemble takes any, all, majority or a number from 1 to {runs}, not “{given}”.")
    return choices[given.strip().lower()]


def ensemble_name(votes: int, runs: int) -> str:
    return f"{'any' if votes == 1 else 'all' if votes == runs else f'at least {votes}'} of {runs}"


def ensemble(runs: Sequence[ScoredRun], votes: int, progress: Progress = no_progress, name: str = "") -> ScoredRun:
    """The key has no say in it. Each annotation is that of the first run to make its claim."""
    first, claims = runs[0], Claims(runs[0])
    names = list(dict.fromkeys(unit for run in runs for unit in run.side.units))
    units = {}
    for done, unit in enumerate(names):
        progress("Counting votes", done, len(names))
        ballots = [run.side.units.get(unit, ()) for run in runs]
        units[unit] = _elected(ballots, votes, partial(claims.of, unit))
    errors = [problem for run in runs for problem in run.side.problems if problem.severity is Severity.ERROR]
    side = replace(first.side, name=name or ensemble_name(votes, len(runs)), units=units, problems=errors, path="")
    scored = list(dict.fromkeys(unit for run in runs for unit in run.units))
    return ScoredRun(first.key, side, first.rules, first.measure, scored, documents=first.documents)


def _elected(
    ballots: Sequence[Sequence[Annotation]], votes: int, claim: Callable[[Annotation], Claim]
) -> list[Annotation]:
    """A run's second saying of a thing is a claim of its own, so repeats add no votes and survive as others do."""
    numbered: dict[Annotation, tuple[Claim, int]] = {}
    counted: Counter[tuple[Claim, int]] = Counter()
    spokesman: dict[tuple[Claim, int], Annotation] = {}
    for annotations in ballots:
        times: dict[Claim, int] = {}
        for annotation in annotations:
            if (said := claim(annotation)) is not None:
                times[said] = times.get(said, 0) + 1
                entry = numbered[annotation] = said, times[said]
                counted[entry] += 1
                spokesman.setdefault(entry, annotation)
    chosen = {entry: annotation for entry, annotation in spokesman.items() if counted[entry] >= votes}

    def standing_for(target: Annotation) -> Annotation:
        said, time = numbered.get(target) or (claim(target), 1)
        return chosen.get((said, time)) or chosen.get((said, 1), target)

    relinked: dict[Annotation, Annotation] = {}

    def with_links_inside(annotation: Annotation) -> Annotation:
        """Links must lead to the ensemble's own annotations, which may have come from another run."""
        if annotation not in relinked:
            relinked[annotation] = annotation
            fields = tuple(
                (name, with_links_inside(standing_for(value)) if isinstance(value, Annotation) else value)
                for name, value in annotation.fields
            )
            if fields != annotation.fields:
                relinked[annotation] = replace(annotation, fields=fields)
        return relinked[annotation]

    return [*map(with_links_inside, chosen.values()), *_abstentions(ballots, numbered, chosen.values(), votes)]


def _abstentions(
    ballots: Sequence[Sequence[Annotation]], claiming: Container[Annotation], chosen: Iterable[Annotation], votes: int
) -> list[Annotation]:
    """An answer that says nothing, such as NIL, may earn what no answer does not. One is kept for each label that
    enough runs answered, and on which nothing was elected."""
    silent = {each.label: each for ballot in ballots[::-1] for each in ballot if each not in claiming}
    settled = {each.label for each in chosen} if silent else ()
    answered = Counter(label for ballot in ballots if silent for label in {each.label for each in ballot})
    return [each for label, each in silent.items() if label not in settled and answered[label] >= votes]
