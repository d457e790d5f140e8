"""MUC's SGML texts with tags, and its templates."""

from offkey.formats.format import Format, later
from offkey.formats.muc.kinds import rate

FORMAT = Format(
    "muc",
    "MUC-6",
    rate,
    later("offkey.formats.muc.read:open_bundle"),
    later("offkey.formats.muc.write_tags:create"),
    "MUC's tags hold only spans in one piece that do not cross, with labels in capitals. --label-map renames them.",
    campaign="muc",
)
