"""`offkey check`, for bundles and for submit files."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from offkey.campaigns.campaign import Reading
from offkey.campaigns.lre.sides import read_sides, rules_for
from offkey.corpus.request import Request
from offkey.formats.lre import is_bundle
from offkey.formats.lre.read import Segment, line_error, read_key, read_submit
from offkey.model import Code, Problem, Side
from offkey.model.schemes.lre import GENERAL, TARGETS, class_of
from offkey.model.wording import counted, listed

if TYPE_CHECKING:
    from offkey.formats.lre.bundle import Bundle


def check(request: Request) -> Reading:
    return _check_bundles(request) if any(map(is_bundle, request.runs)) else _check_submissions(request)


def _check_bundles(request: Request) -> Reading:
    from offkey.formats.lre.bundle import read_bundles

    known, problems = read_key(request.key.only_file()) if request.key else (None, [])
    sides = [
        Side(
            bundle.source.name,
            {},
            [*problems, *bundle.problems, *_disordered_columns(bundle, known or {})],
            bundle.source.label,
        )
        for bundle in read_bundles(request.runs, known, request.progress)
    ]
    return Reading(None, sides, {}, rules_for(request.options))


def _disordered_columns(bundle: "Bundle", key: Mapping[str, Segment]) -> list[Problem]:
    """Each target's segments should score highest in its own column, once every column is centred."""
    import numpy as np

    targets, tests = TARGETS[GENERAL], [wide for (kind, _), wide in bundle.files.items() if kind == "test"]
    if not (key and tests) or any(wide.scores.shape[1] < len(targets) for wide in tests):
        return []
    scores = np.concatenate([wide.scores[:, : len(targets)] for wide in tests])
    classes = np.array(
        [class_of(key[name].language, GENERAL) if name in key else "" for wide in tests for name in wide.segments]
    )
    scores -= scores.mean(axis=0)
    best = {name: int(scores[classes == name].mean(axis=0).argmax()) for name in targets if name in classes}
    astray = {name: column for name, column in best.items() if column != targets.index(name)}
    if 2 * len(astray) <= len(best):
        return []
    places = listed(
        [f"{name} in column {column + 1}, not {targets.index(name) + 1}" for name, column in astray.items()], 3
    )
    message = (
        f"The first 14 columns must be the targets in alphabetical order, with higher scores for the likelier. But "
        f"{len(astray)} of {len(best)} targets score highest in another column: {places}."
    )
    return [Code.SUBMISSION_ADVICE.problem(message, bundle.source.label)]


def _check_submissions(request: Request) -> Reading:
    """Scoring passes over a segment that one side lacks, with a warning. A submission may have no such segment."""
    reading = read_sides(request)
    runs = []
    for source, side in zip(request.runs, reading.runs, strict=True):
        file, faults = source.only_file(), []
        for (test, condition), answers in read_submit(file)[0].items():
            targets = {target for by_target in answers.values() for target in by_target}
            # With a key, the targets that it has are checked as the run is read.
            if absent := [each for each in TARGETS[test] if each not in targets and not reading.key]:
                faults.append(line_error(f"It has no {condition}-set trial of {test} for {listed(absent, 14)}.", file))
            for segment, by_target in answers.items():
                line = next(iter(by_target.values())).line
                if reading.key and segment not in reading.key.units:
                    faults.append(
                        line_error(f"Segment {segment} is unknown: it is not in the key.", file, line, segment)
                    )
                elif lacking := sorted(targets - by_target.keys()):
                    message = f"Segment {segment} has no {condition}-set trial of {test} for {listed(lacking)}."
                    faults.append(line_error(message, file, line, segment))
        scored = reading.rules.scored_units(reading.key, side) if reading.key else ()
        if absent := [segment for segment in scored if segment not in side.units]:
            message = f"It is missing {counted(len(absent), 'segment')} of the key: {listed(absent)}."
            faults.append(line_error(message, file))
        runs.append(replace(side, problems=[*side.problems, *faults]))
    return reading._replace(runs=runs)
