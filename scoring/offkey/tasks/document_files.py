"""Corpora with a file for each document: which of the key's a file holds, and what follows if it cannot be read."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from offkey.files.source import SourceFile
from offkey.files.text import EncodingNeeded
from offkey.model import Annotation, OffkeyError, Problem, Progress, Severity, Side


class KeyNames:
    """Documents pair by name, so that a run may have more or fewer folders above them than the key has.

    Namesakes in the key have their folders in their names, as in `Cancer/note`.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self.by_last_part: defaultdict[str, list[str]] = defaultdict(list)
        for name in names:
            self.by_last_part[name.rpartition("/")[2]].append(name)

    def name_for(self, name: str, folders: Sequence[str]) -> str:
        """The key's name for a document of the run, or else its own."""
        path, namesakes = "/".join(("", *folders, name)), self.by_last_part.get(name, [])
        fitting = (each for each in namesakes if len(namesakes) == 1 or path.endswith(f"/{each}"))
        return max(fitting, key=len, default=name)


def known_start(file_name: str, known: Collection[str]) -> str | None:
    """Systems add words to a name, as in `wsj_0006.TE3input.tml`. A number is the name's own: `APW19980807.0261`."""
    name = file_name
    while name not in known and not name.rpartition(".")[2].isdecimal() and "." in name:
        name = name.rpartition(".")[0]
    return name if name in known else None


def domain_of(document: str, file: SourceFile) -> str:
    """The folders that a file is in, less one that is its document's own."""
    folders = file.parts[:-1]
    has_own = folders and (folders[-1] == document.rpartition("/")[2] or file.name.startswith(f"{folders[-1]}."))
    return "/".join(folders[:-1] if has_own else folders)


def domains_of(side: Side) -> dict[str, str]:
    return {name: domain_of(name, file) for name, file in side.layout.files.items()}


def read_documents(
    title: str,
    files: Mapping[str, SourceFile],
    read: Callable[[str, SourceFile], Sequence[Annotation]],
    problems: list[Problem],
    progress: Progress,
    key: Side | None,
    is_key: bool,
) -> dict[str, Sequence[Annotation]]:
    """A document that cannot be read is skipped if it is the key's, and counts as empty if it is a run's."""
    units: dict[str, Sequence[Annotation]] = {}
    errors = []
    for done, (name, file) in enumerate(files.items()):
        progress(f"Reading {title}", done, len(files))
        if key and name in key.layout.files and name not in key.units:
            continue
        try:
            units[name] = read(name, file)
        except EncodingNeeded:
            raise
        except OffkeyError as error:
            errors.append(error.problem)
            problems.append(_unreadable(error, name, key, is_key))
            if not is_key:
                units[name] = []
    if is_key and not units:
        raise OffkeyError(f"{errors[0].message} No document is left to score.", errors[0].file, errors[0].line)
    return units


def _unreadable(error: OffkeyError, name: str, key: Side | None, is_key: bool) -> Problem:
    if is_key:
        return error.with_consequence("The document is skipped.", name)
    if key and name not in key.units:
        problem = error.with_consequence("The key lacks this document, so no score depends on it.", name)
        return problem._replace(severity=Severity.WARNING)
    return error.with_consequence("The document is scored as if the run had found nothing in it.", name)
