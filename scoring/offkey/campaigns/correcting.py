"""Writing a corrected copy of a key or a run, which is read back before it is put in its place."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path

from offkey.campaigns.converting import write_side
from offkey.campaigns.protecting import refuse_replacing
from offkey.campaigns.registry import CAMPAIGNS
from offkey.corpus.spellings import unbroken
from offkey.corpus.writing import edited_files
from offkey.files.output import write_copy
from offkey.files.source import Source, SourceFile, bare_name, without_compression
from offkey.formats.format import Documents, Files
from offkey.formats.registry import FORMATS
from offkey.model import Annotation, Edits, Evaluation, Inputs, Layer, OffkeyError, Problem, Severity, Side, rewrite
from offkey.model.annotation import parts_of
from offkey.model.schemes.spans import USUAL_PREFIX
from offkey.model.schemes.structures import is_bare, is_whole, layer_of, place_of
from offkey.model.wording import counted
from offkey.offsets.repair import Repair


def copy_name(side: Side) -> str:
    """A path to suggest, beside the original. An archive's copy is a folder."""
    path = Path(side.path)
    name = Path(without_compression(path.name))
    is_plain_file = path.is_file() and name.suffix.lower() not in (".zip", ".tar", ".tgz")
    return str(
        path.parent / (f"{name.stem}-corrected{name.suffix}" if is_plain_file else f"{bare_name(path.name)}-corrected")
    )


def inputs_with_copy(evaluation: Evaluation, repair: Repair, copy: Path) -> Inputs | None:
    """What opens the copy in place of its original, unless one file held several sides."""
    inputs = evaluation.inputs
    if len(inputs.runs) != len(evaluation.runs):
        return None
    if repair.role == "key":
        return inputs._replace(key=str(copy))
    runs = zip(inputs.runs, evaluation.runs, strict=True)
    paths = tuple(str(copy) if run.side is repair.side else given for given, run in runs)
    return inputs._replace(runs=paths, run_formats={**inputs.run_formats, str(copy): repair.side.account.format})


def write_corrected(evaluation: Evaluation, repair: Repair, target: Path) -> str:
    """Gives a sentence that says what was written."""
    refuse_replacing(target, evaluation)
    problems = write_edited(evaluation, repair.side, repair.edits, target)
    number = counted(len(repair.edits.replaced), "annotation")
    return " ".join([f"Wrote a copy of {repair.side.name} with {number} corrected.", *(p.message for p in problems)])


def write_edited(evaluation: Evaluation, side: Side, edits: Edits, target: Path) -> list[Problem]:
    """A copy of a side's files with the edits made, in its own format and convention, and all else kept.

    A tool's export is written anew instead, and the problems say what that left behind.
    """
    kind = FORMATS[side.account.format] if side.account.format in FORMATS.names() else None
    if kind and kind.picks_files and kind.create:
        units: dict[str, list[Annotation]] = {name: [] for name in side.units}
        for each in _meant(side, edits):
            units.setdefault(each.document, []).append(each)
        return write_side(evaluation, replace(side, units=units), list(units), kind.name, target)[1]
    changed = edited_files(side, edits, evaluation.documents)
    if changed:
        try:
            again = _read_back(evaluation, side, changed)
        except OffkeyError as error:
            raise OffkeyError(f"Nothing was written, as the copy could not be read back. {error}") from None
        _refuse_differences(_meant(side, edits), list(again.annotations()), side, evaluation.documents)
    write_copy(side.reader.source, changed, target)
    return []


