"""What should be said of a model's own output."""

from collections.abc import Iterator

from offkey.model import Code, Problem, ScoredRun
from offkey.model.grounding import Finding
from offkey.model.wording import counted, listed


def model_remarks(run: ScoredRun) -> Iterator[Problem]:
    side = run.side
    if side.findings:
        counts = [_counted(finding, number) for finding, number in side.findings.items()]
        yield Code.GROUNDED.problem(f"In placing the run's strings: {listed(counts, len(Finding))}.", side.path)
    if pieces := getattr(side.reader, "word_pieces", 0):
        message = (
            f"Pieces of words are scored as written: {counted(pieces, 'span')}. "
            'A pipeline gives those with aggregation_strategy "simple" or "none"; "first" gives whole words.'
        )
        yield Code.ALIGNED.problem(message, side.path)


def _counted(finding: Finding, number: int) -> str:
    if finding in (Finding.TRUNCATED, Finding.UNREADABLE):
        return counted(number, f"{finding} reply")
    return counted(number, finding) if finding in (Finding.REPEAT, Finding.FURTHER) else f"{number:,} {finding}"
