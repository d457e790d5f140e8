"""Finding and reading the TimeML files of a key or a run."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from offkey.files.source import Source, SourceFile
from offkey.files.xml import line_of
from offkey.model import Annotation, OffkeyError, Problem, Progress, Severity, Side
from offkey.offsets.alignment import text_difference
from offkey.tasks.timeml import FORMAT, ROOT
from offkey.tasks.timeml.markup import Markup, read_markup
from offkey.tasks.timeml.placing import Frame
from offkey.tasks.timeml.read import frame_of, read_content

TEXTS_DIFFER = "Its tags are moved onto the key's words, so the score is our reading: the official scorer gives none."


class Layout(NamedTuple):
    source: Source
    files: Mapping[str, SourceFile]
    frames: Mapping[str, Frame]
    """Each document's text as this side has it."""


def read_side(
    source: Source,
    known: Collection[str] | None,
    key_frame: Callable[[str, Markup], Frame | None],
    progress: Progress,
    *,
    is_key: bool = False,
    is_pair: bool = False,
) -> Side:
    """`known` are the key's documents, and `key_frame` gives the text that a run's spans are to count into."""
    files, problems = find_files(source, known or ())
    if is_pair and known:
        files = dict.fromkeys(known, source.only_file())
    units: dict[str, Sequence[Annotation]] = {}
    frames = {}
    for done, (name, file) in enumerate(files.items()):
        progress(f"Reading {source.name}", done, len(files))
        try:
            markup = read_markup(file)
        except OffkeyError as error:
            effect = "is skipped" if is_key else "is scored as if the run had found nothing in it"
            problems.append(error.with_consequence(f"The document {effect}.", name))
            units.update({} if is_key else {name: []})
            continue
        frames[name], key = frame_of(markup), key_frame(name, markup)
        content = read_content(markup, name, key)
        units[name] = list(content.elements)
        if key:
            texts = key.text[key.body.start : key.body.end], markup.text_of(markup.body)
            problems += text_difference(*texts, file.label, name, TEXTS_DIFFER, line_of(markup.body) or 1)
        problems += content.problems
    return Side(source.name, units, problems, source.label, FORMAT, layout=Layout(source, files, frames))


def is_timeml(file: SourceFile) -> bool:
    return file.suffix == ".tml" or bool(ROOT.search(file.sample))


def find_files(source: Source, known: Collection[str] = ()) -> tuple[dict[str, SourceFile], list[Problem]]:
    """Each document's file, at any depth. Namesakes in the key are told apart by their folders."""
    found = [file for file in source.files if source.is_file or is_timeml(file)]
    if not found:
        raise OffkeyError("It holds no TimeML file.", source.label)
    uses = Counter(map(_stem, found))
    files: dict[str, SourceFile] = {}
    problems = []
    for file in found:
        name, in_full = _stem(file), "/".join(filter(None, [domain_of(file), _stem(file)]))
        if known:
            name = in_full if in_full in known else _known_name(name, known)
        elif uses[name] > 1:
            name = in_full
        if files.setdefault(name, file) is not file:
            message = f"It is skipped, as {'/'.join(files[name].parts)} holds the same document."
            problems.append(Problem(Severity.ERROR, message, file.label, document=name))
    return files, problems


def domain_of(file: SourceFile) -> str:
    folders = file.parts[:-1]
    return "/".join(folders[:-1] if folders and file.name.startswith(f"{folders[-1]}.") else folders)


def _stem(file: SourceFile) -> str:
    """Names such as APW19980807.0261 hold dots of their own."""
    return file.stem if file.suffix[1:].isalpha() else file.name


def _known_name(stem: str, known: Collection[str]) -> str:
    """Systems add words to a name, as in `wsj_0006.tml.TE3input.tml`."""
    name = stem
    while name not in known and name.rpartition(".")[2][:1].isalpha():
        name = name.rpartition(".")[0]
    return name if name in known else stem