def _read_back(evaluation: Evaluation, side: Side, changed: Files) -> Side:
    def copy_of(source: Source) -> Source:
        if source.path != side.reader.source.path or set(source.files).isdisjoint(side.reader.files):
            return source
        files = {file.parts: file for file in source.files}
        for file, content in changed.items():
            files[file.parts] = SourceFile(file.parts, f"the copy of {'/'.join(file.parts)}", file.encoding, content)
        return replace(source, files=[files[parts] for parts in sorted(files)])

    request, is_key = evaluation.request, side.reader.opening.is_key
    runs = [source for source in request.runs if source.path == side.reader.source.path and not is_key] or request.runs
    key = request.key and copy_of(request.key)
    reading = CAMPAIGNS[evaluation.task].read(request._replace(key=key, runs=list(map(copy_of, runs[:1]))))
    again = reading.key if reading.key and is_key else reading.runs[0]
    errors = [[each for each in own.problems if each.severity is Severity.ERROR] for own in (side, again)]
    if len(errors[1]) > len(errors[0]):
        known = {each.message for each in errors[0]}
        raise OffkeyError(str(next((each for each in errors[1] if each.message not in known), errors[1][0])))
    return again


def _is_built_on_spans(side: Side) -> bool:
    """Whether what has no spans in it is a relation, an event, an attribute, a concept link or a chain."""
    return side.reader.opening.format.campaign in ("spans", "coreference")


def _meant(side: Side, edits: Edits) -> list[Annotation]:
    new = filter(None, [*edits.replaced.values(), *(each for _, each in edits.added)])
    brought = (part for each in new for _, target in each.links for part in parts_of(target))
    before = [*side.annotations(), *(each for _, each in edits.added), *brought]
    listed = {*side.annotations(), *(each for _, each in edits.added)}
    after = rewrite(before, lambda each: edits.replaced.get(each, each))
    return [
        each
        for old, each in after.items()
        if each
        and side.reader.is_written(each)
        and (old in listed or not is_bare(each))
        and (not _is_built_on_spans(side) or is_whole(each))
    ]


def _refuse_differences(
    meant: Sequence[Annotation], read: Sequence[Annotation], side: Side, documents: Documents
) -> None:
    def claim(annotation: Annotation) -> Hashable:
        if annotation.written == ():
            return annotation.document, annotation.label
        if annotation.links and not annotation.spans and _is_built_on_spans(side):
            layer, ends = layer_of(annotation), (end for _, end in annotation.links if is_whole(end))
            places = [(unbroken(place_of(end), text_of(end)), "" if is_bare(end) else end.label) for end in ends]
            # A concept link is read with its mention's label.
            label = "" if layer is Layer.LINKS else annotation.label
            return annotation.document, label, *(places if layer is Layer.RELATIONS else sorted(places))
        if annotation.links and not side.reader.is_plain(annotation):
            return annotation.document, annotation.label, *((name, target.anchors) for name, target in annotation.links)
        return (
            annotation.document,
            annotation.label,
            unbroken(annotation.spans, text_of(annotation) if annotation.spans[1:] else None),
        )

    def text_of(annotation: Annotation) -> str | None:
        return documents[annotation.document].text if annotation.document in documents else None

    def stated(annotation: Annotation) -> frozenset[tuple[str, str]]:
        own = (item for item in annotation.properties.items() if item[0] not in side.reader.derived_fields)
        return frozenset((name, value.replace(USUAL_PREFIX, "")) for name, value in own)

    twins: defaultdict[Hashable, dict[frozenset[tuple[str, str]], None]] = defaultdict(dict)
    for each in read:
        twins[claim(each)][stated(each)] = None
    for each in meant:
        alike, said = twins[claim(each)], stated(each)
        lacking = frozenset() if said in alike else min((said - other for other in alike), key=len, default=None)
        if lacking is None or lacking:
            what = f"{min(lacking)[0]} of the “{each.label}”" if lacking else f"“{each.label}”"
            limits = FORMATS[side.account.format].limits
            place = f" at {each.offsets}" if each.offsets else ""
            message = f"Nothing was written, as the copy would not hold the {what}{place}."
            raise OffkeyError(message if lacking else f"{message} {limits}".strip(), document=each.document)
    if strays := twins.keys() - set(map(claim, meant)):
        stray = next(each for each in read if claim(each) in strays)
        message = f"Nothing was written, as the copy would have a “{stray.label}” at {stray.offsets} that is not meant."
        raise OffkeyError(message, document=stray.document)
