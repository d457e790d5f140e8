"""Where offkey keeps what is its own. None of it may hold source text."""

import os
from pathlib import Path
from typing import Literal


def user_folder(kind: Literal["config", "cache", "data"]) -> Path:
    """The platform's usual place, or a folder under OFFKEY_HOME if that is set. It may not exist yet."""
    if home := os.environ.get("OFFKEY_HOME"):
        return Path(home) / kind
    from platformdirs import PlatformDirs

    folders = PlatformDirs("offkey", appauthor=False)
    return {"config": folders.user_config_path, "cache": folders.user_cache_path, "data": folders.user_data_path}[kind]
