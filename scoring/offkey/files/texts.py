"""Finding each document's source text."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from offkey.files.source import Source, SourceFile, file_at, open_source
from offkey.files.text import composed
from offkey.model import Document, OffkeyError

_TEXT_FOLDERS = ("text", "texts", "txt")


class TextFinder:
    """Looks for `<document>` or `<document>.txt` at any depth, in one source after another.

    Names are only looked up among the files that the sources list, so none can reach outside them.
    """

    def __init__(self, sources: Iterable[Source | None]) -> None:
        self._files: dict[str, list[SourceFile]] = {}
        self._given: dict[str, str] = {}
        for source in filter(None, sources):
            if isinstance(source.data, Mapping):
                self._given.update({str(name): text for name, text in source.data.items()})
            for file in source.files:
                self._files.setdefault(composed(file.stem if file.suffix == ".txt" else file.name), []).append(file)

    def file(self, document: str) -> SourceFile | None:
        """A document may be named with its folders, to tell it from another of the same name."""
        *folders, name = composed(document).split("/")
        found = self._files.get(name) or self._files.get(name.removesuffix(".txt"))
        if not found:
            return None
        return next((file for file in found if set(folders) <= set(file.parts)), found[0])

    def document(self, name: str) -> Document:
        if name in self._given:
            return Document(name, self._given[name])
        return document_from(name, self.file(name))


def beside(source: Source, encoding: str | None = None) -> Source:
    """The places near a key where its texts may be: the files next to a single file, and a folder named for texts."""
    files: list[SourceFile] = []
    with suppress(OSError, OffkeyError):
        files.extend(_neighbours(source, encoding))
    return Source("texts", None, files)


def _neighbours(source: Source, encoding: str | None) -> Iterator[SourceFile]:
    for path in sorted(source.path.absolute().parent.iterdir()) if source.path and source.path.exists() else ():
        if path.name.lower() in _TEXT_FOLDERS and path.is_dir():
            yield from open_source(path, encoding=encoding).files
        elif source.is_file and path.is_file():
            yield file_at(path, encoding)


def document_from(name: str, file: SourceFile | None) -> Document:
    return Document(name, file.text, file.label) if file else Document(name)
