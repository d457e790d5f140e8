"""The bundled samples, as command lines."""

import shutil
from pathlib import Path

from offkey.campaigns.registry import CAMPAIGNS
from offkey_gui.samples import samples
from offkey_resources import SAMPLES

NAMES = list(samples())


def flags(inputs):
    """All but the key and the runs. The task is left to be recognised, unless two tasks read the same files."""
    words = ["--text", inputs.text] if inputs.text else []
    words += ["--task", inputs.task] if inputs.task == "intervals" else []
    words += ["--measure", inputs.measure] if inputs.measure else []
    for option in CAMPAIGNS[inputs.task].options:
        value = inputs.options.get(option.name)
        if value is not None:
            words += (
                [option.flag] if value is True else [option.flag, ",".join(value) if isinstance(value, list) else value]
            )
    return words


def arguments(inputs):
    """The key, the first run and the flags."""
    return [inputs.key, inputs.runs[0], *flags(inputs)]


def copy_of(name, folder):
    """A sample's Inputs, in a copy that a test may change. All are copied, since some share their texts."""
    shutil.copytree(SAMPLES, folder)

    def moved(value):
        is_path = isinstance(value, str) and Path(value).is_relative_to(SAMPLES)
        return str(folder / Path(value).relative_to(SAMPLES)) if is_path else value

    inputs = samples()[name].inputs
    options = {option: moved(value) for option, value in inputs.options.items()}
    return inputs._replace(
        key=moved(inputs.key), runs=tuple(map(moved, inputs.runs)), text=moved(inputs.text), options=options
    )


def files_in(path):
    path = Path(path)
    return sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
