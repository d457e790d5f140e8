"""doccano and Label Studio mark spans in a browser, which counts an emoji as two. Scripts write the same JSON, and
count it as one. So each file is read in the way that its own spans bear out."""

import re
from collections.abc import Callable

from offkey.corpus.contents import Contents
from offkey.model import Annotation, Code, Document, OffkeyError, Span
from offkey.model.wording import counted
from offkey.offsets.conventions import PLAIN, Convention, Ruler

_UTF16 = Convention("utf16")
_WIDE = re.compile("[\U00010000-\U0010ffff]")


def counting_of(contents: Contents, find: Callable[[str], Document]) -> Convention:
    doubtful, as_units, as_characters = [], 0, 0
    for name, entry in contents.entries.items():
        text = (entry.text or find(name)).text
        if not (text and _WIDE.search(text)):
            continue
        ruler = Ruler(_UTF16, text)
        for annotation in entry.annotations:
            written = annotation.spans[0]
            if (converted := ruler.to_plain(written)) != written:
                doubtful.append(annotation)
                is_whole = ruler.to_written(converted) == written
                as_units += is_whole and _fits(annotation, converted, text)
                as_characters += _fits(annotation, written, text)
    # Where neither fits, the fault is another, and diagnosis will name it.
    if as_units < as_characters or not as_units:
        return PLAIN
    flag, first = contents.reader.opening.flag("offsets"), doubtful[0]
    spans = f"{counted(len(doubtful), 'span')} after an emoji or another wide character"
    if as_units == as_characters:
        message = (
            f"Offsets may count UTF-16 units, as doccano's do, or characters, which matters for {spans}. "
            f"Say which: {flag} utf16, or {flag} characters."
        )
        raise OffkeyError(message, first.file, first.line, code=Code.UTF16_OFFSETS)
    message = (
        f"Offsets are read as UTF-16 units, as doccano counts, since that fits the {spans}. {flag} overrules this."
    )
    contents.reader.ledger.problems.append(Code.UTF16_OFFSETS.problem(message, first.file, first.line))
    return _UTF16


def _fits(annotation: Annotation, span: Span, text: str) -> bool:
    words = text[span.start : span.end]
    if annotation.text is not None:
        return words == annotation.text
    edges = (text[max(offset - 1, 0) : offset + 1] for offset in span[:2] if 0 < offset < len(text))
    return 0 <= span.start < span.end <= len(text) and words == words.strip() and not any(map(_cuts_a_word, edges))


def _cuts_a_word(pair: str) -> bool:
    """From Thai on, most scripts do not space their words, so any place may be an edge."""
    return pair.isalnum() and max(pair) < "\u0e00"
