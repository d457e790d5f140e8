"""Problems in a few lines, for where there is no Problems tab."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten

from offkey.model import Problem, Severity

_SHOWN = 3
_LONGEST = 200


def worst_first(problems: Sequence[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda problem: list(Severity).index(problem.severity))


def first_problems(problems: Sequence[Problem], command: str) -> list[str]:
    """`command` is the one that lists them all."""
    lines = [
        shorten(f"{each.severity.title()}: {each._replace(file=Path(each.file).name)}", _LONGEST, placeholder="…")
        for each in worst_first(problems)[:_SHOWN]
    ]
    return lines + (
        [f"“offkey {command}” lists the other {len(problems) - _SHOWN:,}."] if len(problems) > _SHOWN else []
    )
