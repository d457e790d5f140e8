"""Recent work, as paths and options."""

import os
from pathlib import Path
from typing import Any

from offkey.campaigns.registry import CAMPAIGNS
from offkey.model import Evaluation, Inputs
from offkey_gui.preferences import Preferences
from offkey_resources import SAMPLES

_KEPT = 6


def remember(preferences: Preferences, evaluation: Evaluation) -> None:
    inputs = evaluation.inputs
    is_on_disk = len(inputs.paths) == sum(each is not None for each in (inputs.key, *inputs.runs, inputs.text))
    if not is_on_disk or Path(inputs.paths[0]).is_relative_to(SAMPLES):
        return

    def absolute(path: Any) -> Any:
        if isinstance(path, tuple):
            # The names of tags, given from Python in place of their file.
            return path
        return None if path is None else os.path.normpath(Path(path).absolute())

    paths = {option.name for option in CAMPAIGNS[evaluation.task].options if option.kind == "path"}
    options = {name: absolute(value) if name in paths else value for name, value in evaluation.options.items()}
    stored = inputs._replace(
        key=absolute(inputs.key),
        runs=tuple(map(absolute, inputs.runs)),
        text=absolute(inputs.text),
        options={name: options[name] for name in inputs.options},
        run_formats={str(absolute(path)): name for path, name in inputs.run_formats.items()},
    )
    remember_inputs(preferences, evaluation.title, stored)


def remember_inputs(preferences: Preferences, title: str, inputs: Inputs) -> None:
    others = [each for each in recent(preferences) if each[1].paths != inputs.paths]
    kept = [(title, inputs), *others][:_KEPT]
    plain = (
        (name, each._replace(options=dict(each.options), run_formats=dict(each.run_formats))) for name, each in kept
    )
    preferences.set("recent", [{"title": name, **each._asdict()} for name, each in plain])


def recent(preferences: Preferences) -> list[tuple[str, Inputs]]:
    found = []
    for entry in preferences.get("recent", list[Any]()):
        try:
            inputs = Inputs(**{name: entry[name] for name in Inputs._fields if name in entry})
            found.append(
                (
                    str(entry["title"]),
                    inputs._replace(
                        runs=tuple(inputs.runs), documents=tuple(inputs.documents), team=tuple(inputs.team)
                    ),
                )
            )
        except (TypeError, KeyError):
            continue
    return found
