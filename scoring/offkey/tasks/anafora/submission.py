"""The rules of SemEval-2018 task 6 for the folders of a submission."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from offkey.files.source import Source, SourceFile
from offkey.model import Problem, Severity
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
    source: Source, endings: Sequence[str] = (".xml",), known: Mapping[str, Collection[str]] | None = None
) -> Iterator[Problem]:
    """One file, or a folder of documents, is a part and not a submission."""
    is_folder = source.path is not None and source.path.is_dir()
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
    return Problem(Severity.ERROR, message, file, None, document)
