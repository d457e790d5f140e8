"""CorefUD: CoNLL-U with mentions in `Entity=`. They have heads, may be in pieces, and may be empty nodes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

from offkey.files.text import split_lines
from offkey.formats.format import Entry, Ledger, Opening
from offkey.formats.token_texts import TokenReader, TokenText
from offkey.model import Annotation, Code, Field, Span
from offkey.model.schemes.structures import CHAIN, HEAD, MENTION, PARENTS, WORDS, chain_fields

_NAMES = re.compile(r"^# global\.Entity\s*=\s*(\S+)", re.MULTILINE)
_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_PART = re.compile(r"(.*)\[(\d{1,6})/(\d{1,6})\]")
_COLUMNS = 10


class _Node(NamedTuple):
    word: int
    """Its number in the document or, for an empty node, that of the next word."""
    empty: str
    """An empty node's name."""
    parents: str


class _Mention(NamedTuple):
    chain: str
    head: str
    nodes: list[int]
    line: int


class CorefUdReader(TokenReader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        self.files = [file for file in self.files if self.source.is_file or opening.format.rate(file)]
        self.has_heads = True
        for file in self.files:
            lines, declared = split_lines(text := file.text()), _NAMES.search(text)
            names = declared[1].split("-") if declared else ["eid", "etype", HEAD]
            self.has_heads &= HEAD in names
            starts = [at for at, line in enumerate(lines) if line.startswith("# newdoc")]
            before = [line for line in lines[: min(starts, default=None)] if line.strip()]
            if all(line[0] == "#" for line in before):
                self.ledger.kept["comment"] += len(before)
            else:
                starts.insert(0, 0)
            for start, stop in pairwise([*starts, len(lines)]):
                named = lines[start].partition("=")[2].strip() if lines[start].startswith("# newdoc") else ""
                name = named or f"d{len(self.documents) + 1}"
                self.add(
                    name,
                    partial(self._read, name, lines[start:stop], names, (file.label, start + 1)),
                    file.label,
                    start + 1,
                )

    def _read(
        self, name: str, lines: Sequence[str], names: Sequence[str], place: tuple[str, int], ledger: Ledger
    ) -> Entry:
        file, sentences, nodes, marked, size = place[0], [list[str]()], list[_Node](), [], 0
        for number, line in enumerate(lines, place[1]):
            if not line.strip():
                sentences += [[]] if sentences[-1] else []
            elif line[0] == "#":
                ledger.kept["comment"] += 1
            elif len(cells := line.rstrip().split("\t")) < _COLUMNS:
                ledger.skip(
                    f"The line has {len(cells)} columns, and CoNLL-U has {_COLUMNS}. Are its tabs intact?",
                    file,
                    number,
                    name,
                )
            elif "-" not in cells[0]:
                if "=" in cells[9]:
                    marked += [(len(nodes), own, number) for own in _entities(cells[9], ledger)]
                nodes.append(_Node(size, f"{len(sentences)}:{cells[0]}" if "." in cells[0] else "", cells[8]))
                if not nodes[-1].empty:
                    sentences[-1].append(cells[1])
                    size += 1
        if (text := self.text_for(name, sentences, place, ledger)) is None:
            return Entry((), *place)
        chains = defaultdict(list)
        for mention in sorted(_mentions(marked, names, (file, name), ledger), key=lambda each: each.nodes[0]):
            if made := _annotation(mention, nodes, text, (file, name), ledger):
                chains[mention.chain].append(made)
        annotations = [
            Annotation(name, CHAIN, (), chain_fields(own), eid, file, own[0].line) for eid, own in chains.items()
        ]
        ledger.count(annotations)
        return Entry(annotations, *place, text.document)


def _entities(misc: str, ledger: Ledger) -> Iterator[str]:
    for name, _, value in (item.partition("=") for item in misc.split("|")):
        if name == "Entity":
            yield value
        elif name in ("Bridge", "SplitAnte"):
            ledger.kept[name] += 1


def _mentions(
    marked: Sequence[tuple[int, str, int]], names: Sequence[str], place: tuple[str, str], ledger: Ledger
) -> Iterator[_Mention]:
    def fault(message: str, line: int) -> None:
        ledger.report(Code.FAULTY_MARKUP, f"{message} It is not scored.", place[0], line, place[1])

    opened: defaultdict[str, list[_Mention]] = defaultdict(list)
    unfinished: defaultdict[str, list[_Mention]] = defaultdict(list)
    for node, cell, line in marked:
        for opening, is_closed, closing in _BRACKET.findall(cell):
            values = dict(zip(names, opening.split("-"), strict=False))
            eid = closing or values.get("eid") or values.get("GRP") or opening.partition("-")[0]
            if opening:
                opened[eid].append(_Mention(eid, values.get(HEAD, ""), [node], line))
            if not (closing or is_closed):
                continue
            if not opened[eid]:
                fault(f"No mention of {eid} is open here.", line)
                continue
            mention = opened[eid].pop()
            mention.nodes.extend(range(mention.nodes[0] + 1, node + 1))
            if not (part := _PART.fullmatch(eid)):
                yield mention
            elif whole := _joined(mention._replace(chain=part[1]), int(part[2]), int(part[3]), unfinished[part[1]]):
                yield whole
    for mention in (each for own in (*opened.values(), *unfinished.values()) for each in own):
        fault(f"This mention of {mention.chain} never closes, or lacks a part.", mention.line)


def _joined(piece: _Mention, number: int, pieces: int, unfinished: list[_Mention]) -> _Mention | None:
    """The whole mention, once this is its last piece."""
    if number == 1 or not unfinished:
        unfinished.append(piece)
    else:
        unfinished[-1].nodes.extend(piece.nodes)
    return unfinished.pop() if number == pieces and (number == 1 or unfinished[-1] is not piece) else None


def _annotation(
    mention: _Mention, every: Sequence[_Node], text: TokenText, place: tuple[str, str], ledger: Ledger
) -> Annotation | None:
    nodes, number = [every[each] for each in sorted(set(mention.nodes))], mention.head or "1"
    if not (number.isdecimal() and len(number) < 9 and 1 <= int(number) <= len(nodes)):
        ledger.skip(
            f"The mention's head is not one of its words, which are 1 to {len(nodes)}.",
            place[0],
            mention.line,
            place[1],
        )
        return None
    head, words = nodes[int(number) - 1], [each.word for each in nodes if not each.empty]
    stretches = [[word for _, word in own] for _, own in groupby(enumerate(words), lambda pair: pair[1] - pair[0])]
    gap = max(text.starts[head.word] - 1, 0)
    spans = tuple(text.span(own[0], own[-1]) for own in stretches) or (Span(gap, gap),)
    said = " ".join([*(f"{own[0]}-{own[-1]}" for own in stretches), *(each.empty for each in nodes if each.empty)])
    fields: tuple[Field, ...] = ((HEAD, head.empty or str(head.word)), (WORDS, said))
    fields += ((PARENTS, head.parents or "_"),) if head.empty else ()
    return Annotation(place[1], MENTION, spans, fields, "", place[0], mention.line)
