"""What is remembered between starts: looks, and the paths of recent work. Never any source text."""

import contextlib
import json
from typing import Any, TypeVar

from offkey.files.folders import user_folder
from offkey.files.output import write_file
from offkey.model import OffkeyError

Setting = TypeVar("Setting")


class Preferences:
    def __init__(self, keep_changes: bool = True) -> None:
        self._file = user_folder("config") / "preferences.json"
        self.keep_changes = keep_changes
        try:
            self._values: dict[str, Any] = dict(json.loads(self._file.read_bytes()))
        except (OSError, ValueError, TypeError):
            self._values = {}

    def get(self, name: str, default: Setting) -> Setting:
        value = self._values.get(name)
        return value if isinstance(value, type(default)) else default

    def set(self, name: str, value: object) -> None:
        self._values[name] = value
        if self.keep_changes:
            # A home folder that cannot be written to is no reason to stop working.
            with contextlib.suppress(OffkeyError):
                write_file(self._file, json.dumps(self._values, indent=1))
