"""The documents of one key or one run."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from offkey.files.source import SourceFile
from offkey.files.text import split_lines
from offkey.formats.format import Documents, Entry, Files, Ledger, Opening, Reader
from offkey.formats.muc.layout import Bundle, key_bundle, run_bundles
from offkey.formats.muc.read_tags import read_tags
from offkey.formats.muc.read_templates import read_templates
from offkey.formats.muc.search import Search
from offkey.formats.muc.sgml import TaggedDocument, lines_outside, plain_name, tagged_documents, with_plain_line_ends
from offkey.model import Annotation, Code, Document, Edits, Layer, OffkeyError, Side, Span
from offkey.model.schemes.muc import AFTER_ALT, CHAIN, ELEMENT, SECTION, Kind
from offkey.model.schemes.muc_settings import DEFAULTS, Settings
from offkey.model.wording import listed
from offkey.offsets.transfer import Frame


class MucReader(Reader):
    derived_fields = (ELEMENT, SECTION, AFTER_ALT, CHAIN)

    def __init__(
        self, opening: Opening, bundle: Bundle, settings: Settings, text_of: Callable[[str], str] = lambda name: ""
    ) -> None:
        super().__init__(opening._replace(source=bundle.source, files=bundle.files))
        self.bundle, self.settings, self.title = bundle, settings, f"MUC {settings.kind}"
        self.realigned: dict[str, Sequence[Annotation]] = {}
        """For each document whose text is not the key's and is scored as it stands: its tags, moved into the key's."""
        self.holds_spans = settings.kind.is_inline
        self.ledger.problems += bundle.problems
        self._search = Search(settings, text_of)
        for file, content in bundle.contents.items():
            before = len(self.documents), len(self.ledger.problems)
            for name, line, read in (self._tagged if settings.kind.is_inline else self._templates)(file, content):
                if self.documents.setdefault(name, read) is not read:
                    message = "This document was given before. Only the first copy is scored."
                    self.ledger.report(Code.SKIPPED_DOCUMENT, message, file.label, line, name)
            if before == (len(self.documents), len(self.ledger.problems)):
                wanted = "<DOC> element" if settings.kind.is_inline else "template object"
                message = f"It holds no {wanted}." if content.strip() else "The file is empty."
                self.ledger.report(Code.EMPTY_FILE, message, file.label, 1)

    def name_for(self, name: str) -> str:
        return plain_name(name)

    def edited(self, side: Side, edits: Edits, documents: Documents) -> Files:
        from offkey.formats.muc.write import edited_files

        return edited_files(self.files, self.settings, side, edits, documents)

    def _tagged(self, file: SourceFile, content: str) -> Iterator[tuple[str, int | None, Callable[[Ledger], Entry]]]:
        plain = with_plain_line_ends(content)
        self.ledger.unread["line outside any <DOC>"] += lines_outside(plain)
        for document in tagged_documents(plain, self.settings.kind, file.label, self.ledger.problems):
            yield document.name, document.line, partial(_read_tagged, document, self.settings.kind, file.label)

    def _templates(self, file: SourceFile, content: str) -> Iterator[tuple[str, int | None, Callable[[Ledger], Entry]]]:
        """Objects point to each other and a document's may be scattered, so they are all made now."""
        lines, is_key = split_lines(content), self.opening.is_key
        self.ledger.kept["comment"] += sum(line.startswith((";", "#")) for line in lines)
        for name, objects in read_templates(
            lines, file.label, self.settings, self._search, is_key, self.ledger.problems
        ).items():
            yield name, objects[0].line, partial(_read_objects, objects)


def open_bundle(opening: Opening) -> MucReader:
    """For where no configuration applies."""
    source = opening.source
    bundles = [key_bundle(source, Kind.NE)] if opening.is_key else run_bundles(source)
    chosen = [each for each in bundles if each.kind is Kind.NE] or bundles
    if chosen[1:]:
        raise OffkeyError(f"It holds several runs: {listed([each.name for each in chosen])}. Give one.", source.label)
    return MucReader(opening, chosen[0], DEFAULTS[chosen[0].kind or Kind.NE])


def _read_tagged(document: TaggedDocument, kind: Kind, file: str, ledger: Ledger) -> Entry:
    frame = Frame(document.text, Span(0, len(document.text)), line=document.line, is_framed=False)
    text = Document(document.name, document.text, file)
    return Entry(read_tags(document, kind, file, ledger), file, document.line, text, frame)


def _read_objects(objects: Sequence[Annotation], ledger: Ledger) -> Entry:
    ledger.layers[Layer.EVENTS] += len(objects)
    ledger.layers[Layer.ATTRIBUTES] += sum(len(each.fields) for each in objects)
    return Entry(objects, objects[0].file, objects[0].line)
