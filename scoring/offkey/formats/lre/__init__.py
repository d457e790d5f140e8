"""LRE07's keys, submit files and score bundles."""

import re

from offkey.files.source import Source, SourceFile
from offkey.files.table import sample_text
from offkey.formats.format import Format, later
from offkey.model.schemes.lre import GENERAL, TARGETS

_TRIAL = re.compile(r"(?im)^\W*[a-z]+_[ld]r\W+\w+\W+(closed|open)[-_]set\b")
_KEY_LINE = re.compile(rf"(?i)\S+[ \t,;]+({'|'.join(TARGETS[GENERAL])})(\.\w+)*([ \t,;].*)?")
_LIKE_A_KEY = 0.6


def is_bundle(source: Source) -> bool:
    return any(file.suffix == ".wide" for file in source.files)


def _rate(file: SourceFile) -> float:
    if file.suffix == ".wide":
        return 0.9
    sample = sample_text(file)
    if _TRIAL.search(sample):
        return 1
    lines = [line.strip() for line in sample.splitlines()[:200] if line.strip()[:1] not in ("", "#")]
    return _LIKE_A_KEY if 2 * sum(bool(_KEY_LINE.fullmatch(line[:200])) for line in lines) > len(lines) else 0


FORMAT = Format(
    "lre",
    "LRE07",
    _rate,
    later("offkey.formats.lre.reader:open_file"),
    campaign="lre",
    holds_spans=False,
    is_key=lambda source: any(_rate(file) == _LIKE_A_KEY for file in source.files[:1]),
)
