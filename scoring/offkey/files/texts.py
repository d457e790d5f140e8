"""Finding each document's source text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from offkey.files.source import Source, SourceFile, file_at, open_source
from offkey.files.text import composed
from offkey.model import Document, OffkeyError

_TEXT_FOLDERS = ("text", "texts", "txt")
_LIKELY_FOLDER = re.compile(r"(?i)te?xt|brat|doc|source|corpus|raw|notes")


class TextFinder:
    """Looks for `<document>` or `<document>.txt` at any depth: in `given` or else in the inputs, then beside the first.

    Names are only looked up among the files that are listed there, so none can reach outside them.
    """

    def __init__(self, given: Source | None = None, inputs: Sequence[Source] = (), encoding: str | None = None) -> None:
        self.given = given
        self._inputs = () if given else inputs
        self._encoding = encoding
        self._in_memory = (
            {str(n): text for n, text in given.data.items()} if given and isinstance(given.data, Mapping) else {}
        )
        self._files = _by_name(given.files if given else (f for each in inputs if not each.is_file for f in each.files))

    def file(self, document: str) -> SourceFile | None:
        """A document may be named with its folders, to tell it from another of the same name."""
        *folders, name = composed(document).split("/")
        bare = name.removesuffix(".txt")
        found = self._files.get(name) or self._files.get(bare) or self._beside.get(name) or self._beside.get(bare)
        if not found:
            return None
        return next((file for file in found if set(folders) <= set(file.parts)), found[0])

    def document(self, name: str) -> Document:
        return (
            Document(name, self._in_memory[name]) if name in self._in_memory else document_from(name, self.file(name))
        )

    def names(self) -> list[str]:
        """Of those that are plainly texts, whether or not any annotation mentions them."""
        found = (file for files in {**self._beside, **self._files}.values() for file in files if file.suffix == ".txt")
        return [*self._in_memory, *(file.stem for file in found)]

    def look_further(self, documents: Iterable[str]) -> None:
        """Also in each input's parent folder, or one in there named like `raw`, if it has some of these."""
        wanted = {name.rpartition("/")[2] + ".txt" for name in documents}
        for home in (source.path for source in self._inputs if source.path and wanted):
            likely = [path for path in _listing(home.parent) if _LIKELY_FOLDER.search(path.name)]
            for folder in (home.parent, *sorted(likely, key=lambda path: "xt" not in path.name.lower())):
                texts = [path for path in _listing(folder) if path.suffix == ".txt" and path != home]
                if any(path.name in wanted for path in texts):
                    self._files = (
                        _by_name(file_at(path, self._encoding) for path in texts if path.is_file()) | self._files
                    )
                    break

    @cached_property
    def _beside(self) -> Mapping[str, list[SourceFile]]:
        own = {source.path.absolute() for source in self._inputs if source.path}
        near = (file for source in self._inputs[:1] for file in neighbours(source, self._encoding))
        return _by_name(file for file in near if Path(file.label) not in own)


def neighbours(source: Source, encoding: str | None) -> Iterator[SourceFile]:
    """The files next to a single file, and those in a folder next to it that is named for texts."""
    for path in _listing(source.path.absolute().parent) if source.path else ():
        with suppress(OSError, OffkeyError):
            if path.name.lower() in _TEXT_FOLDERS and path.is_dir():
                yield from open_source(path, encoding=encoding).files
            elif source.is_file and path.is_file():
                yield file_at(path, encoding)


def document_from(name: str, file: SourceFile | None) -> Document:
    return Document(name, file.text, file.label) if file else Document(name)


def _by_name(files: Iterable[SourceFile]) -> dict[str, list[SourceFile]]:
    named: dict[str, list[SourceFile]] = {}
    for file in files:
        named.setdefault(composed(file.stem if file.suffix == ".txt" else file.name), []).append(file)
    return named


def _listing(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []
