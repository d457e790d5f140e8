"""Where most runs agree against the key, the key may be what is wrong."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from offkey.analysis.runs.changes import Findings
from offkey.analysis.runs.ensembles import ensemble, votes_needed
from offkey.model import Judgment, Outcome, Progress, ScoredRun, no_progress

_STRENGTH = (Outcome.NEAR_MISS, Outcome.FP, Outcome.FN)
"""Strongest evidence first: runs seldom make the same mistake, but they often miss the same item."""


class Suspect(NamedTuple):
    judgment: Judgment
    votes: int
    """How many runs differ from the key in this way."""


class KeyErrors(NamedTuple):
    majority: ScoredRun
    """The ensemble whose judgments the suspects are."""
    runs: int
    suspects: Sequence[Suspect]
    """Likeliest first."""


def likely_key_errors(findings: Sequence[Findings], progress: Progress = no_progress) -> KeyErrors:
    needed = votes_needed("majority", len(findings))
    majority = Findings(ensemble([each.run for each in findings], needed, progress), findings[0].claims)
    saying = Counter(item for each in findings for item in each.wrong.amounts)
    missing = Counter(
        item for each in findings for item, judgment in each.found.judgments.items() if judgment.counts.fn > 0
    )
    suspects = []
    for judgment in majority.run.judgments():
        if judgment.differs:
            is_miss = judgment.outcome is Outcome.FN or not judgment.counts.fp
            votes = missing[majority.key_item(judgment)] if is_miss else saying[majority.run_item(judgment)]
            if votes >= needed:
                suspects.append(Suspect(judgment, votes))
    suspects.sort(
        key=lambda each: (each.judgment.outcome is Outcome.FN, -each.votes, _STRENGTH.index(each.judgment.outcome))
    )
    return KeyErrors(majority.run, len(findings), suspects)
