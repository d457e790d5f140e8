"""From inputs to an Evaluation: settle the formats and the campaign, read, and choose what to score."""

import gc
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from offkey.campaigns.campaign import Campaign, Reading
from offkey.campaigns.registry import CAMPAIGNS, refuse_unreadable, suggested
from offkey.corpus.contents import read_contents
from offkey.corpus.coverage import choose_units, named_units
from offkey.corpus.presuming import with_presumptions_checked
from offkey.corpus.request import ANNOTATORS, USUAL_PLAN, Plan, Request, distinct_names
from offkey.corpus.shares import take_everyone
from offkey.corpus.swapping import swap_warning
from offkey.corpus.tokens import sentences_of
from offkey.files.reviews import is_requests
from offkey.files.source import Source, open_source
from offkey.files.text import check_encoding, composed
from offkey.formats.registry import FORMATS, with_formats
from offkey.model import (
    NOTHING,
    Annotation,
    Evaluation,
    Explanation,
    Inputs,
    Judgment,
    Layer,
    Measure,
    OffkeyError,
    Options,
    Outcome,
    Progress,
    Rules,
    ScoredRun,
    Side,
    no_progress,
)
from offkey.model.rules import ListingRules
from offkey.model.version import __version__


def load(inputs: Inputs, progress: Progress = no_progress, plan: Plan = USUAL_PLAN) -> Evaluation:
    campaign, request = prepare(inputs, progress, plan)
    with collector_paused():
        return assemble(campaign, inputs, request, campaign.read(request))


def with_lone_input_placed(inputs: Inputs) -> Inputs:
    """One input given by itself is the key if it holds both sides, and otherwise a run with no key."""
    if inputs.key is None or inputs.runs:
        return inputs
    as_run = _as_run(inputs)
    (source,) = prepare(as_run)[1].runs
    given = source if source.is_file and source.files[0].content is not None else inputs.key
    return inputs._replace(key=given) if holds_both_sides(source) else as_run._replace(runs=(given,))


def inspect(inputs: Inputs, progress: Progress = no_progress) -> tuple[Side, Mapping[str, int]]:
    """The one input that stands in the key's place, as its format reads it, and how often it has each label."""
    _, request = prepare(_as_run(inputs), progress)
    (source,) = request.runs
    if FORMATS[source.format].is_key(source):
        request = request._replace(key=source, runs=())
    with collector_paused():
        reader = request.open(source)
        if not request.options.get(ANNOTATORS.name):
            take_everyone(reader)
        contents = read_contents(reader, progress)
    labels = Counter(composed(each.label) for entry in contents.entries.values() for each in entry.annotations)
    named = [each for entry in contents.entries.values() if entry.reply for each in entry.reply.items]
    labels.update(composed(each.label) for each in named)
    reader.ledger.layers[Layer.SPANS] += len(named)
    labels.update(composed(chunk[2]) for sentence in sentences_of(contents) for chunk in sentence.chunks)
    declared = contents.reader.convention.declared(request.options.get("offsets") or ())
    return with_presumptions_checked(contents.side(declared), source.files), dict(sorted(labels.items()))


def holds_both_sides(source: Source) -> bool:
    return source.is_file and FORMATS[source.format].holds_both_sides(source.only_file())


def prepare(inputs: Inputs, progress: Progress = no_progress, plan: Plan = USUAL_PLAN) -> tuple[Campaign, Request]:
    """Open the inputs and settle their formats, the campaign and its options, without reading the annotations."""
    if inputs.encoding:
        check_encoding(inputs.encoding)
    keys = [] if inputs.key is None else [inputs.key]
    if not (keys or inputs.runs):
        raise OffkeyError("Give a key and a run.")
    given = [*keys, *inputs.runs]
    if letter := next(filter(is_requests, given), None):
        message = (
            "These are requests for adjudication. Give them after the key to `offkey review new` or `offkey view`."
        )
        raise OffkeyError(message, os.fspath(letter))
    names = distinct_names(given, [*("key" for _ in keys), *("run" for _ in inputs.runs)])
    names[len(keys) : len(keys) + len(inputs.names)] = inputs.names[: len(inputs.runs)]
    paths = (os.fspath(run) if isinstance(run, str | os.PathLike) else "" for run in inputs.runs)
    formats = [*(inputs.key_format for _ in keys), *map(inputs.run_formats.get, paths)]
    opened = [
        replace(open_source(each, name, inputs.encoding, plan.only), format=kind or "", is_format_named=bool(kind))
        for each, name, kind in zip(given, names, formats, strict=True)
    ]
    named = CAMPAIGNS[inputs.task] if inputs.task else None
    sources = with_formats(opened, named.formats or _span_formats() if named else ())
    campaign = named or suggested(sources)
    refuse_unreadable(campaign, sources, is_named=bool(named))
    key = sources.pop(0) if keys else None
    if key and not sources and not holds_both_sides(key):
        cause = FORMATS[key.format].why_one_side(key.files[0]) if key.is_file else ""
        raise OffkeyError(f"This holds only one side. Give a run after the key. {cause}".strip(), key.label)
    text = None if inputs.text is None else open_source(inputs.text, "text", inputs.encoding)
    options, plan = _options(campaign, inputs.options), plan._replace(measure=plan.measure or inputs.measure)
    return campaign, Request(key, sources, text, options, inputs.encoding, progress, plan)


