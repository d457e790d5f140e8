"""MUC-6: named entities (NE), coreference (CO), template elements (TE) and scenario templates (ST)."""

from offkey.campaigns.campaign import Campaign
from offkey.formats.format import later
from offkey.model import Option

CAMPAIGN = Campaign(
    "muc",
    "MUC-6",
    ("muc",),
    later("offkey.campaigns.muc.corpus:read_corpus"),
    (
        Option("config", "path", "A configuration of the MUC scorer, for its slots, weights and word lists."),
        Option("intended_rules", "flag", "Score as the MUC scorer was meant to, without its known defects."),
        Option("realign", "flag", "Move a response's tags into the key's text, where its own text differs."),
    ),
    check=later("offkey.campaigns.muc.check:check_corpus"),
    tools={"muc": "offkey.campaigns.muc.official:main"},
)
