"""The ways to break a score down, and the names by which users ask for them."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple

from offkey.analysis.breakdowns import KINDS, Aspect, Groups, parts_by
from offkey.analysis.model_aspects import by_confidence, by_training
from offkey.files.source import SourceFile
from offkey.files.table import TableRow, read_table
from offkey.model import Annotation, OffkeyError, ScoredRun
from offkey.model.annotation import selected_text
from offkey.model.scoring import Digest
from offkey.model.wording import counted, listed, plural

NO_TEXT, NO_VALUE, UNLISTED, UNMATCHED = "(no text)", "(none)", "(not in the table)", "(no match)"

_LENGTHS = ("1 word", "2 words", "3 words", "4–5 words", "4–5 words", *["6–9 words"] * 4, "10 words or more")
_FIFTHS = ("first fifth", "second fifth", "middle fifth", "fourth fifth", "last fifth")
_SAMPLED = 20_000


class Metadata(NamedTuple):
    """A table with a row for each document, and a column for each thing that is known of them."""

    columns: Mapping[str, Mapping[str, str]]
    note: str


def aspect_named(name: str, run: ScoredRun, metadata: Metadata | None = None) -> Aspect | Groups:
    """A column of the metadata comes before the built-in aspect of the same name."""
    columns = {title.casefold(): title for title in (metadata.columns if metadata else ())}
    if metadata and name.casefold() in columns:
        values = metadata.columns[title := columns[name.casefold()]]
        return Groups(title, lambda unit: values.get(unit, UNLISTED), metadata.note)
    kind, colon, argument = name.partition(":")
    if colon and kind.casefold() == "name":
        return by_name(argument, run)
    if colon and kind.casefold() == "property":
        return by_property(argument, run)
    if kind.casefold() == "seen":
        if not argument:
            raise OffkeyError("Say which file the model was trained on: --by seen:FILE")
        return by_training(argument, run)
    if name.casefold() in BUILT_IN:
        return BUILT_IN[name.casefold()](run)
    choices = [
        *BUILT_IN,
        "property:NAME",
        "name:PATTERN",
        "seen:FILE",
        *(columns.values() or ["a column of --metadata"]),
    ]
    raise OffkeyError(f"Scores cannot be broken down by “{name}”. Choose one of {', '.join(choices)}.")


def by_label(run: ScoredRun) -> Aspect:
    return Aspect(run.rules.label_noun, KINDS)


def _length(annotation: Annotation, run: ScoredRun) -> str | None:
    if annotation.fields and run.rules.notation.relation(annotation):
        return None
    text, spans = run.text(annotation.document), annotation.spans
    if text is not None and len(spans) == 1:
        return _LENGTHS[min(len(text[spans[0][0] : spans[0][1]].split()) or 1, len(_LENGTHS)) - 1]
    if not spans and not annotation.text:
        return None
    words = selected_text(annotation, text)
    number = sum(word != "…" for word in (words or "").split())
    return NO_TEXT if words is None else _LENGTHS[min(number or 1, len(_LENGTHS)) - 1]


def _fifth(annotation: Annotation, run: ScoredRun) -> str | None:
    spans, text = annotation.spans or annotation.anchors, run.text(annotation.document)
    if not (spans and text):
        return NO_TEXT if spans else None
    return _FIFTHS[min(max(spans[0][0] * 5 // len(text), 0), 4)]


LENGTHS, POSITIONS = parts_by(_length), parts_by(_fifth)


def by_length(run: ScoredRun) -> Aspect:
    note = "Length is counted between blank spaces. Relations have no length, and are left out."
    return Aspect("length", LENGTHS, [*dict.fromkeys(_LENGTHS), NO_TEXT], note)


def by_position(run: ScoredRun) -> Aspect:
    return Aspect("position", POSITIONS, [*_FIFTHS, NO_TEXT], "The position is where an annotation starts in its text.")


def _value(name: str, annotation: Annotation, run: ScoredRun) -> str | None:
    for own, given in annotation.fields:
        if own == name:
            return given.label if isinstance(given, Annotation) else given or NO_VALUE
    return None


@cache
def _values_of(name: str) -> Digest[Any]:
    return parts_by(partial(_value, name))


def by_property(name: str, run: ScoredRun) -> Aspect:
    if not any(_value(name, each, run) for each in chain(run.key.annotations(), run.side.annotations())):
        known = property_names(run)
        advice = f"They have {listed(known, 12)}." if known else "They have no properties."
        raise OffkeyError(f"No annotation has the property “{name}”. {advice}")
    return Aspect(name, _values_of(name), note=f"Annotations that have no {name} are left out.")


def property_names(run: ScoredRun) -> list[str]:
    """Those that hold text, among the first of each side's annotations."""
    annotations = chain(*(islice(side.annotations(), _SAMPLED) for side in (run.key, run.side)))
    return sorted({name for each in annotations for name, value in each.fields if isinstance(value, str)})


