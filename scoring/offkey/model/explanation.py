"""Words and tables about a judgment, free of markup, for any front end to show."""

from typing import NamedTuple, TypeAlias

from offkey.model.annotation import Annotation


class Mention(NamedTuple):
    """Words that lead to an annotation."""

    text: str
    annotation: Annotation


Phrase: TypeAlias = tuple[str | Mention, ...]


class Table(NamedTuple):
    header: tuple[str, ...]
    rows: tuple[tuple[Phrase, ...], ...]
    stressed: frozenset[int] = frozenset()
    """The rows that differ."""


class Explanation(NamedTuple):
    title: str = ""
    paragraphs: tuple[Phrase, ...] = ()
    table: Table | None = None
    related: tuple[Annotation, ...] = ()
    """Also lit in the text while the judgment is selected."""


def plain(phrase: Phrase) -> str:
    return "".join(piece if isinstance(piece, str) else piece.text for piece in phrase)
