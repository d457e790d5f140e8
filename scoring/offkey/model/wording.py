"""Numbers and lists in sentences."""

import re
from collections.abc import Sequence

_LINE_BREAKS = re.compile(r"\r\n|[\r\n\v\f\x85\u2028\u2029]")


def plural(noun: str) -> str:
    return noun[:-1] + "ies" if noun.endswith("y") and noun[-2] not in "aeiou" else noun + "s"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def amount(number: float) -> str:
    """A count, which partial credit can make fractional."""
    return f"{round(number):,}" if abs(number - round(number)) < 1e-9 else f"{number:,.2f}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def shortened(text: str, longest: int = 40) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def with_breaks_shown(words: str) -> str:
    return _LINE_BREAKS.sub("↵", words).replace("\t", "→")


def with_edges_shown(words: str) -> str:
    """A space at either end is a common fault, and easily overlooked."""
    return ("␣" * (len(words) - len(words.lstrip(" "))) + words.strip(" ")).ljust(len(words), "␣")


def quotation(words: str, longest: int = 40) -> str:
    return f"“{shortened(with_edges_shown(with_breaks_shown(words)), longest)}”"


def listed(names: Sequence[str], most: int = 5) -> str:
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most:,} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
