"""An Anafora key, runs in Anafora or TimeML, and the documents' creation times."""

from dataclasses import replace

from offkey.files.source import Source
from offkey.model import Document, OffkeyError, Problem, Severity, Side, Span
from offkey.model.wording import counted, listed
from offkey.tasks import anafora, timeml
from offkey.tasks.anafora.corpus import read_sides
from offkey.tasks.intervals.document_times import find_times
from offkey.tasks.intervals.rules import IntervalRules
from offkey.tasks.intervals.timex import LABELS
from offkey.tasks.task import Reading, Request
from offkey.tasks.timeml.markup import Markup
from offkey.tasks.timeml.placing import Frame
from offkey.tasks.timeml.sides import domain_of, read_side


def read_corpus(request: Request) -> Reading:
    if request.key and _is_timeml(request.key):
        raise OffkeyError("Intervals need an Anafora key. Score a TimeML key with --task timeml.", request.key.label)
    scate = [source for source in request.runs if not _is_timeml(source)]
    key, scate_runs, found = read_sides(request._replace(runs=scate))
    documents, read = dict(found), dict(zip(scate, scate_runs, strict=True))
    runs = [read.get(source) or _read_timeml(source, key, documents, request) for source in request.runs]
    times, problems = find_times(request, key.units) if key else ({}, [])
    domains = {name: domain_of(file) for name, file in (key or runs[0]).layout.files.items()}
    key = key and replace(key, problems=[*key.problems, *problems])
    return Reading(key, runs, documents, IntervalRules(times, domains))


def _is_timeml(source: Source) -> bool:
    return timeml.TASK.recognise(source) > 0 and anafora.TASK.recognise(source) < 0.5


def _read_timeml(source: Source, key: Side | None, documents: dict[str, Document], request: Request) -> Side:
    """Where the key has no text, the run's own is shown."""
    moved = []

    def key_frame(name: str, markup: Markup) -> Frame | None:
        text = documents[name].text if name in documents else None
        if text is None:
            documents[name] = Document(name, markup.text, markup.file.label)
            return None
        frame = _frame_in(text, markup)
        moved.extend([name] * (frame.body.start != markup.places[markup.body].start))
        return frame

    is_pair = bool(request.key and request.key.is_file and source.is_file)
    side = read_side(source, key.layout.files if key else None, key_frame, request.progress, is_pair=is_pair)
    units = {name: [each for each in annotations if each.label in LABELS] for name, annotations in side.units.items()}
    message = (
        f"In {counted(len(moved), 'document')} the run's header is not as long as the key's, so its offsets were "
        f"counted from <TEXT>, which the official scorer does not do: {listed(moved)}."
    )
    notes = [Problem(Severity.WARNING, message, side.path)] * bool(moved)
    return replace(side, units=units, problems=[*side.problems, *notes])


def _frame_in(text: str, markup: Markup) -> Frame:
    """A plain text does not say where <TEXT> was, so that is found by its first and last words."""
    body, (start, _, _) = markup.text_of(markup.body), markup.places[markup.body]
    if not text.startswith(body, start):
        openings = (text.find(body[:length]) for length in (len(body), 80, 20))
        start = next((found for found in openings if found >= 0), min(start, len(text)))
    end = start + len(body)
    if not text.startswith(body, start):
        closing = text.rfind(body[-20:], start)
        end = closing + len(body[-20:]) if closing >= 0 else len(text)
    return Frame(text, Span(start, end))
