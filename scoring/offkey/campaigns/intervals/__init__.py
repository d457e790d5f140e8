"""Time expressions as intervals on the timeline: SemEval-2018 task 6 Track 2."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from offkey.campaigns.campaign import Campaign
from offkey.corpus.request import OFFSET_OPTIONS
from offkey.files.source import Source
from offkey.formats.anafora import SCHEMA, XML_NAME_REGEX
from offkey.formats.format import later
from offkey.model import Evaluation, Option

# Enough to tell time expressions from other uses of Anafora.
_TELLTALES = re.compile("<type>(Year|Month-Of-Year|Day-Of-Month|Day-Of-Week|Calendar-Interval|Period)</type>")
_MOST_LOOKED_AT = 50


def _is_about_time(source: Source) -> bool:
    files = (file for file in source.files if file.suffix == ".xml")
    return source.format == "anafora" and any(_TELLTALES.search(file.sample) for file in islice(files, _MOST_LOOKED_AT))


def _prefers(sources: Sequence[Source]) -> bool:
    return any(map(_is_about_time, sources)) and all(source.format in CAMPAIGN.formats for source in sources)


def _tracks(evaluation: Evaluation) -> Mapping[str, str]:
    sources = evaluation.request.sources if evaluation.key and evaluation.request else []
    if {source.format for source in sources} != {"anafora"}:
        return {}
    is_about_time = evaluation.task == CAMPAIGN.name or _is_about_time(sources[0])
    return {"anafora": "Track 1", CAMPAIGN.name: "Track 2"} if is_about_time else {}


CAMPAIGN: Campaign = Campaign(
    "intervals",
    "Time intervals",
    ("anafora", "timeml"),
    later("offkey.campaigns.intervals.corpus:read_corpus"),
    (
        Option(
            "dct", "path", "The documents' creation times: a folder of .dct or TimeML files, if not beside the key."
        ),
        XML_NAME_REGEX,
        SCHEMA,
        *OFFSET_OPTIONS,
    ),
    check=later("offkey.campaigns.intervals.corpus:check_corpus"),
    prefers=_prefers,
    tracks=_tracks,
)
