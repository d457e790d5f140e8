"""A key and submit files as the two sides of one test, condition and duration."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from offkey.campaigns.campaign import Reading
from offkey.campaigns.lre.rules import LreRules
from offkey.corpus.contents import read_contents
from offkey.corpus.request import Request
from offkey.files.source import Source
from offkey.model import Code, OffkeyError, Options, Problem, Side
from offkey.model.schemes.lre import OUT_OF_SET, TARGETS, is_accepted
from offkey.model.wording import counted, listed


def read_sides(request: Request) -> Reading:
    key, rules = _read_key(request, request.key) if request.key else (None, rules_for(request.options))
    return Reading(key, [_read_run(request, source, key, rules) for source in request.runs], {}, rules)


def rules_for(options: Options, targets: Sequence[str] = (), durations: Mapping[str, str] | None = None) -> LreRules:
    test, condition, duration = options["test"], options["condition"], options["duration"]
    name, kind = test.split("_")
    title = f"{name.title()} {kind.upper()}, {condition} set" + (f", {duration} s" if duration != "all" else "")
    return LreRules(title, test, targets or TARGETS[test], condition == "open", durations or {})


def _read_key(request: Request, source: Source) -> tuple[Side, LreRules]:
    side, options, file = (
        read_contents(request.open(source), request.progress).side(),
        request.options,
        source.only_file(),
    )
    test, wanted, units = options["test"], options["duration"], side.units
    durations = {name: own[0].properties.get("duration", "") for name, own in units.items()}
    durations = {name: duration for name, duration in durations.items() if wanted in ("all", duration)}
    if not durations:
        raise OffkeyError(f"No segment of the key has a duration of {wanted} seconds.", file.label)
    classes = {units[name][0].label for name in durations}
    targets = [target for target in TARGETS[test] if target in classes]
    if len(targets) < 2:
        raise OffkeyError(
            f"The cost needs segments of at least two targets of {test} ({listed(TARGETS[test], 14)}), "
            f"but the key has {f'only {targets[0]}' if targets else 'none'}.",
            file.label,
        )
    if options["condition"] == "open" and OUT_OF_SET not in classes:
        message = "No segment is out of set, so the closed-set weights apply, as they do in NIST's scorer."
        side = replace(side, problems=[*side.problems, Code.QUIRK.problem(message, file.label)])
    return side, rules_for(options, targets, durations)


def _read_run(request: Request, source: Source, key: Side | None, rules: LreRules) -> Side:
    side = read_contents(request.open(source), request.progress).side()
    file = source.only_file().label
    side = replace(side, problems=[*side.problems, *_negated_scores(side, file)])
    if not key:
        return side
    scored = (segment for segment in rules.scored_units(key, side) if segment in side.units)
    answers = {segment: {each.label for each in side.units[segment]} for segment in scored}
    problems = [*side.problems, *_missing_trials(answers, key, rules.targets, file)]
    if idle := sorted(set().union(*answers.values()).difference(rules.targets)):
        message = f"The key has no segment of {listed(idle, 14)}, so the trials of such a target are not scored."
        problems.append(Code.EXTRA_DOCUMENTS.problem(message, file))
    return replace(side, problems=problems)


def _negated_scores(run: Side, file: str) -> list[Problem]:
    scores: dict[bool, list[float]] = {True: [], False: []}
    for answer in run.annotations():
        scores[is_accepted(answer)].append(answer.confidence or 0)
    if not all(scores.values()) or fmean(scores[True]) >= fmean(scores[False]):
        return []
    message = (
        "Its T decisions have lower scores than its F decisions, but a higher score must favour the target. If the "
        "signs are the wrong way round, Min Cavg, Cllr and the DET curve are wrong too."
    )
    return [Code.DOUBTFUL_VALUE.problem(message, file)]


def _missing_trials(answers: Mapping[str, set[str]], key: Side, targets: Sequence[str], file: str) -> list[Problem]:
    by_language = defaultdict(list)
    for segment in answers:
        by_language[key.units[segment][0].label].append(segment)
    faults = []
    for target in targets:
        for language, segments in by_language.items():
            lacking = [segment for segment in segments if target not in answers[segment]]
            if len(lacking) == len(segments):
                message = f"Target {target} has no trial on any {language} segment, so NIST's scorer would stop."
                faults.append(Code.LACKING_TRIALS.problem(f"{message} Here each counts as F.", file))
            elif lacking:
                message = f"Target {target} has no trial on {counted(len(lacking), f'{language} segment')}"
                message += f": {listed(lacking)}. Each counts as F."
                faults.append(Code.LACKING_TRIALS.problem(message, file, document=lacking[0]))
    return faults
