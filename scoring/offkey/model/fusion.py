"""The result of fusing subsystems into one submission."""

from collections.abc import Mapping, Sequence
from math import fsum
from pathlib import Path
from typing import NamedTuple

from offkey.model.inputs import Inputs
from offkey.model.problem import OffkeyError, Problem
from offkey.model.wording import counted


class FaultyBundles(OffkeyError):
    """Carries every error, so that all can be mended before the next try."""

    def __init__(self, errors: Sequence[Problem]) -> None:
        super().__init__(f"Nothing was written, as the bundles and the key have {counted(len(errors), 'error')}.")
        self.errors = errors


class Candidate(NamedTuple):
    """One choice of subsystems, tested under one condition on data that it was not fitted to."""

    name: str
    subsystems: tuple[str, ...]
    condition: str
    jacks: list[Mapping[str, float]]
    """The costs on each held-out part. Lower is better."""

    @property
    def mean(self) -> dict[str, float]:
        return {name: fsum(jack[name] for jack in self.jacks) / len(self.jacks) for name in self.jacks[0]}


class Fusion(NamedTuple):
    task: str
    signature: str
    subsystems: tuple[str, ...]
    candidates: Sequence[Candidate]
    """Under each condition: all the subsystems together, which is what was written, then the other choices."""
    sanity: Mapping[str, Mapping[str, float]]
    """For each condition, the costs of the submission written for the development data."""
    sanity_inputs: Inputs
    """What to open to browse that submission."""
    files: Sequence[Path]
    problems: Sequence[Problem]


def fusion_records(fusion: Fusion) -> list[dict[str, object]]:
    """A record for each jack of each candidate, and one for their mean."""
    return [
        {"system": candidate.name, "condition": candidate.condition, "jack": jack, **costs}
        for candidate in fusion.candidates
        for jack, costs in (*enumerate(candidate.jacks, 1), ("mean", candidate.mean))
    ]
