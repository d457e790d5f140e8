"""A folder of brat's files, and the spans in them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from sys import intern

from offkey.files.source import SourceFile
from offkey.files.text import EncodingNeeded, split_lines
from offkey.files.texts import document_from
from offkey.formats.brat.structures import OTHER_LINE, Line, linked
from offkey.formats.document_files import folder_owners
from offkey.formats.format import Documents, Entry, Files, Ledger, Opening, Reader, Share
from offkey.model import Annotation, Code, Document, Edits, OffkeyError, Side, Span
from offkey.model.wording import shortened

_USUAL_LINE = re.compile(r"(T\d+)\t(\S+) (\d{1,9}) (\d{1,9})\t(.*)")
# Editors turn tabs into spaces, so the text starts after whatever follows the last offset.
_PIECE = r"[^\s;]+[^\S\t]+[^\s;]+"
_SPAN_LINE = re.compile(rf"(T\S*)\s+(\S+)\s+({_PIECE}(?: ?; ?{_PIECE})*) ?(?:\s(.*))?", re.DOTALL)


class BratReader(Reader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        # Where both are there, the .ann files were made from the others.
        self.files = [file for file in self.files if file.suffix == ".ann"] or self.files
        if not self.files:
            raise OffkeyError("It holds no .ann, .a1 or .a2 file.", self.source.label, code=Code.UNKNOWN_FORMAT)
        texts = {(*file.parts[:-1], file.stem): file for file in self.source.files if file.suffix == ".txt"}
        parts: defaultdict[tuple[str, ...], list[SourceFile]] = defaultdict(list)
        for file in sorted(self.files, key=lambda file: file.suffix):
            parts[*file.parts[:-1], file.stem].append(file)
        stems = Counter(path[-1] for path in parts)
        self.homes: dict[str, Sequence[SourceFile]] = {}
        """Each document's file, or its .a1 and its .a2."""
        for path, files in parts.items():
            name = path[-1] if stems[path[-1]] == 1 else "/".join(path)
            text = document_from(name, texts[path]) if path in texts and texts[path] is not files[0] else None
            self.homes[name], self.documents[name] = files, partial(self._read, name, files, text)
        if len(stems) < len(parts):
            for file, (annotator, name) in folder_owners({own[0]: own[0].stem for own in parts.values()}).items():
                path = (*file.parts[:-1], file.stem)
                text = document_from(name, texts[path]) if path in texts else None
                self.shares.append(Share(annotator, name, partial(self._read, name, parts[path], text)))
        if (endings := {file.suffix for file in self.files}) >= {".a2"}:
            self.title, self.headline, self.has_own_spans = "BioNLP's standoff", "events", ".a1" in endings

    def edited(self, side: Side, edits: Edits, documents: Documents) -> Files:
        from offkey.formats.brat.write import edited

        return edited(self, side, edits, documents)

    def _read(self, name: str, files: Sequence[SourceFile], text: Document | None, ledger: Ledger) -> Entry:
        others: list[Line] = []
        spans = [each for file in files for each in _spans(ledger, file, name, others)]
        ledger.count(spans)
        if files[0].suffix == ".a2" and isinstance(key := self.opening.key, BratReader):
            given = (file for file in key.homes.get(name, ()) if file.suffix == ".a1")
            spans[:0] = [each for file in given for each in _spans(Ledger(), file, name, [])]
        return Entry([*spans, *linked(spans, others, name, ledger)] if others else spans, files[-1].label, 1, text)


def _spans(ledger: Ledger, file: SourceFile, document: str, others: list[Line]) -> Iterator[Annotation]:
    """The lines of other kinds are put in `others`, since one may refer to a later one."""
    try:
        lines = split_lines(file.decoded(presuming=True).text)
    except EncodingNeeded:
        raise
    except OffkeyError as error:
        ledger.problems.append(error.with_consequence("The document is scored as if it had no spans.", document))
        lines = []
    for number, written in enumerate(lines, 1):
        line = written.lstrip().removeprefix("\ufeff")
        if match := _USUAL_LINE.fullmatch(line):
            span = Span(int(match[3]), int(match[4]))
            yield Annotation(
                document, intern(match[2]), (span,), (), match[1], file.label, number, None, match[5] or None
            )
        elif OTHER_LINE.match(line):
            others.append((line, file.label, number))
        elif unusual := line and _unusual_span(ledger, line, document, file.label, number):
            yield unusual


def _unusual_span(ledger: Ledger, line: str, document: str, file: str, number: int) -> Annotation | None:
    if match := re.match(r"T\S*\d", line) and _SPAN_LINE.fullmatch(line):
        pieces = [piece.split() for piece in match[3].split(";")]
        spans = [ledger.span(piece[0], piece[1], file, number, document) for piece in pieces]
        found = tuple(filter(None, spans))
        if len(found) == len(spans):
            ordered = tuple(sorted(found))
            text = match[4] if match[4] and ordered == found else None
            return Annotation(document, match[2], ordered, id=match[1], file=file, line=number, text=text)
    elif re.match(r"T\d", line):
        ledger.skip("The line is not of the form “T1 LABEL START END text”.", file, number, document)
    elif re.search(r"\t.*[ :][TE]\d", line):
        ledger.skip_structure("The line does not begin with an id and a tab.", file, number, document)
    else:
        ledger.report(
            Code.STRAY_LINE, f"“{shortened(line)}” is not a line of brat's, and is skipped.", file, number, document
        )
    return None
