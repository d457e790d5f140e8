"""Which file holds which document."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from offkey.files.source import Source, SourceFile
from offkey.model import OffkeyError, Problem, Severity
from offkey.model.wording import listed

_ROLES = re.compile(r"(\.[^.]+\.[^.]+\.(completed|inprogress)|\.(completed|inprogress))?(\.xml)?$", re.IGNORECASE)


class Layout(NamedTuple):
    source: Source
    files: Mapping[str, SourceFile]
    """The file chosen for each document."""
    problems: Sequence[Problem] = ()


class DocumentFiles(NamedTuple):
    name: str
    folders: tuple[str, ...]
    """Those above the document's own."""
    files: list[SourceFile]


def name_pattern(regex: str | None) -> re.Pattern[str]:
    try:
        return re.compile(regex) if regex else re.compile(r"[.]xml$", re.IGNORECASE)
    except re.error as error:
        raise OffkeyError(f"--xml-name-regex “{regex}” is not a regular expression: {error}.") from None


def find_documents(source: Source, pattern: re.Pattern[str], known: Collection[str] = ()) -> list[DocumentFiles]:
    """A folder is a document if its XML or its text is named after it. In any other, each file names its own."""
    by_folder: defaultdict[tuple[str, ...], list[SourceFile]] = defaultdict(list)
    for file in source.files:
        if source.is_file or (pattern.search(file.name) and file.suffix == ".xml"):
            by_folder[file.parts[:-1]].append(file)
    home = (
        "" if source.path is None else (source.path.resolve().parent if source.is_file else source.path.resolve()).name
    )
    every_file = {file.parts for file in source.files}
    found = []
    for folders, files in by_folder.items():
        folder = folders[-1] if folders else home
        names = [_name_in(file.name, known) for file in files]
        is_named_after = any(_starts_with(file.name, folder) for file in files)
        if is_named_after or folder in known or (len(files) == 1 and (*folders, folder) in every_file):
            found.append(DocumentFiles(folder, folders[:-1], files))
            continue
        by_name = defaultdict(list)
        for name, file in zip(names, files, strict=True):
            by_name[name].append(file)
        found += [DocumentFiles(name, folders, named) for name, named in by_name.items()]
    return found


def key_layout(source: Source, pattern: re.Pattern[str], role: str = "key") -> Layout:
    found = find_documents(source, pattern)
    uses = Counter(document.name for document in found)
    files: dict[str, SourceFile] = {}
    problems: list[Problem] = []
    for document in found:
        name = document.name if uses[document.name] == 1 else "/".join((*document.folders, document.name))
        # The official scorer takes whichever the file system lists first.
        candidates = sorted(document.files, key=lambda file: role == "key" and ".gold." not in file.name)
        files[name] = _choose(name, candidates, problems)
    _require(files, source, pattern)
    return Layout(source, files, problems)


def run_layout(source: Source, pattern: re.Pattern[str], key: Layout) -> Layout:
    """Documents pair by name, so that a run may have more or fewer folders above them than the key has."""
    if source.is_file and len(key.files) == 1 and key.source.is_file:
        return Layout(source, {next(iter(key.files)): source.only_file()})
    namesakes = defaultdict(list)
    for name in key.files:
        namesakes[name.rpartition("/")[2]].append(name)
    candidates: defaultdict[str, list[SourceFile]] = defaultdict(list)
    problems: list[Problem] = []
    for document in find_documents(source, pattern, namesakes):
        path = "/".join(("", *document.folders, document.name))
        names = namesakes.get(document.name, [])
        name = next((each for each in names if len(names) == 1 or path.endswith(f"/{each}")), document.name)
        for file in document.files:
            if file.name.startswith(document.name) or not names:
                candidates[name].append(file)
            else:
                message = (
                    f"It is not scored, because its name does not start with its document's. Rename it {name}.xml."
                )
                problems.append(Problem(Severity.ERROR, message, file.label, document=name))
    files = {name: _choose(name, found, problems) for name, found in candidates.items()}
    if not problems:
        _require(files, source, pattern)
    return Layout(source, files, problems)


def _choose(document: str, candidates: Sequence[SourceFile], problems: list[Problem]) -> SourceFile:
    chosen, *others = candidates
    if others:
        message = (
            f"This file is scored, and {listed(['/'.join(file.parts) for file in others])} skipped, as they hold the "
            "same document. Choose among them with --xml-name-regex."
        )
        problems.append(Problem(Severity.WARNING, message, chosen.label, document=document))
    return chosen


def _require(files: Mapping[str, SourceFile], source: Source, pattern: re.Pattern[str]) -> None:
    if not files:
        raise OffkeyError(f"It holds no XML file whose name matches {pattern.pattern}", source.label)


def _starts_with(file_name: str, document: str) -> bool:
    return bool(document) and file_name.startswith(document + ".")


def _name_in(file_name: str, known: Collection[str]) -> str:
    """Names hold dots, so a known name is the surest guide to where one ends."""
    stem = file_name
    while stem := stem.rpartition(".")[0]:
        if stem in known:
            return stem
    return _ROLES.sub("", file_name, count=1)
