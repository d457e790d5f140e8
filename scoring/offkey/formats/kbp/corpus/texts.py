"""The documents that a key and its runs cite."""

import threading
from collections.abc import Collection, Mapping
from functools import partial

from offkey.files.source import Source, SourceFile
from offkey.files.texts import TextFinder
from offkey.formats.kbp.corpus.lists import listed_offsets
from offkey.formats.kbp.corpus.stream import Cursor, Extent, units_in, unread
from offkey.model import Code, Document, OffkeyError, Problem, Progress, no_progress
from offkey.model.wording import counted, listed
from offkey.offsets.conventions import Convention, Ruler


class _Shelf:
    """The cited documents of one file. All are read when the first is wanted, so the file is unpacked once."""

    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self.positions: dict[str, int] = {}
        self.texts: dict[str, str] = {}
        self.extents: dict[str, Extent] = {}
        self.fault: OffkeyError | None = None
        self._lock = threading.Lock()

    def filled(self) -> "_Shelf":
        with self._lock:
            cursor = Cursor(self.file)
            try:
                for name in sorted(self.positions.keys() - self.texts.keys(), key=self.positions.__getitem__):
                    self.texts[name], self.extents[name] = cursor.document(self.positions[name])
            except OffkeyError as error:
                self.fault = error
        return self

    def fetch(self, name: str) -> str | None:
        return (self if name in self.texts or self.fault else self.filled()).texts.get(name) or None


class Corpus:
    def __init__(
        self,
        finder: TextFinder,
        cited: Collection[str],
        doc_offsets: str | None = None,
        progress: Progress = no_progress,
    ) -> None:
        """A file of its own serves for a document, too. Only a folder that was asked for is searched or indexed."""
        source = finder.given
        self.problems: list[Problem] = []
        self._shelves: dict[SourceFile, _Shelf] = {}
        self._extents: dict[str, Extent] = {}
        self._rulers: dict[tuple[str, Convention], Ruler] = {}
        self.documents = {name: finder.document(name) for name in cited}
        if source is None:
            return
        if wanted := {name for name, document in self.documents.items() if not document.has_text}:
            if doc_offsets:
                self._follow_list(source, wanted, doc_offsets, progress)
            elif source.files:
                self._follow_index(source, wanted, progress)
        for shelf in self._shelves.values():
            for name in shelf.positions.keys() & self._extents.keys():
                self.documents[name] = Document(name, partial(shelf.fetch, name), is_slow=True)
        if absent := sorted(name for name, document in self.documents.items() if not document.has_text):
            message = f"It lacks {len(absent):,} of the {counted(len(cited), 'cited document')}: {listed(absent)}."
            self.problems.append(Code.NO_TEXT.problem(message, source.label))

    def has_text(self, name: str) -> bool:
        return name in self.documents and self.documents[name].has_text

    def extent(self, name: str) -> Extent | None:
        document = self.documents.get(name)
        if name not in self._extents and document and (text := document.needed_text()) is not None:
            length = units_in(text)
            self._extents[name] = Extent(0, length, length != len(text), True)
        return self._extents.get(name)

    def ruler(self, name: str, convention: Convention) -> Ruler:
        """It loads the text only if some offset there could differ from a count of code points."""
        extent = self.extent(name) if convention.needs_text else None
        if not (extent and (extent.is_wide or convention.crlf_one or convention.unit == "bytes")):
            name = ""
        if (name, convention) not in self._rulers:
            self._rulers[name, convention] = Ruler(convention, self.documents[name].text if name else None)
        return self._rulers[name, convention]

    def _shelf(self, file: SourceFile) -> _Shelf:
        if file not in self._shelves:
            self._shelves[file] = _Shelf(file)
        return self._shelves[file]

    def _follow_index(self, source: Source, wanted: Collection[str], progress: Progress) -> None:
        from offkey.formats.kbp.corpus.index import Index

        def keep(name: str, file: SourceFile, text: str) -> None:
            self._shelf(file).texts.setdefault(name, text)

        index = Index(source, progress, keep)
        for name, (file, extent) in index.find(wanted).items():
            self._shelf(file).positions[name] = extent.position
            self._extents[name] = extent
        self.problems += index.problems

    def _follow_list(self, source: Source, wanted: Collection[str], path: str, progress: Progress) -> None:
        """The list does not say which documents have wide characters, so all that are cited are read now."""
        from offkey.formats.kbp.corpus.index import each_result

        files = files_by_path(source)
        places = listed_offsets(path, wanted)
        for name, place in places.items():
            if file := files.get(place.path.removesuffix(".gz")):
                self._shelf(file).positions[name] = place.position
        misplaced = []
        for shelf in each_result(_Shelf.filled, list(self._shelves.values()), "Reading the corpus", progress):
            for name in shelf.positions:
                text = shelf.texts.get(name)
                if text:
                    self._extents[name] = shelf.extents[name]
                if not shelf.fault and not (text and text[:4].upper() == "<DOC" and name in text[:400]):
                    misplaced.append(name)
            self.problems += [unread(shelf.fault)] if shelf.fault else []
        if misplaced:
            message = f"Its positions do not lead to the opening tag of {listed(misplaced)}. Is it for this corpus?"
            self.problems.append(Code.NO_TEXT.problem(message, path, places[misplaced[0]].line))


def files_by_path(source: Source) -> Mapping[str, SourceFile]:
    """By every tail of its path, less `.gz`, so that a folder above `data/English` serves as well."""
    tails = ((file.parts[skipped:], skipped, file) for file in source.files for skipped in range(len(file.parts)))
    return {"/".join(parts): file for parts, _, file in sorted(tails, key=lambda tail: -tail[1])}
