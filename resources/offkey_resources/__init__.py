"""Samples, icons and templates that ship with offkey."""

from pathlib import Path

FOLDER = Path(__file__).parent
SAMPLES = FOLDER / "samples"


def icon_source(name: str) -> str:
    return (FOLDER / "icons" / f"{name}.svg").read_text(encoding="utf-8")


def manual_folder() -> Path:
    """With README.md and docs. A wheel has them inside this package, and a checkout at its top."""
    return FOLDER / "manual" if (FOLDER / "manual").is_dir() else FOLDER.parents[1]
