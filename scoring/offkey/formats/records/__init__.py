"""The JSON of spaCy, Prodigy, doccano and Label Studio, and the data in memory that the library is given."""

import re

from offkey.files.source import SourceFile
from offkey.formats.format import Format, later
from offkey.formats.records.rows import is_studio_table

_JSON = re.compile(r'(?:(?:```|//|#).*\n)*\s*(?:\[\]\s*)*(?:(?:\[\s*)*\{\s*"|(?:\[\s*)+")')
_TOKENS = re.compile(r'"(?:tokens|words|tokenized_text)"\s*:\s*\[\s*"')
_TAGS = re.compile(
    r'"\w*(?:tags|labels|pred\w*)"\s*:\s*\[\s*(?:"(?:O"|[BIS]-)|-?\d+\s*,\s*-?\d+\s*,\s*-?\d+)|\A\s*(?:\[\s*)+"(?:O"|[BIS]-)'
)
_SPANS = re.compile(r'"(?:\w*spans|ents|\w*entities|labels?|extractions|annotations|completions|pred\w*|start\w*)"\s*:')
_OF_SPANS = re.compile(r"span|ents|entit|label|tags|ner|gold|true|truth|ref|annotations")
REPLY_NAMES = ("response", "output", "raw_output", "completion")
_REPLY = re.compile(rf'"(?:{"|".join(REPLY_NAMES)})"\s*:\s*"')


def is_json(file: SourceFile) -> bool:
    return bool(_JSON.match(file.sample)) or file.suffix in (".json", ".jsonl")


def is_parquet(file: SourceFile) -> bool:
    return file.suffix == ".parquet" or file.sample.startswith("PAR1")


def _rate(file: SourceFile) -> float:
    if not is_json(file):
        return 0.95 if is_studio_table(file) or is_parquet(file) else 0
    if _TOKENS.search(file.sample) or _TAGS.search(file.sample):
        return 0.8
    if _REPLY.search(file.sample) and file.suffix in (".json", ".jsonl"):
        return 0.8
    has_spans = _SPANS.search(file.sample) or ('"text"' in file.sample and file.suffix == ".jsonl")
    has_text = re.search(r'"(?:\w*(?:text|sent)\w*|data|entities|end\w*)"', file.sample)
    return 0.8 if has_spans and has_text else 0


def _holds_both_sides(file: SourceFile) -> bool:
    if is_parquet(file):
        from offkey.formats.records.parquet import parquet_records

        names = {
            name for record in parquet_records(file)[0][:1] for name, own in record.items() if isinstance(own, list)
        }
    elif re.search(r'"(?:result|data)"\s*:', file.sample):
        return all(
            re.search(rf'"{side}"\s*:\s*\[\s*\{{', file.sample) for side in ("(?:annota|comple)tions", "predictions")
        )
    else:
        names = {*re.findall(r'"(\w+)"\s*:\s*\[', file.sample), *("pred" for _ in _REPLY.findall(file.sample)[:1])}
    return any("pred" in name for name in names) and any(
        "pred" not in name and _OF_SPANS.search(name) for name in names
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
