"""One `.wide` file: a segment and its scores on each line."""

import io
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from offkey.files.source import SourceFile
from offkey.files.table import decimal_number
from offkey.files.text import split_lines
from offkey.model import OffkeyError
from offkey.model.wording import counted
from offkey.tasks.lre.faults import Faults
from offkey.tasks.lre.fields import below_headings, numbered_fields

Matrix = NDArray[np.float64]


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
    return _read_at_once(file, text) or _read_by_line(file, faults)


def _read_at_once(file: SourceFile, text: str) -> Wide | None:
    """None if anything is amiss, which is then for `_read_by_line` to name."""
    if "#" in text:
        text = "\n".join(line for line in split_lines(text) if not line.lstrip().startswith("#"))
    # pandas would part such fields in another way.
    if '"' in text or "\0" in text or not text.isascii():
        return None
    try:
        content = io.BytesIO(text.lower().encode())
        table = pd.read_csv(
            content, sep=r"\s+", header=None, index_col=0, dtype={0: object}, na_filter=False, low_memory=False
        )
    except ValueError:
        return None
    segments, scores = table.index.tolist(), table.to_numpy()
    is_sound = scores.size and scores.dtype == np.float64 and np.isfinite(scores).all()
    return Wide(file, segments, scores) if is_sound and len(set(segments)) == len(segments) else None


def _is_heading(fields: list[str]) -> bool:
    """Words, or a few words and whole numbers. Anything that might be a damaged row is left to be reported."""
    numbers = [field for field in fields if field.lstrip("+-") in ("nan", "inf") or decimal_number(field) is not None]
    return len(fields) > 1 and 2 * len(numbers) <= len(fields) and all(map(str.isdecimal, numbers))


def _read_by_line(file: SourceFile, faults: Faults) -> Wide | None:
    rows = list(below_headings(numbered_fields(file), _is_heading))
    if not rows:
        faults.add("The file has no scores.", file.label)
        return None
    width = Counter(len(fields) - 1 for _, fields in rows).most_common(1)[0][0]
    first_lines: dict[str, int] = {}
    scores = []
    for line, (segment, *fields) in rows:
        if segment in first_lines:
            faults.add(f"Segment {segment} is repeated from line {first_lines[segment]}.", file.label, line, segment)
            continue
        first_lines[segment] = line
        numbers = list(map(decimal_number, fields))
        if len(numbers) != width:
            message = f"The row is ragged: it has {counted(len(numbers), 'score')}, where most have {width}."
            faults.add(message, file.label, line, segment)
            numbers = [None] * width
        elif bad := [index for index, number in enumerate(numbers) if number is None]:
            written = fields[bad[0]].replace("nan", "NaN")
            message = f"Score {bad[0] + 1} is “{written}”, not a finite number."
            faults.add(message, file.label, line, segment)
        scores.append(numbers)
    return Wide(file, list(first_lines), np.array(scores, float))
