"""Stand-ins for the window's commands, where only the scoring package is installed."""

import click

from offkey.library.evaluation import NO_WINDOW
from offkey.model import OffkeyError


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def refusal(arguments: tuple[str, ...]) -> None:
    """Open the window, which is not installed."""
    raise OffkeyError(NO_WINDOW)
