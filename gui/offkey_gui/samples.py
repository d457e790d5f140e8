"""The bundled samples: each folder of offkey_resources/samples, described by its sample.json."""

import json
from pathlib import Path
from typing import NamedTuple

from offkey.campaigns.registry import CAMPAIGNS
from offkey.model import Inputs
from offkey_resources import SAMPLES

DEFAULT = "anafora"


class Sample(NamedTuple):
    title: str
    about: str
    inputs: Inputs


def samples() -> dict[str, Sample]:
    files = sorted(SAMPLES.glob("*/sample.json"), key=lambda file: (file.parent.name != DEFAULT, file.parent.name))
    return {file.parent.name: _sample(file) for file in files}


def every_sample() -> dict[str, Sample]:
    """Also the project of several annotators, which has no key to score against."""
    about = "Three people disagree. Measure how much, and settle it into one gold."
    project = Inputs(team=(str(SAMPLES / "annotators/export.json"),))
    return {**samples(), "annotators": Sample("Three annotators, no key (Label Studio)", about, project)}


def _sample(file: Path) -> Sample:
    """Paths in the description, those among its options too, are relative to its folder."""
    description = json.loads(file.read_bytes())

    def located(name: str) -> str:
        return str(file.parent / name)

    paths = {option.name for option in CAMPAIGNS[description["task"]].options if option.kind == "path"}
    options = {
        name: located(value) if name in paths else value for name, value in description.get("options", {}).items()
    }
    key, runs = located(description["key"]), tuple(map(located, description["runs"]))
    text = located(description["text"]) if "text" in description else None
    return Sample(
        description["title"],
        description["about"],
        Inputs(key, runs, text, description["task"], description.get("measure"), options=options),
    )
