"""Help that spells out the options of one campaign at a time."""

import click

from offkey.campaigns.registry import CAMPAIGNS
from offkey.model import Option


def show_help(context: click.Context, parameter: click.Parameter, is_asked: bool) -> None:
    if not is_asked:
        return
    formatter = context.make_formatter()
    context.command.format_help(context, formatter)
    if name := context.params.get("task"):
        task = CAMPAIGNS[name]
        with formatter.section(f"Options for {task.title}"):
            formatter.write_dl([_described(option) for option in task.options])
    else:
        with formatter.section("Each campaign's options, which `--task NAME --help` explains"):
            # Click would break a line at any hyphen, but not at a non-breaking one.
            flags = {task.name: " ".join(option.flag for option in task.options) for task in CAMPAIGNS.every()}
            formatter.write_dl([(name, own.replace("-", "\u2011")) for name, own in flags.items()])
    print(formatter.getvalue().replace("\u2011", "-"), end="")
    context.exit()


def _described(option: Option) -> tuple[str, str]:
    default = "" if option.default in (None, False, ()) else f" Default: {option.default}."
    value = "|".join(option.choices) or {"texts": "LIST", "flag": ""}.get(option.kind, option.kind.upper())
    return f"{option.flag} {value}".rstrip(), option.help + default
