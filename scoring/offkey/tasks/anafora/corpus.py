"""A key and its runs, read document by document."""

from collections.abc import Mapping
from dataclasses import replace

from offkey.files.source import SourceFile
from offkey.files.texts import TextFinder
from offkey.model import Annotation, Document, OffkeyError, Problem, Progress, Severity, Side
from offkey.offsets.conventions import Convention, Ruler
from offkey.tasks.anafora.closure import unclosable_links
from offkey.tasks.anafora.layout import Layout, key_layout, name_pattern, run_layout
from offkey.tasks.anafora.read import CONVENTION, read_annotations
from offkey.tasks.anafora.rules import AnaforaRules
from offkey.tasks.anafora.settings import Settings
from offkey.tasks.task import Reading, Request


def read_corpus(request: Request) -> Reading:
    settings = Settings.from_options(request.options)
    key, runs, documents = read_sides(request)
    groups = {name: _domain(name, file) for name, file in (key or runs[0]).layout.files.items()}
    if settings.closure:

        def checked(side: Side) -> Side:
            return replace(side, problems=[*side.problems, *unclosable_links(side, settings)])

        key, runs = key and checked(key), list(map(checked, runs))
    return Reading(key, runs, documents, AnaforaRules(settings, groups))


def read_sides(request: Request) -> tuple[Side | None, list[Side], Mapping[str, Document]]:
    """The key, if there is one, the runs and the texts, whatever rules they are to be scored by."""
    pattern = name_pattern(request.options["xml_name_regex"])
    reader = _SideReader(request.texts(), request.progress)
    run_convention = CONVENTION.declared(request.options["offsets"])
    if request.key is None:
        layouts = [key_layout(source, pattern, role="run") for source in request.runs]
        return None, [reader.read(layout, run_convention, is_key=False) for layout in layouts], reader.documents

    layout = key_layout(request.key, pattern)
    key = reader.read(layout, CONVENTION.declared(request.options["key_offsets"]), is_key=True)
    if not key.units:
        first = next(problem for problem in key.problems if problem.severity is Severity.ERROR)
        raise OffkeyError(f"{first.message} No document is left to score.", first.file, first.line)
    skipped = layout.files.keys() - key.units.keys()
    runs = []
    for source in request.runs:
        found = run_layout(source, pattern, layout)
        found = found._replace(files={name: file for name, file in found.files.items() if name not in skipped})
        runs.append(reader.read(found, run_convention, is_key=False))
    return key, runs, reader.documents


def _domain(document: str, file: SourceFile) -> str:
    folders = file.parts[:-1]
    return "/".join(folders[:-1] if folders and document.endswith(folders[-1]) else folders)


class _SideReader:
    def __init__(self, texts: TextFinder, progress: Progress) -> None:
        self.documents: dict[str, Document] = {}
        self._texts = texts
        self._progress = progress
        self._key_documents: set[str] | None = None

    def read(self, layout: Layout, convention: Convention, is_key: bool) -> Side:
        units: dict[str, list[Annotation]] = {}
        problems: list[Problem] = list(layout.problems)
        for done, (name, file) in enumerate(layout.files.items()):
            self._progress(f"Reading {layout.source.name}", done, len(layout.files))
            try:
                units[name] = read_annotations(file, name, self._ruler(name, convention))
            except OffkeyError as error:
                problems.append(self._problem(error, name, is_key))
                if not is_key:
                    units[name] = []
        if is_key:
            self._key_documents = set(units)
        return Side(layout.source.name, units, problems, layout.source.label, "Anafora", str(convention), layout)

    def _problem(self, error: OffkeyError, name: str, is_key: bool) -> Problem:
        if is_key:
            return error.with_consequence("The document is skipped.", name)
        if self._key_documents is not None and name not in self._key_documents:
            problem = error.with_consequence("The key lacks this document, so no score depends on it.", name)
            return problem._replace(severity=Severity.WARNING)
        return error.with_consequence("The document is scored as if the run had found nothing in it.", name)

    def _ruler(self, name: str, convention: Convention) -> Ruler:
        if name not in self.documents:
            self.documents[name] = self._texts.document(name)
        text_file = self._texts.file(name)
        # Scoring should not pay for decoding a text in which the convention changes nothing.
        if convention.unit == "characters" and text_file and not _holds_cr(text_file):
            return Ruler(convention, None)
        return Ruler(convention, self.documents[name].text)


def _holds_cr(file: SourceFile) -> bool:
    try:
        return b"\r" in file.read()
    except OffkeyError:
        return False
