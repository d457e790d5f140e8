"""A key and its runs, read document by document."""

from offkey.model import Document
from offkey.tasks.document_files import domains_of
from offkey.tasks.task import Reading, Request
from offkey.tasks.timeml.placing import Frame
from offkey.tasks.timeml.read import LINK
from offkey.tasks.timeml.rules import TimeMLRules
from offkey.tasks.timeml.sides import read_side


def read_corpus(request: Request) -> Reading:
    frames: dict[str, Frame] = {}
    key = None
    if request.key:
        key = read_side(request.key, None, lambda name, markup: None, request.progress, is_key=True)
        frames.update(key.layout.frames)
    runs = []
    for source in request.runs:
        runs.append(read_side(source, key, lambda name, markup: frames.get(name), request.progress))
        frames.update(runs[-1].layout.frames | frames)
    sides = [key, *runs] if key else runs
    files = {name: file for side in sides[::-1] for name, file in side.layout.files.items()}
    documents = {name: Document(name, frame.text, files[name].label) for name, frame in frames.items()}
    # The key is often flat, while a submission has its domains.
    domains = next((each for each in map(domains_of, sides) if len(set(each.values())) > 1), {})
    have_links = all(any(each.label == LINK for each in side.annotations()) for side in sides)
    return Reading(key, runs, documents, TimeMLRules(frames, domains, have_links, request.options["sound_closure"]))
