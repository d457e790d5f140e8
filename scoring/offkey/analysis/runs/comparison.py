"""Everything that is worked out about several runs, each part when first asked for."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from offkey.analysis.runs.changes import Changes, Findings, changes, findings_of
from offkey.analysis.runs.ensembles import ensemble, votes_needed
from offkey.analysis.runs.key_errors import KeyErrors, likely_key_errors
from offkey.analysis.runs.ranking import DEFAULT_TEST, Pair, Ranking, Test, rank
from offkey.model import Evaluation, Layer, OffkeyError, Progress, ScoredRun, no_progress

if TYPE_CHECKING:
    from offkey.analysis.runs.curves import Curve


class Comparison:
    def __init__(
        self,
        given: Sequence[ScoredRun],
        ensembles: Sequence[ScoredRun] = (),
        test: Test = DEFAULT_TEST,
        progress: Progress = no_progress,
    ) -> None:
        """Ensembles are ranked like the runs that were given, but have no curve, and no vote on the key."""
        self.given = given
        self.runs = [*given, *ensembles]
        self.test = test
        self.progress = progress
        self._changes: dict[Pair, Changes] = {}

    @cached_property
    def ranking(self) -> Ranking:
        return rank(self.runs, self.test, self.progress)

    @cached_property
    def findings(self) -> dict[ScoredRun, Findings]:
        return findings_of(self.runs, self.progress)

    def signature(self, evaluation: Evaluation) -> str:
        """The evaluation's, with the measure that the runs are compared by, and how they were tested."""
        first, chosen = (f"|measure:{runs[0].measure.name}|" for runs in (evaluation.runs, self.runs))
        return f"{evaluation.signature.replace(first, chosen, 1)}|{self.ranking.signature}"

    def changes(self, pair: Pair) -> Changes:
        if pair not in self._changes:
            self._changes[pair] = changes(self.findings[pair.a], self.findings[pair.b])
        return self._changes[pair]

    @cached_property
    def curves(self) -> dict[ScoredRun, "Curve"]:
        from offkey.analysis.runs.curves import curve_of

        return {run: curve for run in self.given if (curve := curve_of(run, self.progress))}

    @cached_property
    def key_errors(self) -> KeyErrors:
        return likely_key_errors([self.findings[run] for run in self.given], self.progress)


def ensembles_named(runs: Sequence[ScoredRun], names: Iterable[str], progress: Progress) -> list[ScoredRun]:
    """One for each different number of votes that `--ensemble` asks for."""
    wanted = dict.fromkeys(votes_needed(part, len(runs)) for name in names for part in name.split(","))
    if wanted and [*runs[0].measure.layers] == [Layer.CHAINS]:
        raise OffkeyError("Chains cannot be voted on, since two runs seldom have just the same one.")
    return [ensemble(runs, votes, progress) for votes in wanted]
