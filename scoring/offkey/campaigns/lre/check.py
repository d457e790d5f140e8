"""`offkey check`, for bundles and for submit files."""

from dataclasses import replace

from offkey.campaigns.campaign import Reading
from offkey.campaigns.lre.sides import read_sides, rules_for
from offkey.corpus.request import Request
from offkey.formats.lre import is_bundle
from offkey.formats.lre.read import line_error, read_key, read_submit
from offkey.model import Side
from offkey.model.wording import counted, listed


def check(request: Request) -> Reading:
    return _check_bundles(request) if any(map(is_bundle, request.runs)) else _check_submissions(request)


def _check_bundles(request: Request) -> Reading:
    from offkey.formats.lre.bundle import read_bundles

    known, problems = read_key(request.key.only_file()) if request.key else (None, [])
    sides = [
        Side(bundle.source.name, {}, [*problems, *bundle.problems], bundle.source.label)
        for bundle in read_bundles(request.runs, known, request.progress)
    ]
    return Reading(None, sides, {}, rules_for(request.options))


def _check_submissions(request: Request) -> Reading:
    """Scoring passes over a segment that one side lacks, with a warning. A submission may have no such segment."""
    reading = read_sides(request)
    runs = []
    for source, side in zip(request.runs, reading.runs, strict=True):
        file, faults = source.only_file(), []
        for (test, condition), answers in read_submit(file)[0].items():
            targets = {target for by_target in answers.values() for target in by_target}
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
