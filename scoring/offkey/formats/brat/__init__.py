"""brat's standoff files, `x.ann` beside `x.txt`, and BioNLP's, which are the same split into `x.a1` and `x.a2`."""

import re

from offkey.files.source import SourceFile
from offkey.formats.format import Format, later

ENDINGS = (".ann", ".a1", ".a2")
_FIRST_SPAN = re.compile(r"^T\d+\t\S+ \d+ \d+", re.MULTILINE)


def _rate(file: SourceFile) -> float:
    if _FIRST_SPAN.search(file.sample):
        return 0.9
    return 0.85 if file.suffix in ENDINGS else 0


FORMAT = Format(
    "brat",
    "brat",
    _rate,
    later("offkey.formats.brat.read:BratReader"),
    later("offkey.formats.brat.write:create"),
    "brat's labels hold no spaces. --label-map can rename them.",
)