def by_name(pattern: str, run: ScoredRun) -> Groups:
    try:
        search = re.compile(pattern).search
    except re.error as error:
        raise OffkeyError(f"“{pattern}” is not a regular expression: {error}.") from None

    def group(unit: str) -> str:
        found = search(unit)
        return (found and (" ".join(filter(None, found.groups())) or found[0])) or UNMATCHED

    if all(group(unit) == UNMATCHED for unit in run.units):
        example = f", such as “{run.units[0]}”" if run.units else ""
        raise OffkeyError(f"“{pattern}” finds nothing in the name of any {run.rules.unit_noun}{example}.")
    return Groups("name", group, f"The groups are what “{pattern}” finds in the names.")


BUILT_IN = {"label": by_label, "length": by_length, "position": by_position, "confidence": by_confidence}


def read_metadata(file: SourceFile, run: ScoredRun) -> Metadata:
    """The column of names is the one that names the most units, and the header is the last whole row above them."""
    rows, noun = read_table(file).rows, run.rules.unit_noun
    units = {unit.casefold(): unit for unit in run.units} | {unit: unit for unit in run.units}

    def unit_in(cell: str) -> str | None:
        name = cell.replace("\\", "/").rpartition("/")[2]
        spellings = (cell, run.rules.unit_named(cell), name, name.rpartition(".")[0])
        return next((units[each] for own in spellings for each in (own, own.casefold()) if each in units), None)

    width = max((len(row.cells) for row in rows), default=0)
    named = [len({unit_in(row.cell(index)) for row in rows} - {None}) for index in range(width)]
    if not any(named):
        example = f", such as “{run.units[0]}”" if run.units else ""
        raise OffkeyError(f"No column names a {noun} that is scored{example}.", file.label)
    names = named.index(max(named))
    start = next((index for index, row in enumerate(rows) if sum(map(bool, map(str.strip, row.cells))) > 1), None)
    if start is None or unit_in(rows[start].cell(names)):
        message = f"It needs a header, with a title for the column of {plural(noun)} and for each other column."
        raise OffkeyError(message, file.label)
    listed_rows = [(unit, row) for row in rows[start + 1 :] if (unit := unit_in(row.cell(names)))]
    titles = {index: rows[start].cell(index) or f"column {index + 1}" for index in range(width) if index != names}
    if len({title.casefold() for title in titles.values()}) < len(titles):
        raise OffkeyError("Two columns have the same title. Give each its own.", file.label, rows[start].line)
    columns = {title: _column(file, title, index, listed_rows) for index, title in titles.items()}
    others = len(rows) - start - 1 - len(listed_rows)
    note = f"{counted(others, 'row')} of the table {'names' if others == 1 else 'name'} no {noun} that is scored."
    filled = {title: values for title, values in columns.items() if set(values.values()) != {NO_VALUE}}
    return Metadata(filled, note if others else "")


def _column(file: SourceFile, title: str, index: int, rows: Sequence[tuple[str, TableRow]]) -> dict[str, str]:
    values: dict[str, str] = {}
    for unit, row in rows:
        value = row.cell(index) or NO_VALUE
        if values.setdefault(unit, value) != value:
            message = f"{unit} is listed twice, and its {title} is both “{values[unit]}” and “{value}”."
            raise OffkeyError(message, file.label, row.line)
    return values
