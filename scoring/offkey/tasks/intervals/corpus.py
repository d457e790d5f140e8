"""An Anafora key, runs in Anafora or TimeML, and the documents' creation times."""

from dataclasses import replace

from offkey.files.source import Source
from offkey.model import Document, OffkeyError, Problem, Severity, Side, Span
from offkey.model.problem import OUR_READING
from offkey.model.wording import counted, listed
from offkey.tasks import anafora, timeml
from offkey.tasks.anafora.corpus import read_sides
from offkey.tasks.document_files import domains_of
from offkey.tasks.intervals.document_times import find_times
from offkey.tasks.intervals.readings import own_readings
from offkey.tasks.intervals.rules import IntervalRules
from offkey.tasks.intervals.timex import LABELS
from offkey.tasks.swapping import WRONG_WAY_ROUND
from offkey.tasks.task import Reading, Request
from offkey.tasks.timeml.markup import Markup
from offkey.tasks.timeml.placing import Frame
from offkey.tasks.timeml.sides import read_side


def read_corpus(request: Request) -> Reading:
    if request.key and _is_timeml(request.key):
        is_swapped = not any(map(_is_timeml, request.runs))
        advice = f"{WRONG_WAY_ROUND}." if is_swapped else "Score it with --task timeml."
        raise OffkeyError(f"This key is TimeML, but time intervals need an Anafora key. {advice}", request.key.label)
    scate = [source for source in request.runs if not _is_timeml(source)]
    key, scate_runs, found = read_sides(request._replace(runs=scate)) if request.key or scate else (None, [], {})
    documents, read = dict(found), dict(zip(scate, scate_runs, strict=True))
    runs = [read.get(source) or _read_timeml(source, key, documents, request) for source in request.runs]
    times, problems = find_times(request, key.units) if key else ({}, [])
    if key:
        key = replace(key, problems=[*key.problems, *problems, *own_readings(key, times)])
        runs = [replace(run, problems=[*run.problems, *own_readings(run, times)]) for run in runs]
    return Reading(key, runs, documents, IntervalRules(times, domains_of(key or runs[0])))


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

    side = read_side(source, key, key_frame, request.progress)
    units = {name: [each for each in annotations if each.label in LABELS] for name, annotations in side.units.items()}
    message = (
        f"In {counted(len(moved), 'document')} the run's header is not as long as the key's, so its offsets were "
        f"counted from <TEXT> ({listed(moved)}). The official scorer does not do that, so {OUR_READING}."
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
