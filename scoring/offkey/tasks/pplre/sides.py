"""The key and the runs as annotations of each abstract."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from offkey.files.source import Source, SourceFile, file_at, open_source
from offkey.model import Annotation, Document, Field, OffkeyError, Options, Problem, Severity, Side
from offkey.tasks.pplre.abstracts import Abstract, outermost
from offkey.tasks.pplre.amend import KeyLayout
from offkey.tasks.pplre.judge import ELSEWHERE, HOLDS, SENTENCE
from offkey.tasks.pplre.names import Tokens, alternatives, tokens
from offkey.tasks.pplre.predictions import Halves, halves_of, relation_named, scored_predictions
from offkey.tasks.pplre.read import ARGUMENTS, ORGANISM, PROTEIN, Example, Prediction, read_examples, read_sentences
from offkey.tasks.pplre.rules import PplreRules
from offkey.tasks.task import Reading, Request

_SENTENCES = "sentences"
_NO_TEXT = Abstract({})


def read_sides(request: Request, halves: Sequence[Halves] | None = None) -> Reading:
    """`halves` says what each run's files are, where that need not be told from their names."""
    options = request.options
    halves = halves or [_halves(source, request) for source in request.runs]
    relations = [next(iter(each)) if len(each) == 1 else "OPL" for each in halves]
    if len(set(relations)) > 1:
        raise OffkeyError(
            f"The runs predict different relations ({', '.join(relations)}). Score each by itself, or join a PL and "
            "a PO file with --with."
        )
    relation = relations[0]
    abstracts, text_file, text_problems = _read_text(request)
    key = _read_key(request.key, relation, abstracts, options, text_problems) if request.key else None
    runs: list[Side] = []
    for source, files in zip(request.runs, halves, strict=True):
        request.progress("Reading", len(runs), len(halves))
        predictions, problems = scored_predictions(files, options)
        written = {_predicted(each, relation, abstracts): each.written_confidence for each in predictions}
        units: dict[str, list[Annotation]] = {}
        for annotation in written:
            units.setdefault(annotation.document, []).append(annotation)
        # A file of predictions has no way to list an abstract in which it found nothing.
        if key and not (units and units.keys().isdisjoint(key.units) and options["threshold"] is None):
            units = {unit: [] for unit in key.units} | units
        runs.append(Side(source.name, units, problems, source.label, "PPLRE predictions", layout=written))
    documents = {
        name: Document(name, abstracts[name].text, text_file) if name in abstracts else Document(name)
        for side in filter(None, [key, *runs])
        for name in side.units
    }
    return Reading(key, runs, documents, PplreRules(int(options["method"])))


def _halves(source: Source, request: Request) -> Halves:
    """A folder that holds a PL file and a PO file is a ternary run."""
    files = list(source.files) if len(source.files) == 1 else [e for e in source.files if relation_named(e.name)]
    if other := request.options["with"]:
        files.append(open_source(other, encoding=request.encoding).only_file())
    if len(files) not in (1, 2):
        message = f"A run is a PL file, a PO file or one of each, but this has {len(files)} such files."
        raise OffkeyError(message, source.label)
    return halves_of(files, request.options["relation"] if len(source.files) == 1 else None)


def _read_text(request: Request) -> tuple[dict[str, Abstract], str, list[Problem]]:
    file = _text_file(request)
    if file is None:
        return {}, "", []
    try:
        sentences, problems = read_sentences(file)
    except OffkeyError as error:
        cause = getattr(error, "cause", error.problem.message)
        message = f"{cause} No text is shown: it needs the columns PSID, SENTENCE_ID and TEXT."
        return {}, "", [Problem(Severity.WARNING, message, file.label)]
    return {psid: Abstract(each) for psid, each in sentences.items()}, file.label, problems


def _text_file(request: Request) -> SourceFile | None:
    source = request.text or request.sources[0]
    named = next((file for file in source.files if file.stem.lower() == _SENTENCES), None)
    if named or request.text:
        return named or source.only_file()
    beside = sorted(Path(source.label).parent.glob(f"{_SENTENCES}.*"))
    return file_at(beside[0], request.encoding) if beside else None


def _read_key(
    source: Source, relation: str, abstracts: Mapping[str, Abstract], options: Options, more: Sequence[Problem]
) -> Side:
    files = [each for each in source.files if each.stem.lower() != _SENTENCES and not relation_named(each.name)]
    file = files[0] if len(files) == 1 else source.only_file()
    examples, layout, problems = read_examples(file, relation, options)
    units: dict[str, list[Annotation]] = {}
    for example in examples:
        abstract = abstracts.get(example.psid, _NO_TEXT)
        units.setdefault(example.psid, []).append(_curated(example, relation, abstract, file.label))
        empty = [name for name in ARGUMENTS[relation] if not alternatives(example.names[name])]
        if empty and example.holds:
            message = f"The {empty[0]} is empty, so no {relation} prediction can match this example."
            problems.append(Problem(Severity.WARNING, message, file.label, example.line, example.psid))
    return Side(source.name, units, [*problems, *more], source.label, "PPLRE key", layout=KeyLayout(source, layout))


def _curated(example: Example, relation: str, abstract: Abstract, file: str) -> Annotation:
    numbers = [int(number) for number in example.passage.split(",")]
    names = ARGUMENTS[relation]
    spans = outermost(span for name in names for span in abstract.find(_spellings(example, name), numbers))
    fields = (*example.names.items(), (SENTENCE, example.passage), (HOLDS, "yes" if example.holds else "no"))
    said = None if spans else " – ".join(example.names[name] for name in names)
    return Annotation(example.psid, relation, spans, fields, example.id, file, example.line, written=(), text=said)


def _spellings(example: Example, argument: str) -> list[Tokens]:
    """After its first mention, a text shortens the genus."""
    names = alternatives(example.names[argument])
    return [*names, *((name[0][0], *name[1:]) for name in names if argument == ORGANISM and name[1:])]


def _predicted(prediction: Prediction, relation: str, abstracts: Mapping[str, Abstract]) -> Annotation:
    protein = prediction.arguments[PROTEIN]
    arguments = {name: prediction.arguments[name] for name in ARGUMENTS[relation]}
    here = [each for each in arguments.values() if each.psid == protein.psid]
    abstract = abstracts.get(protein.psid, _NO_TEXT)
    spans = outermost(span for each in here for span in abstract.find([tokens(each.name)], [each.sentence]))
    fields: list[Field] = [(name, each.name) for name, each in arguments.items()]
    # The protein's comes first, as it is the prediction's place in the report.
    fields.append((SENTENCE, ",".join(dict.fromkeys(str(each.sentence) for each in (protein, *here)))))
    if away := [f"{name} in {each.psid}" for name, each in arguments.items() if each.psid != protein.psid]:
        fields.append((ELSEWHERE, ", ".join(away)))
    return Annotation(
        protein.psid,
        relation,
        spans,
        tuple(fields),
        prediction.id,
        prediction.file,
        prediction.line,
        written=(),
        text=None if spans else " – ".join(each.name for each in arguments.values()),
        confidence=prediction.confidence,
    )
