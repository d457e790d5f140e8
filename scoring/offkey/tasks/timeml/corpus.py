"""A key and its runs, read document by document."""

from offkey.model import Document, OffkeyError
from offkey.tasks.task import Reading, Request
from offkey.tasks.timeml.placing import Frame
from offkey.tasks.timeml.read import LINK
from offkey.tasks.timeml.rules import TimeMLRules
from offkey.tasks.timeml.sides import domain_of, read_side


def read_corpus(request: Request) -> Reading:
    frames: dict[str, Frame] = {}
    key, known = None, None
    if request.key:
        key = read_side(request.key, None, lambda name, markup: None, request.progress, is_key=True)
        if not key.units:
            first = key.problems[0]
            raise OffkeyError(f"{first.message} No document is left to score.", first.file, first.line)
        frames.update(key.layout.frames)
        known = key.layout.files
    runs = []
    for source in request.runs:
        is_pair = bool(request.key and request.key.is_file and source.is_file)
        runs.append(read_side(source, known, lambda name, markup: frames.get(name), request.progress, is_pair=is_pair))
        frames.update(runs[-1].layout.frames | frames)
    sides = [key, *runs] if key else runs
    files = {name: file for side in sides[::-1] for name, file in side.layout.files.items()}
    documents = {name: Document(name, frame.text, files[name].label) for name, frame in frames.items()}
    domains = {name: domain_of(file) for name, file in files.items()}
    if key and len({domains[name] for name in key.units}) == 1:
        domains = {name: domain_of(file) for run in runs for name, file in run.layout.files.items()}
    have_links = all(any(each.label == LINK for each in side.annotations()) for side in sides)
    return Reading(key, runs, documents, TimeMLRules(frames, domains, have_links, request.options["sound_closure"]))
