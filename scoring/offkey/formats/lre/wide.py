"""One `.wide` file: a segment and its scores on each line."""

import io
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from offkey.files.source import SourceFile
from offkey.files.table import decimal_number
from offkey.formats.lre.fields import below_headings, numbered_fields
from offkey.model import Code, OffkeyError, Problem
from offkey.model.wording import counted

Matrix = NDArray[np.float64]
_MOST_ERRORS = 20


class Faults:
    """A bundle may have a million lines that are all wrong alike, so each file gives its first few and a count."""

    def __init__(self) -> None:
        self._first: list[Problem] = []
        self._seen: Counter[str] = Counter()

    def add(self, message: str, file: str, line: int | None = None, segment: str = "") -> None:
        self._seen[file] += 1
        if self._seen[file] <= _MOST_ERRORS:
            self._first.append(Code.FAULTY_LINE.problem(message, file, line, segment))

    @property
    def problems(self) -> list[Problem]:
        return self._first + [
            Code.FAULTY_LINE.problem(f"This file has {counted(seen - _MOST_ERRORS, 'more error')}.", file)
            for file, seen in self._seen.items()
            if seen > _MOST_ERRORS
        ]


class Wide(NamedTuple):
    file: SourceFile
    segments: list[str]
    scores: Matrix

    def lines(self) -> dict[str, int]:
        """Where each segment first stands. Only messages need this, so the file is read again."""
        return {fields[0]: line for line, fields in reversed(list(numbered_fields(self.file)))}

    def spellings(self) -> dict[str, str]:
        """Each segment as the file writes it."""
        return {fields[0].lower(): fields[0] for _, fields in numbered_fields(self.file, keep_case=True)}


def read_wide(file: SourceFile, faults: Faults) -> Wide | None:
    """A faulty line keeps its segment, so that it is not also reported as missing."""
    try:
        text = file.text()
    except OffkeyError as error:
        faults.add(error.problem.message, file.label)
        return None
    if text.isascii() and not any(mark in text for mark in '#",;\0'):
        with suppress(ValueError):
            table = _parsed(text.lower())
            segments, scores = table.index.tolist(), table.to_numpy()
            if (
                scores.size
                and scores.dtype == np.float64
                and np.isfinite(scores).all()
                and len({*segments}) == len(segments)
            ):
                return Wide(file, segments, scores)
    return _with_faults_named(file, faults)


def _parsed(text: str) -> pd.DataFrame:
    content = io.BytesIO(text.encode())
    return pd.read_csv(
        content, sep=r"\s+", header=None, index_col=0, dtype={0: object}, na_filter=False, low_memory=False
    )


def _is_heading(fields: list[str]) -> bool:
    """Words, or a few words and whole numbers. Anything that might be a damaged row is left to be reported."""
    numbers = [field for field in fields if field.lstrip("+-") in ("nan", "inf") or decimal_number(field) is not None]
    return len(fields) > 1 and 2 * len(numbers) <= len(fields) and all(map(str.isdecimal, numbers))


def _with_faults_named(file: SourceFile, faults: Faults) -> Wide | None:
    """For a file that is not plain: it may have a header, a spreadsheet's commas, or errors."""
    rows = dict(below_headings(numbered_fields(file), _is_heading))
    cells = pd.DataFrame([dict(enumerate(fields)) for fields in rows.values()], index=list(rows))
    if cells.empty:
        faults.add("The file has no scores.", file.label)
        return None
    segments, cells = cells.iloc[:, 0], cells.iloc[:, 1:]
    widths, is_repeat = cells.count(axis="columns"), segments.duplicated()
    width, first_lines = int(widths.mode().max()), {name: line for line, name in segments[~is_repeat].items()}
    scores = cells.iloc[:, :width].map(decimal_number, na_action="ignore").astype(float)
    for line in scores.index[is_repeat | (widths != width) | scores.isna().any(axis="columns")]:
        if is_repeat[line]:
            message = f"Segment {segments[line]} is repeated from line {first_lines[segments[line]]}."
        elif widths[line] != width:
            message = f"The row is ragged: it has {counted(widths[line], 'score')}, where most have {width}."
        else:
            place = int(scores.loc[line].isna().argmax())
            message = (
                f"Score {place + 1} is “{cells.loc[line].iloc[place].replace('nan', 'NaN')}”, not a finite number."
            )
        faults.add(message, file.label, line, segments[line])
    return Wide(file, list(first_lines), scores[~is_repeat].to_numpy())
