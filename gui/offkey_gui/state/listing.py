"""A run's judgments, arranged for browsing. It is built in the background and holds no Qt object."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import count

from offkey.analysis.roots import Dependencies
from offkey.model import Annotation, Judgment, Outcome, Progress, ScoredRun, no_progress
from offkey.model.annotation import selected_text
from offkey.model.statement import Speaker

DOCUMENT = "document"


class Listing:
    def __init__(self, run: ScoredRun, progress: Progress = no_progress) -> None:
        self.run = run
        self.judgments: list[Judgment] = []
        by_document: defaultdict[str, list[Judgment]] = defaultdict(list)
        by_label: defaultdict[str, list[Judgment]] = defaultdict(list)
        self.labels: Counter[str] = Counter()
        """A relation goes by its type."""
        self.properties: Counter[str] = Counter()
        """How often key and run differ in each field or slot."""
        self.causes: Counter[str] = Counter()
        self.outcomes: Counter[Outcome] = Counter()
        self.rank: dict[Judgment, int] = {}
        kind = run.rules.notation.kind
        for done, unit in enumerate(run.units):
            progress(f"Judging {run.name}", done, len(run.units))
            judgments = run.judgments(unit)
            self.rank.update(zip(judgments, count(len(self.judgments)), strict=False))
            self.judgments += judgments
            self.outcomes.update([judgment.outcome for judgment in judgments])
            self.causes.update([judgment.cause for judgment in judgments])
            for judgment in judgments:
                first, *others = judgment.key + judgment.run
                by_label[kind(first) if first.fields else first.label].append(judgment)
                by_document[first.document].append(judgment)
                for other in others:
                    if other.document != first.document and by_document[other.document][-1:] != [judgment]:
                        by_document[other.document].append(judgment)
                if judgment.differs and judgment.key and judgment.run:
                    ours, theirs = run.rules.notation.kinds(judgment)
                    self.labels.update([theirs] if theirs and theirs != ours else ())
                    self.properties.update(judgment.differing_fields)
        self.labels.update({label: len(judgments) for label, judgments in by_label.items()})
        by_document.pop("", None)
        self.by_document: Mapping[str, Sequence[Judgment]] = dict(by_document)
        shelves: dict[str, Mapping[str, Sequence[Judgment]]] = {
            run.rules.unit_noun: {unit: run.judgments(unit) for unit in run.units}
        }
        if by_document and run.rules.has_text:
            shelves.setdefault(DOCUMENT, dict(sorted(by_document.items())))
        shelves[run.rules.label_noun] = dict(sorted(by_label.items()))
        self.shelves = shelves
        """The ways to browse: for each noun, the judgments under each name."""
        self.headline = run.headline
        self.scorer = run.scorer
        """Asked for here, in the background, since telling whose number it is can mean scoring again."""
        self._dependencies: dict[str, Dependencies] = {}
        self._search_texts: dict[Judgment, str] = {}

    def shelf_of(self, judgment: Judgment, noun: str) -> str:
        if noun == self.run.rules.unit_noun:
            return judgment.unit
        return self.run.rules.notation.kind(judgment.first) if noun == self.run.rules.label_noun else judgment.document

    def dependencies(self, unit: str) -> Dependencies:
        if unit not in self._dependencies:
            self._dependencies[unit] = Dependencies(self.run.judgments(unit))
        return self._dependencies[unit]

    def judgment_of(self, annotation: Annotation, unit: str) -> Judgment | None:
        return self.dependencies(unit).judgment_of(annotation)

    def matching(self, judgments: Sequence[Judgment], word: str) -> list[Judgment]:
        """Those with a case-folded word in their text, labels, values, cause or document."""
        known, work_out = self._search_texts.get, self._search_text
        return [judgment for judgment in judgments if word in (known(judgment) or work_out(judgment))]

    def words(self, judgment: Judgment) -> str:
        """What it selects, case-folded, for sorting."""
        return (self._search_texts.get(judgment) or self._search_text(judgment)).partition("\0")[0]

    def prepare_search(self, progress: Progress) -> None:
        for done, unit in enumerate(self.run.units):
            progress("", done, len(self.run.units))
            self.matching(self.run.judgments(unit), "")

    def _search_text(self, judgment: Judgment) -> str:
        words = []
        for annotation in (*judgment.key[:1], *judgment.run[:1]):
            words += [selected_text(annotation, self.quick_text(annotation.document)) or "", annotation.label]
            words += [value for _, value in annotation.fields if isinstance(value, str)]
        words += [self.run.rules.unit_title(judgment.unit), judgment.document, judgment.reason, judgment.code]
        text = self._search_texts[judgment] = "\0".join(dict.fromkeys(words)).casefold()
        return text

    @cached_property
    def speaker(self) -> Speaker:
        """One that never waits for a text."""
        return Speaker(self.run, text_of=self.quick_text)

    def quick_text(self, name: str) -> str | None:
        """A document's text, unless it would be slow to fetch."""
        document = self.run.documents.get(name)
        return document.text if document and (document.is_loaded or not document.is_slow) else None
