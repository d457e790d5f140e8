"""Anafora XML: a file of entities and relations for each document."""

import re

from offkey.files.source import SourceFile
from offkey.formats.format import Format, later
from offkey.model import Option

_ROOT = re.compile(r"<data[\s/>]")

XML_NAME_REGEX = Option(
    "xml_name_regex", "text", "Read only the Anafora files whose names match, to pick one schema or annotator."
)


SCHEMA = Option("schema", "path", "An Anafora schema, which `offkey check` holds the runs to.")


def _rate(file: SourceFile) -> float:
    if _ROOT.search(file.sample) and (file.suffix == ".xml" or "<annotations" in file.sample):
        return 1
    # Broken files, too, should get this format's account of what is wrong with them.
    return 0.1 if file.suffix == ".xml" else 0


FORMAT = Format(
    "anafora",
    "Anafora",
    _rate,
    later("offkey.formats.anafora.layout:AnaforaReader"),
    later("offkey.formats.anafora.write:create"),
    campaign="anafora",
)
