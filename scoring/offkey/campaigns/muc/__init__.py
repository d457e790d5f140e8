"""MUC-6: named entities (NE), coreference (CO), template elements (TE) and scenario templates (ST)."""

from offkey.campaigns.campaign import Campaign
from offkey.corpus.request import Request as Request
from offkey.files.source import Source as Source
from offkey.formats.format import later
from offkey.formats.muc.kinds import rate as rate
from offkey.model import Document as Document
from offkey.model import Edits as Edits
from offkey.model import Option
from offkey.model import Side as Side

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
