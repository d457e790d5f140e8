"""A source text."""

from collections.abc import Callable
from functools import cached_property

from offkey.model.problem import OffkeyError


class Document:
    def __init__(
        self, name: str, text: str | Callable[[], str | None] | None = None, file: str = "", is_slow: bool = False
    ) -> None:
        """`text` may be a function, which is called when the text is first needed."""
        self.name = name
        self.file = file
        self.is_slow = is_slow
        """Whether loading the text can take long enough to belong in the background."""
        self.error: OffkeyError | None = None
        """Why the text could not be loaded, once that has been tried."""
        self._text = text

    @property
    def has_text(self) -> bool:
        """Whether a text was found, without loading it."""
        return self._text is not None

    @property
    def is_loaded(self) -> bool:
        return "text" in vars(self)

    def unloaded(self) -> "Document":
        return Document(self.name, self._text, self.file, self.is_slow)

    @cached_property
    def text(self) -> str | None:
        """Exactly as decoded: never trimmed, normalised or given other line ends."""
        try:
            return self._text() if callable(self._text) else self._text
        except OffkeyError as error:
            self.error = error
            return None

    def needed_text(self) -> str | None:
        """For where a score depends on the text, so that one which cannot be read must not pass for none."""
        if self.text is None and self.error:
            raise self.error
        return self.text
