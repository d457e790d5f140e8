"""Finding the source texts of span files."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

from offkey.files.source import Source, file_at
from offkey.files.texts import TextFinder
from offkey.model import Document
from offkey.tasks.spans.content import Content
from offkey.tasks.spans.formats import Format, identify
from offkey.tasks.spans.sides import read_side
from offkey.tasks.task import Request

_TEXT_FOLDER = re.compile(r"(?i)te?xt|brat|doc|source|corpus|raw|notes")


class Texts:
    """Looks in --text, in the key, in the runs, and last beside them."""

    def __init__(self, request: Request, contents: Sequence[Content]) -> None:
        self._held = [content.texts for content in contents]
        given = request.text
        if given and given.is_file and identify(given.only_file())[0] in (Format.PUBTATOR, Format.JSON):
            self._held.insert(0, read_side(given, request, is_key=True).texts)
            given = None
        self._given = TextFinder([given])
        sources = [given] if given else [source for source in request.sources if source.path and not source.is_file]
        self._finder = TextFinder(sources)
        firsts = [list(islice(content.units, 20)) for content in contents]
        names = [name for own in firsts if not any(self.document(name).has_text for name in own) for name in own]
        if names and not given:
            sources += filter(None, (_beside(source, names, request.encoding) for source in request.sources))
            self._finder = TextFinder(sources)
        self._sources = sources

    def document(self, name: str) -> Document:
        if (given := self._given.document(name)).has_text:
            return given
        return next((texts[name] for texts in self._held if name in texts), None) or self._finder.document(name)

    def every(self, contents: Iterable[Content]) -> Mapping[str, Document]:
        """With those that no annotation mentions."""
        names = [name for content in contents for name in content.units]
        names += [name for texts in self._held for name in texts]
        for source in self._sources:
            names += map(str, source.data) if isinstance(source.data, Mapping) else ()
            names += [file.stem for file in source.files if file.suffix == ".txt"]
        return {name: self.document(name) for name in dict.fromkeys(names)}


def _beside(source: Source, names: Sequence[str], encoding: str | None) -> Source | None:
    """The folder that a file is in, or one in there with a name such as `txt`, if it has some of the texts."""
    if source.path is None:
        return None
    wanted = {name.rpartition("/")[2] + ".txt" for name in names}
    parent = source.path.parent
    neighbours = [path for path in _listing(parent) if _TEXT_FOLDER.search(path.name)]
    for folder in (parent, *sorted(neighbours, key=lambda path: "xt" not in path.name.lower())):
        texts = [path for path in _listing(folder) if path.suffix == ".txt" and path != source.path]
        if any(path.name in wanted for path in texts):
            return Source(folder.name, folder, [file_at(path, encoding) for path in texts if path.is_file()])
    return None


def _listing(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []
