"""The exports of annotation tools, each known by a sign that no other format has."""

import re
from collections.abc import Callable
from contextlib import suppress

from offkey.files.source import SourceFile, unpacked_files
from offkey.formats.format import Format, later
from offkey.model import OffkeyError

_CERTAIN = 0.95
_LARGEST_INNER_ZIP = 64_000_000
_CAS = re.compile(
    r'\A\s*#FORMAT=WebAnno TSV|"%(?:TYPES|FEATURE_STRUCTURES|HEADER)"\s*:|<xmi:XMI\b|\A\s*\{\s*"_context"\s*:'
)
_MARKUP = re.compile(r"\s*[<{`]")
_ONE_PIECE = "It holds only spans in one piece."


def _signed(sign: str) -> Callable[[SourceFile], float]:
    return lambda file: _CERTAIN if _MARKUP.match(file.sample) and re.search(sign, file.sample) else 0


def is_project_file(file: SourceFile) -> bool:
    return file.name.startswith("exportedproject") and file.suffix == ".json"


def is_cas(file: SourceFile) -> bool:
    return file.suffix in (".xmi", ".xml", ".json", ".tsv", ".txt", "") and bool(_CAS.search(file.sample))


def _rate_inception(file: SourceFile) -> float:
    if file.suffix == ".zip" and file.size() < _LARGEST_INNER_ZIP:
        with suppress(OffkeyError):
            return _CERTAIN * any(map(is_cas, unpacked_files(file)))
    return _CERTAIN * (is_project_file(file) or is_cas(file))


def _format(name: str, title: str, rate: Callable[[SourceFile], float], limits: str = "") -> Format:
    module = f"{__name__}.{name}"
    return Format(name, title, rate, later(f"{module}:open_files"), later(f"{module}:create"), limits, picks_files=True)


INCEPTION = _format("inception", "INCEpTION", _rate_inception, _ONE_PIECE)
BIOC = _format(
    "bioc",
    "BioC",
    _signed(r'(?s)<collection\b.*<(?:document|source)\b|"documents"\s*:\s*\[.*"(?:passages|infons)"'),
)
MAE = _format("mae", "i2b2, MAE or MedTator XML", _signed(r"<TEXT>\s*<!\[CDATA\[|</TEXT>\s*<TAGS\b"))
KNOWTATOR = _format("knowtator", "eHOST or Knowtator", _signed(r"<annotations\s[^>]*\btextSource\s*="))
GATE = _format("gate", "GATE", _signed(r"<GateDocument\b"), _ONE_PIECE)
MEDCAT = _format("medcat", "MedCATtrainer", _signed(r'(?m)^\s*\{\s*"projects"\s*:\s*\['))._replace(create=None)
