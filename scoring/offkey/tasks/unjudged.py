"""A run with no key: its annotations are listed, and nothing is scored."""

from collections.abc import Mapping, Sequence

from offkey.model import NOTHING, Annotation, Counts, Judgment, Measure, Outcome, Rules, Span


def _list_run(unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
    return [Judgment(unit, Outcome.IGNORED, (), (annotation,), NOTHING) for annotation in run]


class Unjudged(Rules):
    def __init__(self, rules: Rules) -> None:
        super().__init__([Measure("none", "No key", _list_run)])
        self.unit_noun = rules.unit_noun
        self.has_text = rules.has_text
        self._rules = rules

    def span_label(self, annotation: Annotation, span: Span) -> str:
        return self._rules.span_label(annotation, span)

    def tally(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
        return {}
