"""Writing an input's annotations in another format, and saying what that could not hold."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from offkey.campaigns.loading import load, prepare, with_lone_input_placed
from offkey.campaigns.protecting import refuse_replacing
from offkey.campaigns.registry import CAMPAIGNS
from offkey.corpus.contents import Contents
from offkey.corpus.placing import changed
from offkey.corpus.request import Request
from offkey.corpus.spans import against_each_other, read_side
from offkey.corpus.spellings import unbroken
from offkey.files.output import write_copy
from offkey.files.source import Source, new_file
from offkey.formats.format import Entry, Reader
from offkey.formats.registry import FORMATS
from offkey.model import (
    Annotation,
    Code,
    Evaluation,
    Inputs,
    OffkeyError,
    Problem,
    Progress,
    Severity,
    Side,
    no_progress,
    rewrite,
)
from offkey.model.account import kinds_text
from offkey.model.grounding import is_unplaced
from offkey.model.schemes.structures import is_bare, layer_of
from offkey.model.wording import counted


def convert(inputs: Inputs, name: str, target: Path, progress: Progress = no_progress) -> tuple[str, list[Problem]]:
    """The input is in the key's place. Gives a sentence on what was written, and the problems."""
    _creator(name)
    evaluation = _opened(inputs, progress)
    refuse_replacing(target, evaluation)
    run = evaluation.runs[0]
    summary, problems = write_side(evaluation, run.side, run.units, name, target)
    return summary, [*evaluation.problems, *problems]


def write_side(
    evaluation: Evaluation, side: Side, units: Sequence[str], name: str, target: Path
) -> tuple[str, list[Problem]]:
    meant, lost = _entries(evaluation, side, units)
    if name == side.account.format and FORMATS[name].picks_files:
        originals = side.reader.originals
        meant = {
            unit: own._replace(original=originals.get(side.own_names.get(unit, unit))) for unit, own in meant.items()
        }
    return write_entries(meant, name, target, lost + Counter(side.account.kept) + Counter(side.account.unread))


def _creator(name: str) -> Callable[[Mapping[str, Entry], str], Mapping[str, str] | str]:
    kind = FORMATS[name]
    if kind.create is None:
        writable = ", ".join(each.name for each in FORMATS.every() if each.create)
        raise OffkeyError(f"{kind.title} cannot be written. Choose one of {writable}.")
    return kind.create


def write_entries(meant: Mapping[str, Entry], to: str, target: Path, lost: Counter[str]) -> tuple[str, list[Problem]]:
    """Reads the result back before it is saved. `lost` is what was left behind already."""
    kind = FORMATS[to]
    content = _creator(to)({name: _writable(entry) for name, entry in meant.items()}, target.suffix.lower())
    paths = {target.name: content} if isinstance(content, str) else content
    files = [new_file(*path.split("/"), content=text.encode(errors="replace")) for path, text in sorted(paths.items())]
    copy = Source(
        "the copy", Path(target.name), files, isinstance(content, str), format=kind.name, is_format_named=True
    )
    again, texts = _read_back(meant, copy)
    losses = Counter(loss for name, entry in meant.items() for loss in _losses(entry, again.units.get(name, ())))
    lost = lost + losses
    for name, entry in meant.items():
        lost["document's name"] += name in again.own_names or kind.name == "conll"
        lost["empty document"] += name not in again.units and not entry.annotations
        if entry.text and entry.text.text is not None and entry.text.text not in texts:
            lost["text's exact characters" if texts or kind.name == "conll" else "text"] += 1
    written = sum(map(len, again.units.values()))
    if not written and any(entry.annotations for entry in meant.values()):
        raise OffkeyError(f"Nothing was written, as none of its annotations can be. {kind.limits}".strip())
    write_copy(replace(copy, path=None), {}, target)
    problems = []
    if +lost:
        limits = kind.limits if any(what.endswith(" span") for what in losses) else ""
        message = f"Not carried over: {kinds_text(+lost, 30)}. {limits}".strip()
        problems.append(Code.NOT_CARRIED.problem(message, str(target)))
    return f"Wrote {counted(written, 'annotation')} in {counted(len(again.units), 'document')} to {target}.", problems


def _opened(inputs: Inputs, progress: Progress) -> Evaluation:
    inputs = with_lone_input_placed(inputs)
    if inputs.key is not None:
        if not inputs.options.get("layer"):
            raise OffkeyError("It holds both a key and a run. Say which to write, with --layer.", inputs.paths[0])
        inputs = inputs._replace(key=None, runs=(inputs.key,), key_format=None).with_run_format(inputs.key_format)
    _, request = prepare(inputs._replace(options={}))
    return load(
        inputs._replace(task=inputs.task or ("spans" if FORMATS[request.runs[0].format].holds_spans else None)),
        progress,
    )


