"""The `offkey` command: finds the subcommand, runs it, and turns its faults into a message and an exit status."""

import errno
import importlib
import io
import pkgutil
import sys
from collections.abc import Sequence
from typing import Any

import click

from offkey.cli.printing import DONE, FAILED, report
from offkey.model import Code, OffkeyError
from offkey.model.version import __version__

COMMANDS = "offkey.cli.commands"
INTERRUPTED = 130


class Commands(click.Group):
    """Imports a command only when it is used. A final `_` keeps a module's name clear of Python's keywords."""

    def __init__(self, packages: Sequence[str]) -> None:
        super().__init__(
            "offkey",
            help="See every hit and miss of an information extraction run in the text, with the official score.",
            context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
        )
        click.version_option(__version__, "--version", prog_name="offkey", message="%(prog)s %(version)s")(self)
        self._modules = {
            module.name.removesuffix("_"): f"{package}.{module.name}"
            for package in packages
            for module in pkgutil.iter_modules(importlib.import_module(package).__path__)
        }

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(self._modules[cmd_name]).command if cmd_name in self._modules else None


def run(arguments: Sequence[str], packages: Sequence[str] = (COMMANDS,)) -> int:
    """A command returns its exit status, or None when all went well."""
    _write_utf8()
    try:
        status = _main(Commands(packages), list(arguments))
        sys.stdout.flush()
    except OffkeyError as error:
        report([error.problem])
        return FAILED
    except click.ClickException as error:
        error.show()
        return FAILED
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except MemoryError:
        report([OffkeyError("There is not enough memory for this. Try a part of the corpus.", code=Code.LIMIT).problem])
        return FAILED
    except OSError as error:
        report([OffkeyError(f"{error.strerror or error}.", str(error.filename or "")).problem])
        return FAILED
    return status or DONE


def _main(commands: Commands, arguments: list[str]) -> Any:
    try:
        return commands.main(arguments, "offkey", standalone_mode=False)
    except click.NoSuchOption as error:
        from offkey.cli.options import add_installed_options

        if error.ctx is None:
            raise
        add_installed_options(error.ctx.command)
    return commands.main(arguments, "offkey", standalone_mode=False)


class _Pipe(io.FileIO):
    """A reader that has had enough, as `head` has, is no fault: the command goes on to its own exit status."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # Windows reports a closed pipe as EINVAL.
            if error.errno not in (errno.EPIPE, errno.EINVAL):
                raise
            return len(data)


def outlast_closed_pipes() -> None:
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) and not stream.isatty():
            pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
            setattr(sys, name, io.TextIOWrapper(pipe, "utf-8", line_buffering=name == "stderr"))


def _write_utf8() -> None:
    """Results are UTF-8 whatever the locale, since they hold users' text."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
