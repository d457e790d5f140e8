"""A verdict on a trial changes the segment's language in the key."""

from collections.abc import Sequence
from dataclasses import replace

from offkey.measures.verdicts import NO_EDITS, Choice, Question, Ruling, Verdict, VerdictPolicy
from offkey.model import Annotation, Edits, Judgment, Outcome, ScoredRun
from offkey.model.schemes.lre import OUT_OF_SET, TARGETS, is_accepted, language_of
from offkey.model.vocabulary import LabelRule


class LrePolicy(VerdictPolicy):
    takes_corrections = False

    def __init__(self, test: str) -> None:
        self._test = test
        self.labels = dict.fromkeys((*TARGETS[test], OUT_OF_SET), LabelRule({}, needs_span=False))

    def questions(self, judgment: Judgment, verdict: Verdict, run: ScoredRun) -> Sequence[Question]:
        if verdict is Verdict.NEITHER or (verdict is Verdict.RUN_RIGHT and judgment.outcome is Outcome.FN):
            accepted = [answer for answer in run.annotations(judgment.unit)[1] if is_accepted(answer)]
            likeliest = max(accepted, key=lambda answer: answer.confidence or 0).label if accepted else OUT_OF_SET
            choices = tuple(map(Choice, (*TARGETS[self._test], OUT_OF_SET)))
            default = likeliest if verdict is Verdict.RUN_RIGHT else None
            return [Question("language", "The segment's language", choices, default)]
        return ()

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        label = ruling.answers.get("language")
        if ruling.verdict is Verdict.RUN_RIGHT and ruling.run and is_accepted(ruling.run[0]):
            label = ruling.run[0].label
        if not (label and key) or label == key[0].label or ruling.verdict in (Verdict.KEY_RIGHT, Verdict.BOTH):
            return NO_EDITS
        return Edits({key[0]: self.completed(replace(key[0], label=label))})

    def completed(self, annotation: Annotation) -> Annotation:
        fields = (("language", language_of(annotation.label, self._test)), ("duration", annotation.get("duration")))
        return replace(annotation, fields=fields)
