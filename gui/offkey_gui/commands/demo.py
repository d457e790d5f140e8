"""`offkey demo`."""

import sys
from pathlib import Path

import click

from offkey.campaigns.loading import load
from offkey.cli.printing import print_line, print_sheet
from offkey.cli.score_output import print_scores
from offkey_gui.commands.view import document_option, screenshot_option, show
from offkey_gui.display import why_no_window
from offkey_gui.samples import DEFAULT, every_sample


@click.command("demo")
@click.argument("name", type=click.Choice(list(every_sample()), case_sensitive=False), default=DEFAULT)
@document_option
@screenshot_option
def command(name: str, document: str | None, screenshot: Path | None) -> int:
    """Open the window on a bundled sample."""
    inputs = every_sample()[name].inputs
    reason = None if screenshot else why_no_window()
    if reason is None:
        return show(inputs, document, screenshot)
    if inputs.team:
        from offkey.analysis.agreement.measuring import measure_agreement
        from offkey.analysis.agreement.tables import summary_sheet

        print_sheet(summary_sheet(measure_agreement(inputs)))
    for run in () if inputs.team else load(inputs).runs:
        print_scores(run)
        print_line()
    picture = Path(f"offkey-demo{'' if name == DEFAULT else '-' + name}.png")
    status = show(inputs, document, picture)
    print(f"{reason} A picture of the window is in {picture.resolve()}", file=sys.stderr)
    return status
