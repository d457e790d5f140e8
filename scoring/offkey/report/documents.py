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
CHARACTERS_PER_DOCUMENT = 100_000
DIFFERENCES_PER_DOCUMENT = 100
CHARACTERS_IN_ALL = 5_000_000
JUDGMENTS_IN_ALL = 60_000


class Excerpt(NamedTuple):
    name: str
    counts: Counts
    stretches: Sequence[Stretch]
    characters_left_out: int
    differences: Sheet[Judgment]
    differences_left_out: int


class Excerpts(NamedTuple):
    noun: str
    shown: Sequence[Excerpt]
    """Those with the most differences first."""
    in_all: int


def excerpts(
    run: ScoredRun, with_text: bool, verdict_of: Callable[[Judgment], str], share: float, progress: Progress
) -> Excerpts:
    """`share` is this run's part of the page."""
    shelves: defaultdict[str, list[Judgment]] = defaultdict(list)
    for judgment in run.judgments():
        shelves[judgment.document or judgment.unit].append(judgment)
    differences = {name: [each for each in judgments if each.differs] for name, judgments in shelves.items()}
    names = sorted(shelves, key=lambda name: -len(differences[name]))[:DOCUMENTS_PER_RUN]
    shown, characters, highlights = [], 0, 0
    for done, name in enumerate(names):
        if characters >= share * CHARACTERS_IN_ALL or highlights >= share * JUDGMENTS_IN_ALL:
            break
        progress(f"Highlighting {run.name}", done, len(names))
        text = (with_text and run.text(name)) or ""
        characters += min(len(text), CHARACTERS_PER_DOCUMENT)
        highlights += len(shelves[name])
        listed = differences[name][:DIFFERENCES_PER_DOCUMENT]
        headings = [Heading("Outcome", lambda each: each.outcome.value), *sides_headings(run, "The run has", with_text)]
        if any(map(verdict_of, listed)):
            headings.append(Heading("Verdict", verdict_of))
        shown.append(
            Excerpt(
                name,
                total(each.counts for each in shelves[name]),
                list(stretches(text[:CHARACTERS_PER_DOCUMENT], name, shelves[name], run.rules)),
                len(text[CHARACTERS_PER_DOCUMENT:]),
                Sheet("Differences", headings, listed),
                len(differences[name]) - len(listed),
            )
        )
    return Excerpts(run.rules.unit_noun if shelves.keys() <= set(run.units) else "document", shown, len(shelves))
