"""What the two tasks with inline tags share."""

from collections.abc import Sequence
from dataclasses import replace

from offkey.campaigns.muc.context import Corpus
from offkey.measures.verdicts import VerdictPolicy
from offkey.model import Annotation, Span

OPTIONAL = "OPT"


class TagPolicy(VerdictPolicy):
    holds_alternatives = True

    def __init__(self, corpus: Corpus) -> None:
        self.site = corpus.site
        self._corpus = corpus

    def placed(self, annotation: Annotation) -> Annotation:
        """With one span, and the words that it selects in the key's text."""
        tag = self._corpus.realigned(annotation)
        start, end = min(span.start for span in tag.spans), max(span.end for span in tag.spans)
        spans, words = (Span(start, end),), self._corpus.text(tag.document)[start:end]
        return tag if (spans, words) == (tag.spans, tag.text) else replace(tag, spans=spans, text=words)


def with_fields(tag: Annotation, changes: dict[str, str]) -> Annotation:
    """An empty value removes its field."""
    kept = [(name, value) for name, value in tag.fields if value and name not in changes]
    fields = (*kept, *((name, value) for name, value in changes.items() if value))
    return tag if set(fields) == set(tag.fields) else replace(tag, fields=fields)


def with_only(tag: Annotation, names: Sequence[str]) -> Annotation:
    """A reviewer may spell a field's name in either case, and may give fields that a tag cannot hold."""
    given = {name.lower(): value for name, value in tag.fields}
    values = {name: given.get(name.lower()) for name in names}
    return replace(tag, fields=tuple((name, value) for name, value in values.items() if value))


def as_value(words: str | None) -> str:
    """For ALT or MIN. Empty if an attribute cannot hold the words."""
    value = " ".join((words or "").split())
    return "" if set(value) & set('"|<>') else value
