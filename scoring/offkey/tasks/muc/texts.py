"""The source texts: concatenated <DOC> elements given with --text or lying beside the key, or a file for each."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from offkey.files.source import Source, SourceFile, file_at
from offkey.files.texts import TextFinder
from offkey.model import Document, OffkeyError
from offkey.tasks.muc.kinds import Kind, holds_documents, kind_of
from offkey.tasks.muc.sgml import tagged_documents, with_plain_line_ends


class Texts:
    def __init__(self, given: Source | None, beside: Source) -> None:
        self._by_name = TextFinder([given])
        files = given.files if given else [file for file in _neighbours(beside) if _is_named_as_texts(file.name)]
        self._collections = [file for file in files if holds_documents(file.sample)]

    def document(self, name: str) -> Document:
        if self._collections:
            return Document(name, lambda: self.collected.get(name), self._collections[0].label)
        return self._by_name.document(name)

    @cached_property
    def collected(self) -> Mapping[str, str]:
        texts: dict[str, str] = {}
        for file in self._collections:
            content = with_plain_line_ends(file.text())
            kind = Kind.CO if kind_of(content) is Kind.CO else Kind.NE
            with suppress(OffkeyError):
                for document in tagged_documents(content, kind, file.label, []):
                    texts.setdefault(document.name, document.text)
        return texts


def _is_named_as_texts(name: str) -> bool:
    return "text" in name.lower() or name.lower().endswith((".sgml", ".sgm"))


def _neighbours(source: Source) -> Iterator[SourceFile]:
    if not (source.is_file and source.path):
        yield from source.files
        return
    try:
        paths = sorted(Path(source.path).parent.iterdir())
        yield from (file_at(path, source.files[0].encoding) for path in paths if path.is_file())
    except OSError:
        return
