"""Numbers and lists in sentences."""

from collections.abc import Sequence


def plural(noun: str) -> str:
    return noun[:-1] + "ies" if noun.endswith("y") and noun[-2] not in "aeiou" else noun + "s"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def amount(number: float) -> str:
    """A count, which partial credit can make fractional."""
    return f"{round(number):,}" if abs(number - round(number)) < 1e-9 else f"{number:,.2f}"


def brief(text: str) -> str:
    return text if len(text) <= 40 else text[:39] + "…"


def listed(names: Sequence[str], most: int = 5) -> str:
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most:,} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
