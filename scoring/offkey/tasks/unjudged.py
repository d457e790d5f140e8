"""A run with no key: its annotations are listed, and nothing is scored."""

from collections.abc import Mapping, Sequence

from offkey.model import NOTHING, Annotation, Counts, Explanation, Judgment, Measure, Outcome, Rules, ScoredRun, Span


def _list_run(unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
    return [Judgment(unit, Outcome.IGNORED, (), (annotation,), NOTHING) for annotation in run]


class Unjudged(Rules):
    def __init__(self, rules: Rules) -> None:
        super().__init__([Measure("none", "No key", _list_run)])
        self.unit_noun = rules.unit_noun
        self.label_noun = rules.label_noun
        self.supporting_roles = rules.supporting_roles
        self.has_text = rules.has_text
        self.has_offsets = rules.has_offsets
        self._rules = rules

    def span_label(self, annotation: Annotation, span: Span) -> str:
        return self._rules.span_label(annotation, span)

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        return self._rules.describe(judgment.first, run)

    def tally(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
        return {}
