"""Noticing a key and a run that were given the wrong way round, where both are in one format."""

import re
from pathlib import Path

from offkey.model import Annotation, Code, Problem, Side

WRONG_WAY_ROUND = "Key and run may be the wrong way round"

_KEY_WORDS = re.compile(r"(?<![a-z])(gold|keys?|ref|reference|truth|assessments?|annotated)(?![a-z])", re.IGNORECASE)


def named_like_a_key(path: str) -> bool:
    return any(map(_KEY_WORDS.search, Path(path).parts[-2:]))


def swap_warning(key: Side, run: Side) -> list[Problem]:
    ours, theirs = next(key.annotations(), None), next(run.annotations(), None)
    if _is_named_like_a_key(run, theirs) and not _is_named_like_a_key(key, ours):
        sign = "the run is named like a key, and the key is not"
    elif ours and theirs and ours.confidence is not None and theirs.confidence is None:
        sign = "the key has confidences, and the run has none"
    else:
        return []
    message = f"{WRONG_WAY_ROUND}: {sign}. The key comes first; swapping them swaps precision and recall."
    return [Code.SWAPPED.problem(message, run.path)]


def _is_named_like_a_key(side: Side, first: Annotation | None) -> bool:
    return named_like_a_key(side.path) or named_like_a_key(Path(first.file).name if first else "")
