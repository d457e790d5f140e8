"""Which files of a source make up a key or a run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from offkey.files.source import Source, SourceFile, bare_name, open_source
from offkey.formats.muc.kinds import holds_documents, is_archive, kind_of, name_words
from offkey.model import Code, OffkeyError, Problem
from offkey.model.schemes.muc import Kind
from offkey.model.wording import listed

RESPONSE, TRACE = "response", "trace"

_ROLES = (TRACE, RESPONSE)
_STORAGE = re.compile(r"(?i)\.(?:txt|log|out|sgml?|tpl)$")


@dataclass(eq=False)
class Bundle:
    """The files of one key or one run, which are read as if they were concatenated."""

    name: str
    source: Source
    files: Sequence[SourceFile]
    problems: list[Problem] = field(default_factory=list)

    @property
    def label(self) -> str:
        return self.files[0].label if len(self.files) == 1 else self.source.label

    @cached_property
    def contents(self) -> dict[SourceFile, str]:
        return {file: file.text() for file in self.files}

    @cached_property
    def kind(self) -> Kind | None:
        kinds = set(filter(None, map(kind_of, self.contents.values())))
        if Kind.ST in kinds:
            kinds.discard(Kind.TE)
        if len(kinds) > 1:
            raise OffkeyError(f"It holds files of {listed(sorted(kinds))}. Choose those of one task.", self.label)
        return kinds.pop() if kinds else None

    @property
    def named_kind(self) -> Kind | None:
        return FileName.of(self.files[0]).kind


class FileName(NamedTuple):
    """What the name of a submitted file says. Order and separators are free."""

    file: SourceFile
    role: str
    """`response`, `trace` or nothing."""
    kind: Kind | None
    words: Sequence[str]
    """The rest, in small letters: the site, and the label of an optional run."""

    @classmethod
    def of(cls, file: SourceFile) -> "FileName":
        name = _STORAGE.sub("", file.name)
        # A site's name may hold either word, so one that stands alone, and the later, is preferred.
        words = [word.lower().removesuffix("s") for word in name_words(name)]
        roles = [word for word in reversed(words) if word in _ROLES] or [
            each for each in _ROLES if each in name.lower()
        ]
        role = roles[0] if roles else ""
        rest = name_words(" ".join(re.split(f"(?i){role}s?(?!.*{role})", name)) if role else name)
        # So may it hold a task's, as “Acme-Co” does, and then the capitals decide.
        tasks = [word for word in rest if word in tuple(Kind)] or [word for word in rest if word.upper() in tuple(Kind)]
        kind = Kind(tasks[0].upper()) if len(set(tasks)) == 1 else None
        return cls(file, role, kind, [word.lower() for word in rest if word not in tasks])


def holds_annotations(file: SourceFile) -> bool:
    return bool(kind_of(file.sample)) or holds_documents(file.sample)


def packages(source: Source) -> list[Source]:
    """The source, and each archive that lies in it if it is a folder."""
    inner = [file for file in source.files if is_archive(file.label) and file.content is None and not source.is_file]
    loose = Source(source.name, source.path, [file for file in source.files if file not in inner], source.is_file)
    return [loose, *(open_source(file.label, encoding=file.encoding) for file in inner)]


def key_bundle(source: Source, wanted: Kind | None) -> Bundle:
    """A folder may hold the keys of all four tasks."""
    named = [file for file in source.files if "key" in file.name.lower() and holds_annotations(file)]
    return _whole(source, [file for file in named if _is_for(file, wanted)] or named or source.files)


def _is_for(file: SourceFile, kind: Kind | None) -> bool:
    return kind is None or (FileName.of(file).kind or kind_of(file.sample) or kind) is kind


def run_bundles(source: Source) -> list[Bundle]:
    """Each response of a submission is a run. The files of any other folder are the parts of one run."""
    found = [] if source.is_file else [(each, FileName.of(file)) for each in packages(source) for file in each.files]
    named = sorted(((name, each) for each, name in found if name.role == RESPONSE), key=lambda pair: _rank(pair[0]))
    responses = [Bundle(bare_name(name.file.name), package, [name.file]) for name, package in named]
    if len(responses) == 1:
        responses[0].name = source.name
    return responses or [_whole(source, source.files)]


def _rank(name: FileName) -> tuple[bool, int]:
    """The basic run comes first: the one that is labelled so, or else the one with no label."""
    return "basic" not in name.words, len(name.words)


def _whole(source: Source, files: Sequence[SourceFile]) -> Bundle:
    if source.path is None:
        raise OffkeyError("MUC keys and responses are read from files. Give a path.", source.label)
    chosen = [file for file in files if source.is_file or (holds_annotations(file) and FileName.of(file).role != TRACE)]
    if not chosen:
        raise OffkeyError("It holds no MUC key or response: no file with <DOC> elements or templates.", source.label)
    bundle = Bundle(source.name, source, chosen)
    if passed_over := [file.name for file in files if file not in chosen]:
        message = f"Not read, for having neither <DOC> elements nor templates: {listed(passed_over, 20)}."
        bundle.problems.append(Code.OTHER_FILES.problem(message, source.label))
    return bundle
