"""`offkey as muc`: the MUC scorer's one argument, and its score report."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from offkey.campaigns.muc.corpus import read_corpus
from offkey.campaigns.muc.report import score_report
from offkey.campaigns.muc.rules import SlotRules
from offkey.corpus.request import Request
from offkey.files.output import refuse_overwriting, write_file
from offkey.files.source import open_source
from offkey.formats.muc.config import Configuration
from offkey.model import OffkeyError, ScoredRun, Severity


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="offkey as muc", description="Write the MUC scorer's score report to the configuration's :score_file."
    )
    parser.add_argument("config", metavar="CONFIG", help="its paths are taken from the working folder")
    configuration = Configuration(parser.parse_args(arguments).config, search_upwards=False)
    key, response, target = (_required(configuration, f"{name}_file") for name in ("key", "response", "score"))
    inputs = [configuration.path, key, response, configuration.file("slot_file"), configuration.file("map_file")]
    refuse_overwriting(target, inputs)

    first, second = (replace(open_source(path), format="muc") for path in (key, response))
    request = Request(first, [second], None, {"intended_rules": False, "realign": False})
    reading = read_corpus(request, configuration)
    rules = reading.rules
    if not isinstance(rules, SlotRules):
        raise OffkeyError("The MUC scorer has no report for coreference. Use offkey score.", configuration.path)
    assert reading.key
    side = reading.runs[0]
    units = list(rules.scored_units(reading.key, side))
    problems = [*reading.key.problems, *side.problems]
    for problem in problems:
        print("".join(filter(str.isprintable, f"{problem.severity}: {problem}")), file=sys.stderr)
    if any(problem.severity is Severity.ERROR for problem in problems):
        raise OffkeyError("No report is written, because of the errors above. offkey score gives what can be scored.")
    run = ScoredRun(reading.key, side, rules, rules.measures[0], units, reading.documents)
    write_file(target, score_report(run, rules.settings, configuration.path))
    return 0


def _required(configuration: Configuration, option: str) -> Path:
    path = configuration.file(option)
    if path is None:
        raise OffkeyError(f"It gives no :{option}.", configuration.path)
    return path
