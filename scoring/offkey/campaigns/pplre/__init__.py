"""PPLRE: an organism's protein is in a location. It is our reading, as the project's scorer could not be had."""

from offkey.campaigns.campaign import Campaign
from offkey.campaigns.campaign import Reading as Reading
from offkey.corpus.request import Request as Request
from offkey.files.columns import COLUMN_OPTIONS
from offkey.files.source import Source as Source
from offkey.files.source import SourceFile as SourceFile
from offkey.files.table import decimal_number as decimal_number
from offkey.files.table import sample_tables as sample_tables
from offkey.files.table import whole_number as whole_number
from offkey.formats.format import later
from offkey.model import Document as Document
from offkey.model import Edits as Edits
from offkey.model import OffkeyError as OffkeyError
from offkey.model import Option
from offkey.model import Side as Side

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
