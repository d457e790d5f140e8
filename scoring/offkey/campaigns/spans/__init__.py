"""Labelled spans and what is built on them, in any two formats that hold them."""

from offkey.campaigns.campaign import Campaign
from offkey.campaigns.singletons import SINGLETONS
from offkey.corpus.request import ANNOTATORS, OFFSET_OPTIONS, UNFINISHED
from offkey.files.columns import COLUMN_OPTIONS
from offkey.formats.anafora import XML_NAME_REGEX
from offkey.formats.format import later
from offkey.model import Option

CAMPAIGN = Campaign(
    "spans",
    "Plain spans",
    (),
    later("offkey.campaigns.spans.corpus:read_corpus"),
    (
        Option(
            "match", "choice", "Whether spans must be the same or need only overlap.", "exact", ("exact", "overlap")
        ),
        Option("unlabelled", "flag", "Match spans whatever their labels."),
        Option("label", "texts", "Score only these labels."),
        Option("label_map", "texts", "Read one label as another, in key and run: PER=PERSON."),
        Option("profile", "choice", "Add the rules of a campaign's scorer.", "plain", ("plain", "symptemist", "wnut")),
        Option(
            "strict_tags", "flag", "In CoNLL columns, drop an entity that opens with I- or, in IOBES, is never closed."
        ),
        Option(
            "layer", "texts", "Which member of JSON records, column of tags or layers of a CAS hold the run's spans."
        ),
        Option("key_layer", "texts", "The same for the key."),
        Option("entities", "path", "DrugProt's file of entities. Else found beside the key."),
        SINGLETONS,
        Option("labels", "path", "The names of tags that are numbers: one on each line, or a model's config.json."),
        Option("key_labels", "path", "The same for the key, if they are others."),
        Option(
            "occurrences",
            "choice",
            "Whether a string that a model names stands for all of its occurrences. Else for one.",
            None,
            ("one", "all"),
        ),
        ANNOTATORS,
        UNFINISHED,
        XML_NAME_REGEX,
        *COLUMN_OPTIONS,
        *OFFSET_OPTIONS,
    ),
    tools={"conlleval": "offkey.campaigns.spans.official:main"},
    team=later("offkey.campaigns.spans.corpus:read_team"),
)
