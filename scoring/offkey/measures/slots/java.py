"""What the official figures owe to Java: 32-bit arithmetic, its way of printing numbers, and its hash order."""

import math
import struct
from collections.abc import Iterable

_SINGLE = struct.Struct("f")

BLANKS = "".join(map(chr, range(0x21)))
"""What `String.trim` removes."""


def single(number: float) -> float:
    """The nearest 32-bit float."""
    rounded: float = _SINGLE.unpack(_SINGLE.pack(number))[0]
    return rounded


def divide(part: float, whole: float) -> float:
    if whole == 0:
        return math.inf if part > 0 else math.nan
    return single(part / whole)


def f1(recall: float, precision: float) -> float:
    return divide(single(2 * recall * precision), single(recall + precision))


def float_text(number: float) -> str:
    """The shortest decimal that names a 32-bit float, for numbers under ten million."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Infinity"
    shortest = next(text for digits in range(9) if single(float(text := f"{number:.{digits}e}")) == number)
    if 0 < number < 0.001:
        mantissa, exponent = shortest.split("e")
        return f"{float(mantissa)}E{int(exponent)}"
    return str(float(shortest))


def table_size(entries: int) -> int:
    """Of a HashMap that holds so many."""
    size = 16
    while entries > size * 0.75:
        size *= 2
    return size


def hash_order(keys: Iterable[str], size: int) -> list[str]:
    """The order in which a HashMap of that table size gives back keys that were put in in this order."""

    def bucket(key: str) -> int:
        code = 0
        for (unit,) in struct.iter_unpack("<H", key.encode("utf-16-le", "surrogatepass")):
            code = (31 * code + unit) & 0xFFFFFFFF
        return int(code ^ (code >> 16)) % size

    return sorted(keys, key=bucket)
