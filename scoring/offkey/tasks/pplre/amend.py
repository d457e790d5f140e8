"""A verdict makes an example true or negative, or makes a prediction a new example."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from offkey.files.columns import Layout
from offkey.files.output import write_copy
from offkey.files.source import Source
from offkey.files.table_copy import Cells, changed_table
from offkey.model import Annotation, Edits, OffkeyError, Side
from offkey.tasks.amending import NO_EDITS, Amending, Ruling, Verdict
from offkey.tasks.pplre.judge import ELSEWHERE, HOLDS, METHODS, SENTENCE, cell, holds, passage, strictest_match
from offkey.tasks.pplre.read import ARGUMENTS


class KeyLayout(NamedTuple):
    source: Source
    columns: Layout


class PplreAmending(Amending):
    takes_corrections = False

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        if ruling.key:
            example = ruling.key[0]
            is_missed = holds(example) and not ruling.run
            is_wrong = ruling.verdict is Verdict.NEITHER or (ruling.verdict is Verdict.RUN_RIGHT and is_missed)
            return Edits({example: _with_truth(example, not holds(example))}) if is_wrong else NO_EDITS
        if ruling.verdict is not Verdict.RUN_RIGHT or not ruling.run or ruling.run[0].get(ELSEWHERE):
            return NO_EDITS
        prediction = ruling.run[0]
        matched = [example for example in key if strictest_match(prediction, example) == METHODS[3]]
        if any(map(holds, matched)):
            return NO_EDITS
        # That an organism has a protein does not make it true that the protein is where a negative example puts it.
        if matched and prediction.label != "PO":
            return Edits({matched[0]: _with_truth(matched[0], True)})
        # In the key a comma would part alternatives, and matching takes no notice of it.
        names = tuple((name, cell(prediction, name).replace(",", " ")) for name in ARGUMENTS["OPL"])
        fields = (*names, (SENTENCE, ",".join(sorted(passage(prediction), key=int))), (HOLDS, "yes"))
        return Edits({}, [(ruling.unit, replace(prediction, fields=fields, confidence=None, file="", line=None))])


def _with_truth(example: Annotation, is_true: bool) -> Annotation:
    others = (field for field in example.fields if field[0] != HOLDS)
    return replace(example, fields=(*others, (HOLDS, "yes" if is_true else "no")))


def write_key(side: Side, edits: Edits, target: Path) -> None:
    if not isinstance(side.layout, KeyLayout):
        raise OffkeyError("A corrected copy can be written of a key, but not of predictions.", side.path)
    source, (table, places, _, _) = side.layout
    # A key with no LABEL column lists only true relations, so one that is found false leaves it.
    changed: dict[int, Cells | None] = {
        old.line: {places["label"]: int(holds(new))} if new and "label" in places else None
        for old, new in edits.replaced.items()
        if old.line
    }
    taken = {example.id for example in side.annotations()}
    ids = (name for number in count(1) if (name := f"added{number}") not in taken)
    added = []
    for psid, example in edits.added:
        values = {name: cell(example, name) for name in (*ARGUMENTS["OPL"], SENTENCE)}
        cells: dict[str, str | int] = {**values, "id": next(ids), "psid": psid, "label": 1}
        last = max((each.line or 0 for each in side.units.get(psid, ())), default=table.rows[-1].line)
        added.append((last, {place: cells[name] for name, place in places.items()}))
    write_copy(source, {table.file: changed_table(table, changed, added)}, target)
