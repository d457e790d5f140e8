"""Score an information extraction run against its key, and get the judgments behind the score.

Only the names in `__all__` are public; the subpackages may change between versions.
"""

from offkey.campaigns.loading import evaluate
from offkey.model import Annotation, Evaluation, Judgment, OffkeyError, Outcome, Problem, Row, ScoredRun, Span
from offkey.model.version import __version__

__all__ = [
    "Annotation",
    "Evaluation",
    "Judgment",
    "OffkeyError",
    "Outcome",
    "Problem",
    "Row",
    "ScoredRun",
    "Span",
    "__version__",
    "evaluate",
]
