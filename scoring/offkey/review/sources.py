"""A review's inputs: where they are, whether they have changed, and finding them again."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from offkey.campaigns.registry import CAMPAIGNS
from offkey.campaigns.team import Team
from offkey.corpus.request import Request
from offkey.files.limits import MEGABYTE
from offkey.files.source import open_source
from offkey.model import Evaluation, Inputs, OffkeyError

KEY, RUN, TEXT, REQUESTS, OPTION = "key", "run", "text", "requests", "option:"
ANNOTATORS = "annotators"

# A corpus of millions of texts would take minutes to hash, at every opening.
_MOST_TEXT_HASHED = 64 * MEGABYTE


class Input(NamedTuple):
    role: str
    """`key`, `run`, `text`, `requests`, `annotators`, or `option:` and the name of an option that takes a path."""
    path: Path
    """Absolute here; relative to the review in its file."""
    sha256: str | None = None
    format: str | None = None
    """That in which a key or a run was read when the verdicts were given."""

    @property
    def title(self) -> str:
        return (
            "--" + self.role.removeprefix(OPTION).replace("_", "-")
            if OPTION in self.role
            else self.role.replace(ANNOTATORS, "annotators' work")
        )


class Sources(NamedTuple):
    """All that it takes to make the evaluation again."""

    inputs: tuple[Input, ...]
    task: str
    measure: str | None
    documents: tuple[str, ...]
    encoding: str | None
    options: Mapping[str, Any]
    """Those that were given, but for paths."""
    has_presumptions: bool = False
    """They were stored when files were read as Windows-1252, and offsets as characters, without being told to."""

    @classmethod
    def of(cls, evaluation: Evaluation) -> "Sources":
        if evaluation.key is None:
            raise OffkeyError("A review needs a key as well as a run.")
        given = evaluation.inputs
        return cls._of(
            evaluation.task, given, evaluation.request, [(KEY, given.key), *((RUN, run) for run in given.runs)]
        )

    @classmethod
    def of_team(cls, team: Team) -> "Sources":
        return cls._of(team.campaign.name, team.inputs, team.request, [(ANNOTATORS, path) for path in team.inputs.team])

    @classmethod
    def _of(cls, task: str, given: Inputs, request: Request, roles: list[tuple[str, Any]]) -> "Sources":
        paths = {option.name for option in CAMPAIGNS[task].options if option.kind == "path"}
        options = {name: request.options[name] for name in given.options if request.options[name] is not None}
        roles += [(TEXT, given.text)] if given.text else []
        roles += [(REQUESTS, path) for path in given.requests]
        roles += [(OPTION + name, path) for name, path in options.items() if name in paths]
        if not all(isinstance(path, str | os.PathLike) and _is_stored(Path(path)) for _, path in roles):
            raise OffkeyError("A review needs inputs that are files or folders, so that it can read them again.")
        formats = zip_longest(roles, (source.format for source in request.sources))
        inputs = tuple(Input(role, Path(path).resolve(), format=kind) for (role, path), kind in formats)
        plain = {name: list(value) if isinstance(value, tuple) else value for name, value in options.items()}
        plain = {name: value for name, value in plain.items() if name not in paths}
        return cls(inputs, task, given.measure, tuple(given.documents), given.encoding, plain)

    @property
    def is_among(self) -> bool:
        """Whether it is a review among annotators, with no key."""
        return bool(self.paths(ANNOTATORS))

    def to_load(self) -> Inputs:
        key, text = (next(iter(self.paths(role)), None) for role in (KEY, TEXT))
        paths = {each.role.removeprefix(OPTION): str(each.path) for each in self.inputs if OPTION in each.role}
        options = {**self.options, **paths}
        return Inputs(
            key,
            self.paths(RUN),
            text,
            task=self.task,
            measure=self.measure,
            documents=self.documents,
            encoding=self.encoding,
            options=options,
            key_format=next((each.format for each in self.inputs if each.role == KEY), None),
            run_formats={
                str(each.path): each.format for each in self.inputs if each.role in (RUN, ANNOTATORS) and each.format
            },
            requests=self.paths(REQUESTS),
            team=self.paths(ANNOTATORS),
        )

    def at(self, given: Inputs) -> "Sources":
        """With the key, runs and text of `given`."""
        roles = [(KEY, given.key), *((RUN, run) for run in given.runs), (TEXT, given.text)]
        roles += [(REQUESTS, path) for path in given.requests]
        roles += [(ANNOTATORS, path) for path in given.team]
        inputs = [Input(role, Path(path).resolve()) for role, path in roles if path]
        return self._replace(inputs=(*inputs, *(each for each in self.inputs if OPTION in each.role)))

    def paths(self, *roles: str) -> tuple[str, ...]:
        """Of the inputs in these roles, or of all."""
        return tuple(str(each.path) for each in self.inputs if each.role in roles or not roles)

    def hashed(self) -> "Sources":
        return self._replace(inputs=tuple(each._replace(sha256=content_hash(each)) for each in self.inputs))

    def missing(self) -> list[Input]:
        return [each for each in self.inputs if not _is_stored(each.path)]

    def changed_from(self, earlier: "Sources") -> list[Input]:
        """The inputs whose content is not what it was, as far as both were hashed."""
        before = {(each.role, each.sha256) for each in earlier.inputs}
        known = {role for role, sha256 in before if sha256}
        return [each for each in self.inputs if each.role in known and (each.role, each.sha256) not in before]

    def found_near(self, folders: Sequence[Path]) -> "Sources":
        """With each missing input replaced by one of the same name and content in one of these folders."""

        def found(lost: Input) -> Input:
            candidates = (lost._replace(path=path.resolve()) for path in _namesakes(lost.path, folders))
            return next((each for each in candidates if lost.sha256 and content_hash(each) == lost.sha256), lost)

        missing = self.missing()
        return self._replace(inputs=tuple(found(each) if each in missing else each for each in self.inputs))


def content_hash(given: Input) -> str | None:
    """Of the names and bytes of its files; for a single file, of its bytes alone. None if that cannot be had."""
    try:
        if given.role not in (KEY, RUN, REQUESTS, ANNOTATORS) and _is_large(given.path):
            return None
        source = open_source(given.path)
        if source.is_file:
            return hashlib.sha256(source.files[0].read()).hexdigest()
        lines = (f"{hashlib.sha256(file.read()).hexdigest()}  {'/'.join(file.parts)}\n" for file in source.files)
        return hashlib.sha256(os.fsencode("".join(lines))).hexdigest()
    except (OffkeyError, OSError):
        return None


def relative_path(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # It is on another drive.
        return path.as_posix()


def _is_stored(path: Path) -> bool:
    """Neither absent, nor out of reach, nor a pipe."""
    return os.path.isfile(path) or os.path.isdir(path)  # noqa: PTH112, PTH113  # Path's own raise if access is denied.


def _is_large(path: Path) -> bool:
    size = 0
    for each in path.rglob("*") if path.is_dir() else [path]:
        size += max(each.stat().st_size, 4096)
        if size > _MOST_TEXT_HASHED:
            return True
    return False


def _namesakes(path: Path, folders: Sequence[Path]) -> Iterator[Path]:
    for folder in folders:
        for length in range(1, len(path.parts)):
            if _is_stored(candidate := folder.joinpath(*path.parts[-length:])):
                yield candidate
