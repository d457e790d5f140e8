"""A project folder, in which each document has a file by each of its annotators."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from offkey.corpus.request import NothingShared, Request
from offkey.corpus.team import parts_of, picked
from offkey.files.source import Source, SourceFile
from offkey.formats.anafora.layout import find_documents, name_parts, name_pattern
from offkey.model import Code, OffkeyError, Options, Problem
from offkey.model.wording import counted, listed

_ADJUDICATION = "-adjudication"


class Project(NamedTuple):
    work: Mapping[str, Mapping[tuple[str, ...], SourceFile]]
    """Each annotator's file for each document."""
    problems: list[Problem]


def read_project(source: Source, options: Options, only: str = "") -> Project:
    """`only` names the one annotator who is wanted, so that no other's file is opened."""
    work: defaultdict[str, dict[tuple[str, ...], SourceFile]] = defaultdict(dict)
    left_out: defaultdict[str, list[str]] = defaultdict(list)
    for document in find_documents(source, name_pattern(options["xml_name_regex"])):
        for file in document.files:
            parts = name_parts(document.name, file)
            if parts is None:
                left_out["not named DOCUMENT.SCHEMA.ANNOTATOR.completed.xml"].append(file.name)
            elif parts["annotator"] == "preannotation":
                left_out["preannotation"].append(file.name)
            elif parts["state"].lower() == "inprogress" and not options.get("include_unfinished"):
                left_out["in progress"].append(file.name)
            elif only and parts["annotator"] not in (only, only.removesuffix(_ADJUDICATION)):
                continue
            elif not file.sample.strip():
                left_out["empty"].append(file.name)
            else:
                name = parts["annotator"] + _ADJUDICATION * parts["schema"].lower().endswith(_ADJUDICATION)
                # Annotators may each have a folder of their own, which is no part of a document's name.
                place = (*(folder for folder in document.folders if folder != parts["annotator"]), document.name)
                if (other := work[name].setdefault(place, file)) is not file:
                    states = [each.name.lower().endswith(".inprogress.xml") for each in (file, other)]
                    if states[0] != states[1]:
                        work[name][place] = other if states[0] else file
                        continue
                    message = f"{name} also has {other.name} for this document. Choose a schema with --xml-name-regex."
                    raise OffkeyError(message, file.label)
    problems = [
        Code.LEFT_OUT.problem(f"Left out as {why}: {counted(len(names), 'file')} ({listed(names, 2)}).", source.label)
        for why, names in left_out.items()
    ]
    return Project(dict(sorted(work.items())), problems)


def annotators_in(source: Source, options: Options) -> tuple[Sequence[str], Sequence[Problem]]:
    project = read_project(source, options)
    return list(project.work), project.problems


def with_everyone_apart(request: Request) -> tuple[Request, Sequence[Problem]]:
    """The request with a run for each annotator."""
    sources, wanted, problems = request.runs, request.options["annotators"], list[Problem]()
    whole = sources[0]
    if len(sources) == 1:
        work, problems = read_project(whole, request.options)
        sources = [_only(whole, name, own.values()) for name, own in work.items()]
        sources = sources if len(sources) > 1 else parts_of(whole, [whole.format])
    named = {each.name: each for each in sources}
    runs = [named[name] for name in picked(list(named), wanted, whole.label if len(request.runs) == 1 else "")]
    if settled := [
        each.name for each in runs if not wanted and (each.name == "gold" or each.name.endswith(_ADJUDICATION))
    ]:
        message = (
            f"Counted as annotators, though they may be adjudicated work: {listed(settled)}. --annotators chooses."
        )
        problems.append(Code.LEFT_OUT.problem(message, whole.label))
    return request._replace(runs=runs, options={**request.options, "annotators": ()}), problems


def _only(source: Source, name: str, files: Iterable[SourceFile]) -> Source:
    own = set(files)
    return replace(source, name=name, files=[file for file in source.files if file in own or file.suffix != ".xml"])


def with_annotators_chosen(request: Request) -> Request:
    """The request with the key and the run cut down to two annotators' files, for the documents that both did."""
    names = request.options["annotators"]
    if not names:
        return request
    if len(names) != 2 or request.key is None or len(request.runs) != 1:
        raise OffkeyError("--annotators takes two names, and needs a key and one run. Both may be the same folder.")
    sources = request.key, request.runs[0]
    chosen = []
    for name, source in zip(names, sources, strict=True):
        work = read_project(source, request.options, name).work
        if name not in work:
            known = listed(list(read_project(source, request.options).work), 20) or "none"
            raise OffkeyError(f"It has no finished file by {name}. Its annotators: {known}.", source.label)
        chosen.append(work[name])
    shared = chosen[0].keys() & chosen[1].keys()
    if not shared:
        raise NothingShared(f"{names[0]} and {names[1]} have no document in common.", sources[0].label)
    sides = []
    for name, source, files in zip(names, sources, chosen, strict=True):
        sides.append(_only(source, name, (files[document] for document in shared)))
    return request._replace(key=sides[0], runs=sides[1:])