def assemble(campaign: Campaign, inputs: Inputs, request: Request, reading: Reading) -> Evaluation:
    options, files = (
        {**request.options, **reading.settled},
        [file for source in request.sources for file in source.files],
    )
    key = reading.key and with_presumptions_checked(reading.key, files)
    inputs = inputs._replace(documents=named_units(inputs, (key or reading.runs[0]).units))
    rules = reading.rules if key else _Unjudged(reading.rules)
    measure = rules.measure(inputs.measure) if inputs.measure and key else rules.measures[0]
    runs = []
    for side in (with_presumptions_checked(each, files) for each in reading.runs):
        units, problems = choose_units(key or side, side, rules, inputs.documents)
        problems = [*side.problems, *(swap_warning(key, side) if key else ()), *problems]
        covered = replace(side, problems=problems, is_partial=bool(request.plan.only))
        runs.append(
            ScoredRun(
                key or Side("", {}),
                covered,
                rules,
                measure,
                units,
                documents=reading.documents,
            )
        )
    for run, digests in zip(runs, reading.survey.digests if reading.survey else (), strict=False):
        is_alike = request.plan.measure in (None, measure.name)
        run.known = {each: own for each, own in digests.items() if is_alike or not each.follows_measure}
        run.workers = reading.survey.workers
    settings = {"task": campaign.name, "measure": measure.name, **options, "documents": inputs.documents}
    return Evaluation(
        task=campaign.name,
        inputs=inputs,
        options=options,
        signature=_signature(campaign, {**settings, "encoding": inputs.encoding, "version": __version__}),
        key=key,
        runs=runs,
        documents=reading.documents,
        rules=rules,
        request=request._replace(progress=no_progress, plan=USUAL_PLAN),
        survey=reading.survey if request.plan.keeps_survey else None,
    )


@contextmanager
def collector_paused() -> Iterator[None]:
    """Reading and judging make millions of objects and no garbage, and the collector would double their time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            # One pass takes the new objects to the oldest generation. Left alone, the collector would make two.
            gc.collect(1)
            gc.enable()


class _Unjudged(ListingRules):
    """For a run with no key."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules, Measure("none", "No key", self._list))

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        return self.scoring.describe(judgment.first, run)

    def _list(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
        return [Judgment(unit, Outcome.IGNORED, (), (annotation,), NOTHING) for annotation in run]


def _as_run(inputs: Inputs) -> Inputs:
    named = inputs.key_format or next(iter(inputs.run_formats.values()), None)
    return inputs._replace(key=None, runs=(inputs.key,), key_format=None).with_run_format(named)


def _span_formats() -> list[str]:
    return [each.name for each in sorted(FORMATS.ours(), key=lambda each: each.name != "table") if each.holds_spans]


def _options(campaign: Campaign, given: Mapping[str, Any]) -> Options:
    if unknown := sorted(given.keys() - {option.name for option in campaign.options}):
        flags = ", ".join(option.flag for option in campaign.options) or "none"
        flag = "--" + unknown[0].replace("_", "-")
        raise OffkeyError(f"{flag} is not an option of {campaign.title}. Its options: {flags}.")
    return {option.name: option.parse(given.get(option.name)) for option in campaign.options}


def _signature(campaign: Campaign, settings: Mapping[str, Any]) -> str:
    paths = {option.name for option in campaign.options if option.kind == "path"}
    parts = []
    for name, value in settings.items():
        if value is None or value is False or value == ():
            continue
        if isinstance(value, tuple):
            value = ",".join(value)
        parts.append(f"{name}:{'yes' if value is True else Path(value).name if name in paths else value}")
    return "|".join(parts)
