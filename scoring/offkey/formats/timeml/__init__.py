"""TimeML: a text with its events and times as tags, and the links between them."""

import re

from offkey.files.source import SourceFile
from offkey.formats.format import Format, later

ROOT = re.compile(r"<TimeML[\s/>]")


def _rate(file: SourceFile) -> float:
    if ROOT.search(file.sample):
        return 1
    return 0.3 if file.suffix == ".tml" else 0


FORMAT = Format(
    "timeml",
    "TimeML",
    _rate,
    later("offkey.formats.timeml.sides:TimeMLReader"),
    later("offkey.formats.timeml.write:create"),
    "TimeML holds only EVENT and TIMEX3, in one piece and apart from each other. --label-map can rename labels.",
    campaign="timeml",
)
