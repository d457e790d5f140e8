"""PPLRE: an organism's protein is in a location. It is our reading, as the project's scorer could not be had."""

from offkey.campaigns.campaign import Campaign
from offkey.files.columns import COLUMN_OPTIONS
from offkey.formats.format import later
from offkey.model import Option

CAMPAIGN = Campaign(
    "pplre",
    "PPLRE",
    ("pplre",),
    later("offkey.campaigns.pplre.sides:read_sides"),
    (
        Option(
            "method",
            "choice",
            "How to match: 0 and 1 take part of a name, 2 and 3 need all of it; 1 and 3 need the right sentence.",
            "1",
            ("0", "1", "2", "3"),
        ),
        Option("threshold", "number", "Score only predictions whose confidence is above this."),
        Option("with", "path", "The other half (PL or PO), to join with the run into ternary relations."),
        Option("relation", "choice", "What the run predicts, if its file's name does not say.", None, ("PL", "PO")),
        *COLUMN_OPTIONS,
    ),
    tools={name: f"offkey.campaigns.pplre.report:{name}" for name in ("binary_eva", "ternary_eva")},
)
