"""Which official scorer, if any, would read two files of spans as we do."""

from collections.abc import Callable

from offkey.campaigns.spans.settings import Settings
from offkey.model import Code, ScoredRun, Side

CONLLEVAL, WNUT, CDR, SYMPTEMIST = "conlleval", "wnuteval", "BioCreative V CDR", "SympTEMIST"


def span_scorer(run: ScoredRun, settings: Settings, labels: set[str], symptemist_agrees: Callable[[], bool]) -> str:
    """`labels` are those of both sides that the measure counts."""
    formats, name = {run.key.account.format, run.side.account.format}, run.measure.name
    if formats == {"conll"} and name in ("exact", "surface") and not any(map(_departs_from_iob, (run.key, run.side))):
        return WNUT if settings.profile == "wnut" else CONLLEVAL if settings.profile == "plain" else ""
    # It scores one type at a time.
    if formats == {"pubtator"} and name in ("exact", "concept", "relation") and len(labels) == 1:
        return "" if settings.profile == "symptemist" else CDR
    if formats == {"table"} and not any(each.code is Code.RENAMED_DOCUMENTS for each in run.side.problems):
        if settings.profile == "symptemist":
            return SYMPTEMIST if name in ("exact", "overlap") else ""
        return SYMPTEMIST if name == "exact" and symptemist_agrees() else ""
    return ""


def _departs_from_iob(side: Side) -> bool:
    """conlleval knows neither S-, U-, L- and M- tags nor strict reading."""
    reader = side.reader
    is_strict = reader.opening.options["strict_tags"] and any(each.code is Code.LOOSE_TAGS for each in side.problems)
    return is_strict or any(tag[0] in "SULM" or tag[1:2] == "_" for tag in reader.tags)
