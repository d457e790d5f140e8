"""A key and its runs, read document by document."""

from collections.abc import Mapping
from dataclasses import replace

from offkey.files.source import SourceFile
from offkey.files.texts import TextFinder
from offkey.model import Annotation, Document, OffkeyError, Progress, Side
from offkey.offsets.conventions import Convention, Ruler
from offkey.tasks.anafora import FORMAT
from offkey.tasks.anafora.closure import unclosable_links
from offkey.tasks.anafora.layout import Layout, key_layout, name_pattern, run_layout
from offkey.tasks.anafora.read import CONVENTION, read_annotations
from offkey.tasks.anafora.rules import AnaforaRules
from offkey.tasks.anafora.settings import Settings
from offkey.tasks.document_files import domains_of, read_documents
from offkey.tasks.task import Reading, Request


def read_corpus(request: Request) -> Reading:
    settings = Settings.from_options(request.options)
    key, runs, documents = read_sides(request)
    if settings.closure:

        def checked(side: Side) -> Side:
            return replace(side, problems=[*side.problems, *unclosable_links(side, settings)])

        key, runs = key and checked(key), list(map(checked, runs))
    return Reading(key, runs, documents, AnaforaRules(settings, domains_of(key or runs[0])))


def read_sides(request: Request) -> tuple[Side | None, list[Side], Mapping[str, Document]]:
    """The key, if there is one, the runs and the texts, whatever rules they are to be scored by."""
    pattern = name_pattern(request.options["xml_name_regex"])
    reader = _SideReader(request.texts(), request.progress)
    run_convention = CONVENTION.declared(request.options["offsets"])
    if request.key is None:
        layouts = [key_layout(source, pattern, role="run") for source in request.runs]
        return None, [reader.read(layout, run_convention) for layout in layouts], reader.documents

    layout = key_layout(request.key, pattern)
    key = reader.read(layout, CONVENTION.declared(request.options["key_offsets"]), is_key=True)
    runs = [reader.read(run_layout(source, pattern, layout), run_convention, key) for source in request.runs]
    return key, runs, reader.documents


class _SideReader:
    def __init__(self, texts: TextFinder, progress: Progress) -> None:
        self.documents: dict[str, Document] = {}
        self._texts = texts
        self._progress = progress

    def read(self, layout: Layout, convention: Convention, key: Side | None = None, is_key: bool = False) -> Side:
        def read(name: str, file: SourceFile) -> list[Annotation]:
            return read_annotations(file, name, self._ruler(name, convention))

        source, problems = layout.source, list(layout.problems)
        units = read_documents(source.name, layout.files, read, problems, self._progress, key, is_key)
        return Side(source.name, units, problems, source.label, FORMAT, str(convention), layout)

    def _ruler(self, name: str, convention: Convention) -> Ruler:
        if name not in self.documents:
            self.documents[name] = self._texts.document(name)
        text_file = self._texts.file(name)
        # Scoring should not pay for decoding a text in which the convention changes nothing.
        if convention.unit == "characters" and text_file and not _holds_cr(text_file):
            return Ruler(convention, None)
        return Ruler(convention, self.documents[name].needed_text())


def _holds_cr(file: SourceFile) -> bool:
    try:
        return b"\r" in file.read()
    except OffkeyError:
        return False
