"""`offkey as SFScore`: the arguments and the printout of version 1.4.1."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from offkey.campaigns.kbp.tools import raw_lines
from offkey.campaigns.loading import collector_paused
from offkey.measures.slots.java import BLANKS, divide, f1, float_text
from offkey.measures.slots.marking import answers_of, mark_slot
from offkey.measures.slots.pool import Matching, Pool
from offkey.model import OffkeyError
from offkey.model.schemes.kbp import NIL, PRECEDENCE, SCORABLE, SINGLE_VALUED, Row

_USAGE = "SFScore takes RUN ASSESSMENTS, then any of trace, nocase, ignoreoffsets, anydoc and slots=FILE."
_FLAGS = ("nocase", "ignoreoffsets", "anydoc")
_INTEGER = re.compile(r"[-+]?\d{1,10}")


class _Refusal(Exception):
    """SFScore prints this and stops, with no scores."""


def main(arguments: Sequence[str]) -> int:
    if len(arguments) < 2:
        raise OffkeyError(_USAGE)
    run, key, *flags = arguments
    if unknown := [flag for flag in flags if flag not in (*_FLAGS, "trace") and not flag.startswith("slots=")]:
        raise OffkeyError(f"“{unknown[0]}” is not a flag. {_USAGE}")
    slot_file = next((flag.removeprefix("slots=") for flag in reversed(flags) if flag.startswith("slots=")), None)
    scorer = _Scorer(Matching(*(flag in flags for flag in _FLAGS)), "trace" in flags)
    try:
        with collector_paused():
            scorer.score(run, key, slot_file)
    except _Refusal as refusal:
        print(refusal)
        return 1
    return 0


class _Scorer:
    def __init__(self, matching: Matching, trace: bool) -> None:
        self._matching = matching
        self._trace = trace
        self._answers: Counter[str] = Counter()
        self._codes: Counter[str] = Counter()

    def score(self, run: str, key: str, slot_file: str | None) -> None:
        pools = self._read_key(key)
        responses = self._read_run(run)
        entries = set(responses)
        if slot_file is not None:
            lines = raw_lines(slot_file)
            print(f"Read {len(lines)} lines from {slot_file}")
            entries = {line.strip(BLANKS) for line in lines}
        slots = {entry: entry.partition(":")[2] for entry in sorted(entries, key=lambda each: each.encode("utf-16-be"))}
        for entry, slot in slots.items():
            if slot not in SCORABLE:
                print(f"Invalid slot {entry}")
        unassessed = Pool((), self._matching, int)
        for entry, slot in slots.items():
            self._score_slot(entry, slot, pools.get(entry, unassessed), responses.get(entry, ()))
        self._report(slot_file, list(slots.values()))

    def _read_key(self, path: str) -> Mapping[str, Pool]:
        rows: defaultdict[str, list[Row]] = defaultdict(list)
        warnings: list[tuple[int, str]] = []
        for number, line in enumerate(raw_lines(path), 1):
            cells = line.strip(BLANKS).split("\t", 11)
            if len(cells) < 12:
                warnings.append((number, f"Warning: Invalid line in judgement file:\n{line}"))
            elif cells[2] == NIL:
                continue
            elif not _INTEGER.fullmatch(cells[11]):
                warnings.append(
                    (number, f"Warning: Invalid line in judgement file -- invalid equivalence class:\n{line}")
                )
            else:
                entry = cells[1].replace(",", "/")
                query, _, slot = entry.partition(":")
                filler = cells[3].strip(BLANKS)
                rows[entry].append(
                    Row(number, query, slot, cells[2], filler, cells[4:7], cells[10], (), int(cells[11]))
                )
        table_size = cache(lambda: self._matching.table_size(row for each in rows.values() for row in each))
        pools = {entry: Pool(each, self._matching, table_size) for entry, each in rows.items()}
        for entry, pool in pools.items():
            for row, stored, kept in pool.conflicts:
                what = f"{entry}:{self._matching.response(row)}: {row.verdict} vs. {stored} => we kept {kept}"
                warnings.append((row.line or 0, f"Warning: Multiple conflicting judgments for response {what}"))
        for _, warning in sorted(warnings):
            print(warning)
        print(f"Read {sum(len(pool.entries) for pool in pools.values())} judgements.")
        return pools

    def _read_run(self, path: str) -> Mapping[str, Sequence[Row]]:
        rows: defaultdict[str, list[Row]] = defaultdict(list)
        needed = 8 if self._matching.needs_offsets else 5
        for number, line in enumerate(raw_lines(path), 1):
            cells = line.strip(BLANKS).split("\t", 9)
            if len(cells) < 4:
                print(f"Warning: Invalid line in responses file:  {len(cells)} fields\n{line}")
                continue
            query, slot, _, document = cells[:4]
            if document == NIL:
                row = Row(number, query, slot, "")
            elif len(cells) < needed:
                raise OffkeyError(
                    f"A response needs at least {needed} columns, and this has {len(cells)}.", path, number
                )
            else:
                filler, *offsets = (cell.strip(BLANKS) for cell in cells[4:8])
                if not document:
                    raise OffkeyError("Column 4 is empty. It needs a document id or NIL.", path, number)
                row = Row(number, query, slot, document, filler, offsets)
            rows[f"{query}:{slot}"].append(row)
        print(f"Read responses for {len(rows)} slots.")
        return rows

    def _score_slot(self, entry: str, slot: str, pool: Pool, responses: Sequence[Row]) -> None:
        if slot not in SCORABLE:
            print(f"Invalid slot {entry}")
            if pool.answers:
                print(f"Warning: unrecognizable slot type {entry}")
                return
        self._answers.update(answer.verdict for answer in answers_of(slot, pool))
        if not responses:
            print(f"Warning: No system response for slot {entry}")
            return
        if slot in SINGLE_VALUED and len(responses) > 1:
            raise _Refusal(
                f"Warning: Ignoring all but first response among multiple responses for single-valued slot {entry}\n"
                f"Error: unable to take first of multiple responses for single-valued slot for query {entry}"
            )
        first_nil = next((row for row in responses if not row.document), None)
        for row, mark in zip(responses, mark_slot(slot, pool, responses, self._matching), strict=False):
            response = self._matching.response(row) if row.document else NIL
            if row is first_nil and len(responses) > 1:
                print(f"Warning: More than one response, including NIL, for {entry}")
            if mark.is_unassessed:
                print(f"Warning: No judgement for {entry}:{response}")
            if mark.entry and mark.entry.verdict not in PRECEDENCE:
                raise _Refusal(f"ERROR: Invalid judgement {mark.entry.verdict}")
            self._codes[mark.code] += 1
            if self._trace:
                print(f"{mark.code} {entry} {response}")

    def _report(self, slot_file: str | None, slots: Sequence[str]) -> None:
        codes, new, known = self._codes, self._answers["C"], self._answers["R"]
        correct, redundant, filled = codes["C"], codes["R"], sum(codes[code] for code in "CRrXWI")
        single = sum(slot in SINGLE_VALUED for slot in slots)
        diagnostic = divide(correct, new), divide(correct, filled - redundant)
        official = divide(correct + redundant, new + known), divide(correct + redundant, filled)
        print(
            "",
            "======== Summary Statistics ===========",
            f"Slot lists taken from {'system responses' if slot_file is None else f'file {slot_file}'}",
            f"Slot lists include {single} single valued slots",
            f"               and {sum(slot in SCORABLE for slot in slots) - single} list-valued slots",
            "",
            f"Number of filled slots in key that are not in reference KB: {new}",
            f"Number of filled slots in key that are in reference KB: {known}",
            "",
            f"Number of filled slots in responses: {filled}",
            f"\tNumber Correct (not in reference KB): {correct}",
            f"\tNumber Redundant with reference KB: {redundant}",
            f"\tNumber redundant with another response: {codes['r']}",
            f"\tNumber inexact: {codes['X']}",
            f"\tNumber incorrect / spurious: {codes['W'] + codes['I']}",
            "",
            "Diagnostic scores (ignoring slot fillers in key and responses that are already in reference KB):",
            f"\tDiagnostic Recall: {correct} / {new} = {float_text(diagnostic[0])}",
            f"\tDiagnostic Precision: {correct} / ({filled}-{redundant}) = {float_text(diagnostic[1])}",
            f"\tDiagnostic F1: {float_text(f1(*diagnostic))}",
            "",
            "Official Scores (requiring slot fillers that are already in reference KB):",
            f"\tRecall: ({correct}+{redundant}) / ({new}+{known}) = {float_text(official[0])}",
            f"\tPrecision: ({correct}+{redundant}) / {filled} = {float_text(official[1])}",
            f"\tF1: {float_text(f1(*official))}",
            sep="\n",
        )
