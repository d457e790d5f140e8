"""Corpora with a file for each document: which of the key's a file holds, and which part of the corpus it is in."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from os.path import commonprefix

from offkey.files.source import SourceFile
from offkey.model import Side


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
        path, namesakes = "/".join((*folders, name)).split("/")[::-1], self.by_last_part.get(name, [])
        fits = {}
        for each in namesakes:
            parts = each.split("/")[::-1]
            shared = len(commonprefix([parts, path]))  # noqa: RUF071
            # An archive's top folder may be named for its side, so a shared tail will do.
            if shared == len(parts) or shared > 1 or len(namesakes) == 1:
                fits[each] = shared, shared == len(parts)
        best = [each for each, fit in fits.items() if fit == max(fits.values())]
        return best[0] if len(best) == 1 else name


def known_start(file_name: str, known: Collection[str]) -> str | None:
    """Systems add words to a name, as in `wsj_0006.TE3input.tml`. A number is the name's own: `APW19980807.0261`."""
    name = file_name
    while name not in known and not name.rpartition(".")[2].isdecimal() and "." in name:
        name = name.rpartition(".")[0]
    return name if name in known else None


def folder_owners(names: Mapping[SourceFile, str]) -> dict[SourceFile, tuple[str, str]]:
    """Each file's annotator and document. Folders are annotators where they hold documents of one name."""
    namesakes = defaultdict(list)
    for file, name in names.items():
        namesakes[name].append(file.parts[:-1])
    depths = (len(commonprefix(folders)) for folders in namesakes.values() if len(set(folders)) > 1)  # noqa: RUF071
    depth = min(depths, default=None)
    owners = {file: "" if depth is None else "".join(file.parts[:-1][depth : depth + 1]) for file in names}
    uses = Counter((owners[file], name) for file, name in names.items())
    within = 0 if depth is None else depth + 1
    return {
        file: (owners[file], name if uses[owners[file], name] == 1 else "/".join([*file.parts[within:-1], file.stem]))
        for file, name in names.items()
    }


def domain_of(document: str, file: SourceFile) -> str:
    """The folders that a file is in, less one that is its document's own."""
    folders = file.parts[:-1]
    has_own = folders and (folders[-1] == document.rpartition("/")[2] or file.name.startswith(f"{folders[-1]}."))
    return "/".join(folders[:-1] if has_own else folders)


def domains_of(side: Side) -> dict[str, str]:
    return {name: domain_of(name, file) for name, file in side.reader.own_files.items()}
