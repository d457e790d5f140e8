"""`offkey as conlleval`: the arguments, reading and report of conlleval.pl of 2004."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from offkey.files import limits
from offkey.files.text import EncodingNeeded, decode, split_lines
from offkey.model import OffkeyError, f_measure, ratio

_INPUT = "standard input"
_BOUNDARY = "-X-"
_NEW_CHUNK_OF_SAME_TYPE = {("B", "B"), ("I", "B"), ("E", "E"), ("E", "I")}


class _Tally(NamedTuple):
    tokens: int
    same_tags: int
    key: Counter[str]
    run: Counter[str]
    hits: Counter[str]

    def percentages(self, label: str | None = None) -> tuple[float, float, float]:
        key, run, hits = (each.total() if label is None else each[label] for each in (self.key, self.run, self.hits))
        precision, recall = ratio(100 * hits, run), ratio(100 * hits, key)
        return precision, recall, f_measure(precision, recall)

    @property
    def labels(self) -> list[str]:
        return sorted({*self.key, *self.run})


def main(arguments: Sequence[str]) -> int:
    options = _parser().parse_args(arguments)
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise limits.too_large(_INPUT, limits.FILE_BYTES)
    key, run, tokens = _columns(split_lines(_text(data)), options.d)
    same_tags = tokens - sum(ours != theirs for ours, theirs in zip(key, run, strict=True))
    if options.r:
        key, run = (
            [tag if tag == "O" else "O" if tag == options.o else f"B-{tag}" for tag in tags] for tags in (key, run)
        )
    if any(tag[:2] in ("S-", "U-", "L-") for tag in {*key, *run}):
        advice = "conlleval does not know S-, U- or L- tags, and joins such entities where they touch."
        print(f"warning: {advice} `offkey score` reads them rightly.", file=sys.stderr)
    ours, theirs = set(_chunks(key)), set(_chunks(run))
    tally = _Tally(tokens, same_tags, *(Counter(chunk[0] for chunk in each) for each in (ours, theirs, ours & theirs)))
    sys.stdout.write("".join(f"{line}\n" for line in (_latex(tally) if options.l else _report(tally))))
    return 0


def _text(data: bytes) -> str:
    """The original compares bytes, so it takes any encoding."""
    try:
        return decode(data, _INPUT).text
    except EncodingNeeded:
        return decode(data, _INPUT, "latin-1").text


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="offkey as conlleval",
        description="Print conlleval's report on standard input, whose last two columns are the key's and run's tags.",
    )
    parser.add_argument("-l", action="store_true", help="print a LaTeX table")
    parser.add_argument("-r", action="store_true", help="tags have no B- or I-, and each token is an entity")
    parser.add_argument("-d", metavar="DELIMITER", default=" ", help="a pattern for what separates columns")
    parser.add_argument("-o", metavar="TAG", default="O", help="with -r, the tag for no entity")
    return parser


def _columns(lines: Sequence[str], delimiter: str) -> tuple[list[str], list[str], int]:
    """The key's tags and the run's, with an O between sentences, and the number of tokens."""
    try:
        split = re.compile(delimiter).split
    except re.error as error:
        raise OffkeyError(f"-d is not a regular expression: {error}.") from None
    key, run, tokens, width = [], [], 0, 0
    for number, line in enumerate(lines, 1):
        cells = line.split(" ") if delimiter == " " else split(line)
        while cells and not cells[-1]:
            cells.pop()
        width = width or len(cells)
        if cells and len(cells) != width:
            raise OffkeyError(f"The line has {len(cells)} columns, but the first has {width}.", _INPUT, number)
        if not cells or cells[0] == _BOUNDARY:
            cells = ["O", "O"]
        elif width < 2:
            raise OffkeyError("The line has only one column. If tabs separate them, add -d '\\t'.", _INPUT, number)
        else:
            tokens += 1
        key.append(cells[-2])
        run.append(cells[-1])
    return key, run, tokens


def _chunks(tags: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    opened, last_prefix, last_label = None, "O", ""
    for index, tag in enumerate([*tags, "O"]):
        if opened is None and tag == "O":
            continue
        prefix, _, label = tag.partition("-")
        is_outside = prefix in ("O", ".")
        if opened is not None and (
            is_outside or label != last_label or (last_prefix, prefix) in _NEW_CHUNK_OF_SAME_TYPE
        ):
            yield last_label, opened, index
            opened = None
        if opened is None and not is_outside and (label or prefix in ("B", "I", "E")):
            opened = index
        last_prefix, last_label = prefix, label


def _report(tally: _Tally) -> Iterator[str]:
    scores = "precision: {:6.2f}%; recall: {:6.2f}%; FB1: {:6.2f}".format
    yield (
        f"processed {tally.tokens} tokens with {tally.key.total()} phrases; "
        f"found: {tally.run.total()} phrases; correct: {tally.hits.total()}."
    )
    if tally.tokens:
        yield f"accuracy: {100 * tally.same_tags / tally.tokens:6.2f}%; {scores(*tally.percentages())}"
    for label in tally.labels:
        # Perl pads by bytes.
        yield f"{' ' * (17 - len(label.encode()))}{label}: {scores(*tally.percentages(label))}  {tally.run[label]}"


def _latex(tally: _Tally) -> Iterator[str]:
    line = "{:<7} &  {:6.2f}\\% & {:6.2f}\\% & {:6.2f} \\\\".format
    lines = ["        & Precision &  Recall  & F$_{\\beta=1} \\\\\\hline"]
    lines += [line(label, *tally.percentages(label)) for label in tally.labels]
    yield from lines[:-1]
    yield lines[-1] + "\\hline"
    yield line("Overall", *tally.percentages()) + "\\hline"
