"""CoNLL files to sentences."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from offkey.files.source import SourceFile
from offkey.formats.conll import (
    TELLING,
    has_bare_labels,
    has_nested_columns,
    has_numbered_tokens,
    has_tag_ids,
    has_two_tag_columns,
    is_comment,
    line_shape,
    token_cells,
)
from offkey.formats.conll.tags import checked_tag, is_tag, one_token, sentence_of
from offkey.formats.format import Documents, Entry, Files, Ledger, Opening, Reader, Sentence
from offkey.formats.tag_names import BARE_LABELS, TagNames
from offkey.model import Code, Edits, Layer, OffkeyError, Side

_BLANK_LINE = re.compile(r"^[ \t]+$", re.MULTILINE)
_DOCUMENT_START = re.compile(r"^[ \ufeff]*-DOCSTART-(?:[ \t].*)?$", re.MULTILINE)
_HEADERS = re.compile(r"(?i)(ner|bio|iob\d?|gold|pred\w*|system)?[_-]?(tags?|labels?)?")


class ConllReader(Reader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        self._tag_columns = {file: self._named_columns(file) or [self._tag_column(file)] for file in self.files}
        """Counted from the end of the line."""
        self.tags = {"O"}
        """All that have been read."""
        parts: defaultdict[str, list[tuple[_Columns, str, int]]] = defaultdict(list)
        for file in self.files:
            is_shared = opening.is_both_sides and has_two_tag_columns(file)
            names = TagNames(opening) if has_tag_ids(file) else None
            columns = _Columns(file, self._tag_columns[file], self.tags, is_shared, names)
            if columns.is_bare:
                self.ledger.report(Code.OUR_READING, BARE_LABELS, file.label)
            folders = file.parts[len(self.source.files[0].parts) - 1 : -1]
            stem, line = "/".join([*folders, file.stem]) if self.files[1:] else "", 1
            text = _plain(file.decoded(presuming=True).text)
            for number, part in enumerate(_DOCUMENT_START.split(text) if "-DOCSTART-" in text else [text]):
                parts[f"{stem}/d{number}".lstrip("/") if number else stem].append((columns, part, line))
                line += part.count("\n")
        self.documents = {name: partial(_read, name, own) for name, own in parts.items()}

    def edited(self, side: Side, edits: Edits, documents: Documents) -> Files:
        from offkey.formats.conll.write import edited

        if any(map(has_tag_ids, self.files)):
            return super().edited(side, edits, documents)
        columns = {file: own[0] for file, own in self._tag_columns.items()}
        return edited(ConllReader(self.opening), columns, side, edits, documents)

    def _named_columns(self, file: SourceFile) -> list[int]:
        named, width = self.opening.option("layer"), line_shape(file)[1]
        if not all(re.fullmatch(r"-?[1-9]\d?", each) and abs(int(each)) <= width for each in named):
            flag = self.opening.flag("layer")
            raise OffkeyError(f"For CoNLL, {flag} takes the numbers of columns, from 1 to {width}.", file.label)
        return [int(each) - width - 1 if int(each) > 0 else int(each) for each in dict.fromkeys(named)]

    def _tag_column(self, file: SourceFile) -> int:
        flag, width = self.opening.flag("layer"), line_shape(file)[1]
        key = self.opening.key.files[0] if isinstance(self.opening.key, ConllReader) else file
        if not self.opening.options.get("key_layer") and has_nested_columns(key, TELLING) and has_two_tag_columns(file):
            message = f"Its last column has nested entities, so the one before is read. For those, give {flag} {width}."
            self.ledger.report(Code.OTHER_TAG_COLUMN, message, file.label)
            return -2
        if not (self.opening.is_key and has_two_tag_columns(file)):
            return -1
        runs = [each for run in self.opening.runs if run.format == "conll" for each in run.files[:1]]
        if self.opening.is_both_sides or not any(map(has_two_tag_columns, runs)):
            return -2
        message = (
            f"Key and run each have two columns of tags, and the last of each is read. For the other, as with nested "
            f"entities, give --key-layer {width - 1} --layer {width - 1}."
        )
        self.ledger.report(Code.OTHER_TAG_COLUMN, message, file.label)
        return -1


def _plain(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _BLANK_LINE.sub("", text) if " \n" in text or "\t\n" in text else text


def _read(name: str, parts: Sequence[tuple["_Columns", str, int]], ledger: Ledger) -> Entry | None:
    sentences: list[Sentence] = []
    for columns, text, line in parts:
        sentences += columns.sentences(text, line, name, ledger)
    ledger.layers[Layer.SPANS] += sum(len(sentence.chunks) for sentence in sentences)
    return Entry((), sentences[0].file, sentences[0].line, sentences=sentences) if sentences else None


class _Columns:
    """How one file is laid out. If it `is_shared`, its other column of tags is the other side's."""

    def __init__(
        self,
        file: SourceFile,
        tag_columns: Sequence[int],
        known_tags: set[str],
        is_shared: bool,
        names: TagNames | None,
    ) -> None:
        self._file = file.label
        self._tag_column, *further = self._tag_columns = tag_columns
        self._pooled = [_Columns(file, [each], known_tags, is_shared, names) for each in further]
        self._names = names
        self._token_column = int(has_numbered_tokens(file))
        self._known_tags = known_tags
        self._shape = line_shape(file)
        self._is_shared = is_shared
        self.is_bare = self._tag_column == -1 and has_bare_labels(file)

    def sentences(self, text: str, line: int, document: str, ledger: Ledger) -> list[Sentence]:
        found, opening = [], line
        widths: defaultdict[int, int] = defaultdict(int)
        for block in text.split("\n\n"):
            if lines := block.strip("\n"):
                start = line + len(block) - len(block.lstrip("\n"))
                for first, tokens, tags in self._grid(lines, start, widths) or self._line_by_line(
                    lines, start, widths, ledger
                ):
                    if tokens:
                        found.append(sentence_of(tokens, tags, self._file, first, document))
                        found[-1].lines = range(first, first + len(tokens))
            line += block.count("\n") + 2
        for width, number in widths.items():
            read = (width - 2, width - 1) if self._is_shared else [width + each for each in self._tag_columns]
            ledger.unread.update(
                {f"column {at + 1}": number for at in range(self._token_column + 1, width) if at not in read}
            )
        for columns in self._pooled:
            for sentence, other in zip(
                found, columns.sentences(text, opening, document, Ledger(ledger.problems)), strict=False
            ):
                sentence.chunks = sorted({*sentence.chunks, *other.chunks})
        return found

    def _grid(self, block: str, line: int, widths: dict[int, int]) -> list[tuple[int, list[str], list[str]]]:
        """Most sentences are a clean grid, which can be cut into columns without looking at each line."""
        cells, size = block.split(), block.count("\n") + 1
        width, surplus = divmod(len(cells), size)
        if width + self._tag_column > self._token_column and not surplus and block[0] != "#" and "-X-" not in block:
            tags = cells[width + self._tag_column :: width]
            if self._known_tags.issuperset(tags):
                widths[width] += size
                return [(line, cells[self._token_column :: width], tags)]
        return []

    def _line_by_line(
        self, block: str, first: int, widths: dict[int, int], ledger: Ledger
    ) -> Iterator[tuple[int, list[str], list[str]]]:
        tokens: list[str] = []
        tags: list[str] = []
        for number, line in enumerate(block.split("\n"), first):
            cells = token_cells(line)
            tag = cells[max(self._tag_column, -len(cells))]
            if cells[0] == "-X-":
                yield first, tokens, tags
                first, tokens, tags = number + 1, [], []
            elif not tokens and (self._is_comment(line, tag) or (number == 1 and _is_header(tag))):
                ledger.kept["comment or header"] += 1
                first = number + 1
            else:
                token = cells[self._token_column] if len(cells) > self._token_column + 1 else ""
                tokens.append(one_token(token))
                tags.append(self._checked(tag, number, ledger))
                widths[len(cells)] += 1
        yield first, tokens, tags

    def _is_comment(self, line: str, tag: str) -> bool:
        return is_comment(f"{line.removesuffix(tag)}O" if self.is_bare or self._names else line, self._shape)

    def _checked(self, tag: str, line: int, ledger: Ledger) -> str:
        if is_tag(tag):
            self._known_tags.add(tag)
            return tag
        if self._names and tag.isdecimal() and len(tag) < 9:
            tag = self._names.tags([int(tag)], self._file, line, ledger)[0]
            self._known_tags.add(tag)
        return f"I-{tag}" if self.is_bare and tag else checked_tag(tag, self._file, line, ledger)


def _is_header(tag: str) -> bool:
    return not is_tag(tag) and bool(_HEADERS.fullmatch(tag))
