"""What a verdict on one annotation needs to know of the rest."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from offkey.model import Annotation, Document, Side


class Corpus(NamedTuple):
    """What a verdict on one annotation needs to know of the rest."""

    documents: Mapping[str, Document]
    runs: Sequence[Side]

    @property
    def site(self) -> str:
        """What the first response's name has before its task, as in `MySite-NE-response`."""
        name = self.runs[0].reader.files[0].name
        found = re.match(r"(.+?)[-_. ]+(?i:NE|CO|TE|ST)[-_. ]+(?i:response)", name)
        return found[1] if found else ""

    def text(self, document: str) -> str:
        return (self.documents[document].text if document in self.documents else None) or ""

    def siblings(self, annotation: Annotation) -> Sequence[Annotation]:
        """All that a run has in the document of one of its annotations."""
        held = (run.units.get(annotation.document, ()) for run in self.runs)
        return next((own for own in held if annotation in own), (annotation,))

    def first_run(self, unit: str) -> Sequence[Annotation]:
        return self.runs[0].units.get(unit, ())

    def realigned(self, tag: Annotation) -> Annotation:
        for run in self.runs:
            moved = run.reader.realigned.get(tag.document)
            if moved and tag in (own := run.units[tag.document]):
                twin: Annotation = moved[own.index(tag)]
                return twin
        return tag
