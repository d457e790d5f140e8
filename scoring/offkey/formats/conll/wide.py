"""Tags in one of several columns between tabs, under comments: Universal NER, CoNLL-U Plus and HIPE."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from offkey.files.source import SourceFile
from offkey.files.text import split_lines
from offkey.formats.conll import HIPE_TAGS, WideLayout, wide_layout
from offkey.formats.conll.tags import checked_tag, chunks, is_tag, one_token
from offkey.formats.format import Documents, Entry, Files, Ledger, Link, Opening, Reader, Sentence
from offkey.model import Code, Edits, Layer, OffkeyError, Side
from offkey.model.schemes.structures import MENTION
from offkey.model.wording import listed

_COMMENT = re.compile(r"#\s*([\w:. ]+?)\s*=\s*(.*)")
_NO_WORD = re.compile(r"\d+[-.]\d+")
_EMPTY = ("_", "-", "")


class _Block(NamedTuple):
    """A sentence or, in HIPE, a document."""

    document: str
    comments: dict[str, str]
    rows: list[list[str]]
    lines: list[int]


class WideReader(Reader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        self._tag_columns: dict[SourceFile, int] = {}
        for file in self.files:
            if (layout := wide_layout(file)) is None:
                raise OffkeyError(
                    f"It is not laid out as {self.title} is, with tags between tabs.", file.label, code=Code.MALFORMED
                )
            columns = self._columns(layout, file)
            self._tag_columns[file] = columns[0] - len(layout.names)
            self.documents[file.label] = partial(self._read, file, layout, columns)

    def edited(self, side: Side, edits: Edits, documents: Documents) -> Files:
        from offkey.formats.conll.write import edited

        if Layer.LINKS in side.account.layers:
            return super().edited(side, edits, documents)
        return edited(WideReader(self.opening), self._tag_columns, side, edits, documents)

    def _columns(self, layout: WideLayout, file: SourceFile) -> list[int]:
        flag, names = self.opening.flag("layer"), [*layout.names]
        if named := self.opening.option("layer"):
            places = {name.upper(): at for at, title in enumerate(names) for name in (title, str(at + 1))}
            if not all(name.upper() in places for name in named):
                raise OffkeyError(
                    f"{flag} takes the names or numbers of columns. They are {listed(names, 20)}.", file.label
                )
            return [places[name.upper()] for name in named]
        if layout.tagged[1:]:
            message = f"It has tags in the columns {listed([names[at] for at in layout.tagged])}. Choose with {flag}."
            raise OffkeyError(message, file.label, code=Code.OTHER_LAYERS)
        return [*layout.tagged]

    def _read(self, file: SourceFile, layout: WideLayout, columns: Sequence[int], ledger: Ledger) -> Entry:
        sentences, names = [], [*layout.names]
        linking = "NEL-METO" if "METO" in names[columns[0]] else "NEL-LIT"
        linked = names.index(linking) if linking in names else None
        for block in _blocks(file, layout, file.stem if self.files[1:] else "", ledger):
            rows = [cells + ["_"] * (len(names) - len(cells)) for cells in block.rows]
            for line in (
                line for cells, line in zip(block.rows, block.lines, strict=True) if not cells[max(columns) :]
            ):
                ledger.report(
                    Code.FAULTY_LINE, "The line has no tag, and is read as O. Are its tabs intact?", file.label, line
                )
            words = " ".join(one_token(cells[layout.token]) for cells in rows)
            tags = [
                [
                    checked_tag("O" if cells[at] in _EMPTY else cells[at], file.label, line, ledger)
                    for cells, line in zip(rows, block.lines, strict=True)
                ]
                for at in columns
            ]
            sentence = Sentence(
                file.label,
                block.lines[0],
                block.document,
                len(rows),
                words,
                sorted(c for own in tags for c in chunks(own)),
                block.lines,
            )
            sentence.id, sentence.text = block.comments.get("sent_id", ""), block.comments.get("text")
            if layout.is_hipe:
                sentence.breaks = [at + 1 for at, cells in enumerate(rows[:-1]) if "EndOfSentence" in cells[-1]]
            if linked is not None:
                sentence.links = list(_links(tags[0], [cells[linked] for cells in rows], self.opening.is_key))
            ledger.layers.update({Layer.SPANS: len(sentence.chunks), Layer.LINKS: len(sentence.links)})
            for at in (at for at, name in enumerate(names) if at > layout.token and at not in (*columns, linked)):
                filled = sum(cells[at] not in (*_EMPTY, "O") for cells in rows)
                (ledger.unread if names[at].startswith("NE") else ledger.kept)[f"column {names[at]}"] += filled
            ledger.unread["cell beyond the last column"] += sum(len(cells) - len(names) for cells in rows)
            if layout.is_hipe and (
                hashed := next((line for cells, line in zip(rows, block.lines, strict=True) if "#" in cells[0]), 0)
            ):
                ledger.report(
                    Code.UNSCORABLE, "HIPE's scorer drops a token with # in it. Here it is kept.", file.label, hashed
                )
            sentences.append(sentence)
        return Entry((), file.label, 1, sentences=sentences)


def _blocks(file: SourceFile, layout: WideLayout, document: str, ledger: Ledger) -> Iterator[_Block]:
    block = _Block(document, {}, [], [])
    for number, line in enumerate(split_lines(file.text()), 1):
        cells = [cell.strip(" ") for cell in line.rstrip().split("\t")]
        is_token = (
            len(cells) > 1 and any(map(is_tag, cells[1:3])) if line[:1] == "#" and layout.is_hipe else line[:1] != "#"
        )
        comment = None if is_token else _COMMENT.match(line.rstrip())
        ledger.kept["comment"] += not is_token
        is_new_document = comment and comment[1].endswith(("document_id", "newdoc id"))
        if block.rows and (is_new_document or not (line.strip() or layout.is_hipe)):
            yield block
            block = _Block(block.document, {}, [], [])
        if comment:
            block.comments[comment[1]] = comment[2]
            block = block._replace(document=comment[2]) if is_new_document else block
        elif (
            is_token
            and line.strip()
            and not (HIPE_TAGS in cells if layout.is_hipe else _NO_WORD.fullmatch(cells[0]) and layout.token)
        ):
            block.rows.append(cells)
            block.lines.append(number)
    if block.rows:
        yield block


def _links(tags: Sequence[str], cells: Sequence[str], is_key: bool) -> Iterator[Link]:
    """As HIPE's scorer finds them. A run's mention is split where its id changes, and a linked O is a mention."""
    mentions = [chunk[:3] for chunk in chunks(tags)]
    mentions += [(at, at + 1, MENTION) for at, tag in enumerate(tags) if tag == "O" and cells[at] not in _EMPTY]
    for first, stop, label in sorted(mentions):
        cuts = [] if is_key else [at for at in range(first + 1, stop) if cells[at] != cells[at - 1]]
        for start, end in zip([first, *cuts], [*cuts, stop], strict=True):
            if cells[start] not in _EMPTY:
                yield start, end, label, cells[start].partition("|")[0]
