"""`offkey as ShowTextForOffsets`: the arguments and the two output files of version 1.2."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from offkey.campaigns.kbp.tools import raw_lines
from offkey.campaigns.kbp.validation.cells import LONGEST_JUSTIFICATION
from offkey.campaigns.loading import collector_paused
from offkey.files.output import write_file
from offkey.files.source import SourceFile, open_source
from offkey.formats.kbp.corpus.lists import Listed, listed_offsets
from offkey.formats.kbp.corpus.stream import Cursor
from offkey.formats.kbp.corpus.texts import files_by_path
from offkey.model import OffkeyError, Span
from offkey.model.schemes.kbp import FILLER, JUSTIFICATION, NIL, ROLES, is_date, parse_spans

_USAGE = "ShowTextForOffsets takes SF or TSF, the corpus folder, the list of document offsets and the run."
_BLANK = re.compile(r"[\t\n\v\f\r]")
_BETWEEN_TOKENS = re.compile("[^a-z0-9]+")


class _Line(NamedTuple):
    number: int
    cells: Sequence[str]
    document: str
    spans: Sequence[Span]


class _Stretch(NamedTuple):
    """What a line cites of its file."""

    snippets: Sequence[str]
    reached: int


def main(arguments: Sequence[str]) -> int:
    if len(arguments) != 4 or arguments[0].upper() not in ("SF", "TSF"):
        raise OffkeyError(_USAGE)
    task, folder, offsets_file, run = arguments
    is_temporal = task.upper() == "TSF"
    with collector_paused():
        lines = [_parse(run, number, line, is_temporal) for number, line in enumerate(raw_lines(run), 1)]
        places = listed_offsets(offsets_file, {line.document for line in lines if line.document})
        stretches = _extract(run, lines, places, folder)
    expanded, log = [], []
    for line in lines:
        stretch = stretches.get(line.number, _Stretch((), 0))
        expanded.append("\t".join([*line.cells, *stretch.snippets]) + "\n")
        if line.document:
            faults = _faults(line, stretch, places[line.document], is_temporal)
            log += [f"{severity} in line {line.number}: {fault}\n" for severity, fault in faults]
    # Half a character is written as a question mark.
    write_file(Path(f"{run}.expanded"), "".join(expanded).encode(errors="replace"))
    write_file(Path(f"{run}.offset_errlog"), "".join(log).encode(errors="replace"))
    errors = sum(entry.startswith("ERROR") for entry in log)
    verdict = f"failed with {errors} errors and {len(log) - errors} warnings" if log else "successful"
    print(f"Done. Validation {verdict}.", file=sys.stderr)
    return 0


def _parse(run: str, number: int, line: str, is_temporal: bool) -> _Line:
    cells = line.split("\t")
    if not line.strip() or (len(cells) > 3 and cells[3].strip() == NIL):
        return _Line(number, cells, "", ())
    columns = (5, 6, 7, 9) if is_temporal else (5, 6, 7)
    if len(cells) <= columns[-1]:
        raise OffkeyError(
            f"A response needs at least {columns[-1] + 1} columns, and this has {len(cells)}.", run, number
        )
    spans = []
    for column, role in zip(columns, ROLES, strict=False):
        cell = cells[column].strip()
        parsed = parse_spans(cell, role)
        if parsed is None or " " in cell:
            rule = "Write start-end, or two such spans joined by a comma, with no spaces and no negative numbers."
            raise OffkeyError(f"The {role} offsets “{cell}” are malformed. {rule}", run, number)
        if any(span.start > span.end + 1 for span in parsed):
            raise OffkeyError(f"The {role} offsets “{cell}” end before they start.", run, number)
        spans += parsed
    if not (document := cells[4 if is_temporal else 3]):
        raise OffkeyError("The document id is empty.", run, number)
    return _Line(number, cells, document, spans)


def _extract(run: str, lines: Sequence[_Line], places: Mapping[str, Listed], folder: str) -> dict[int, _Stretch]:
    files = files_by_path(open_source(folder))
    citing: defaultdict[SourceFile, list[_Line]] = defaultdict(list)
    for line in filter(lambda line: line.document, lines):
        if line.document not in places:
            raise OffkeyError(f"The document {line.document} is not in the list of offsets.", run, line.number)
        path = places[line.document].path
        if (file := files.get(path.removesuffix(".gz"))) is None:
            raise OffkeyError(f"The document {line.document} is in {path}, which {folder} lacks.", run, line.number)
        citing[file].append(line)
    stretches = {}
    for file, own in citing.items():
        cursor = Cursor(file)
        for line in sorted(own, key=lambda line: places[line.document].position):
            position = places[line.document].position
            # Every span is read from the start of its document, since spans come in any order.
            cursor.hold(position, position + max((span.end + 1 for span in line.spans), default=0))
            for span in line.spans:
                if position + span.start > cursor.reached:
                    cause = f"The {span.role} starts at {span.start}, beyond the end of {places[line.document].path}."
                    raise OffkeyError(cause, run, line.number)
            texts = (cursor.read(position + span.start, position + span.end + 1) for span in line.spans)
            stretches[line.number] = _Stretch([_BLANK.sub(" ", text) for text in texts], cursor.reached)
    return stretches


def _faults(line: _Line, stretch: _Stretch, place: Listed, is_temporal: bool) -> Iterator[tuple[str, str]]:
    for start, end, _ in line.spans:
        if end < start:
            advice = "Please run the validation script before this!"
            yield "ERROR", f"found end offset {end} smaller than start offset {start}. {advice}"
        if place.position + end >= stretch.reached:
            yield "WARNING", f"found end offset {end} + {place.position} larger than size of file {place.path}"
    if not is_temporal and not is_date(line.cells[1]):
        filler = line.cells[4]
        shown = zip(line.spans, stretch.snippets, strict=True)
        selected = "".join(f"{snippet} " for span, snippet in shown if span.role == FILLER)
        if not _tokens(filler) <= _tokens(selected):
            yield "WARNING", f"Filler value [{filler}] is not included in text given by filler offsets: [{selected}]"
    size = sum(span.end - span.start + 1 for span in line.spans if span.role == JUSTIFICATION)
    if size > LONGEST_JUSTIFICATION:
        question = "Are you sure it contains at most 2 sentences?"
        yield "WARNING", f"justification size {size} exceeds {LONGEST_JUSTIFICATION} characters. {question}"


def _tokens(text: str) -> set[str]:
    """Java's `split` keeps an empty token at the start, and drops those at the end."""
    spaced = _BETWEEN_TOKENS.sub(" ", text.lower()).rstrip()
    return set(spaced.split(" ")) if spaced or not text else set()
