"""DrugProt: a file of relations, which name the entities of a second file, which are in the abstracts of a third."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from offkey.files.source import SourceFile, file_at
from offkey.files.table import TableRow, read_table, sample_tables
from offkey.files.text import split_lines
from offkey.formats.format import Entry, Format, Ledger, Opening, Reader
from offkey.model import Annotation, Code, Document, OffkeyError
from offkey.model.schemes.structures import relation_fields

_RELATION = re.compile(r"([^\t]+)\t([^\t]+)\tArg\d:([^\t]+)\tArg\d:([^\t]+)")
_ENTITY = re.compile(r"[^\t]+\tT\d+\t[^\t]+\t\d+\t\d+\t.*")
_ABSTRACT = re.compile(r"\d+\t[^\t]*[^\W\d][^\t]*\t[^\t]* [^\t]*")
_MOST_BESIDE = 50


class DrugProtReader(Reader):
    headline = "relations-drugprot"
    has_own_spans = False

    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        key = opening.key if isinstance(opening.key, DrugProtReader) else None
        relations = [file for file in self.files if _holds_relations(file) or not file.sample.strip()]
        if self.source.is_file and _is_of(_ABSTRACT, self.files[0]):
            self.documents = {name: partial(_text_alone, own) for name, own in _abstracts(self.files).items()}
            return
        relations = list(self.files) if self.source.is_file else relations
        if relations[1:]:
            raise OffkeyError("It holds several files of relations. Give one.", self.source.label)
        self._abstracts: dict[str, Document] = key._abstracts if key else _abstracts(self._beside(_ABSTRACT))
        self.entities: dict[str, dict[str, Annotation]] = key.entities if key else self._entities()
        """By document and id, in file order."""
        rows = defaultdict(list)
        for file, row in ((each.label, row) for each in relations for row in read_table(each).rows):
            if match := _relation(row):
                rows[match[1]].append((match, file, row.line))
            else:
                self.ledger.skip("The line is not a document, a type, Arg1:ID and Arg2:ID.", file, row.line)
        for name in rows.keys() - self.entities.keys():
            self._drop("The entities have no such document.", *rows[name][0][1:], self.ledger, len(rows[name]))
        self.documents = {name: partial(self._read, name, rows[name]) for name in self.entities}

    def _beside(self, pattern: re.Pattern[str]) -> list[SourceFile]:
        files = self.source.files
        if self.source.is_file and self.source.path:
            paths = sorted(Path(self.source.path).parent.glob("*.tsv"))[:_MOST_BESIDE]
            files = [file_at(path, files[0].encoding) for path in paths]
        return [file for file in files if _is_of(pattern, file)]

    def _entities(self) -> dict[str, dict[str, Annotation]]:
        named = self.opening.options.get("entities")
        files = [file_at(named, self.source.files[0].encoding)] if named else self._beside(_ENTITY)
        if len(files) != 1:
            beside = "several files of those lie" if files else "no file of those lies"
            message = f"Its relations name entities, and {beside} beside it. Give --entities."
            raise OffkeyError(message, self.source.label, code=Code.NO_ENTITIES)
        entities: defaultdict[str, dict[str, Annotation]] = defaultdict(dict)
        for file, number, line in _lines(files):
            if len(cells := line.split("\t")) < 5:
                self.ledger.skip(
                    "The line is not a document, an id, a type, a start and an end, between tabs.", file, number
                )
                continue
            document, name, label = map(str.strip, cells[:3])
            if span := self.ledger.span(cells[3], cells[4], file, number, document):
                words = "\t".join(cells[5:]) or None
                entities[document][name] = Annotation(document, label, (span,), (), name, file, number, None, words)
        if not entities:
            raise OffkeyError("It holds no entities of DrugProt's.", files[0].label, code=Code.NO_ENTITIES)
        return dict(entities)

    def _read(self, name: str, rows: Sequence[tuple[re.Match[str], str, int]], ledger: Ledger) -> Entry:
        entities, relations = self.entities[name], []
        for match, file, number in rows:
            if match[3] in entities and match[4] in entities:
                fields = relation_fields(entities[match[3]], entities[match[4]])
                relations.append(Annotation(name, match[2], (), fields, "", file, number))
            else:
                self._drop("The relation names an entity that its document does not have.", file, number, ledger)
        given = [] if self.opening.key else list(entities.values())
        ledger.count([*given, *relations])
        return Entry([*given, *relations], self.files[0].label, 1, self._abstracts.get(name))

    def _drop(self, cause: str, file: str, line: int, ledger: Ledger, number: int = 1) -> None:
        ledger.report(Code.DOUBTFUL_VALUE, f"{cause} It is left out, as DrugProt's scorer leaves it.", file, line)
        ledger.unread["relation of unknown entities"] += number


def _relation(row: TableRow) -> re.Match[str] | None:
    return _RELATION.fullmatch("\t".join(map(str.strip, row.cells)).strip())


def _holds_relations(file: SourceFile) -> bool:
    return _mostly(_relation(row) for table in sample_tables(file)[:1] for row in table.rows)


def _is_of(pattern: re.Pattern[str], file: SourceFile) -> bool:
    return _mostly(pattern.fullmatch(line.rstrip()) for line in split_lines(file.sample) if line.strip())


def _mostly(matches: Iterable[re.Match[str] | None]) -> bool:
    """Whether at least half of the first few lines fit."""
    first = list(islice(matches, 5))
    return bool(first) and 2 * sum(map(bool, first)) >= len(first)


def _lines(files: Sequence[SourceFile]) -> Iterator[tuple[str, int, str]]:
    for file in files:
        yield from (
            (file.label, number, line) for number, line in enumerate(split_lines(file.text()), 1) if line.strip()
        )


def _abstracts(files: Sequence[SourceFile]) -> dict[str, Document]:
    cut = ((file, *line.partition("\t")[::2]) for file, _, line in _lines(files))
    return {name.strip(): Document(name.strip(), text.replace("\t", "\n", 1), file) for file, name, text in cut}


def _text_alone(text: Document, ledger: Ledger) -> Entry:
    return Entry((), text.file, text=text)


def _rate(file: SourceFile) -> float:
    return 0.95 if _holds_relations(file) else 0.6 if "abstract" in file.name.lower() and _is_of(_ABSTRACT, file) else 0


FORMAT = Format("drugprot", "DrugProt", _rate, DrugProtReader, picks_files=True)
