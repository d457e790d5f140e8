"""The values that every campaign, command and pane shares."""

from offkey.model.account import Account, Layer
from offkey.model.annotation import Annotation, Field, Span, Value
from offkey.model.counts import FALSE_ALARM, HIT, MISS, NEAR_MISS, NOTHING, Counts, f_measure, ratio, total
from offkey.model.document import Document
from offkey.model.edits import Edits, rewrite
from offkey.model.evaluation import Evaluation
from offkey.model.explanation import Explanation, Mention, Phrase, Table
from offkey.model.inputs import Inputs
from offkey.model.judgment import Cause, Judgment, Outcome, Part
from offkey.model.measure import WHOLE, Measure, Row, Scope, Scores, precision_recall
from offkey.model.option import Option, Options
from offkey.model.problem import Code, OffkeyError, Problem, Severity
from offkey.model.progress import Cancelled, Progress, no_progress
from offkey.model.rules import RowSource, Rules
from offkey.model.scoring import ScoredRun
from offkey.model.side import Side

__all__ = [
    "FALSE_ALARM",
    "HIT",
    "MISS",
    "NEAR_MISS",
    "NOTHING",
    "WHOLE",
    "Account",
    "Annotation",
    "Cancelled",
    "Cause",
    "Code",
    "Counts",
    "Document",
    "Edits",
    "Evaluation",
    "Explanation",
    "Field",
    "Inputs",
    "Judgment",
    "Layer",
    "Measure",
    "Mention",
    "OffkeyError",
    "Option",
    "Options",
    "Outcome",
    "Part",
    "Phrase",
    "Problem",
    "Progress",
    "Row",
    "RowSource",
    "Rules",
    "Scope",
    "ScoredRun",
    "Scores",
    "Severity",
    "Side",
    "Span",
    "Table",
    "Value",
    "f_measure",
    "no_progress",
    "precision_recall",
    "ratio",
    "rewrite",
    "total",
]
