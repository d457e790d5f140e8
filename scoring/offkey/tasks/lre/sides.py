"""A key and submit files as the two sides of one test, condition and duration."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from offkey.files.source import Source
from offkey.model import Annotation, OffkeyError, Options, Problem, Severity, Side
from offkey.model.wording import counted, listed
from offkey.tasks.lre.judge import ACCEPTED, REJECTED
from offkey.tasks.lre.languages import OUT_OF_SET, TARGETS, class_of
from offkey.tasks.lre.read import Answers, Segment, read_key, read_submit
from offkey.tasks.lre.rules import LreRules
from offkey.tasks.task import Reading, Request


def is_bundle(source: Source) -> bool:
    return any(file.suffix == ".wide" for file in source.files)


def read_sides(request: Request) -> Reading:
    for source in filter(is_bundle, request.sources):
        raise OffkeyError(
            "Score bundles hold no decisions. Check this one with `offkey check`, or make a submit file from it "
            "with `offkey fuse` (in the window: File, Fuse Score Bundles).",
            source.label,
        )
    key, rules = _read_key(request.key, request.options) if request.key else (None, rules_for(request.options))
    runs: list[Side] = []
    for source in request.runs:
        request.progress("Reading", len(runs), len(request.runs))
        runs.append(_read_run(source, key, rules, request.options))
    return Reading(key, runs, {}, rules)


def rules_for(options: Options, targets: Sequence[str] = (), durations: Mapping[str, str] | None = None) -> LreRules:
    test, condition, duration = options["test"], options["condition"], options["duration"]
    name, kind = test.split("_")
    title = f"{name.title()} {kind.upper()}, {condition} set" + f", {duration} s" * (duration != "all")
    return LreRules(title, test, targets or TARGETS[test], condition == "open", durations or {})


def _read_key(source: Source, options: Options) -> tuple[Side, LreRules]:
    file = source.only_file()
    segments, problems = read_key(file)
    test, wanted = options["test"], options["duration"]
    units = {name: [_truth(name, segment, test, file.label)] for name, segment in segments.items()}
    durations = {name: segment.duration for name, segment in segments.items() if wanted in ("all", segment.duration)}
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
        problems.append(Problem(Severity.NOTE, message, file.label))
    side = Side(source.name, units, problems, source.label, "LRE07 key", layout=source)
    return side, rules_for(options, targets, durations)


def _truth(name: str, segment: Segment, test: str, file: str) -> Annotation:
    fields = (("language", segment.language), ("duration", segment.duration or None))
    return Annotation(name, class_of(segment.language, test), fields=fields, file=file, line=segment.line)


def _read_run(source: Source, key: Side | None, rules: LreRules, options: Options) -> Side:
    file = source.only_file()
    parts, problems = read_submit(file)
    test, condition = options["test"], options["condition"]
    if (test, condition) not in parts:
        offered = listed([f"--test {each} --condition {other}" for each, other in parts], 12)
        raise OffkeyError(f"It has no {condition}-set trials of {test}. It can be scored with {offered}.", file.label)
    answers = parts[test, condition]
    units = {
        segment: [
            Annotation(segment, target, (), ACCEPTED if said else REJECTED, "", file.label, line, confidence=score)
            for target, (said, score, line) in by_target.items()
        ]
        for segment, by_target in answers.items()
    }
    side = Side(source.name, units, problems, source.label, "LRE07 submit file")
    if key:
        scored = [segment for segment in rules.scored_units(key, side) if segment in answers]
        problems += _missing_trials(answers, scored, key, rules.targets, file.label)
        if idle := sorted({target for segment in scored for target in answers[segment]}.difference(rules.targets)):
            message = f"The key has no segment of {listed(idle, 14)}, so the trials of such a target are not scored."
            problems.append(Problem(Severity.WARNING, message, file.label))
    return side


def _missing_trials(
    answers: Answers, scored: Sequence[str], key: Side, targets: Sequence[str], file: str
) -> list[Problem]:
    by_language = defaultdict(list)
    for segment in scored:
        by_language[key.units[segment][0].label].append(segment)
    faults = []
    for target in targets:
        for language, segments in by_language.items():
            lacking = [segment for segment in segments if target not in answers[segment]]
            if len(lacking) == len(segments):
                message = f"Target {target} has no trial on any {language} segment, so NIST's scorer would stop."
                faults.append(Problem(Severity.ERROR, f"{message} Here each counts as F.", file))
            elif lacking:
                message = f"Target {target} has no trial on {counted(len(lacking), f'{language} segment')}"
                message += f": {listed(lacking)}. Each counts as F."
                faults.append(Problem(Severity.ERROR, message, file, document=lacking[0]))
    return faults
