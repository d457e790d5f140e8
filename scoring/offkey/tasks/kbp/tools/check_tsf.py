"""`offkey as check_kbp_temporal-slot-filling`."""

from collections.abc import Sequence

from offkey.tasks.kbp.rows import Kind
from offkey.tasks.kbp.tools.validators import run_validator


def main(arguments: Sequence[str]) -> int:
    return run_validator(arguments, Kind.TEMPORAL)
