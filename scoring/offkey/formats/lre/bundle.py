"""A subsystem's score bundle, and the rules that bundles must keep."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from offkey.files.source import Source, SourceFile
from offkey.formats.lre.wide import Faults, Wide, read_wide
from offkey.model import Code, OffkeyError, Problem, Progress
from offkey.model.schemes.lre import GENERAL, TARGETS
from offkey.model.wording import counted, listed

JACKS = range(10)
"""Counted from 0 here, whichever way a bundle's names count."""

_NAME = re.compile(r"(back)\.(\d{1,2})\.(\d{1,2})\.wide|(test|sanity|eval)\.(\d{1,2})\.wide")

Place = tuple[str, tuple[int, ...]]
"""A file's kind and its numbers."""
_PLACES: list[Place] = [
    *(("back", (outer, inner)) for outer in JACKS for inner in JACKS),
    *((kind, (outer,)) for kind in ("test", "sanity", "eval") for outer in JACKS),
]


class Bundle(NamedTuple):
    source: Source
    first: int
    """The number in the names of its first jack's files."""
    files: Mapping[Place, Wide]
    faults: Faults
    warnings: Sequence[Problem]

    @property
    def problems(self) -> list[Problem]:
        return [*self.faults.problems, *self.warnings]

    def part(self, kind: str, jack: int) -> list[Wide]:
        """One file or, for `back`, ten. None unless all could be read, as the rest would prove nothing."""
        places = [(kind, (jack, inner)) for inner in JACKS] if kind == "back" else [(kind, (jack,))]
        return [self.files[place] for place in places] if all(place in self.files for place in places) else []


def read_bundles(sources: Sequence[Source], known: Collection[str] | None, progress: Progress) -> list[Bundle]:
    """`known` has the development key's segments, if there is one."""
    bundles = [_read_bundle(source, progress) for source in sources]
    for done, bundle in enumerate(bundles):
        progress("Checking", done, len(bundles))
        _check_widths(bundle)
        _check_jacks(bundle)
        if known is not None:
            _check_known(bundle, known)
        if done:
            _check_agreement(bundle, bundles[0])
    return bundles


def _read_bundle(source: Source, progress: Progress) -> Bundle:
    named: dict[Place, SourceFile] = {}
    faults, strays = Faults(), []
    for file in source.files:
        if match := _NAME.fullmatch(file.name.lower()):
            kind, *numbers = filter(None, match.groups())
            if (earlier := named.setdefault((kind, tuple(map(int, numbers))), file)) is not file:
                faults.add(f"The bundle also has {earlier.label}. It may hold only one subsystem.", file.label)
        elif file.suffix == ".wide":
            strays.append(file)
    if not named:
        raise OffkeyError(
            "This is not a score bundle, which is a zip or folder of back.i.j.wide, test.i.wide, sanity.i.wide and "
            "eval.i.wide files.",
            source.label,
        )
    used = Counter(number for _, numbers in named for number in numbers)
    first = 0 if used[0] > used[10] else 1
    files = {}
    for done, (kind, jacks) in enumerate(_PLACES):
        progress(f"Reading {source.name}", done, len(_PLACES))
        numbered = tuple(jack + first for jack in jacks)
        if (found := named.pop((kind, numbered), None)) is None:
            faults.add(f"{kind}.{'.'.join(map(str, numbered))}.wide is missing.", source.label)
        elif wide := read_wide(found, faults):
            files[kind, jacks] = wide
    message = f"This is not one of a bundle's 130 files, whose numbers run from {first} to {first + 9}. It is not used."
    warnings = [Code.SUBMISSION_ADVICE.problem(message, file.label) for file in (*strays, *named.values())]
    return Bundle(source, first, files, faults, warnings)


