"""Which file holds which document."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from offkey.files.source import Source, SourceFile
from offkey.formats.anafora.read import read_annotations
from offkey.formats.document_files import KeyNames, known_start
from offkey.formats.format import Documents, Entry, Files, Ledger, Opening, Reader
from offkey.model import Code, Edits, OffkeyError, Problem, Side
from offkey.model.wording import listed
from offkey.offsets.conventions import Convention

_ROLES = re.compile(r"(\.[^.]+\.[^.]+\.(completed|inprogress)|\.(completed|inprogress))?(\.xml)?$", re.IGNORECASE)


_NAME = re.compile(r".+\.(?P<schema>[^.]+)\.(?P<annotator>[^.]+)\.(?P<state>[^.]+)\.xml", re.IGNORECASE)


class AnaforaReader(Reader):
    convention = Convention(crlf_one=True)

    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        pattern, key, problems = name_pattern(opening.options.get("xml_name_regex")), opening.key, self.ledger.problems
        if key and key.own_files and key.source.is_file and self.source.is_file:
            self.own_files = dict.fromkeys(key.own_files, self.source.only_file())
        elif key and key.documents:
            self.own_files = _run_files(self.source, pattern, key.documents, problems)
        else:
            self.own_files = _own_files(self.source, pattern, opening.is_key, problems)
        if not (self.own_files or problems):
            raise OffkeyError(f"It holds no XML file whose name matches {pattern.pattern}", self.source.label)
        self.files = list(self.own_files.values())
        self.documents = {name: partial(_read, name, file) for name, file in self.own_files.items()}
        named = (name_parts(name.rpartition("/")[2], file) for name, file in self.own_files.items())
        self.annotators = dict.fromkeys(parts["annotator"] for parts in named if parts)

    def edited(self, side: Side, edits: Edits, documents: Documents) -> Files:
        from offkey.formats.anafora.write import edited_files

        return edited_files(self.own_files, side, edits)


def _read(name: str, file: SourceFile, ledger: Ledger) -> Entry:
    return Entry(read_annotations(file, name, ledger), file.label, 1)


def name_parts(document: str, file: SourceFile) -> re.Match[str] | None:
    """Its `schema`, `annotator` and `state`, if it is named as the tool names files."""
    return _NAME.fullmatch(file.name) if file.name.count(".") >= document.count(".") + 4 else None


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


def _own_files(
    source: Source, pattern: re.Pattern[str], is_key: bool, problems: list[Problem]
) -> dict[str, SourceFile]:
    found = find_documents(source, pattern)
    uses = Counter(document.name for document in found)
    files: dict[str, SourceFile] = {}
    for document in found:
        name = document.name if uses[document.name] == 1 else "/".join((*document.folders, document.name))
        # The official scorer takes whichever the file system lists first.
        candidates = sorted(document.files, key=lambda file: is_key and ".gold." not in file.name)
        files[name] = _choose(name, candidates, problems)
    return files


def _run_files(
    source: Source, pattern: re.Pattern[str], key: Iterable[str], problems: list[Problem]
) -> dict[str, SourceFile]:
    known = KeyNames(key)
    candidates: defaultdict[str, list[SourceFile]] = defaultdict(list)
    for document in find_documents(source, pattern, known.by_last_part):
        name = known.name_for(document.name, document.folders)
        for file in document.files:
            if file.name.startswith(document.name) or document.name not in known.by_last_part:
                candidates[name].append(file)
            else:
                message = f"It is not scored, because its name does not start with its document's, {document.name}."
                problems.append(Code.SKIPPED_DOCUMENT.problem(message, file.label, document=name))
    return {name: _choose(name, found, problems) for name, found in candidates.items()}


def _choose(document: str, candidates: Sequence[SourceFile], problems: list[Problem]) -> SourceFile:
    chosen, *others = candidates
    if others:
        message = (
            f"This file is scored, and {listed(['/'.join(file.parts) for file in others])} skipped, as they hold the "
            "same document. Choose among them with --xml-name-regex."
        )
        problems.append(Code.OTHER_FILES.problem(message, chosen.label, document=document))
    return chosen
