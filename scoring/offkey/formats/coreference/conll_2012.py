"""CoNLL-2012: the word in column 4, and brackets with chains' numbers in the last."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from offkey.files.line_editor import LineEditor
from offkey.files.source import SourceFile
from offkey.files.text import split_lines
from offkey.formats.changes import fresh_ids, shared_out
from offkey.formats.format import Documents, Entry, Files, Ledger, Opening
from offkey.formats.token_texts import TokenReader, TokenText
from offkey.model import Annotation, Code, Edits, Layer, OffkeyError, Side
from offkey.model.schemes.structures import CHAIN, MENTION, chain_fields, in_layer
from offkey.model.wording import shortened

_BEGINNING = re.compile(r"\s*# ?begin document\b(.*)")
_BRACKET = re.compile(r"(\()?(\d+)(\))?")
_CELL = re.compile(r"(?:\|?(?:\(\d{1,18}\)|\(\d{1,18}(?![\d)])|\d{1,18}\)))+\|?")
_NO_MENTION = ("-", "_")
_WORD_COLUMN = 3


class _Part(NamedTuple):
    file: SourceFile
    line: int
    """Of its `#begin document`."""
    lines: Sequence[str]

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each with its line. One with no cells ends a sentence."""
        return ((number, line.split()) for number, line in enumerate(self.lines, self.line + 1) if line[:1] != "#")


class Conll2012Reader(TokenReader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        self.files = [file for file in self.files if self.source.is_file or opening.format.rate(file)]
        self._homes: dict[str, tuple[SourceFile, int, int]] = {}
        for file in self.files:
            lines = split_lines(file.decoded(presuming=True).text)
            starts = [at for at, line in enumerate(lines) if "begin document" in line and _BEGINNING.match(line)]
            self._report_strays(lines, range(min(starts, default=len(lines))), file)
            for start, following in pairwise([*starts, len(lines)]):
                name = " ".join(re.sub(r"[();]", " ", lines[start].partition("document")[2]).split()) or file.stem
                stop = next(
                    (at for at in range(start, following) if lines[at].startswith(("#end", "# end"))), following
                )
                self._report_strays(lines, range(stop + 1, following), file)
                self._homes.setdefault(name, (file, start + 1, stop))
                self.add(
                    name,
                    partial(self._read, name, _Part(file, start + 1, lines[start + 1 : stop])),
                    file.label,
                    start + 1,
                )

    def _report_strays(self, lines: Sequence[str], outside: range, file: SourceFile) -> None:
        self.ledger.kept["comment"] += sum(lines[at].startswith("#") for at in outside)
        if strays := [at + 1 for at in outside if lines[at].strip() and not lines[at].startswith("#")]:
            self.ledger.skip(
                "What starts here is in no document. Is a “#begin document” missing?", file.label, strays[0]
            )

    def name_for(self, name: str) -> str:
        """JSON lines that were made from these files call `d part 001` `d_1`."""
        return re.sub(r" part 0*(\d+)$", r"_\1", name)

    def edited(self, side: Side, edits: Edits, documents: Documents) -> Files:
        editors: dict[SourceFile, LineEditor] = {}
        for name, (replaced, added) in shared_out(edits, attrgetter("document")).items():
            if name not in self._homes:
                raise OffkeyError("The key lacks this document, and so has no tokens to mark.", document=name)
            file, start, stop = self._homes[name]
            editor = editors.get(file) or editors.setdefault(file, LineEditor(file))
            own = side.units[name]
            kept = {old.id: new for old in own if (new := replaced.get(old, old))}
            chains = kept | dict(zip(fresh_ids({each.id for each in own}), in_layer(Layer.CHAINS, added), strict=False))
            before, after = (
                _cells(each, self.texts[name]) for each in ({old.id: old for old in own}.items(), chains.items())
            )
            lines = [number for number, cells in _Part(file, start, editor.lines[start:stop]).rows() if cells]
            for token in (each for each in {*before, *after} if before.get(each) != after.get(each)):
                line = editor.lines[lines[token] - 1]
                cell = list(re.finditer(r"\S+", line))[-1]
                editor.replace(lines[token], line[: cell.start()] + after.get(token, "-") + line[cell.end() :])
        return {file: editor.content() for file, editor in editors.items()}

    def _read(self, name: str, part: _Part, ledger: Ledger) -> Entry:
        file, sentences, marked, size, width = part.file.label, [list[str]()], [], 0, 0
        for number, cells in part.rows():
            if not cells:
                sentences.append([])
                continue
            width = len(cells)
            sentences[-1].append(cells[min(_WORD_COLUMN, width - 2)] if width > 1 else "_")
            if cells[-1] not in _NO_MENTION:
                marked.append((size, cells[-1], number))
            size += 1
        ledger.kept["comment"] += sum(line[:1] == "#" for line in part.lines)
        ledger.kept["token with further columns"] += size if width > _WORD_COLUMN + 2 else 0
        if (text := self.text_for(name, sentences, (file, part.line), ledger)) is None:
            return Entry((), file, part.line)
        chains = []
        for chain, ranges in _ranges(marked, file, name, ledger).items():
            mentions = [
                Annotation(name, MENTION, (text.span(a, b),), (), "", file, line) for a, b, line in sorted(ranges)
            ]
            if mentions:
                chains.append(Annotation(name, CHAIN, (), chain_fields(mentions), chain, file, mentions[0].line))
        ledger.count(chains)
        return Entry(chains, file, part.line, text.document)


def _ranges(
    marked: Iterable[tuple[int, str, int]], file: str, document: str, ledger: Ledger
) -> dict[str, list[tuple[int, int, int]]]:
    """Each chain's mentions as first token, last token and line. Chains are in the order that the scorer meets them."""
    ranges: defaultdict[str, list[tuple[int, int, int]]] = defaultdict(list)
    opened: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for token, cell, line in marked:
        if not _CELL.fullmatch(cell):
            ledger.skip(
                f"“{shortened(cell)}” is not brackets with chains' numbers, such as (1|(2).", file, line, document
            )
            continue
        for opens, number, closes in sorted(_BRACKET.findall(cell), key=lambda each: (not each[0], not each[2])):
            own = ranges[number]
            if opens:
                opened[number].append((token, line))
            if closes and opened[number]:
                first, first_line = opened[number].pop()
                own.append((first, token, first_line))
            elif closes:
                ledger.report(
                    Code.FAULTY_MARKUP,
                    f"No mention of chain {number} is open here. It is not scored.",
                    file,
                    line,
                    document,
                )
    for number, line in ((number, line) for number, own in opened.items() for _, line in own):
        ledger.report(
            Code.FAULTY_MARKUP, f"This mention of chain {number} never closes. It is not scored.", file, line, document
        )
    return ranges


def _cells(chains: Iterable[tuple[str, Annotation]], text: TokenText) -> dict[int, str]:
    brackets: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
    for number, chain in chains:
        for first, last in (text.tokens(mention, "CoNLL-2012") for _, mention in chain.links):
            if first == last:
                brackets[first].append((1, f"({number})"))
            else:
                brackets[first].append((0, f"({number}"))
                brackets[last].append((2, f"{number})"))
    return {token: "|".join(each for _, each in sorted(own)) for token, own in brackets.items()}
