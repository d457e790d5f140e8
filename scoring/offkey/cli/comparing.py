"""What `offkey compare` and `offkey report` share."""

from collections.abc import Mapping
from math import isnan
from typing import Any

import click

from offkey.analysis.runs.comparison import Comparison, ensembles_named
from offkey.analysis.runs.ranking import DEFAULT_TEST, Test
from offkey.cli.options import Command
from offkey.model import Evaluation, OffkeyError, Progress

_MOST_SHUFFLES = 10_000_000


def comparison_options(command: Command) -> Command:
    """The command passes them on to `comparison_from` as keywords."""
    options = [
        click.option(
            "--ensemble",
            metavar="K",
            multiple=True,
            help="Also rank what at least K of the runs say. K is a number, any, all or majority. May be repeated.",
        ),
        click.option("--statistic", metavar="SCORE", help="Rank and test by this score, such as recall, or MUC's err."),
        click.option(
            "--alpha",
            type=click.FloatRange(0, 1, min_open=True, max_open=True),
            default=DEFAULT_TEST.alpha,
            metavar="P",
            help=f"Runs differ when the corrected p is at most this. Default: {DEFAULT_TEST.alpha}.",
        ),
        click.option(
            "--shuffles",
            type=click.IntRange(1, _MOST_SHUFFLES),
            default=DEFAULT_TEST.shuffles,
            metavar="N",
            help=f"For each test, when there are too many documents to try all. Default: {DEFAULT_TEST.shuffles}.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def comparison_from(evaluation: Evaluation, given: Mapping[str, Any], progress: Progress) -> Comparison:
    if given["ensemble"] and len(evaluation.runs) < 2:
        raise OffkeyError("An ensemble needs two runs or more.")
    if isnan(given["alpha"]):
        raise OffkeyError("--alpha takes a number between 0 and 1.")
    ensembles = ensembles_named(evaluation.runs, given["ensemble"], progress)
    return Comparison(evaluation.runs, ensembles, Test(given["statistic"], given["alpha"], given["shuffles"]), progress)
