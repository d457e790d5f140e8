"""`offkey as TSFScore`: the arguments and the figures of the 2011 scorer, version 0.3."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from math import isfinite
from typing import TypeAlias

from offkey.campaigns.kbp.tools import raw_lines
from offkey.measures.slots.dates import single_sum, tuple_score
from offkey.measures.slots.java import BLANKS, divide, f1, float_text
from offkey.model import OffkeyError
from offkey.model.schemes.kbp import CONSTRAINTS, NIL, UNDATED

_Name: TypeAlias = tuple[str, str, str]
"""Query, slot and filler."""

_USAGE = "TSFScore takes RUN KEY, then any of trace and nocase."


def main(arguments: Sequence[str]) -> int:
    if len(arguments) < 2 or not set(arguments[2:]) <= {"trace", "nocase"}:
        raise OffkeyError(_USAGE)
    run_path, key_path, *flags = arguments
    print("Temporal SF scorer, ver. 0.3\n")
    key = _read(key_path, "key", "nocase" in flags)
    slots = sorted({slot for _, slot, _ in key})
    run = _read(run_path, "response", "nocase" in flags, slots)
    scores = {name: tuple_score(tuple(key[name]), tuple(run[name])) for name in sorted(run) if name in key}
    if "trace" in flags:
        _trace(key, run, scores)
    print("\n\nslotType\tPrecision\tRecall\tF1")
    for title, own in [("overall", slots), *((slot, [slot]) for slot in slots)]:
        earned = single_sum(score for name, score in scores.items() if name[1] in own)
        precision, recall = (divide(earned, sum(name[1] in own for name in side)) for side in (run, key))
        print(title, *map(_three_decimals, (precision, recall, f1(recall, precision))), sep="\t")
    return 0


def _read(path: str, side: str, nocase: bool, slots: Collection[str] | None = None) -> dict[_Name, list[int]]:
    tuples: defaultdict[_Name, list[int]] = defaultdict(lambda: list(UNDATED))
    lines = raw_lines(path)
    for number, line in enumerate(lines, 1):
        cells = line.strip(BLANKS).split("\t", 6)
        if line.startswith("#") or cells == [""] or cells[2:3] == [NIL]:
            continue
        if len(cells) < 7 or cells[2] not in (*CONSTRAINTS, "V"):
            raise OffkeyError("A line needs 7 columns, with T1 to T4, V or NIL in the third.", path, number)
        query, slot, constraint, date, _, _, filler = cells
        if slots is not None and slot not in slots:
            raise OffkeyError(
                f"The key has no {slot}, which TSFScore cannot cope with. Use offkey score.", path, number
            )
        dates = tuples[query, slot, filler.lower() if nocase else filler]
        if constraint != "V":
            if not (len(date) == 8 and date.isdecimal() and 19_000_000 <= int(date) <= 21_000_000):
                raise OffkeyError(f"“{date}” is not a date from 1900 to 2099, written YYYYMMDD.", path, number)
            dates[CONSTRAINTS.index(constraint)] = int(date)
    print(f"Read {len(lines)} lines from {side} file.")
    return dict(tuples)


def _trace(key: Mapping[_Name, list[int]], run: Mapping[_Name, list[int]], scores: Mapping[_Name, float]) -> None:
    previous = None
    for name in sorted(run):
        query, slot, filler = name
        if (query, slot) != previous:
            print(f"Scoring responses for query:slot {query}:{slot}")
        previous = query, slot
        print(f"    Scoring responses for slot fill {filler}")
        if name in scores:
            for side, dates in (("response", run[name]), ("key", key[name])):
                print("{} is {{{}, {}. {}, {}}}".format(side, *dates))
            print(f"        Fill is correct, temporal score = {float_text(scores[name])}")
        else:
            print("        Fill is not in the key")


def _three_decimals(number: float) -> str:
    return str(Decimal(number).quantize(Decimal("0.001"), ROUND_HALF_UP)) if isfinite(number) else "NaN"
