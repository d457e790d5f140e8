"""Coreference as the shared tasks of CoNLL-2012 and CRAC score it."""

from offkey.campaigns.campaign import Campaign
from offkey.campaigns.singletons import SINGLETONS
from offkey.formats.format import later
from offkey.model import Option

CAMPAIGN = Campaign(
    "coreference",
    "Coreference",
    ("conll-2012", "corefud"),
    later("offkey.campaigns.coreference.rules:read_corpus"),
    (
        Option(
            "match",
            "choice",
            "When a mention is the key's. Else head for CorefUD, and exact for CoNLL-2012.",
            None,
            ("head", "partial", "exact"),
        ),
        SINGLETONS,
    ),
)
