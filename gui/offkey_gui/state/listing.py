"""A run's judgments, arranged for browsing by their addresses. It is built in the background and holds no Qt object."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, compress, groupby, islice
from typing import Any

from offkey.analysis.index import INDEX, SEARCH_LINES, Shape
from offkey.analysis.roots import Dependencies
from offkey.model import Annotation, Judgment, Outcome, Progress, ScoredRun, no_progress
from offkey.model.rows import UNIT, Rows, addresses, unit_number
from offkey.model.scoring import COUNTS, Digest
from offkey.model.statement import Speaker

DOCUMENT = "document"
LISTED = (COUNTS, INDEX)

_SAMPLED, _SAMPLED_UNITS = 300, 30


def browsed() -> Sequence[Digest[Any]]:
    """In a large corpus each of these would mean judging all of it again, so they are worked out together."""
    from offkey.analysis.aspects import LENGTHS, POSITIONS
    from offkey.analysis.breakdowns import KINDS
    from offkey.analysis.concordance import MARKS
    from offkey.analysis.traits import DIFFERENCES, KEY_WORDS
    from offkey.offsets.checking import GLANCE

    return *LISTED, SEARCH_LINES, DIFFERENCES, KEY_WORDS, KINDS, LENGTHS, POSITIONS, MARKS, GLANCE


class Listing:
    def __init__(self, run: ScoredRun, progress: Progress = no_progress) -> None:
        self.run = run
        run.prepare(browsed() if run.is_large else LISTED, progress, f"Judging {run.name}")
        self._by_unit = [run.digest(INDEX, unit).shapes for unit in run.units]
        self._first_rows = list(accumulate(map(len, self._by_unit), initial=0))
        self.shapes: Counter[Shape] = Counter()
        units, every = {}, addresses()
        for number, (unit, shapes) in enumerate(zip(run.units, self._by_unit, strict=True)):
            units[unit] = Rows(run, range(number * UNIT, number * UNIT + len(shapes)))
            every.extend(units[unit].addresses)
            self.shapes.update(shapes)
        self.judgments = Rows(run, every)
        self.labels: Counter[str] = Counter()
        """A relation goes by its type."""
        self.properties: Counter[str] = Counter()
        """How often key and run differ in each field or slot."""
        self.causes: Counter[str] = Counter()
        self.outcomes: Counter[Outcome] = Counter()
        self._count()
        self.by_document = self._by_document(units)
        shelves: dict[str, Mapping[str, Rows]] = {run.rules.unit_noun: units}
        if self.by_document and run.rules.has_text:
            shelves.setdefault(DOCUMENT, dict(sorted(self.by_document.items())))
        shelves[run.rules.label_noun] = _LabelShelves(run, self._by_unit, sorted({each.kind for each in self.shapes}))
        self.shelves = shelves
        """The ways to browse: for each noun, the judgments under each name."""
        self.headline = run.headline
        self.scorer = run.scorer
        """Asked for here, in the background, since telling whose number it is can mean scoring again."""
        self.sample = self._sample()
        """Some of every sort, by which the table chooses its columns."""
        self.dependencies = lru_cache(maxsize=16)(lambda unit: Dependencies(run.judgments(unit)))

    def shape_at(self, address: int) -> Shape:
        return self._by_unit[address >> 32][address % UNIT]

    def row_of(self, address: int) -> int:
        """Its index in `judgments`."""
        return self._first_rows[address >> 32] + address % UNIT

    def has(self, judgment: Judgment) -> bool:
        return self.run.address_of(judgment) is not None

    def where(self, test: Callable[[Shape], object]) -> Rows:
        passes, found = set(filter(test, self.shapes)).__contains__, addresses()
        for number, shapes in enumerate(self._by_unit):
            found.extend(compress(range(number * UNIT, (number + 1) * UNIT), map(passes, shapes)))
        return Rows(self.run, found)

    def differences_among(self, judgments: Rows) -> int:
        return sum(map(self._differing.__contains__, map(self.shape_at, judgments.addresses)))

    def shelf_of(self, judgment: Judgment, noun: str) -> str:
        if noun == self.run.rules.unit_noun:
            return judgment.unit
        return self.run.rules.notation.kind(judgment.first) if noun == self.run.rules.label_noun else judgment.document

    def shelved(self, found: Iterable[int], noun: str) -> dict[str, Rows]:
        """Each on its one shelf, in the order given."""
        run = self.run
        shelves: defaultdict[str, array[int]] = defaultdict(addresses)
        for number, own in groupby(found, unit_number):
            if noun == run.rules.unit_noun:
                shelves[run.units[number]].extend(own)
            for address in own if noun != run.rules.unit_noun else ():
                shape = self.shape_at(address)
                home = shape.documents[0] if shape.documents else run.units[number]
                shelves[shape.kind if noun == run.rules.label_noun else home].append(address)
        return {name: Rows(run, own) for name, own in shelves.items()}

    def judgment_of(self, annotation: Annotation, unit: str) -> Judgment | None:
        return self.dependencies(unit).judgment_of(annotation)

    @cached_property
    def speaker(self) -> Speaker:
        """One that never waits for a text."""
        return Speaker(self.run, text_of=self.run.quick_text)

    @cached_property
    def _differing(self) -> set[Shape]:
        return {each for each in self.shapes if each.differs}

    def _count(self) -> None:
        for shape, number in self.shapes.items():
            self.outcomes[shape.outcome] += number
            self.causes[shape.cause] += number
            self.properties.update(dict.fromkeys(shape.fields, number))
            self.labels.update(dict.fromkeys(filter(None, shape.kinds if shape.differs else [shape.kind]), number))

    def _by_document(self, units: Mapping[str, Rows]) -> Mapping[str, Rows]:
        if not any(shape.documents for shape in self.shapes):
            return {unit: own for unit, own in units.items() if own}
        found: defaultdict[str, array[int]] = defaultdict(addresses)
        for unit, own in units.items():
            for address in own.addresses:
                for name in filter(None, self.shape_at(address).documents or [unit]):
                    found[name].append(address)
        return {name: Rows(self.run, own) for name, own in found.items()}

    def _sample(self) -> list[Judgment]:
        every = self.judgments.addresses
        if self.run.is_large:
            starts = range(0, len(every), len(every) // _SAMPLED_UNITS + 1)
            spread = [address for start in starts for address in every[start : start + _SAMPLED // _SAMPLED_UNITS]]
        else:
            spread = list(every[:: len(every) // _SAMPLED + 1])
        differences = islice((each for each in every[: 10 * _SAMPLED] if self.shape_at(each).differs), _SAMPLED // 3)
        return list(Rows(self.run, [*spread, *differences]))


class _LabelShelves(Mapping[str, Rows]):
    """They are filled when one is first wanted."""

    def __init__(self, run: ScoredRun, by_unit: Sequence[Sequence[Shape]], labels: Sequence[str]) -> None:
        self._run, self._by_unit, self._labels = run, by_unit, dict.fromkeys(labels)

    def __getitem__(self, label: str) -> Rows:
        return self._filled[label]

    def __contains__(self, label: object) -> bool:
        return label in self._labels

    def __iter__(self) -> Iterator[str]:
        return iter(self._labels)

    def __len__(self) -> int:
        return len(self._labels)

    @cached_property
    def _filled(self) -> Mapping[str, Rows]:
        found = {label: addresses() for label in self._labels}
        for number, shapes in enumerate(self._by_unit):
            for address, shape in enumerate(shapes, number * UNIT):
                found[shape.kind].append(address)
        return {label: Rows(self._run, own) for label, own in found.items()}
