"""A verdict makes an example true or negative, or makes a prediction a new example."""

from collections.abc import Sequence
from dataclasses import replace

from offkey.measures.relations import METHODS, strictest_match
from offkey.measures.verdicts import NO_EDITS, Ruling, Verdict, VerdictPolicy
from offkey.model import Annotation, Edits
from offkey.model.schemes.pplre import ARGUMENTS, ELSEWHERE, HOLDS, SENTENCE, cell, holds, passage


class PplrePolicy(VerdictPolicy):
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
