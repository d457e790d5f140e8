"""Fillers that a spreadsheet or an editor has respelt. They match letter for letter, so that costs points."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from offkey.formats.kbp.sheet import Sheet
from offkey.model import Code, Problem
from offkey.model.schemes.kbp import Row, is_date
from offkey.model.wording import counted

_WHOLE_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_SPREADSHEET_DATE = re.compile(r"\d{1,4}([/.])\d\d?\1\d{1,4}|\d\d?[ -][A-Za-z]{3}[ -]\d{2,4}|\d{5}")


def respelt_dates(sheet: Sheet, rows: Sequence[Row]) -> Iterator[Problem]:
    dated = [row for row in rows if row.verdict in ("", "C", "R") and is_date(row.slot)]
    # A key holds whatever the teams sent, and a spreadsheet would have spared none of its dates.
    if any(row.verdict and _WHOLE_DATE.fullmatch(row.filler) for row in dated):
        return
    if found := [row for row in dated if _SPREADSHEET_DATE.fullmatch(row.filler)]:
        message = (
            f"The date “{found[0].filler}” is not written YYYY-MM-DD, and will not match one that is. "
            f"A spreadsheet may have changed it ({counted(len(found), 'line')} in all)."
        )
        yield sheet.problem(found[0].line, message, Code.DOUBTFUL_VALUE)


def lookalikes(sheet: Sheet, run: Sequence[Row], key: Sequence[Row]) -> Iterator[Problem]:
    given = {_plain(row.filler) for row in run}
    spelt = {(row.query, row.slot, row.filler) for row in key if row.filler in given or not row.filler.isascii()}
    plain = {(query, slot, _plain(filler)) for query, slot, filler in spelt}
    for row in run:
        if (row.query, row.slot, row.filler) not in spelt and (row.query, row.slot, _plain(row.filler)) in plain:
            message = f"“{row.filler}” looks like a filler of the key, but its accents or spaces are other characters."
            yield sheet.problem(row.line, f"{message} It does not match.", Code.DOUBTFUL_VALUE)


def _plain(filler: str) -> str:
    return unicodedata.normalize("NFKC", filler)
