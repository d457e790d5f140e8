"""Noticing that a run numbers its sentences otherwise than PPLRE does."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from offkey.formats.pplre.abstracts import Abstract
from offkey.measures.relations import strictest_match
from offkey.model import Annotation, Code, Problem, Side
from offkey.model.schemes.pplre import PROTEIN, SENTENCE, cell, passage, tokens

_SHIFTS = (0, -1, 1)
_FEWEST = 3
_MOST_EXAMINED = 500


def numbering_problems(run: Side, key: Side | None, abstracts: Mapping[str, Abstract]) -> list[Problem]:
    """By the key if there is one, and else by where the texts have the proteins' names."""
    predictions = [each for own in run.units.values() for each in own][:_MOST_EXAMINED]

    def fits(prediction: Annotation, shift: int) -> bool:
        numbers = [int(number) + shift for number in passage(prediction)]
        if key is None:
            abstract = abstracts.get(prediction.document)
            return abstract is not None and abstract.has(tokens(cell(prediction, PROTEIN)), numbers)
        moved = replace(prediction, fields=(*prediction.fields, (SENTENCE, ",".join(map(str, numbers)))))
        matches = (strictest_match(moved, each) for each in key.units.get(prediction.document, ()))
        return any(match and match.full_relationship for match in matches)

    counts = Counter({shift: sum(fits(each, shift) for each in predictions) for shift in _SHIFTS})
    shift, best = counts.most_common(1)[0]
    if best < max(_FEWEST, 2 * counts[0]) or not shift:
        return []
    cause = "counts sentences from 1, where PPLRE counts from 0" if shift < 0 else "numbers each sentence one too low"
    message = (
        f"It seems that the run {cause}. With {shift:+} on each sentence id, {best:,} of {len(predictions):,} "
        f"predictions fit the {'key' if key else 'text'}, where {counts[0]:,} do now. The score is of the run as it is."
    )
    return [Code.OFFSET_FAULT.problem(message, run.path)]
