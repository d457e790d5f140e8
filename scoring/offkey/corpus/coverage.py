"""Which units a run is scored on, and what its user should know about those left over."""

from collections.abc import Container, Sequence
from pathlib import Path

from offkey.files.source import file_at
from offkey.files.text import split_lines
from offkey.model import Code, Inputs, OffkeyError, Problem, Rules, Side
from offkey.model.wording import counted, listed, plural

RUN_ONLY = ("run",)

_MOST_NAMED = 30


def named_units(inputs: Inputs, known: Container[str]) -> tuple[str, ...]:
    """`--documents` may name a file of names, but a name that the key has never changes its meaning with the folder."""
    given = ",".join(inputs.documents)
    if inputs.documents == RUN_ONLY or given in known or len(given) > 250 or not Path(given).is_file():
        return inputs.documents
    return tuple(filter(None, map(str.strip, split_lines(file_at(given, inputs.encoding).text()))))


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
        chosen = set(map(rules.unit_named, wanted))
        if unknown := sorted(chosen.difference(scored)):
            raise OffkeyError(f"--documents names {listed(unknown)}, which the key does not have.")
        units = [unit for unit in scored if unit in chosen]
    else:
        units = scored

    problems = []
    if absent := [unit for unit in units if unit not in run.units]:
        message = (
            f"The run lacks {len(absent):,} of the key's {counted(len(key.units), noun)}, so all that the key has "
            f"there counts as missed. Score only the rest with --documents run. Lacking: {listed(absent, _MOST_NAMED)}."
        )
        problems.append(Code.LACKING_DOCUMENTS.problem(message, run.path))
        if rules.needs_every_unit:
            message = f"The official scorer stops where a run lacks a {noun}, so the score is our reading."
            problems.append(Code.UNSCORABLE.problem(message, run.path))
    if len(units) < len(scored):
        message = f"The score covers {len(units):,} of {counted(len(scored), noun)}, as asked."
        problems.append(Code.PARTIAL.problem(message, run.path))
    if extra := [unit for unit in run.units if unit not in key.units and tuple(wanted) in ((), RUN_ONLY)]:
        effect = "scored against nothing" if extra[0] in scored else "not scored"
        message = f"The key lacks {counted(len(extra), noun)} of the run, {effect}: {listed(extra, _MOST_NAMED)}."
        problems.append(Code.EXTRA_DOCUMENTS.problem(message, run.path))
    return units, problems
