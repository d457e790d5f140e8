"""Which files of a source make up a key or a run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from offkey.files.source import Source, SourceFile, bare_name, open_source
from offkey.model import OffkeyError, Problem, Severity
from offkey.model.wording import listed
from offkey.tasks.muc.kinds import Kind, holds_documents, is_archive, kind_of, kinds_named

RESPONSE, TRACE = "response", "trace"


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
        named = kinds_named(self.files[0].name)
        return named[0] if len(named) == 1 else None


def role_of(file: SourceFile) -> str:
    """`response`, `trace` or nothing, by its name."""
    return next((role for role in (TRACE, RESPONSE) if role in file.name.lower()), "")


def holds_annotations(file: SourceFile) -> bool:
    return bool(kind_of(file.sample)) or holds_documents(file.sample)


def packages(source: Source) -> list[Source]:
    """The source, and each archive that lies in it if it is a folder."""
    inner = [file for file in source.files if is_archive(file.label) and file.content is None and not source.is_file]
    loose = Source(source.name, source.path, [file for file in source.files if file not in inner], source.is_file)
    return [loose, *(open_source(file.label, encoding=file.encoding) for file in inner)]


def key_bundle(source: Source) -> Bundle:
    named = [file for file in source.files if "key" in file.name.lower() and holds_annotations(file)]
    return _whole(source, named or source.files)


def run_bundles(source: Source) -> list[Bundle]:
    """Each response of a submission is a run. The files of any other folder are the parts of one run."""
    responses = [] if source.is_file else list(_responses(source))
    if len(responses) == 1:
        responses[0].name = source.name
    return responses or [_whole(source, source.files)]


def _responses(source: Source) -> Iterator[Bundle]:
    for package in packages(source):
        for file in package.files:
            if role_of(file) == RESPONSE:
                yield Bundle(bare_name(file.name), package, [file])


def _whole(source: Source, files: Sequence[SourceFile]) -> Bundle:
    if source.path is None:
        raise OffkeyError("MUC keys and responses are read from files. Give a path.", source.label)
    chosen = [file for file in files if source.is_file or (holds_annotations(file) and role_of(file) != TRACE)]
    if not chosen:
        raise OffkeyError("It holds no MUC key or response: no file with <DOC> elements or templates.", source.label)
    bundle = Bundle(source.name, source, chosen)
    if passed_over := [file.name for file in files if file not in chosen]:
        message = f"Not read, for having neither <DOC> elements nor templates: {listed(passed_over, 20)}."
        bundle.problems.append(Problem(Severity.WARNING, message, source.label))
    return bundle
