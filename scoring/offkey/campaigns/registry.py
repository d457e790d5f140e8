"""The table of campaigns, and choosing one for the inputs."""

from collections.abc import Mapping, Sequence

from offkey.campaigns.campaign import Campaign
from offkey.files.plugins import Registry
from offkey.files.source import Source
from offkey.formats.registry import FORMATS
from offkey.model import Evaluation, OffkeyError

CAMPAIGNS: Registry[Campaign] = Registry(
    "campaign",
    {
        "anafora": "offkey.campaigns.anafora:CAMPAIGN",
        "coreference": "offkey.campaigns.coreference:CAMPAIGN",
        "intervals": "offkey.campaigns.intervals:CAMPAIGN",
        "kbp": "offkey.campaigns.kbp:CAMPAIGN",
        "lre": "offkey.campaigns.lre:CAMPAIGN",
        "muc": "offkey.campaigns.muc:CAMPAIGN",
        "pplre": "offkey.campaigns.pplre:CAMPAIGN",
        "spans": "offkey.campaigns.spans:CAMPAIGN",
        "timeml": "offkey.campaigns.timeml:CAMPAIGN",
    },
)


def suggested(sources: Sequence[Source]) -> Campaign:
    """That of the first one's format or, if the others cannot supply what it judges, one for what they all have."""
    usual = CAMPAIGNS[FORMATS[sources[0].format].campaign]
    if all(reads(usual, source) for source in sources):
        return usual
    return next((each for each in CAMPAIGNS.ours() if each.prefers and each.prefers(sources)), CAMPAIGNS["spans"])


def reads(campaign: Campaign, source: Source) -> bool:
    return source.format in campaign.formats if campaign.formats else FORMATS[source.format].holds_spans


def refuse_unreadable(campaign: Campaign, sources: Sequence[Source], is_named: bool) -> None:
    for source in (each for each in sources if not reads(campaign, each)):
        kind, other = FORMATS[source.format], next((each for each in sources if each.format != source.format), source)
        if is_named:
            advice = "Leave out --task, or give --task spans." if kind.holds_spans else "Leave out --task."
            raise OffkeyError(
                f"This is {kind.title}, which --task {campaign.name} does not read. {advice}", source.label
            )
        raise OffkeyError(
            f"This looks like {kind.title}, but {other.label} looks like {FORMATS[other.format].title}, and they "
            "have nothing in common to score. If that is mistaken, give --key-format or --run-format.",
            source.label,
        )


def tracks_of(evaluation: Evaluation) -> Mapping[str, str]:
    offers = (each.tracks(evaluation) for each in CAMPAIGNS.ours() if each.tracks)
    return next((tracks for tracks in offers if evaluation.task in tracks), {})
