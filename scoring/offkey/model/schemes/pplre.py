"""PPLRE's relations and their fields, and when a predicted name matches one of the key's."""

import re
import unicodedata
from functools import lru_cache

from offkey.model import Annotation

Tokens = tuple[str, ...]

TOKEN = re.compile(r"[^\W_]+")
ORGANISM, PROTEIN, LOCATION = "organism", "protein", "location"
ARGUMENTS = {"PL": (PROTEIN, LOCATION), "PO": (ORGANISM, PROTEIN), "OPL": (ORGANISM, PROTEIN, LOCATION)}
SENTENCE, HOLDS, ELSEWHERE = "sentence", "holds", "elsewhere"


@lru_cache(100_000)
def tokens(name: str) -> Tokens:
    """Runs of letters and digits, in one case. Two ways of encoding one letter count alike."""
    return tuple(TOKEN.findall(unicodedata.normalize("NFKC", name).casefold()))


@lru_cache(100_000)
def alternatives(cell: str) -> tuple[Tokens, ...]:
    return tuple(filter(None, map(tokens, cell.split(","))))


def name_matches(predicted: str, cell: str, *, full: bool, is_organism: bool = False) -> bool:
    ours = tokens(predicted)
    if full or not ours:
        return ours in alternatives(cell)
    return any(
        _is_inside(ours, theirs) or _is_inside(theirs, ours) or (is_organism and _abbreviates(ours, theirs))
        for theirs in alternatives(cell)
    )


def _is_inside(part: Tokens, whole: Tokens) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(whole)} "


def _abbreviates(one: Tokens, other: Tokens) -> bool:
    """As `E. coli` does `Escherichia coli`, either way round."""
    if min(len(one), len(other)) < 2 or one[1] != other[1]:
        return False
    return 1 in (len(one[0]), len(other[0])) and one[0][0] == other[0][0]


def cell(annotation: Annotation, name: str) -> str:
    return str(annotation.get(name) or "")


def passage(annotation: Annotation) -> set[str]:
    return set(cell(annotation, SENTENCE).split(","))


def holds(example: Annotation) -> bool:
    return example.get(HOLDS) != "no"
