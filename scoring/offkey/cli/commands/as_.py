"""`offkey as`."""

import importlib

import click

from offkey.model import OffkeyError
from offkey.tasks.registry import all_tasks

_TOOLS = {tool: module for task in all_tasks().values() for tool, module in task.tools.items()}


@click.command(
    "as",
    context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False},
    epilog=f"TOOL is one of: {', '.join(_TOOLS)}.",
)
@click.argument("tool")
@click.argument("arguments", metavar="ARGS...", nargs=-1, type=click.UNPROCESSED)
def command(tool: str, arguments: tuple[str, ...]) -> int:
    """Stand in for an old scorer, with its arguments and its output."""
    modules = {name.lower(): module for name, module in _TOOLS.items()}
    name = tool.lower().removesuffix(".pl").removesuffix(".py")
    if name not in modules:
        raise OffkeyError(f"There is no stand-in for “{tool}”. Choose one of {', '.join(_TOOLS)}.")
    try:
        status: int = importlib.import_module(modules[name]).main(arguments)
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 0
    return status
