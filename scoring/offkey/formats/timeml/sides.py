"""Finding and reading the TimeML files of a key or a run."""

from collections import Counter
from functools import partial

from offkey.files.source import Source, SourceFile
from offkey.formats.changes import edited_units
from offkey.formats.document_files import KeyNames, domain_of, known_start
from offkey.formats.format import Documents, Entry, Files, Ledger, Opening, Reader
from offkey.formats.timeml import ROOT
from offkey.formats.timeml.markup import read_markup
from offkey.formats.timeml.read import count_rest, frame_of, read_content
from offkey.model import Annotation, Code, Document, Edits, Layer, OffkeyError, Problem, Side
from offkey.model.schemes.timeml import EVENT, INSTANCE, LINK, TIMEX
from offkey.offsets.transfer import Frame

_REFERRED_TO = {LINK: ("source", "target"), INSTANCE: ("event",)}


class TimeMLReader(Reader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        self.own_files, self.ledger.problems = _find_files(self.source, opening.key)
        self.files = list(self.own_files.values())
        self.documents = {name: partial(self._read, name, file) for name, file in self.own_files.items()}
        self.frames: dict[str, Frame] = {}
        """The text of each document that was read, as this side has it."""

    def is_plain(self, annotation: Annotation) -> bool:
        return annotation.label in (EVENT, TIMEX)

    def is_written(self, annotation: Annotation) -> bool:
        """A link or an instance goes with what it refers to."""
        ends = [annotation.get(name) for name in _REFERRED_TO.get(annotation.label, ())]
        return all(isinstance(end, Annotation) and self.is_written(end) for end in ends)

    def edited(self, side: Side, edits: Edits, documents: Documents) -> Files:
        from offkey.formats.timeml.write import edited_file

        changed = {}
        for unit, added in edited_units(side, edits).items():
            if unit not in self.frames:
                raise OffkeyError(f"There is no readable file for {unit}, so it cannot be corrected.", side.path)
            file = self.own_files[unit]
            if self.frames[unit].text != documents[unit].text:
                raise OffkeyError("Its text is not the one that was scored, so it cannot be corrected.", file.label)
            changed[file] = edited_file(file, unit, side.units[unit], edits.replaced, added)
        return changed

    def _read(self, name: str, file: SourceFile, ledger: Ledger) -> Entry:
        markup = read_markup(file)
        elements, problems = read_content(markup, name)
        self.frames[name] = frame_of(markup)
        ledger.problems += problems
        ledger.count(list(filter(self.is_plain, elements)))
        ledger.layers[Layer.RELATIONS] += sum(each.label == LINK for each in elements)
        count_rest(markup, ledger)
        return Entry(list(elements), file.label, 1, Document(name, markup.text, file.label), self.frames[name])


def _find_files(source: Source, key: Reader | None) -> tuple[dict[str, SourceFile], list[Problem]]:
    """Each document's file, at any depth. Namesakes in the key are told apart by their folders."""
    if key and key.own_files and key.source.is_file and source.is_file:
        return dict.fromkeys(key.own_files, source.only_file()), []
    found = [file for file in source.files if source.is_file or file.suffix == ".tml" or ROOT.search(file.sample)]
    if not found:
        raise OffkeyError("It holds no TimeML file.", source.label)
    uses, known = Counter(map(_stem, found)), key and KeyNames(key.documents)
    files: dict[str, SourceFile] = {}
    problems = []
    for file in found:
        name = (known and known_start(_stem(file), known.by_last_part)) or _stem(file)
        domain = domain_of(name, file)
        if known:
            name = known.name_for(name, [domain])
        elif uses[name] > 1 and domain:
            name = f"{domain}/{name}"
        if files.setdefault(name, file) is not file:
            message = f"It is skipped, as {'/'.join(files[name].parts)} holds the same document."
            problems.append(Code.SKIPPED_DOCUMENT.problem(message, file.label, document=name))
    return files, problems


def _stem(file: SourceFile) -> str:
    """Names such as APW19980807.0261 hold dots of their own."""
    return file.stem if file.suffix[1:].isalpha() else file.name
