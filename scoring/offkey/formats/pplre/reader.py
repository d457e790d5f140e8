"""The key's examples, or a run's predictions, as annotations of each abstract."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from offkey.files.table_copy import Cells, changed_table
from offkey.formats.changes import fresh_ids
from offkey.formats.format import Documents, Entry, Files, Ledger, Opening, Reader
from offkey.formats.pplre import FORMAT
from offkey.formats.pplre.abstracts import Abstract, outermost, spellings
from offkey.formats.pplre.outcomes import Outcomes
from offkey.formats.pplre.predictions import (
    Halves,
    halves_in,
    relation_named,
    relation_of,
    scored_predictions,
)
from offkey.formats.pplre.read import Example, Prediction, read_examples
from offkey.model import Annotation, Code, Edits, Field, Layer, OffkeyError, Side
from offkey.model.schemes.pplre import (
    ARGUMENTS,
    ELSEWHERE,
    HOLDS,
    PROTEIN,
    SENTENCE,
    alternatives,
    cell,
    holds,
    tokens,
)

SENTENCES = "sentences"
_NO_TEXT = Abstract({})


def open_tables(opening: Opening) -> Reader:
    """For where one side is read by itself, with no texts."""
    return (
        KeyReader(opening, "OPL", {})
        if opening.is_key
        else RunReader(opening, halves_in(opening.source, opening.options), {})
    )


class KeyReader(Reader):
    def __init__(self, opening: Opening, relation: str, abstracts: Mapping[str, Abstract]) -> None:
        super().__init__(opening)
        files = [each for each in self.files if each.stem.lower() != SENTENCES and not relation_named(each.name)]
        file = files[0] if len(files) == 1 else self.source.only_file()
        self.title, self.files = "PPLRE key", [file]
        self._is_report = FORMAT.holds_both_sides(file)
        if self._is_report:
            outcomes, self.title = Outcomes(file), "PPLRE report"
            examples, self._layout, self.ledger.problems = outcomes.examples, outcomes.layout, outcomes.problems
        else:
            examples, self._layout, self.ledger.problems = read_examples(file, relation, opening.options)
        self.ledger.unread.update(self._layout.unread())
        for example in examples:
            empty = [name for name in ARGUMENTS[relation] if not alternatives(example.names[name])]
            if empty and example.holds:
                message = f"The {empty[0]} is empty, so no {relation} prediction can match this example."
                self.ledger.report(Code.DOUBTFUL_VALUE, message, file.label, example.line, example.psid)
        _list(self, (_curated(each, relation, abstracts.get(each.psid, _NO_TEXT), file.label) for each in examples))

    def edited(self, side: Side, edits: Edits, documents: Documents) -> Files:
        if self._is_report:
            raise OffkeyError("A report's rows hold predictions too, so a corrected key needs the key's own file.")
        table, places, _, _ = self._layout
        # A key with no LABEL column lists only true relations, so one that is found false leaves it.
        changed: dict[int, Cells | None] = {
            old.line: {places["label"]: int(holds(new))} if new and "label" in places else None
            for old, new in edits.replaced.items()
            if old.line
        }
        ids, added = fresh_ids({example.id for example in side.annotations()}, "added"), []
        for psid, example in edits.added:
            values = {name: cell(example, name) for name in (*ARGUMENTS["OPL"], SENTENCE)}
            cells: dict[str, str | int] = {**values, "id": next(ids), "psid": psid, "label": 1}
            last = max((each.line or 0 for each in side.units.get(psid, ())), default=table.rows[-1].line)
            added.append((last, {place: cells[name] for name, place in places.items()}))
        return {table.file: changed_table(table, changed, added)}

    def is_written(self, annotation: Annotation) -> bool:
        return holds(annotation) or "label" in self._layout.places


class RunReader(Reader):
    def __init__(self, opening: Opening, halves: Halves, abstracts: Mapping[str, Abstract]) -> None:
        super().__init__(opening)
        self.title, self.files = "PPLRE predictions", list(halves.values())
        predictions, relation = scored_predictions(halves, opening.options, self.ledger), relation_of(halves)
        self.confidences = {_predicted(each, relation, abstracts): each.written_confidence for each in predictions}
        """As the file spells them, in its order."""
        _list(self, self.confidences)


def _list(reader: Reader, annotations: Iterable[Annotation]) -> None:
    units: dict[str, list[Annotation]] = {}
    for annotation in annotations:
        units.setdefault(annotation.document, []).append(annotation)
    reader.documents = {name: partial(_read, own) for name, own in units.items()}


def _read(annotations: Sequence[Annotation], ledger: Ledger) -> Entry:
    ledger.layers[Layer.RELATIONS] += len(annotations)
    return Entry(annotations)


def _curated(example: Example, relation: str, abstract: Abstract, file: str) -> Annotation:
    numbers = [int(number) for number in example.passage.split(",")]
    names = ARGUMENTS[relation]
    spans = outermost(span for name in names for span in abstract.find(spellings(example.names[name], name), numbers))
    fields = (*example.names.items(), (SENTENCE, example.passage), (HOLDS, "yes" if example.holds else "no"))
    said = None if spans else " – ".join(example.names[name] for name in names)
    return Annotation(example.psid, relation, spans, fields, example.id, file, example.line, written=(), text=said)


def _predicted(prediction: Prediction, relation: str, abstracts: Mapping[str, Abstract]) -> Annotation:
    protein = prediction.arguments[PROTEIN]
    arguments = {name: prediction.arguments[name] for name in ARGUMENTS[relation]}
    here = [each for each in arguments.values() if each.psid == protein.psid]
    abstract = abstracts.get(protein.psid, _NO_TEXT)
    spans = outermost(span for each in here for span in abstract.find([tokens(each.name)], [each.sentence]))
    fields: list[Field] = [(name, each.name) for name, each in arguments.items()]
    # The protein's comes first, as it is the prediction's place in the report.
    fields.append((SENTENCE, ",".join(dict.fromkeys(str(each.sentence) for each in (protein, *here)))))
    if away := [f"{name} in {each.psid}" for name, each in arguments.items() if each.psid != protein.psid]:
        fields.append((ELSEWHERE, ", ".join(away)))
    return Annotation(
        protein.psid,
        relation,
        spans,
        tuple(fields),
        prediction.id,
        prediction.file,
        prediction.line,
        written=(),
        text=None if spans else " – ".join(each.name for each in arguments.values()),
        confidence=prediction.confidence,
    )
