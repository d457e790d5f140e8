"""`offkey view`."""

from pathlib import Path
from typing import Any

import click

from offkey.cli.options import input_options, inputs_from
from offkey.cli.printing import DONE, report
from offkey.files.output import refuse_overwriting
from offkey.model import Inputs, OffkeyError
from offkey_gui.display import load_qt, why_no_window

screenshot_option = click.option(
    "--screenshot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save a picture of the window and exit. This needs no display.",
)
document_option = click.option("--document", metavar="NAME", help="Start at this document.")


@click.command("view")
@click.argument("paths", metavar="[KEY|REVIEW] [RUN]...", nargs=-1)
@document_option
@screenshot_option
@input_options
def command(paths: tuple[str, ...], document: str | None, screenshot: Path | None, **given: Any) -> int:
    """Open runs beside a key, in the window.

    A run given alone is shown in its text, without scores. A review opens with its own key and runs, and any
    further runs given after it.
    """
    inputs = inputs_from(paths[0], paths[1:], given) if paths else None
    if not screenshot and (reason := why_no_window()):
        raise OffkeyError(f"{reason} Use `offkey score` for the numbers, or --screenshot FILE for a picture.")
    return show(inputs, document, screenshot)


def show(inputs: Inputs | None, document: str | None, screenshot: Path | None) -> int:
    load_qt(offscreen=bool(screenshot))
    from offkey_gui.application import run_window, save_picture

    if screenshot is None:
        run_window(inputs, document)
        return DONE
    if inputs:
        refuse_overwriting(screenshot, inputs.paths)
    evaluation = save_picture(inputs, screenshot, document)
    return report(evaluation.problems if evaluation else ())
