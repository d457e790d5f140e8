"""Source texts that are concatenated <DOC> elements, given with --text or lying beside the key."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from offkey.files.source import Source
from offkey.files.texts import TextFinder, neighbours
from offkey.formats.muc.kinds import holds_documents, kind_of
from offkey.formats.muc.sgml import tagged_documents, with_plain_line_ends
from offkey.model import Document, OffkeyError
from offkey.model.schemes.muc import Kind


class Collected:
    def __init__(self, given: Source | None, key: Source, encoding: str | None) -> None:
        self._by_name = TextFinder(given)
        near = neighbours(key, encoding) if key.is_file else key.files
        named = (file for file in near if "text" in file.name.lower() or file.suffix in (".sgml", ".sgm"))
        self._files = [file for file in (given.files if given else named) if holds_documents(file.sample)]

    def document(self, name: str) -> Document:
        if self._files:
            return Document(name, lambda: self.texts.get(name), self._files[0].label)
        return self._by_name.document(name)

    @cached_property
    def texts(self) -> Mapping[str, str]:
        texts: dict[str, str] = {}
        for file in self._files:
            content = with_plain_line_ends(file.text())
            kind = Kind.CO if kind_of(content) is Kind.CO else Kind.NE
            with suppress(OffkeyError):
                for document in tagged_documents(content, kind, file.label, []):
                    texts.setdefault(document.name, document.text)
        return texts
