"""Score an information extraction run against its key, and get the judgments behind the score.

Only the names in `__all__` are public; the subpackages may change between versions.
"""

from offkey.library.evaluation import Evaluation
from offkey.library.functions import agree, compare, evaluate, inspect
from offkey.model import Annotation, Judgment, OffkeyError, Outcome, Problem, Row, ScoredRun, Span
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
    "agree",
    "compare",
    "evaluate",
    "inspect",
]
