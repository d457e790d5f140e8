"""The MUC-6 test procedure's rules for naming and packing a submission."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from offkey.files import limits
from offkey.files.source import Source
from offkey.formats.muc.kinds import is_archive, kind_of, name_words
from offkey.formats.muc.layout import RESPONSE, TRACE, FileName, holds_annotations, packages
from offkey.model import Code, Problem
from offkey.model.schemes.muc import Kind
from offkey.model.wording import counted, listed

_EXAMPLE = "as in MySite-NE-response"
_COMPRESSED_TARS = (".tar.z", ".taz", ".tar.gz", ".tgz")


def submission_problems(source: Source) -> list[Problem]:
    """A file by itself is a response and not a submission."""
    if source.is_file or source.path is None:
        return []
    held = {package: [FileName.of(file) for file in package.files] for package in packages(source)}
    names = [name for own in held.values() for name in own]
    if source.path.is_dir() and len(held) == 1 and _are_parts(names):
        message = f"Its files were checked as the parts of one. A submission's files are named {_EXAMPLE}."
        return [Code.SUBMISSION_ADVICE.problem(message, source.label)]
    named = [name for name in names if name.role]
    site = _site(named)
    problems = [problem for name in names for problem in _name_problems(name, site)]
    problems += _run_problems([name for name in named if name.kind], site)
    problems += _packing_problems(held, site)
    return problems


def _error(message: str, file: str) -> Problem:
    return Code.SUBMISSION_RULE.problem(message, file)


def _are_parts(names: Sequence[FileName]) -> bool:
    return len(names) > 1 and all(not (name.role or name.kind) and holds_annotations(name.file) for name in names)


def _site(names: Sequence[FileName]) -> list[str]:
    """The words that most of the names share."""
    uses = Counter(word for name in names for word in dict.fromkeys(name.words))
    most = max(uses.values(), default=0)
    if most == 1:
        return next(list(name.words) for name in names if name.words)
    return [word for word, number in uses.items() if number == most]


def _name_problems(name: FileName, site: Sequence[str]) -> Iterator[Problem]:
    file = name.file
    if not name.role:
        if holds_annotations(file):
            yield _error(f"Its name must say whether it is a response or a trace, {_EXAMPLE}.", file.label)
        else:
            yield Code.SUBMISSION_ADVICE.problem(
                "It is named as neither a response nor a trace. Leave it out.", file.label
            )
        return
    if name.kind is None:
        yield _error(f"Its name must give one task, NE, CO, TE or ST, {_EXAMPLE}.", file.label)
    if not name.words:
        yield _error(f"Its name must give your site, {_EXAMPLE}.", file.label)
    elif not set(site) & set(name.words):
        yield _error("Its name must give the same site as the other files' names.", file.label)
    if name.role == TRACE and len(file.read()) > limits.MEGABYTE:
        yield Code.SUBMISSION_ADVICE.problem(
            "A trace should be no larger than 1 MB, if that can be avoided.", file.label
        )
    found = kind_of(file.sample) if name.role == RESPONSE else None
    if found and name.kind and not found.suits(name.kind):
        yield _error(f"It is named for {name.kind}, but holds {found.noun} ({found}).", file.label)


def _run_problems(names: Sequence[FileName], site: Sequence[str]) -> Iterator[Problem]:
    runs: defaultdict[tuple[Kind | None, frozenset[str]], list[FileName]] = defaultdict(list)
    for name in names:
        runs[name.kind, frozenset(name.words).difference(site)].append(name)
    for files in runs.values():
        for role, other in ((RESPONSE, TRACE), (TRACE, RESPONSE)):
            own = [name.file for name in files if name.role == role]
            if len(own) == len(files):
                message = f"Each run needs a response and a trace, but there is no {other} that is named like this."
                yield _error(message, own[0].label)
            if own[1:]:
                message = f"{own[0].name} is this run's {role} too. Concatenate the parts of a run, or label each run."
                yield _error(message, own[1].label)


def _packing_problems(held: dict[Source, list[FileName]], site: Sequence[str]) -> Iterator[Problem]:
    homes: dict[Kind, Source] = {}
    for package, names in held.items():
        kinds = sorted({name.kind for name in names if name.role and name.kind})
        title = Path(package.label).name
        if not is_archive(title) or Path(package.label).is_dir():
            if kinds:
                message = (
                    f"To submit them, put the files of each task ({listed(kinds)}) in a compressed tar of its own."
                )
                yield Code.SUBMISSION_NOTE.problem(message, package.label)
            continue
        if not title.lower().endswith(_COMPRESSED_TARS):
            yield _error("A submission is a compressed tar: .tar.Z, or .tar.gz.", package.label)
        if site and not set(site) & {word.lower() for word in name_words(title)}:
            yield _error("Its name must give the same site as the names of the files in it.", package.label)
        if not kinds:
            yield _error(f"It holds no file that is named for a task, {_EXAMPLE}.", package.label)
        if kinds[1:]:
            yield _error(
                f"It holds {counted(len(kinds), 'task')}, {listed(kinds)}. Each needs its own tar.", package.label
            )
        for kind in kinds:
            if homes.setdefault(kind, package) is not package:
                other = Path(homes[kind].label).name
                yield _error(f"{other} holds files of {kind} too. Put all runs of a task in one tar.", package.label)
