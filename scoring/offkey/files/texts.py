"""Finding each document's source text."""

from collections.abc import Iterable, Mapping

from offkey.files.source import Source, SourceFile
from offkey.model import Document, OffkeyError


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
                self._files.setdefault(file.stem if file.suffix == ".txt" else file.name, []).append(file)

    def file(self, document: str) -> SourceFile | None:
        """A document may be named with its folders, to tell it from another of the same name."""
        *folders, name = document.split("/")
        found = self._files.get(name) or self._files.get(name.removesuffix(".txt"))
        if not found:
            return None
        return next((file for file in found if set(folders) <= set(file.parts)), found[0])

    def document(self, name: str) -> Document:
        if name in self._given:
            return Document(name, self._given[name])
        return document_from(name, self.file(name))


def document_from(name: str, file: SourceFile | None) -> Document:
    """A text that cannot be read counts as absent, since no score may depend on being able to show it."""
    if file is None:
        return Document(name)

    def load() -> str | None:
        try:
            return file.text()
        except OffkeyError:
            return None

    return Document(name, load, file.label)
