"""The documents that a report shows for one run."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from offkey.analysis.runs.tables import sides_headings
from offkey.files.sheets import Heading, Sheet
from offkey.model import Counts, Judgment, Progress, ScoredRun, total
from offkey.report.highlights import Stretch, stretches

# These keep the page within what a browser opens readily. It says what they left out.
DOCUMENTS_PER_RUN = 200
CHARACTERS_IN_ALL = 5_000_000
JUDGMENTS_IN_ALL = 50_000


class Excerpt(NamedTuple):
    name: str
    counts: Counts
    stretches: Sequence[Stretch]
    characters_left_out: int
    differences: Sheet[Judgment]


class Excerpts(NamedTuple):
    noun: str
    shown: Sequence[Excerpt]
    """Those with the most differences first."""
    in_all: int


def excerpts(
    run: ScoredRun, with_text: bool, verdict_of: Callable[[Judgment], str], runs: int, progress: Progress
) -> Excerpts:
    """`runs` is how many share the page."""
    shelves: defaultdict[str, list[Judgment]] = defaultdict(list)
    for judgment in run.judgments():
        shelves[judgment.document or judgment.unit].append(judgment)
    differences = {name: [each for each in judgments if each.differs] for name, judgments in shelves.items()}
    names = sorted(shelves, key=lambda name: -len(differences[name]))[:DOCUMENTS_PER_RUN]
    shown, characters_left, judgments_left = [], CHARACTERS_IN_ALL // runs, JUDGMENTS_IN_ALL // runs
    for done, name in enumerate(names):
        progress(f"Highlighting {run.name}", done, len(names))
        text, judgments = (with_text and run.text(name)) or "", shelves[name]
        end = min(len(text), characters_left)
        if len(judgments) > judgments_left:
            end = min(end, max(sorted(each.position[1] for each in judgments)[judgments_left], 0))
        drawn = list(stretches(text[:end], name, judgments, run))
        sheet = _differences_sheet(run, differences[name], with_text, verdict_of)
        shown.append(Excerpt(name, total(each.counts for each in judgments), drawn, len(text) - end, sheet))
        characters_left -= end
        judgments_left -= len(judgments)
        if min(characters_left, judgments_left) <= 0:
            break
    return Excerpts(run.rules.unit_noun if shelves.keys() <= set(run.units) else "document", shown, len(shelves))


def _differences_sheet(
    run: ScoredRun, differences: Sequence[Judgment], with_text: bool, verdict_of: Callable[[Judgment], str]
) -> Sheet[Judgment]:
    outcome: Heading[Judgment] = Heading("Outcome", lambda each: each.outcome.value)
    headings = [outcome, *sides_headings(run, "The run has", with_text)]
    if any(each.document not in ("", each.unit) for each in differences):
        headings.insert(0, Heading(run.rules.unit_noun.capitalize(), lambda each: each.unit))
    if any(map(verdict_of, differences)):
        headings.append(Heading("Verdict", verdict_of))
    return Sheet("Differences", headings, differences)