def _check_widths(bundle: Bundle) -> None:
    widths = Counter(wide.scores.shape[1] for wide in bundle.files.values())
    for usual, _ in widths.most_common(1):
        if usual < len(TARGETS[GENERAL]):
            message = f"Its rows have {counted(usual, 'score')} after the segment, but must start with the 14 targets'."
            bundle.faults.add(message, bundle.source.label)
        for wide in bundle.files.values():
            if (width := wide.scores.shape[1]) != usual:
                message = f"Its rows have {counted(width, 'score')}, where the bundle's other files have {usual}."
                bundle.faults.add(message, wide.file.label, min(wide.lines().values()))


def _check_jacks(bundle: Bundle) -> None:
    tests = [wide for jack in JACKS for wide in bundle.part("test", jack)]
    tested = _check_disjoint(tests, bundle.faults, "Test jacks may not share a segment.")
    evaluations = [wide for jack in JACKS for wide in bundle.part("eval", jack)]
    # Held against the set that most of them have, so that a fault in the first is not laid on the other nine.
    sets = [frozenset(wide.segments) for wide in evaluations]
    usual = max(sets, key=sets.count, default=frozenset[str]())
    for wide in evaluations:
        _check_same([wide], usual, evaluations[sets.index(usual)].file.name, bundle.faults)
    for jack in JACKS:
        backs = [bundle.files[place] for inner in JACKS if (place := ("back", (jack, inner))) in bundle.files]
        rule = "A jack's back files may share no segment with each other or with its test file."
        _check_disjoint([*bundle.part("test", jack), *backs], bundle.faults, rule)
        if len(tests) == len(JACKS):
            _check_same(bundle.part("sanity", jack), tested, "the ten test files", bundle.faults)


def _check_known(bundle: Bundle, known: Collection[str]) -> None:
    """Each segment is reported once, though it stands in some twenty files."""
    settled = set(known)
    for kind in ("test", "back", "sanity"):
        for wide in (wide for place, wide in bundle.files.items() if place[0] == kind):
            if unknown := set(wide.segments) - settled:
                _blame(wide, unknown, "is unknown: it is not in the development key.", bundle.faults)
                settled |= unknown


def _check_agreement(bundle: Bundle, other: Bundle) -> None:
    for kind in ("back", "test", "sanity", "eval"):
        for jack in JACKS:
            if theirs := other.part(kind, jack):
                expected = set().union(*(wide.segments for wide in theirs))
                where = f"{other.source.name}'s {_name(theirs)}"
                _check_same(bundle.part(kind, jack), expected, where, bundle.faults, " The subsystems disagree.")


def _check_disjoint(files: Sequence[Wide], faults: Faults, rule: str) -> set[str]:
    seen: set[str] = set()
    for index, wide in enumerate(files):
        if not seen.isdisjoint(wide.segments):
            for earlier in files[:index]:
                shared = set(wide.segments).intersection(earlier.segments)
                _blame(wide, shared, f"is also in {earlier.file.name}. {rule}", faults)
        seen.update(wide.segments)
    return seen


def _check_same(
    files: Sequence[Wide], expected: set[str] | frozenset[str], where: str, faults: Faults, remark: str = ""
) -> None:
    found = set().union(*(wide.segments for wide in files))
    if not files or found == expected:
        return
    for wide in files:
        _blame(wide, set(wide.segments) - expected, f"is not in {where}.{remark}", faults)
    if lacking := sorted(expected - found):
        label = (
            files[0].file.label.removesuffix(files[0].file.name) + _name(files) if files[1:] else files[0].file.label
        )
        faults.add(f"It lacks {counted(len(lacking), 'segment')} of {where}: {listed(lacking)}.{remark}", label)


def _name(files: Sequence[Wide]) -> str:
    name = files[0].file.name
    return f"{name.rsplit('.', 2)[0]}.*.wide" if files[1:] else name


def _blame(wide: Wide, segments: Iterable[str], fault: str, faults: Faults) -> None:
    lines = wide.lines() if segments else {}
    for segment in sorted(segments, key=lambda each: lines.get(each, 0)):
        faults.add(f"Segment {segment} {fault}", wide.file.label, lines.get(segment), segment)
