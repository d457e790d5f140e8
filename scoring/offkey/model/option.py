"""A campaign's settings, declared once for the command line, the settings form and the signature."""

import math
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

from offkey.model.problem import OffkeyError

Options: TypeAlias = Mapping[str, Any]

_INITIALS = frozenset({"xml", "dct"})


class Option(NamedTuple):
    name: str
    """As a keyword argument: `temporal_closure`."""
    kind: Literal["flag", "text", "texts", "choice", "integer", "number", "path"]
    help: str
    default: Any = None
    choices: tuple[str, ...] = ()

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def title(self) -> str:
        words = " ".join(word.upper() if word in _INITIALS else word for word in self.name.split("_"))
        return words[0].upper() + words[1:]

    def parse(self, given: Any) -> Any:
        """The value for what was typed or passed; None stands for the default. Every value is fit for JSON."""
        if given is None or (isinstance(given, str) and not given):
            given = self.default
        if self.kind == "flag":
            return bool(given)
        if self.kind == "texts":
            return _texts(given)
        if given is None:
            return None
        if self.kind == "choice":
            return self._choice(str(given))
        if self.kind in ("integer", "number"):
            return self._number(given)
        if self.kind == "path" and not isinstance(given, str | os.PathLike):
            # A file of names may be given as the names themselves, or by their numbers.
            return tuple(map(str, map(given.get, sorted(given, key=int)) if isinstance(given, Mapping) else given))
        return os.fspath(given) if self.kind == "path" else str(given)

    def _choice(self, given: str) -> str:
        for choice in self.choices:
            if choice.casefold() == given.strip().casefold():
                return choice
        raise OffkeyError(f"{self.flag} takes one of {', '.join(self.choices)}, not “{given}”.")

    def _number(self, given: Any) -> float:
        try:
            number = int(str(given)) if self.kind == "integer" else float(given)
        except (TypeError, ValueError):
            number = math.nan
        if number != number:
            wanted = "a whole number" if self.kind == "integer" else "a number, written with a decimal point"
            raise OffkeyError(f"{self.flag} takes {wanted}, not “{given}”.")
        return number


def _texts(given: str | Mapping[str, str] | Iterable[str] | None) -> tuple[str, ...]:
    """One string is split at commas, a list is taken as it is, and a mapping becomes `name=value` items."""
    if isinstance(given, Mapping):
        return tuple(f"{name}={value}" for name, value in given.items())
    parts = given.split(",") if isinstance(given, str) else given or ()
    return tuple(filter(None, (str(part).strip() for part in parts)))
