"""Chains as brackets in a column of tokens: CoNLL-2012, and CorefUD's CoNLL-U."""

import re

from offkey.files.source import SourceFile
from offkey.formats.format import Format, later

_BEGINNING = re.compile(r"^\ufeff?# ?begin document\b", re.MULTILINE)
_WORD = re.compile(r"^\d+(?:\t[^\t\r\n]*){9}\r?$", re.MULTILINE)
_ENTITY = re.compile(r"^# global\.Entity\b|[\t|]Entity=\(", re.MULTILINE)


def _rate_corefud(file: SourceFile) -> float:
    if not _WORD.search(file.sample):
        return 0
    return 0.95 if _ENTITY.search(file.sample) else 0.5 if "# newdoc" in file.sample else 0


CONLL_2012 = Format(
    "conll-2012",
    "CoNLL-2012",
    lambda file: 0.95 if _BEGINNING.search(file.sample) else 0,
    later("offkey.formats.coreference.conll_2012:Conll2012Reader"),
    limits="CoNLL-2012 holds only whole tokens, and no two mentions of one chain that cross.",
    campaign="coreference",
)
COREFUD = Format(
    "corefud",
    "CorefUD",
    _rate_corefud,
    later("offkey.formats.coreference.corefud:CorefUdReader"),
    campaign="coreference",
)
