"""Reading files as the Java programs do."""

from offkey.files.source import file_at
from offkey.files.text import split_lines


def raw_lines(path: str) -> list[str]:
    """UTF-8, with a byte-order mark left on the first line."""
    return split_lines(file_at(path).read().decode(errors="replace"))
