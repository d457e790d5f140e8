"""What one run fixed and broke, against another."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from offkey.analysis.runs.claims import Claims
from offkey.model import Judgment, Progress, ScoredRun, no_progress

Item: TypeAlias = tuple[str, Hashable]
"""A unit, and something that the key or a run says in it."""

_ROUNDING = 1e-9


class Account:
    """An amount for each item, and the judgments that concern it."""

    def __init__(self, entries: Iterable[tuple[Item, float, Judgment]]) -> None:
        amounts: defaultdict[Item, float] = defaultdict(int)
        self.judgments: dict[Item, Judgment] = {}
        """Of several, the first that has an amount."""
        for item, amount, judgment in entries:
            if item not in self.judgments or (amount and not amounts[item]):
                self.judgments[item] = judgment
            amounts[item] += amount
        self.amounts = {item: amount for item, amount in amounts.items() if amount}

    def gains_over(self, other: "Account") -> dict[Item, float]:
        # Most items are the same in both runs, and ^ finds the rest without a loop in Python.
        mine, theirs = self.amounts, other.amounts
        gains = ((item, mine.get(item, 0) - theirs.get(item, 0)) for item, _ in mine.items() ^ theirs.items())
        return {item: gain for item, gain in gains if gain > _ROUNDING}


class Findings:
    """One run's credit for each of the key's items, and its cost for each thing that it wrongly says."""

    def __init__(self, run: ScoredRun, claims: Claims) -> None:
        self.run = run
        self.claims = claims
        judgments = run.judgments()
        self.found = Account(
            (self.key_item(each), each.counts.key_hits, each) for each in judgments if each.key or each.counts.key_hits
        )
        self.wrong = Account((self.run_item(each), each.counts.fp, each) for each in judgments if each.counts.fp)

    def key_item(self, judgment: Judgment) -> Item:
        """Twins and alternatives may be listed in another order for another run, hence the least."""
        return judgment.unit, min(annotation.fingerprint for annotation in judgment.key or judgment.run)

    def run_item(self, judgment: Judgment) -> Item:
        return judgment.unit, self.claims.of(judgment.unit, (judgment.run or judgment.key)[0])


class Change(NamedTuple):
    """Items that changed in one way, with the run whose judgments show it."""

    gains: dict[Item, float]
    run: ScoredRun
    account: Account

    @property
    def amount(self) -> float:
        """In the measure's own counts, which partial credit makes points rather than items."""
        return round(sum(sorted(self.gains.values())), 9)

    @property
    def judgments(self) -> Sequence[Judgment]:
        """In reading order."""
        return [judgment for item, judgment in self.account.judgments.items() if item in self.gains]


class Changes(NamedTuple):
    """From run a to run b."""

    fixed: Change
    broken: Change
    fp_gone: Change
    fp_new: Change


TITLES = {"fixed": "Fixed", "broken": "Broken", "fp_gone": "FP gone", "fp_new": "FP new"}


def findings_of(runs: Sequence[ScoredRun], progress: Progress = no_progress) -> dict[ScoredRun, Findings]:
    findings, claims = {}, Claims(runs[0])
    for done, run in enumerate(runs):
        progress("Judging the runs", done, len(runs))
        findings[run] = Findings(run, claims)
    return findings


def changes(a: Findings, b: Findings) -> Changes:
    lost = a.found.gains_over(b.found)
    # An optional item that b leaves out may have no judgment there.
    shows_loss = b if lost.keys() <= b.found.judgments.keys() else a
    return Changes(
        fixed=Change(b.found.gains_over(a.found), b.run, b.found),
        broken=Change(lost, shows_loss.run, shows_loss.found),
        fp_gone=Change(a.wrong.gains_over(b.wrong), a.run, a.wrong),
        fp_new=Change(b.wrong.gains_over(a.wrong), b.run, b.wrong),
    )
