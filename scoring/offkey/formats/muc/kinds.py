"""Telling the four tasks apart, by content and by name."""

import re

from offkey.files.source import SourceFile
from offkey.model.schemes.muc import _NOUNS, Kind

_DOCUMENT = r"(?i)<DOCNO>"
_ENTITY = r"(?i)<(?:b_)?(?:ENAMEX|TIMEX|NUMEX)[\s>]"
_MENTION = r"(?i)<COREF[\s>]"
_HEADER = r"<\w+-[^\s<>]+-\d+>[ \t]*:="
_SCENARIO = r"(?i)<(?:TEMPLATE|SUCCESSION_EVENT|IN_AND_OUT)-"
_ARCHIVE = r"(?i)\.(?:tar(?:\.\w+)?|t[agx]z|tbz2|zip)$"


def kind_of(text: str) -> Kind | None:
    """None for texts without tags, and for what is not MUC's at all."""
    if re.search(_HEADER, text):
        return Kind.ST if re.search(_SCENARIO, text) else Kind.TE
    entities, mentions = (len(re.findall(pattern, text)) for pattern in (_ENTITY, _MENTION))
    if not (entities or mentions):
        return None
    return Kind.CO if mentions > entities else Kind.NE


def holds_documents(text: str) -> bool:
    return bool(re.search(_DOCUMENT, text)) and "<TimeML" not in text


def name_words(name: str) -> list[str]:
    """`MySiteNE_response.vanilla` has My, Site, NE, response and vanilla."""
    return re.findall(r"[A-Z]+(?=[A-Z][a-z]|response|trace)|[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+|[^\W_]+", name)


def kinds_named(name: str) -> list[Kind]:
    return list(dict.fromkeys(Kind(word.upper()) for word in name_words(name) if word.upper() in _NOUNS))


def is_archive(name: str) -> bool:
    return bool(re.search(_ARCHIVE, name))


def rate(file: SourceFile) -> float:
    name, sample = file.name, file.sample
    kind = kind_of(sample)
    if kind and (holds_documents(sample) or not kind.is_inline):
        return 0.9
    # A submission is known by its names even when it is packed, or its files are empty.
    is_submitted = is_archive(name) or "response" in name.lower() or "trace" in name.lower()
    return 0.2 if is_submitted and kinds_named(name) else 0
