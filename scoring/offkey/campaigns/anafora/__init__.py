"""Anafora XML, scored as `anafora.evaluate` 1.2.0 scores it: SemEval-2018 task 6 Track 1, and Clinical TempEval."""

from offkey.campaigns.campaign import Campaign
from offkey.corpus.request import ANNOTATORS, OFFSET_OPTIONS, UNFINISHED
from offkey.formats.anafora import SCHEMA, XML_NAME_REGEX
from offkey.formats.format import later
from offkey.model import Option

CAMPAIGN = Campaign(
    "anafora",
    "Anafora",
    ("anafora",),
    later("offkey.campaigns.anafora.corpus:read_corpus"),
    (
        Option("include", "texts", "Score only these: type, type:property or type:property:value, with * for any."),
        Option("exclude", "texts", "Leave these out, written in the same way."),
        Option("overlap", "flag", "Count spans that overlap as equal."),
        Option("temporal_closure", "flag", "Credit links that the other side implies. Needs --include TYPE:PROPERTY."),
        XML_NAME_REGEX,
        ANNOTATORS,
        UNFINISHED,
        SCHEMA,
        *OFFSET_OPTIONS,
    ),
    check=later("offkey.campaigns.anafora.corpus:check_corpus"),
    tools={"anafora.evaluate": "offkey.campaigns.anafora.official:main"},
    annotators=later("offkey.corpus.annotators:annotators_in"),
    team=later("offkey.campaigns.anafora.corpus:read_team"),
)
