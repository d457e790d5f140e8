"""The key and the runs as annotations of each abstract."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from offkey.campaigns.campaign import Reading
from offkey.campaigns.pplre.numbering import numbering_problems
from offkey.campaigns.pplre.rules import PplreRules
from offkey.corpus.contents import read_contents
from offkey.corpus.request import Request
from offkey.files.source import SourceFile, file_at
from offkey.formats.pplre import FORMAT, LIKE_PREDICTIONS
from offkey.formats.pplre.abstracts import Abstract
from offkey.formats.pplre.predictions import Halves, halves_in, relation_of
from offkey.formats.pplre.read import read_sentences
from offkey.formats.pplre.reader import SENTENCES, KeyReader, RunReader
from offkey.formats.registry import rating
from offkey.model import Code, Document, OffkeyError, Problem, Side


def read_sides(request: Request, halves: Sequence[Halves] | None = None) -> Reading:
    """`halves` says what each run's files are, where that need not be told from their names."""
    options, request = request.options, request._replace(runs=request.runs or request.sources)
    if halves is None:
        _refuse_swapped(request)
        halves = [halves_in(source, options) for source in request.runs]
    relations = list(map(relation_of, halves))
    if len(set(relations)) > 1:
        raise OffkeyError(
            f"The runs predict different relations ({', '.join(relations)}). Score each by itself, or join a PL and "
            "a PO file with --with."
        )
    abstracts, text_file, text_problems = _read_text(request)
    key = None
    if request.key:
        reader = KeyReader(request.opening(request.key), relations[0], abstracts)
        reader.ledger.problems += text_problems
        reader.files = [*reader.files, *(file for file in request.key.files if file.label == text_file)]
        key = read_contents(reader, request.progress).side()
    runs: list[Side] = []
    for source, files in zip(request.runs, halves, strict=True):
        run = read_contents(RunReader(request.opening(source), files, abstracts), request.progress).side()
        units = run.units
        # A file of predictions has no way to list an abstract in which it found nothing.
        if key and not (units and units.keys().isdisjoint(key.units) and options["threshold"] is None):
            run = replace(run, units={**dict.fromkeys(key.units, ()), **units})
        runs.append(
            replace(run, problems=[*run.problems, *numbering_problems(run, key, abstracts), *_report_notes(files)])
        )
    documents = {
        name: Document(name, abstracts[name].text, text_file) if name in abstracts else Document(name)
        for side in filter(None, [key, *runs])
        for name in side.units
    }
    return Reading(key, runs, documents, PplreRules(int(options["method"]), abstracts))


def _report_notes(files: Halves) -> list[Problem]:
    message = "A report lists no true negatives, and its rows are judged afresh, by --method and not by their OUTCOME."
    return [Code.LEFT_OUT.problem(message, file.label) for file in files.values() if FORMAT.holds_both_sides(file)]


def _refuse_swapped(request: Request) -> None:
    if request.key and rating(request.key, FORMAT) == LIKE_PREDICTIONS:
        message = "These are predictions. Give the key first, and the run after it."
        raise OffkeyError(message, request.key.label, code=Code.SWAPPED)
    for run in request.runs:
        if len(run.files) == 1 and FORMAT.is_key(run):
            raise OffkeyError("This is a key, but a run must be a file of PL or PO predictions.", run.label)


def _read_text(request: Request) -> tuple[dict[str, Abstract], str, list[Problem]]:
    file = _text_file(request)
    if file is None:
        return {}, "", []
    try:
        sentences, problems = read_sentences(file)
    except OffkeyError as error:
        cause = getattr(error, "cause", error.problem.message)
        message = f"{cause} No text is shown: it needs the columns PSID, SENTENCE_ID and TEXT."
        return {}, "", [Code.NO_TEXT.problem(message, file.label)]
    return {psid: Abstract(each) for psid, each in sentences.items()}, file.label, problems


def _text_file(request: Request) -> SourceFile | None:
    source = request.text or request.sources[0]
    named = next((file for file in source.files if file.stem.lower() == SENTENCES), None)
    if named or request.text:
        return named or source.only_file()
    beside = sorted(Path(source.label).parent.glob(f"{SENTENCES}.*"))
    return file_at(beside[0], request.encoding) if beside else None
