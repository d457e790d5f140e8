"""Two spellings of one thing. The key's stands, or else the first, so that fingerprints change only where they must."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from offkey.files.text import composed
from offkey.model import Annotation, Document, Span
from offkey.model.wording import counted
from offkey.tasks.spans.content import Content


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


def break_like(run: Content, key: Content, documents: Mapping[str, Document]) -> None:
    """Where key and run differ only in whether a span is parted at a line break, the run's takes the key's form."""
    respelled: list[Annotation] = []
    for name, annotations in run.units.items() if run.has_pieces or key.has_pieces else ():
        ours = key.units.get(name, ())
        if not any(each.spans[1:] for side in (ours, annotations) for each in side):
            continue
        text, as_they_are = documents[name].needed_text(), {each.spans for each in ours}
        forms = {unbroken(each.spans, text): each.spans for each in ours}
        for index, each in enumerate(annotations):
            if each.spans not in as_they_are and (spans := forms.get(unbroken(each.spans, text))):
                annotations[index] = replace(each, spans=spans, written=each.written or each.spans, text=None)
                respelled.append(each)
    if respelled:
        message = "A span that is parted only at a line break, as brat must write it, is the same as the whole"
        run.note(f"{message}: {counted(len(respelled), 'span')}, first here.", respelled[0].file, respelled[0].line)
