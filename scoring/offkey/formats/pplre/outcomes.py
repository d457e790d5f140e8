"""The project's report, read back: each row has an example of the key, a prediction, or both."""

from collections.abc import Mapping

from offkey.files.columns import Column, Layout, by_header
from offkey.files.source import SourceFile
from offkey.files.table import decimal_number
from offkey.formats.pplre.read import Example, Named, Prediction, example_in, table_of
from offkey.model import Code, OffkeyError, Problem
from offkey.model.schemes.pplre import ARGUMENTS, LOCATION, ORGANISM, PROTEIN

_COLUMNS = (
    Column(f"p_{ORGANISM}", ("P.ORGANISISM",)),
    Column(f"p_{PROTEIN}", required=True),
    Column(f"p_{LOCATION}"),
    Column("p_confidence", required=True),
    Column("id", ("A.TUPLE_ID",)),
    Column("psid", ("A.PSID",), required=True),
    Column("sentence", ("A.SENTENCE_ID",), required=True),
    *(Column(name, (f"A.{name}",), required=name == PROTEIN) for name in ARGUMENTS["OPL"]),
    Column("outcome", required=True),
    Column("partial", ("OUTCOME.Partial",)),
)


class Outcomes:
    def __init__(self, file: SourceFile) -> None:
        layout = by_header(table_of(file), _COLUMNS)
        if layout is None:
            raise OffkeyError("It lacks the header of a PPLRE report.", file.label)
        self.layout: Layout = layout
        named = tuple(name for name in ARGUMENTS["OPL"] if f"p_{name}" in layout.places)
        self.relation = next((name for name, own in ARGUMENTS.items() if own == named), "")
        if not self.relation:
            raise OffkeyError("A PPLRE report has P.ORGANISM or P.LOCATION beside P.PROTEIN.", file.label)
        self.examples: list[Example] = []
        self.predictions: list[Prediction] = []
        self.problems: list[Problem] = []
        for row in layout.body:
            try:
                self._read(row.line, layout.cells(row), file.label)
            except ValueError as error:
                self.problems.append(Code.FAULTY_LINE.problem(f"{error} The row is left out.", file.label, row.line))

    def _read(self, line: int, cells: Mapping[str, str], file: str) -> None:
        outcome, example = cells["outcome"].upper(), example_in(line, cells)
        if outcome not in ("TP", "FP", "FN"):
            raise ValueError(f"The outcome is “{cells['outcome']}”, but must be TP, FP or FN.")
        if outcome != "FN":
            if (confidence := decimal_number(cells["p_confidence"])) is None:
                raise ValueError(f"The confidence “{cells['p_confidence']}” is not a finite number.")
            # A hit's row has only the example's passage, which the prediction is known to lie in.
            sentence = int(example.passage.partition(",")[0])
            names = {name: Named(cells[f"p_{name}"], example.psid, sentence) for name in ARGUMENTS[self.relation]}
            self.predictions.append(Prediction("", names, confidence, cells["p_confidence"], file, line))
        if outcome != "FP":
            self.examples.append(example)
