"""Stands in for binary_eva.pl."""

from collections.abc import Sequence

from offkey.tasks.pplre.report import stand_in


def main(arguments: Sequence[str]) -> int:
    return stand_in("binary_eva <test_output>", arguments, [None])
