"""TAC KBP 2013 slot filling, scored as SFScore 1.4.1 scores it, and temporal slot filling."""

from offkey.campaigns.campaign import Campaign
from offkey.corpus.request import OFFSET_OPTIONS
from offkey.formats.format import later
from offkey.model import Option

CAMPAIGN = Campaign(
    "kbp",
    "TAC KBP slot filling",
    ("kbp",),
    later("offkey.campaigns.kbp.opening:open_inputs"),
    (
        Option("slots", "path", "The query:slot pairs to score. Else those of --queries, or else those of the run."),
        Option("nocase", "flag", "Ignore the letter case of fillers."),
        Option("ignore_offsets", "flag", "Match a response with an assessment whatever their offsets."),
        Option("any_doc", "flag", "Match them whatever their documents and offsets."),
        Option("queries", "path", "The queries, to check a run against."),
        Option("doc_ids", "path", "The list of the corpus's document ids, to check a run against."),
        Option("doc_offsets", "path", "The list of where each document is in --text. Else an index is built once."),
        *OFFSET_OPTIONS,
    ),
    check=later("offkey.campaigns.kbp.opening:check_inputs"),
    tools={
        "SFScore": "offkey.campaigns.kbp.tools.sfscore:main",
        "TSFScore": "offkey.campaigns.kbp.tools.tsfscore:main",
        "ShowTextForOffsets": "offkey.campaigns.kbp.tools.show_text:main",
        "check_kbp_slot-filling": "offkey.campaigns.kbp.tools.validators:check_responses",
        "check_kbp_temporal-slot-filling": "offkey.campaigns.kbp.tools.validators:check_dates",
    },
)
