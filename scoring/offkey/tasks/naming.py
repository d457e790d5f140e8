"""Short names that tell a key and its runs apart."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from offkey.files.source import bare_name


def distinct_names(given: Sequence[Any], fallbacks: Sequence[str]) -> list[str]:
    """`gold/Newswire` and `runs/chrono/Newswire` are `gold` and `chrono`. Data in memory takes its fallback."""
    paths = [
        [bare_name(part) for part in Path(os.path.normpath(Path(each).absolute())).parts]
        if isinstance(each, str | os.PathLike)
        else [fallback]
        for each, fallback in zip(given, fallbacks, strict=True)
    ]
    seen: Counter[str] = Counter()
    names = []
    for parts in paths:
        others = [other for other in paths if other != parts]
        depth = 1
        while depth < len(parts) and any(other[-depth:] == parts[-depth:] for other in others):
            depth += 1
        name = parts[-depth]
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
