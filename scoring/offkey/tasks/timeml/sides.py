"""Finding and reading the TimeML files of a key or a run."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

from offkey.files.source import Source, SourceFile
from offkey.files.xml import line_of
from offkey.model import Annotation, OffkeyError, Problem, Progress, Severity, Side
from offkey.model.problem import OUR_READING
from offkey.offsets.alignment import text_difference
from offkey.tasks.document_files import KeyNames, domain_of, known_start, read_documents
from offkey.tasks.timeml import FORMAT, ROOT
from offkey.tasks.timeml.markup import Markup, read_markup
from offkey.tasks.timeml.placing import Frame
from offkey.tasks.timeml.read import frame_of, read_content

TEXTS_DIFFER = f"Its tags are moved onto the key's words, so {OUR_READING}: the official scorer gives none."


class Layout(NamedTuple):
    source: Source
    files: Mapping[str, SourceFile]
    frames: Mapping[str, Frame]
    """Each document's text as this side has it."""


def read_side(
    source: Source,
    key: Side | None,
    key_frame: Callable[[str, Markup], Frame | None],
    progress: Progress,
    is_key: bool = False,
) -> Side:
    """`key_frame` gives the text that a run's spans are to count into."""
    files, problems = _find_files(source, key)
    frames = {}

    def read(name: str, file: SourceFile) -> list[Annotation]:
        markup = read_markup(file)
        frames[name], frame = frame_of(markup), key_frame(name, markup)
        content = read_content(markup, name, frame)
        if frame:
            texts = frame.text[frame.body.start : frame.body.end], markup.text_of(markup.body)
            problems.extend(text_difference(*texts, file.label, name, TEXTS_DIFFER, line_of(markup.body) or 1))
        problems.extend(content.problems)
        return list(content.elements)

    units = read_documents(source.name, files, read, problems, progress, key, is_key)
    return Side(source.name, units, problems, source.label, FORMAT, layout=Layout(source, files, frames))


def _find_files(source: Source, key: Side | None) -> tuple[dict[str, SourceFile], list[Problem]]:
    """Each document's file, at any depth. Namesakes in the key are told apart by their folders."""
    if key and key.layout.source.is_file and source.is_file:
        return dict.fromkeys(key.layout.files, source.only_file()), []
    found = [file for file in source.files if source.is_file or file.suffix == ".tml" or ROOT.search(file.sample)]
    if not found:
        raise OffkeyError("It holds no TimeML file.", source.label)
    uses, known = Counter(map(_stem, found)), key and KeyNames(key.layout.files)
    files: dict[str, SourceFile] = {}
    problems = []
    for file in found:
        name = (known and known_start(_stem(file), known.by_last_part)) or _stem(file)
        domain = domain_of(name, file)
        if known:
            name = known.name_for(name, [domain])
        elif uses[name] > 1 and domain:
            name = f"{domain}/{name}"
        if files.setdefault(name, file) is not file:
            message = f"It is skipped, as {'/'.join(files[name].parts)} holds the same document."
            problems.append(Problem(Severity.ERROR, message, file.label, document=name))
    return files, problems


def _stem(file: SourceFile) -> str:
    """Names such as APW19980807.0261 hold dots of their own."""
    return file.stem if file.suffix[1:].isalpha() else file.name
