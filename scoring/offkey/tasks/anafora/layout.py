"""Which file holds which document."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from offkey.files.source import Source, SourceFile
from offkey.model import OffkeyError, Problem, Severity
from offkey.model.wording import listed
from offkey.tasks.document_files import KeyNames, known_start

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
        is_named_after = any(file.name.startswith(f"{folder}.") for file in files)
        if is_named_after or folder in known or (len(files) == 1 and (*folders, folder) in every_file):
            found.append(DocumentFiles(folder, folders[:-1], files))
            continue
        by_name = defaultdict(list)
        for file in files:
            by_name[known_start(file.name, known) or _ROLES.sub("", file.name, count=1)].append(file)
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
    if source.is_file and len(key.files) == 1 and key.source.is_file:
        return Layout(source, {next(iter(key.files)): source.only_file()})
    known = KeyNames(key.files)
    candidates: defaultdict[str, list[SourceFile]] = defaultdict(list)
    problems: list[Problem] = []
    for document in find_documents(source, pattern, known.by_last_part):
        name = known.name_for(document.name, document.folders)
        for file in document.files:
            if file.name.startswith(document.name) or document.name not in known.by_last_part:
                candidates[name].append(file)
            else:
                message = f"It is not scored, because its name does not start with its document's, {document.name}."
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
