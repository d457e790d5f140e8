"""From a run's files to the predictions that are scored: the threshold, repeats, and the ternary join."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from offkey.files.source import Source, SourceFile, open_source
from offkey.formats.format import Ledger
from offkey.formats.pplre import FORMAT
from offkey.formats.pplre.outcomes import Outcomes
from offkey.formats.pplre.read import Prediction, read_predictions
from offkey.model import Code, OffkeyError, Options, Problem
from offkey.model.schemes.pplre import ORGANISM, PROTEIN
from offkey.model.wording import counted, listed

_MOST_TRIPLES = 1_000_000

Halves = Mapping[str, SourceFile]
"""A run's PL file, its PO file, or both."""


def relation_named(name: str) -> str | None:
    """One that stands between non-letters is preferred, and the `PL` of `OPL` or `PPLRE` says nothing."""
    found = set(
        re.findall(r"(?<![A-Za-z])P[LO](?![A-Za-z])", name) or re.findall("P[LO]", re.sub("PPLRE|OPL", "", name))
    )
    return found.pop() if len(found) == 1 else None


def halves_of(files: Sequence[SourceFile], declared: str | None) -> Halves:
    """One file, or two of which at least one is known to be PL or PO. `declared` is about the first."""
    if not files[1:] and FORMAT.holds_both_sides(files[0]):
        return {Outcomes(files[0]).relation: files[0]}
    relations = [declared or relation_named(files[0].name), *(relation_named(file.name) for file in files[1:])]
    if not any(relations):
        raise OffkeyError(
            "Its name does not say whether it predicts protein and location or protein and organism. "
            "Put PL or PO in the name, or say which with --relation.",
            files[0].label,
            code=Code.UNKNOWN_RELATION,
        )
    if len(files) > 1 and relations[0] == relations[1]:
        raise OffkeyError(
            f"This and {files[0].label} are both {relations[0]}. A join needs one of each.", files[1].label
        )
    spare = "PO" if "PL" in relations else "PL"
    return {relation or spare: file for relation, file in zip(relations, files, strict=True)}


def halves_in(source: Source, options: Options) -> Halves:
    """A folder that holds a PL file and a PO file is a ternary run."""
    files = list(source.files) if len(source.files) == 1 else [e for e in source.files if relation_named(e.name)]
    if other := options["with"]:
        files.append(open_source(other, encoding=next((file.encoding for file in files), None)).only_file())
    if len(files) not in (1, 2):
        message = f"A run is a PL file, a PO file or one of each, but this has {len(files)} such files."
        raise OffkeyError(message, source.label)
    return halves_of(files, options["relation"] if len(source.files) == 1 else None)


def relation_of(halves: Halves) -> str:
    return next(iter(halves)) if len(halves) == 1 else "OPL"


def scored_predictions(halves: Halves, options: Options, ledger: Ledger) -> list[Prediction]:
    kept, problems = {}, ledger.problems
    for relation, file in halves.items():
        if FORMAT.holds_both_sides(file):
            outcomes = Outcomes(file)
            predictions, faults = outcomes.predictions, outcomes.problems
        else:
            predictions, faults = read_predictions(file, relation, options, ledger)
        threshold = options["threshold"]
        above = [each for each in predictions if threshold is None or each.confidence > threshold]
        kept[relation] = _merged(above)
        problems += faults
        if not predictions:
            problems.append(Code.NO_ANNOTATIONS.problem("The file has no predictions.", file.label))
        if below := len(predictions) - len(above):
            message = (
                f"The threshold of {threshold:g} leaves out {below:,} of {counted(len(predictions), 'prediction')}."
            )
            problems.append(Code.LEFT_OUT.problem(message, file.label))
        problems += _note(above, kept[relation], "Merged with a more confident or earlier one that says the same")
    if len(kept) == 1:
        return next(iter(kept.values()))
    triples, joined = _joined(kept["PL"], kept["PO"])
    for predictions in kept.values():
        problems += _note(predictions, joined, "Not scored, as the other half has no such protein in that sentence")
    return triples


def _merged(predictions: Sequence[Prediction]) -> list[Prediction]:
    best: dict[object, Prediction] = {}
    for prediction in predictions:
        said = tuple(argument.identity for argument in prediction.arguments.values())
        if said not in best or prediction.confidence > best[said].confidence:
            best[said] = prediction
    return sorted(best.values(), key=lambda prediction: prediction.line)


def _joined(located: Sequence[Prediction], owned: Sequence[Prediction]) -> tuple[list[Prediction], list[Prediction]]:
    """The triples, and the halves that are part of one."""
    by_protein = defaultdict(list)
    for half in owned:
        by_protein[half.arguments[PROTEIN].identity].append(half)
    if sum(len(by_protein[half.arguments[PROTEIN].identity]) for half in located) > _MOST_TRIPLES:
        message = f"The join would make more than {_MOST_TRIPLES:,} relations, which is the limit. Set a --threshold."
        raise OffkeyError(message, located[0].file)
    triples, used = [], []
    for half in located:
        for partner in by_protein[half.arguments[PROTEIN].identity]:
            weaker = min(half, partner, key=lambda each: each.confidence)
            arguments = {**half.arguments, ORGANISM: partner.arguments[ORGANISM]}
            name = f"{half.id}+{partner.id}"
            triples.append(weaker._replace(id=name, arguments=arguments, file=half.file, line=half.line))
            used += [half, partner]
    return triples, used


def _note(before: Sequence[Prediction], after: Sequence[Prediction], what: str) -> list[Problem]:
    remaining = {(each.file, each.line) for each in after}
    gone = [each for each in before if (each.file, each.line) not in remaining]
    if not gone:
        return []
    names = listed([each.id or f"line {each.line}" for each in gone], 20)
    return [Code.LEFT_OUT.problem(f"{what}: {names}.", gone[0].file, gone[0].line)]
