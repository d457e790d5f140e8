"""TAC KBP 2013's assessments, responses and temporal constraints."""

import re

from offkey.files.source import SourceFile
from offkey.files.table import sample_text
from offkey.formats.format import Format, later

# A slot in the second column, and later offsets, NIL or a temporal constraint.
_LINE = r"""(?m)^[^\t,;\r\n]{1,99}[\t,;] ?"?(?:[^\s,;]{1,99}:)?(?:per|org|gpe):[a-z_/-]+(?=[ "]*[\t,;])""" + (
    r""".{0,999}?[\t,;] ?"?(?:\d+-\d+|NIL|T[1-4]|V)(?![\w-])"""
)


def _rate(file: SourceFile) -> float:
    return 0.95 if re.search(_LINE, sample_text(file).replace("\r", "\n")) else 0


# A key or a run is one file, and a folder of many may be the corpus, which is too large to sample.
FORMAT = Format(
    "kbp",
    "TAC KBP slot filling",
    _rate,
    later("offkey.formats.kbp.reader:open_sheet"),
    campaign="kbp",
    holds_spans=False,
    most_files=50,
)
