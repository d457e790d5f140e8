"""An Anafora key, and runs in Anafora or TimeML."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from offkey.campaigns.campaign import Reading
from offkey.campaigns.intervals.document_times import find_times
from offkey.campaigns.intervals.rules import IntervalRules
from offkey.campaigns.semeval import check_with_timeml
from offkey.corpus.inline import read_inline
from offkey.corpus.placing import plain_frame
from offkey.corpus.request import Request
from offkey.corpus.schemas import schema_reader
from offkey.corpus.standoff import Standoff
from offkey.corpus.swapping import WRONG_WAY_ROUND
from offkey.files.source import Source
from offkey.formats.document_files import domains_of
from offkey.formats.format import Entry
from offkey.measures.intervals.context import Context
from offkey.measures.intervals.scate import Interpreter, top_level
from offkey.measures.intervals.timex import LABELS
from offkey.model import Annotation, Code, OffkeyError, Problem, Severity, Side
from offkey.model.annotation import parts_of
from offkey.model.timeline import Interval
from offkey.offsets.transfer import Frame


def read_corpus(request: Request) -> Reading:
    if request.key and request.key.format == "timeml":
        message = "This key is TimeML, but time intervals need an Anafora key."
        if any(source.format == "timeml" for source in request.runs):
            raise OffkeyError(f"{message} Score it with --task timeml.", request.key.label)
        raise OffkeyError(
            f"{message} {WRONG_WAY_ROUND}. If not, give --task spans.", request.key.label, code=Code.SWAPPED
        )
    in_anafora = [source for source in request.runs if source.format == "anafora"]
    standoff = Standoff(request, in_anafora)
    scate = dict(zip(in_anafora, standoff.run_sides, strict=True))
    key, runs = standoff.key_side, [scate.get(each) or _read_timeml(each, standoff, request) for each in request.runs]
    times, problems = find_times(request, key.units) if key else ({}, [])
    if key:
        key = replace(key, problems=[*key.problems, *problems, *own_readings(key, times)])
        runs = [replace(run, problems=[*run.problems, *own_readings(run, times)]) for run in runs]
    rules = IntervalRules(times, domains_of(key or runs[0]))
    rules.read_schema = schema_reader(request)
    return Reading(key, runs, standoff.documents, rules)


def check_corpus(request: Request) -> Reading:
    """Creation times limit scoring, but a submission is none the worse without them."""
    reading = check_with_timeml(request, read_corpus)
    if reading.key is None:
        return reading
    problems = [
        each._replace(severity=Severity.NOTE) if each.code is Code.NO_CREATION_TIME else each
        for each in reading.key.problems
    ]
    return reading._replace(key=replace(reading.key, problems=problems))


def _read_timeml(source: Source, standoff: Standoff, request: Request) -> Side:
    def key_frame(name: str, entry: Entry) -> Frame | None:
        """Where the key has no text, the run's own is shown."""
        text = standoff.documents[name].text if name in standoff.documents else None
        if text is None and entry.text:
            standoff.documents[name] = entry.text
        return None if text is None else plain_frame(text)

    side = read_inline(request, source, standoff.key, key_frame).side()
    others = Counter(each.label for each in side.annotations() if each.label not in LABELS)
    units = {name: [each for each in annotations if each.label in LABELS] for name, annotations in side.units.items()}
    return replace(side, units=units, account=side.account._replace(kept={**side.account.kept, **others}))


def own_readings(side: Side, times: Mapping[str, Interval]) -> Iterator[Problem]:
    for unit, annotations in side.units.items():
        suspects = set(filter(_may_stop_the_scorer, annotations))
        for top in top_level(annotations) if suspects else ():
            if not suspects.isdisjoint(parts_of(top)):
                Interpreter(times.get(unit), context := Context()).expression(top)
                for reading in sorted(context.readings):
                    yield Code.OUR_READING.problem(f"{reading} So the score is our reading.", top.file, top.line, unit)


def _may_stop_the_scorer(annotation: Annotation) -> bool:
    """A quick test that spares interpreting the rest."""
    if annotation.label == "Number":
        return "." in str(annotation.get("Value"))
    return annotation.label == "Part-Of-Week" and annotation.get("Type") == "Weekdays"
