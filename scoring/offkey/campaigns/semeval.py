"""`offkey check` for SemEval-2018 task 6, whose submissions three campaigns read."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from offkey.campaigns.campaign import Reading
from offkey.corpus.request import Request
from offkey.corpus.schemas import schema_reader
from offkey.files.source import Source, SourceFile
from offkey.formats.anafora.schema import schema_problems
from offkey.formats.timeml.faults import further_faults
from offkey.measures.closure.reasons import cycle_problems
from offkey.measures.tempeval.alignment import Node
from offkey.measures.tempeval.links import Links
from offkey.model import Code, Problem, Side
from offkey.model.schemes.timeml import DCT, TIMEX
from offkey.model.wording import listed

DOMAINS = ("Newswire", "Cancer")


def domains_by_document(key: Source) -> Mapping[str, Collection[str]]:
    """For each name that may be a document's, the domains that hold it: none if the key's folders do not say."""
    found: defaultdict[str, set[str]] = defaultdict(set)
    for file in key.files:
        domains = {key.name, *file.parts}.intersection(DOMAINS)
        for name in (file.stem, *file.parts):
            found[name] |= domains
    return dict(found)


def submission_problems(
    source: Source,
    endings: Sequence[str] = (".xml",),
    known: Mapping[str, Collection[str]] | None = None,
    needs_domains: bool = False,
) -> Iterator[Problem]:
    """One file is a part and not a submission. So is a folder of documents, unless it `needs_domains`."""
    is_folder = source.path is not None and source.path.is_dir() and (source.name in DOMAINS or not needs_domains)
    if source.is_file or (
        is_folder and all(len(file.parts) < 3 and file.parts[0] not in DOMAINS for file in source.files)
    ):
        return
    if strays := sorted({file.parts[0] for file in source.files}.difference(DOMAINS)):
        rule = f"The root of a SemEval-2018 submission may hold only the folders {listed(DOMAINS)}"
        yield _error(f"{rule}, but this holds {listed(strays)}.", source.label)
    documents: defaultdict[tuple[str, ...], list[SourceFile]] = defaultdict(list)
    for file in source.files:
        if file.parts[0] in DOMAINS and len(file.parts) < 3:
            yield _error("A domain's folder may hold only the folders of documents.", file.label)
        elif file.parts[0] in DOMAINS:
            documents[file.parts[:2]].append(file)
    for (domain, name), files in documents.items():
        if known is not None and name not in known:
            yield _error(f"The data set has no document {name}.", files[0].label, name)
        elif known and known[name] and domain not in known[name]:
            yield _error(
                f"The data set has {name} in {listed(sorted(known[name]))}, not {domain}.", files[0].label, name
            )
        yield from _document_problems(name, files, endings)
    used = Counter(file.suffix for files in documents.values() for file in files if file.suffix in endings)
    if len(used) > 1:
        counts = listed([f"{number:,} {ending}" for ending, number in used.items()])
        yield _error(f"All annotation files must have the same extension, but there are {counts}.", source.label)
    for folder in source.empty_folders():
        yield _error(
            "This folder is empty. Leave out a domain or document that has no output.", f"{source.label}/{folder}"
        )


def _document_problems(name: str, files: Sequence[SourceFile], endings: Sequence[str]) -> Iterator[Problem]:
    first, *others = sorted(files, key=lambda file: (len(file.parts), file.suffix not in endings))
    for file in others if len(first.parts) == 3 else files:
        yield _error("A document's folder may hold only its annotation file.", file.label, name)
    if len(first.parts) == 3 and not first.name.startswith(f"{name}."):
        yield _error(f"The file's name must start with its document's, {name}.", first.label, name)
    if len(first.parts) == 3 and not first.name.endswith(tuple(endings)):
        yield _error(f"The file's name must end in {' or '.join(endings)}.", first.label, name)


def _error(message: str, file: str, document: str = "") -> Problem:
    return Code.SUBMISSION_RULE.problem(message, file, None, document)


def check_submission(
    request: Request, read: Callable[[Request], Reading], endings: Sequence[str] = (".xml",)
) -> Reading:
    """Read, and add to each run what is wrong with its folders and, given a `schema` option, its annotations."""
    reader = schema_reader(request)
    schema = reader() if reader else None
    reading = read(request)
    known = domains_by_document(request.key) if request.key else None
    has_domains = bool(request.key) and any(file.parts[0] in DOMAINS for file in request.sources[0].files)
    runs = []
    for source, run in zip(request.runs, reading.runs, strict=True):
        # A key that is checked in place of a run holds its texts, and is nobody's submission.
        is_key = not request.key and {".gold." in file.name for file in source.files if file.suffix == ".xml"} == {True}
        problems = [*(() if is_key else submission_problems(source, endings, known, has_domains)), *run.problems]
        if schema and run.account.format == "anafora":
            problems += [problem for annotation in run.annotations() for problem in schema_problems(schema, annotation)]
        runs.append(replace(run, problems=problems))
    return reading._replace(runs=runs)


def check_with_timeml(request: Request, read: Callable[[Request], Reading]) -> Reading:
    """For the campaigns whose runs may be TimeML."""
    reading = check_submission(request, read, (".xml", ".tml"))
    runs = [replace(run, problems=[*run.problems, *further_faults(run), *_contradictions(run)]) for run in reading.runs]
    return reading._replace(runs=runs)


def _contradictions(side: Side) -> Iterator[Problem]:
    for name, annotations in side.units.items() if side.account.format == "timeml" else ():
        nodes = {each: Node(each.label in (TIMEX, DCT), number) for number, each in enumerate(annotations)}
        yield from cycle_problems(name, Links(annotations, nodes).sifted)
