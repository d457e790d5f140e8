"""TimeML, scored as the TempEval-3 toolkit scores it."""

from offkey.campaigns.campaign import Campaign
from offkey.formats.format import later
from offkey.model import Option

CAMPAIGN = Campaign(
    "timeml",
    "TimeML",
    ("timeml",),
    later("offkey.campaigns.timeml.corpus:read_corpus"),
    (Option("sound_closure", "flag", "Infer links by exact point algebra, in place of the official scorer's graph."),),
    check=later("offkey.campaigns.timeml.corpus:check_corpus"),
    tools={"TE3-evaluation": "offkey.campaigns.timeml.official:main"},
)
