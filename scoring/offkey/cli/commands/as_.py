"""`offkey as`."""

from pathlib import PureWindowsPath
from pkgutil import resolve_name

import click

from offkey.campaigns.registry import CAMPAIGNS
from offkey.model import OffkeyError

_TOOLS = {tool: function for campaign in CAMPAIGNS.ours() for tool, function in campaign.tools.items()}


@click.command(
    "as",
    context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False},
    epilog=f"TOOL is one of: {', '.join(_TOOLS)}.",
)
@click.argument("tool")
@click.argument("arguments", metavar="ARGS...", nargs=-1, type=click.UNPROCESSED)
def command(tool: str, arguments: tuple[str, ...]) -> int:
    """Stand in for an old scorer, with its arguments and its output."""
    # The old command lines give a path, with either kind of slash.
    name = PureWindowsPath(tool).name.lower().removesuffix(".pl").removesuffix(".py")
    functions = {known.lower(): function for known, function in _TOOLS.items()}
    if name not in functions:
        functions = {
            known.lower(): function for each in CAMPAIGNS.installed() for known, function in each.tools.items()
        }
    if name not in functions:
        raise OffkeyError(f"There is no stand-in for “{tool}”. Choose one of {', '.join(_TOOLS)}.")
    try:
        status: int = resolve_name(functions[name])(arguments)
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 0
    return status
