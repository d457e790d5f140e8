"""Edits as the writers take them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from offkey.files.source import SourceFile
from offkey.model import Annotation, OffkeyError, Span
from offkey.tasks.spans.content import Content


class Changes(NamedTuple):
    """Old and new annotations alike have their offsets, labels and document names as the files spell them."""

    replaced: dict[Annotation, Annotation | None]
    added: list[Annotation]

    def by_file(self, content: Content) -> dict[SourceFile, Changes]:
        """Each changed file's share. The last file takes the documents that none has."""
        files = {file.label: file for file in content.files}
        homeless = (next(reversed(files)), None)
        shares: defaultdict[str, Changes] = defaultdict(lambda: Changes({}, []))
        for old, new in self.replaced.items():
            shares[old.file].replaced[old] = new
        for new in self.added:
            shares[content.places.get(new.document, homeless)[0]].added.append(new)
        return {files[label]: share for label, share in shares.items()}


def only_span(annotation: Annotation, holder: str) -> Span:
    if len(annotation.spans) != 1:
        what = "a span in several pieces" if annotation.spans else "a relation"
        raise OffkeyError(
            f"{holder} cannot hold {what}, such as this {annotation.label}.", document=annotation.document
        )
    return annotation.spans[0]


def new_ids(taken: Iterable[str]) -> Iterator[str]:
    """Like the highest in use, counting on from it."""
    numbered = [(int(match[2]), match[1]) for name in taken if (match := re.fullmatch(r"(\D*)(\d{1,15})", name))]
    highest, prefix = max(numbered, default=(0, "T"))
    return (f"{prefix}{number}" for number in count(highest + 1))


def on_one_line(text: str | None) -> str:
    return re.sub(r"[\t\r\n]", " ", text or "")
