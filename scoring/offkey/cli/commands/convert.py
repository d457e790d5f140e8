"""`offkey convert`."""

from pathlib import Path
from typing import Any

import click

from offkey.campaigns.converting import convert
from offkey.cli.options import input_options, inputs_from
from offkey.cli.printing import print_line, progress_line, report_briefly


@click.command("convert")
@click.argument("path")
@click.option(
    "--to", metavar="FORMAT", required=True, help="anafora, brat, conll, muc, pubtator, records, table or timeml."
)
@click.option(
    "-o", "--output", metavar="OUT", type=Path, required=True, help="A file, or for some formats a new folder."
)
@input_options
def command(path: str, to: str, output: Path, **given: Any) -> int:
    """Write a key or a run in another format, and list what that cannot hold."""
    with progress_line() as progress:
        summary, problems = convert(inputs_from(path, [], given), to, output, progress)
    print_line(summary)
    return report_briefly(problems, "check")
