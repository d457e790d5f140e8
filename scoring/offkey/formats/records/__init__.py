"""The JSON of spaCy, Prodigy, doccano and Label Studio, and the data in memory that the library is given."""

import re

from offkey.files.source import SourceFile
from offkey.formats.format import Format, later
from offkey.formats.records.rows import is_studio_table

_JSON = re.compile(r'(?:(?:```|//|#).*\n)*\s*(?:(?:\[\s*)*\{\s*"|(?:\[\s*)+")')
_TOKENS = re.compile(r'"(?:tokens|words|tokenized_text)"\s*:\s*\[\s*"')
_SPANS = re.compile(r'"(?:spans|ents|entities|labels?|extractions|annotations|completions|predictions|start\w*)"\s*:')


def is_json(file: SourceFile) -> bool:
    return bool(_JSON.match(file.sample)) or file.suffix in (".json", ".jsonl")


def _rate(file: SourceFile) -> float:
    if not is_json(file):
        return 0.95 if is_studio_table(file) else 0
    if _TOKENS.search(file.sample):
        return 0.8
    has_spans = _SPANS.search(file.sample) or ('"text"' in file.sample and file.suffix == ".jsonl")
    return 0.8 if has_spans and re.search(r'"(?:text|full_text|data|entities|end\w*)"', file.sample) else 0


def _holds_both_sides(file: SourceFile) -> bool:
    if _TOKENS.search(file.sample):
        names = set(re.findall(r'"(\w+)"\s*:\s*\[\s*"(?:O"|[BIS]-)', file.sample)) - {"tokens", "words"}
        if {"pred" in name for name in names} == {True, False}:
            return True
    return all(
        re.search(rf'"{side}"\s*:\s*\[\s*\{{', file.sample) for side in ("(?:annota|comple)tions", "predictions")
    )


FORMAT = Format(
    "records",
    "JSON",
    _rate,
    later("offkey.formats.records.items:ItemsReader"),
    later("offkey.formats.records.write:create"),
    "JSON holds only spans in one piece.",
    holds_both_sides=_holds_both_sides,
)
