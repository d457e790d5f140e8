"""Sides that have a file for each document, and offsets into texts that lie apart.

Each document is read by itself, so a large corpus is shared among workers and kept packed, and one that is read again
costs only what has changed.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from offkey.corpus.contents import Contents, read_contents
from offkey.corpus.placing import converted
from offkey.corpus.request import Request
from offkey.files.source import Marks, Source, SourceFile
from offkey.files.texts import document_from
from offkey.formats.format import Entry, Ledger, Reader
from offkey.model import Annotation, Document, OffkeyError, Problem, Rules, Side
from offkey.model.holding import LARGE, Holding
from offkey.model.packing import Packed, Parcel
from offkey.model.scoring import Digest, Digesting
from offkey.model.workers import shared_out, usual_workers
from offkey.offsets.conventions import Convention, Ruler

_WORTH_SHARING, _WORTH_PACKING = 6_000_000, 50_000_000
"""In bytes of annotation files."""
_SIZED = 25
_SETTLED_NS = 2_000_000_000
"""Some disks keep times no finer, so a file that is younger could change again and look the same."""


class _Job(NamedTuple):
    name: str
    reads: Sequence[Callable[[Ledger], Entry | None] | None]
    """For each side, if it has the document."""
    files: Sequence[SourceFile | None]
    text_file: SourceFile | None
    document: Document | None
    """None where the corpus is packed, and so does not keep the texts that reading needed."""


class _Read(NamedTuple):
    """One side of a document."""

    outcome: tuple[Sequence[Annotation] | Parcel, str, int | None] | OffkeyError | None
    problems: Sequence[Problem]
    counts: tuple[tuple[tuple[Any, int], ...], ...]
    marks: Marks


class _Done(NamedTuple):
    sides: Sequence[_Read | None]
    digests: Sequence[Sequence[object]]
    """For each run, in the order asked."""
    stamp: int | None


class _Manner(NamedTuple):
    """How every document is treated."""

    conventions: Sequence[Convention]
    has_key: bool
    packs: bool
    digesting: Digesting | None
    settled_before: int | None


class Survey(NamedTuple):
    """What reading found out beside the annotations, which judging and a later reading can use."""

    digests: Sequence[dict[Digest[Any], dict[str, Any]]]
    """For each run, by unit."""
    workers: int
    settings: object
    done: Mapping[str, _Done]


class Standoff:
    def __init__(self, request: Request, runs: Sequence[Source], rules: Rules | None = None) -> None:
        """With `rules` that can be sent to a worker, a large corpus is digested as it is read."""
        self._request = request
        self._texts = request.texts()
        key = request.open(request.key) if request.key else None
        readers = [*filter(None, [key]), *(request.open(source, key) for source in runs)]
        names = dict.fromkeys(name for reader in readers for name in reader.documents)
        self.documents: dict[str, Document] = {name: self._texts.document(name) for name in names}
        conventions = [reader.convention.declared(reader.opening.option("offsets")) for reader in readers]
        done, self.survey = self._surveyed(readers, conventions, rules)
        self.key: Contents | None = None
        sides = self._sides(readers, conventions, done)
        self.key_side = sides[0] if key else None
        self.run_sides = sides[1:] if key else sides
        self.documents = {name: self.documents[name] for side in sides for name in side.units}

    def _surveyed(
        self, readers: Sequence[Reader], conventions: Sequence[Convention], rules: Rules | None
    ) -> tuple[Mapping[str, _Done], Survey]:
        request, plan = self._request, self._request.plan
        size = sum(map(_size_of, readers)) if rules else 0
        workers = (plan.workers or (usual_workers() if size >= _WORTH_SHARING else 1)) if rules else 1
        packs, digesting = workers > 1 or size >= _WORTH_PACKING, None
        if rules and packs and request.key:
            measure = plan.measure or rules.measures[0].name
            digesting = Digesting(rules, measure, (*plan.digests(), *rules.digests), size >= _WORTH_PACKING)
        settled_before = time.time_ns() - _SETTLED_NS if packs and plan.keeps_survey else None
        manner = _Manner(conventions, bool(request.key), packs, digesting, settled_before)
        settings = request.options, request.encoding, manner[:3], digesting and digesting[1:]
        earlier = plan.earlier.done if plan.earlier and plan.earlier.settings == settings else {}
        jobs = [self._job(name, readers, packs) for name in self.documents]
        kept = {job.name: old for job in jobs if (old := earlier.get(job.name)) and old.stamp == _stamp(job, None)}
        jobs = [job for job in jobs if job.name not in kept]
        is_worth_it = plan.workers or size * len(jobs) >= _WORTH_SHARING * len(self.documents)
        results = shared_out(
            partial(_read_all, manner), jobs, workers if is_worth_it else 1, request.progress, "Reading"
        )
        done = kept | {job.name: result for job, result in zip(jobs, results, strict=True)}
        digests = [
            {
                digest: {name: each.digests[run][place] for name, each in done.items() if each.digests}
                for place, digest in enumerate(digesting.digests if digesting else ())
            }
            for run in range(len(readers) - bool(request.key))
        ]
        return done, Survey(digests, workers, settings, done if settled_before else {})

    def _job(self, name: str, readers: Sequence[Reader], packs: bool) -> _Job:
        reads = [reader.documents.get(name) for reader in readers]
        files = [reader.own_files.get(name) for reader in readers]
        file = self._texts.file(name) if self.documents[name].file else None
        return _Job(name, reads, files, file, None if file and packs else self.documents[name])

    def _sides(
        self, readers: Sequence[Reader], conventions: Sequence[Convention], done: Mapping[str, _Done]
    ) -> list[Side]:
        outcomes = (read.outcome for each in done.values() for read in each.sides if read)
        size = sum(each[0].size for each in outcomes if isinstance(each, tuple) and isinstance(each[0], Parcel))
        holding, sides = Holding[Annotation](size > LARGE * 2), []
        for place, (reader, convention) in enumerate(zip(readers, conventions, strict=True)):
            reader.documents = {
                name: partial(_entered, done[name].sides[place], reader.own_files[name], holding)
                for name in reader.documents
            }
            contents = read_contents(reader, key=self.key)
            if reader.opening.is_key:
                self.key = contents
            sides.append(contents.side(convention, is_converted=convention != reader.convention))
        return sides


def _size_of(reader: Reader) -> int:
    sized = reader.files[:: len(reader.files) // _SIZED + 1]
    return sum(file.size() for file in sized) * len(reader.files) // max(len(sized), 1)


def _stamp(job: _Job, settled_before: int | None) -> int | None:
    """None where it could not be trusted."""
    stamps = [file and file.stamp() for file in (*job.files, job.text_file)]
    return None if settled_before and any(each and each[0] > settled_before for each in stamps) else hash(tuple(stamps))


def _read_all(manner: _Manner, jobs: Sequence[_Job]) -> list[_Done]:
    return [_read(manner, job) for job in jobs]


def _read(manner: _Manner, job: _Job) -> _Done:
    stamp = _stamp(job, manner.settled_before) if manner.settled_before else None
    document = job.document or document_from(job.name, job.text_file)
    sides: list[_Read | None] = []
    found: list[Sequence[Annotation] | None] = []
    for read, file, convention in zip(job.reads, job.files, manner.conventions, strict=True):
        ledger, entry = Ledger(), None
        outcome: tuple[Sequence[Annotation] | Parcel, str, int | None] | OffkeyError | None = None
        try:
            entry = read and read(ledger)
        except OffkeyError as error:
            outcome = error.with_traceback(None)
        found.append(converted(entry.annotations, _ruler(convention, document, job.text_file)) if entry else None)
        if entry and (annotations := found[-1]) is not None:
            outcome = Parcel.of(annotations) if manner.packs else annotations, entry.file, entry.line
        counts = _shared(tuple(tuple(each.items()) for each in (ledger.layers, ledger.kept, ledger.unread)))
        sides.append(_Read(outcome, ledger.problems or (), counts, file.marks) if file else None)
    key, *runs = found
    digesting = manner.digesting
    return _Done(
        sides,
        [digesting.of(job.name, key, run or (), document) for run in runs] if digesting and key is not None else (),
        stamp,
    )


@lru_cache(maxsize=1024)
def _shared(counts: Any) -> Any:
    return counts


def _ruler(convention: Convention, document: Document, file: SourceFile | None) -> Ruler:
    # Scoring should not depend on decoding a text in which the convention changes nothing.
    if convention.unit == "characters" and file and _lacks_cr(file):
        return Ruler(convention, None)
    return Ruler(convention, document.needed_text())


@lru_cache(maxsize=1)
def _lacks_cr(file: SourceFile) -> bool:
    try:
        return b"\r" not in file.read()
    except OffkeyError:
        return True


def _entered(read: _Read | None, file: SourceFile, holding: Holding[Annotation], ledger: Ledger) -> Entry | None:
    """As if it were read now."""
    if read is None:
        return None
    file.marks = read.marks
    ledger.problems += read.problems
    counter: Any
    for counter, counts in zip((ledger.layers, ledger.kept, ledger.unread), read.counts, strict=True):
        for name, number in counts:
            counter[name] += number
    if isinstance(read.outcome, OffkeyError):
        raise read.outcome
    if read.outcome is None:
        return None
    annotations = read.outcome[0]
    return Entry(Packed(annotations, holding) if isinstance(annotations, Parcel) else annotations, *read.outcome[1:])
