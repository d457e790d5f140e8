"""Stands in for ternary_eva.pl."""

from collections.abc import Sequence
from pathlib import Path

from offkey.model import OffkeyError
from offkey.tasks.pplre.predictions import relation_named
from offkey.tasks.pplre.report import stand_in


def main(arguments: Sequence[str]) -> int:
    if [relation_named(Path(each).name) for each in arguments[:2]] == ["PO", "PL"]:
        raise OffkeyError("By their names the two files are the wrong way round. The PL file comes first.")
    return stand_in("ternary_eva <PL_output> <PO_output>", arguments, ["PL", "PO"])
