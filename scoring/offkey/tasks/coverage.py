"""Which units a run is scored on, and what its user should know about those left over."""

from collections.abc import Sequence

from offkey.model import OffkeyError, Problem, Rules, Severity, Side
from offkey.model.problem import OUR_READING
from offkey.model.wording import counted, listed, plural

RUN_ONLY = ("run",)
ONLY_COVERED = "--documents run"
"""Every message that offers to score only what the run covers says these words, so a front end can offer it too."""

_MOST_NAMED = 30


def choose_units(key: Side, run: Side, rules: Rules, wanted: Sequence[str]) -> tuple[list[str], list[Problem]]:
    noun = rules.unit_noun
    scored = list(rules.scored_units(key, run))
    if key.units and run.units and key.units.keys().isdisjoint(run.units):
        raise OffkeyError(
            f"None of its {plural(noun)} is in the key. It has {listed(list(run.units), 3)}; "
            f"the key has {listed(list(key.units), 3)}.",
            run.path,
        )
    if tuple(wanted) == RUN_ONLY:
        units = [unit for unit in scored if unit in run.units]
    elif wanted:
        chosen = set(wanted)
        if unknown := sorted(chosen.difference(scored)):
            raise OffkeyError(f"--documents names {listed(unknown)}, which the key does not have.")
        units = [unit for unit in scored if unit in chosen]
    else:
        units = scored

    problems = []
    if absent := [unit for unit in units if unit not in run.units]:
        message = (
            f"The run lacks {len(absent):,} of the key's {counted(len(key.units), noun)}, so all that the key has "
            f"there counts as missed. Score only the rest with {ONLY_COVERED}. Lacking: {listed(absent, _MOST_NAMED)}."
        )
        problems.append(Problem(Severity.WARNING, message, run.path))
        if rules.needs_every_unit:
            message = f"The official scorer stops where a run lacks a {noun}, so {OUR_READING}."
            problems.append(Problem(Severity.NOTE, message, run.path))
    if len(units) < len(scored):
        message = f"The score covers {len(units):,} of {counted(len(scored), noun)}, as asked."
        problems.append(Problem(Severity.NOTE, message, run.path))
    if extra := [unit for unit in run.units if unit not in key.units and tuple(wanted) in ((), RUN_ONLY)]:
        effect = "scored against nothing" if extra[0] in scored else "not scored"
        message = f"The key lacks {counted(len(extra), noun)} of the run, {effect}: {listed(extra, _MOST_NAMED)}."
        problems.append(Problem(Severity.WARNING, message, run.path))
    return units, problems
