"""Reading one key or run, whatever its format."""

from collections import defaultdict

from offkey.files.source import Source, SourceFile
from offkey.model import OffkeyError
from offkey.model.wording import counted, listed
from offkey.tasks.spans.brat import read_brat
from offkey.tasks.spans.conll import read_conll
from offkey.tasks.spans.content import Content
from offkey.tasks.spans.formats import Format, identify
from offkey.tasks.spans.json_values import json_values
from offkey.tasks.spans.memory import read_data, read_items
from offkey.tasks.spans.pubtator import read_pubtator
from offkey.tasks.spans.tables import read_table_file
from offkey.tasks.task import Request

_TABLE_ENDINGS = (".tsv", ".csv", ".tab", ".xlsx")


def read_side(source: Source, request: Request, is_key: bool) -> Content:
    content = Content(source, Format.MEMORY, is_key) if source.path is None else _with_files_chosen(source, is_key)
    if content.format is Format.MEMORY:
        read_data(content, source.data, request.options)
    elif content.format is Format.BRAT:
        read_brat(content, request.progress)
    elif content.format is Format.CONLL:
        read_conll(content, request.progress)
    else:
        for done, file in enumerate(content.files):
            request.progress(f"Reading {source.name}", done, len(content.files))
            _read_file(content, file, request)
    _treat_unopened_entities(content, request.options["strict_tags"])
    return content


def _read_file(content: Content, file: SourceFile, request: Request) -> None:
    if content.format is Format.PUBTATOR:
        read_pubtator(content, file)
    elif content.format is Format.JSON:
        values = [(each.line, each.value) for each in json_values(content, file, file.text())]
        read_items(content, values, file.label, request.options)
    else:
        read_table_file(content, file, request.options, has_rivals=not content.is_key and len(request.runs) > 1)


def _with_files_chosen(source: Source, is_key: bool) -> Content:
    """A folder's files of annotations must be of one format. Its other .txt files are the texts."""
    if source.is_file:
        return Content(source, identify(source.only_file())[0], is_key, source.files)
    if standoff := [file for file in source.files if file.suffix == ".ann"]:
        return Content(source, Format.BRAT, is_key, standoff)
    kinds: defaultdict[Format, list[SourceFile]] = defaultdict(list)
    others = []
    for file in source.files:
        kind, certainty = identify(file)
        if certainty >= 0.5 or file.suffix in _TABLE_ENDINGS:
            kinds[kind].append(file)
        elif file.suffix != ".txt":
            others.append(file.name)
    if len(kinds) != 1:
        mixed = listed([f"{files[0].name} is {kind}" for kind, files in kinds.items()])
        message = f"It holds several formats: {mixed}. Choose one file." if kinds else "It holds no files of spans."
        raise OffkeyError(message, source.label)
    ((kind, files),) = kinds.items()
    content = Content(source, kind, is_key, files)
    if others:
        content.warn(f"Not read, since the format is not {kind}: {listed(others)}.", source.label)
    return content


def _treat_unopened_entities(content: Content, is_strict: bool) -> None:
    sentences = content.sentences
    unopened = [(each, first) for each in sentences for first, _, _, is_opened in each.chunks if not is_opened]
    # In IOB1 nearly every entity opens with I, and that is no fault.
    if not unopened or not (is_strict or len(unopened) * 2 < sum(len(sentence.chunks) for sentence in sentences)):
        return
    effect = "--strict-tags drops them" if is_strict else "They count, as in conlleval; --strict-tags would drop them"
    sentence, first = unopened[0]
    message = f"An I- tag opens {counted(len(unopened), 'entity')}, first here. {effect}."
    content.note(message, sentence.file, sentence.line + first * (content.source.path is not None))
    for sentence in sentences if is_strict else ():
        sentence.chunks[:] = [chunk for chunk in sentence.chunks if chunk[-1]]
