"""Two spellings of one thing. The key's stands, or else the first, so that fingerprints change only where they must."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from operator import attrgetter

from offkey.corpus.contents import Contents
from offkey.corpus.placing import changed
from offkey.files.text import composed
from offkey.model import Annotation, Code, Document, Span
from offkey.model.wording import counted


def accent_twins(names: Sequence[str]) -> dict[str, str]:
    """Each name that differs from an earlier one only in how an accent is composed, with that one."""
    firsts: dict[str, str] = {}
    found = {name: firsts.setdefault(composed(name), name) for name in names if not name.isascii()}
    return {name: first for name, first in found.items() if name != first}


def unbroken(spans: tuple[Span, ...], text: str | None) -> tuple[Span, ...]:
    """With the pieces joined that only a line break parts, since brat cannot write those as one."""
    joined = list(spans[:1])
    for before, span in pairwise(spans):
        gap = text[before.end : span.start] if text else ""
        if gap.isspace() and ("\n" in gap or "\r" in gap):
            joined[-1] = joined[-1]._replace(end=span.end)
        else:
            joined.append(span)
    return tuple(joined)


def has_pieces(annotations: Iterable[Annotation]) -> bool:
    return max(map(len, map(attrgetter("spans"), annotations)), default=0) > 1


def broken_like(run: Contents, key: Contents, documents: Mapping[str, Document]) -> Contents:
    """Where key and run differ only in whether a span is parted at a line break, the run's takes the key's form."""
    respelled: dict[Annotation, Annotation] = {}
    units = {}
    for name, entry in run.entries.items():
        ours = key.entries[name].annotations if name in key.entries else ()
        if has_pieces(ours) or has_pieces(entry.annotations):
            text, as_they_are = documents[name].needed_text(), {each.spans for each in ours}
            forms = {unbroken(each.spans, text): each.spans for each in ours}
            for each in entry.annotations:
                if each.spans not in as_they_are and (spans := forms.get(unbroken(each.spans, text))):
                    respelled[each] = replace(each, spans=spans, written=each.written or each.spans, text=None)
            units[name] = changed(entry.annotations, lambda each: respelled.get(each, each))
    for first in islice(respelled, 1):
        message = "A span that is parted only at a line break, as brat must write it, is the same as the whole"
        run.reader.ledger.report(
            Code.ALIGNED, f"{message}: {counted(len(respelled), 'span')}, first here.", first.file, first.line
        )
    return run.with_annotations(units)
