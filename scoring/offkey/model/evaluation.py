"""The result of opening a key and its runs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from offkey.model.document import Document
from offkey.model.inputs import Inputs
from offkey.model.measure import Row
from offkey.model.option import Options
from offkey.model.problem import Problem
from offkey.model.records import flat_judgment_record, score_records
from offkey.model.rules import Rules
from offkey.model.scoring import ScoredRun
from offkey.model.side import Side
from offkey.model.wording import listed

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    task: str
    inputs: Inputs
    options: Options
    """Every option of the campaign, defaults included."""
    signature: str
    """One line that says how the scores were made."""
    key: Side | None
    """None when a run was opened alone. Its annotations are then listed as `ignored` judgments."""
    runs: Sequence[ScoredRun]
    documents: Mapping[str, Document]
    rules: Rules
    request: Any = None
    """The inputs as they were opened, so that a corrected copy can be read in the same way."""
    further_problems: Callable[[], Sequence[Problem]] = tuple
    """Those that take time to find, and so are looked for only when `problems` is asked for."""
    hearing: ScoredRun | None = None
    """Sites' requests, each as a judgment of what the key has against what is asked for. It has no score."""
    pending: Sequence[str] = ()
    """The documents that a first look left for later. While there are any, no total is of the corpus."""
    survey: Any = None
    """What a later reading of the same files can use again."""

    @property
    def title(self) -> str:
        runs = self.hearing.name.capitalize() if self.hearing else listed([run.name for run in self.runs], 3)
        return f"{runs} against {self.key.name}" if self.key else runs

    @property
    def headline(self) -> Row:
        """The first run's."""
        return self.runs[0].headline

    @property
    def problems(self) -> list[Problem]:
        further = [*self.further_problems(), *(self.hearing.side.problems if self.hearing else ())]
        return list(dict.fromkeys([*(problem for run in self.runs for problem in run.problems), *further]))

    def scores(self, per_document: bool = False) -> DataFrame:
        """A line for each row of each run's score table."""
        from pandas import DataFrame

        return DataFrame(record for run in self.runs for record in score_records(run, per_document))

    def judgments(self) -> DataFrame:
        """A line for each judgment of each run."""
        from pandas import DataFrame

        return DataFrame(
            {"name": run.name, **flat_judgment_record(run, judgment)}
            for run in self.runs
            for judgment in run.judgments()
        )
