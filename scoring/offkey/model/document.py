"""A source text."""

from collections.abc import Callable
from functools import cached_property


class Document:
    def __init__(
        self, name: str, text: str | Callable[[], str | None] | None = None, file: str = "", is_slow: bool = False
    ) -> None:
        """`text` may be a function, which is called when the text is first needed."""
        self.name = name
        self.file = file
        self.is_slow = is_slow
        """Whether loading the text can take long enough to belong in the background."""
        self._text = text

    @property
    def has_text(self) -> bool:
        """Whether a text was found, without loading it."""
        return self._text is not None

    @property
    def is_loaded(self) -> bool:
        return "text" in vars(self)

    @cached_property
    def text(self) -> str | None:
        """Exactly as decoded: never trimmed, normalised or given other line ends."""
        return self._text() if callable(self._text) else self._text
