"""Noticing that a run numbers its sentences otherwise than PPLRE does."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from offkey.formats.pplre.abstracts import Abstract
from offkey.measures.relations import resemblances
from offkey.model import Code, Problem, Side
from offkey.model.schemes.pplre import PROTEIN, SENTENCE, cell, passage, tokens

_SHIFTS = (0, -1, 1)
_FEWEST = 3
_MOST_EXAMINED = 500


def numbering_problems(run: Side, key: Side | None, abstracts: Mapping[str, Abstract]) -> list[Problem]:
    """By the key if there is one, and else by where the texts have the proteins' names."""
    predictions = [each for own in run.units.values() for each in own][:_MOST_EXAMINED]
    by_document = defaultdict(list)
    for each in predictions:
        by_document[each.document].append(each)

    def fitting(document: str, shift: int) -> int:
        numbers = {each: [int(number) + shift for number in passage(each)] for each in by_document[document]}
        if key is None:
            abstract = abstracts.get(document)
            return sum(abstract.has(tokens(cell(each, PROTEIN)), numbers[each]) for each in numbers) if abstract else 0
        moved = [
            replace(each, fields=(*each.fields, (SENTENCE, ",".join(map(str, numbers[each]))))) for each in numbers
        ]
        alike = resemblances(key.units.get(document, ()), moved)
        return sum(any(match.full_relationship for match in alike[each].values()) for each in moved)

    counts = Counter({shift: sum(fitting(document, shift) for document in by_document) for shift in _SHIFTS})
    shift, best = counts.most_common(1)[0]
    if best < max(_FEWEST, 2 * counts[0]) or not shift:
        return []
    cause = "counts sentences from 1, where PPLRE counts from 0" if shift < 0 else "numbers each sentence one too low"
    message = (
        f"It seems that the run {cause}. With {shift:+} on each sentence id, {best:,} of {len(predictions):,} "
        f"predictions fit the {'key' if key else 'text'}, where {counts[0]:,} do now. The score is of the run as it is."
    )
    return [Code.OFFSET_FAULT.problem(message, run.path)]
