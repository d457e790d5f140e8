"""Fusing subsystems, for a campaign that has a way to."""

from collections.abc import Sequence
from pathlib import Path

from offkey.campaigns.loading import collector_paused, prepare
from offkey.campaigns.registry import CAMPAIGNS
from offkey.model import Inputs, OffkeyError, Progress, no_progress
from offkey.model.fusion import Fusion


def fuse(
    bundles: Sequence[str], key: str, folder: Path, encoding: str | None = None, progress: Progress = no_progress
) -> Fusion:
    if not bundles:
        raise OffkeyError("Give at least one score bundle.")
    name, fusing = next((each.name, each.fuse) for each in CAMPAIGNS.ours() if each.fuse)
    _, request = prepare(Inputs(key, tuple(bundles), task=name, encoding=encoding), progress)
    with collector_paused():
        return fusing(request, folder)