def _entries(evaluation: Evaluation, side: Side, units: Sequence[str]) -> tuple[dict[str, Entry], Counter[str]]:
    """By document, with what has no place of its own in a document counted."""
    run, lost = evaluation.runs[0], Counter[str]()
    by_document: dict[str, list[Annotation]] = {unit: [] for unit in units if unit in evaluation.documents}
    for each in (each for unit in units for each in side.units.get(unit, ())):
        if is_unplaced(each):
            lost["string that is not in the text"] += 1
        elif each.document:
            by_document.setdefault(each.document, []).append(each)
    entries = {}
    for name, annotations in by_document.items():
        text = run.text(name)
        lost["supporting span"] += sum(span.role != each.spans[0].role for each in annotations for span in each.spans)
        entries[name] = Entry(
            changed(_with_mentions(annotations), partial(_plain, text, side)), text=evaluation.documents.get(name)
        )
    return entries, lost


def _with_mentions(annotations: Sequence[Annotation]) -> Sequence[Annotation]:
    """A bare mention becomes a span of its own, unless there is one in its place."""
    listed = set(annotations)
    bare = dict.fromkeys(end for each in annotations for _, end in each.links if is_bare(end) and end not in listed)
    if not bare:
        return annotations
    at = {each.spans: each for each in (*bare, *annotations) if each.spans}

    def relinked(each: Annotation) -> Annotation:
        return replace(
            each,
            fields=tuple((n, at[v.spans] if isinstance(v, Annotation) and v in bare else v) for n, v in each.fields),
        )

    return [
        *(each for each in bare if at[each.spans] is each),
        *(each if each.spans else relinked(each) for each in annotations),
    ]


def _plain(text: str | None, side: Side, annotation: Annotation) -> Annotation:
    main = tuple(span._replace(role="") for span in annotation.spans if span.role == annotation.spans[0].role)
    spans = unbroken(main, text) if side.account.format == "brat" else main
    words = " ".join(text[span.start : span.end] for span in spans) if text and spans else annotation.text
    fields = tuple(field for field in annotation.fields if field[0] not in side.reader.derived_fields)
    # Words that the file gives are its evidence of a fault in the offsets, so they stay as they are.
    return replace(
        annotation,
        spans=spans,
        fields=fields,
        text=annotation.text if annotation.text and spans == annotation.spans else words,
        written=None,
    )


def _writable(entry: Entry) -> Entry:
    """Without the spans that are reversed or outside the text, which no tag could stand for."""
    size = len(text) if entry.text and (text := entry.text.text) is not None else float("inf")
    results = rewrite(
        entry.annotations, lambda each: each if all(0 <= s.start < s.end <= size for s in each.spans) else None
    )
    return entry._replace(annotations=list(filter(None, results.values())))


def _read_back(meant: Mapping[str, Entry], copy: Source) -> tuple[Side, set[str | None]]:
    """As a run against what was meant, which pairs its documents and places its tokens; and the texts in it."""
    texts = {name: entry.text.text for name, entry in meant.items() if entry.text and entry.text.text is not None}
    options = {option.name: option.parse(None) for option in CAMPAIGNS["spans"].options}
    request = Request(
        Source("the original", None, (), format="anafora"), [copy], Source("text", None, (), data=texts), options
    )
    key = Contents(Reader(request.opening(request.sources[0])), meant, len(meant))
    try:
        contents = read_side(request, copy, key)
        again = against_each_other(request, key, [contents]).sides[1]
    except OffkeyError as error:
        raise OffkeyError(f"Nothing was written, as the copy could not be read back. {error}") from None
    if fault := next((each for each in again.problems if each.severity is Severity.ERROR), None):
        raise OffkeyError(f"Nothing was written, as the copy could not be read back. {fault}")
    if stray := next((name for name in again.units if name not in meant), None):
        raise OffkeyError(f"Nothing was written, as the copy would have a document “{stray}” that is not meant.")
    return again, {entry.text.text for entry in contents.entries.values() if entry.text} | {
        file.text() for file in copy.files if file.name.removesuffix(".txt") in meant
    }


def _losses(meant: Entry, read: Sequence[Annotation]) -> Iterator[str]:
    twins: dict[object, list[Annotation]] = {}
    for each in read:
        twins.setdefault((each.label, each.anchors, bool(each.spans)), []).append(each)
    for each in meant.annotations:
        alike = twins.get((each.label, each.anchors, bool(each.spans)))
        if not alike:
            yield f"{each.label} {layer_of(each).removesuffix('s') if each.spans or each.links else 'relation'}"
            continue
        twin = max(alike, key=lambda other: len(each.properties.items() & other.properties.items()))
        alike.remove(twin)
        yield from (f"property “{name}”" for name, _ in each.properties.items() - twin.properties.items())
        yield from (f"link “{name}”" for name, _ in each.links if not isinstance(twin.get(name), Annotation))
        if each.confidence != twin.confidence:
            yield "confidence"
    for stray in (each for own in twins.values() for each in own):
        message = f"Nothing was written, as the copy would have a {stray.label} at {stray.offsets} that is not meant."
        raise OffkeyError(message, document=stray.document)
