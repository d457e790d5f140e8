"""The 2007 NIST Language Recognition Evaluation: submit files, and the score bundles that are fused into them."""

from offkey.campaigns.campaign import Campaign
from offkey.formats.format import later
from offkey.model import Option
from offkey.model.schemes.lre import CONDITIONS, DURATIONS, GENERAL, TARGETS

CAMPAIGN = Campaign(
    "lre",
    "LRE07",
    ("lre",),
    later("offkey.campaigns.lre.sides:read_sides"),
    (
        Option("test", "choice", "The language or dialect test.", GENERAL, tuple(TARGETS)),
        Option("condition", "choice", "Whether out-of-set segments are scored (open) or not.", "closed", CONDITIONS),
        Option("duration", "choice", "Score only segments of this many seconds.", "all", ("all", *DURATIONS)),
    ),
    check=later("offkey.campaigns.lre.check:check"),
    fuse=later("offkey.campaigns.lre.fuse:fuse"),
)
