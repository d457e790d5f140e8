"""What the timeline shows, and which stretch of time suits it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from offkey.model import Judgment, ScoredRun, Span
from offkey.model.annotation import parts_of
from offkey.model.timeline import DAY, Bar, HasTimeline, Interval, common_parts, moment_text
from offkey.offsets.overlaps import any_overlap
from offkey.offsets.snippets import quoted

ENDLESS = 10**40
"""Stands for an open end."""

_YEAR = 365 * DAY


class Row(NamedTuple):
    judgment: Judgment
    label: str
    """Which of the judgment's rows this is, if it has several."""
    key: Sequence[Interval]
    run: Sequence[Interval]
    document_time: Interval | None

    @property
    def shared(self) -> list[Interval]:
        return common_parts(self.key, self.run)

    def name(self, text: str | None) -> str:
        return self.label or _words(self.judgment, text)

    def touches(self, span: Span) -> bool:
        return any_overlap([span], _spans(self.judgment))

    def in_words(self) -> str:
        sides = (("Key", self.key), ("Run", self.run))
        lines = [f"{side}: {'; '.join(map(_interval_text, bars[:4]))}" for side, bars in sides if bars]
        return "\n".join(filter(None, [self.label, *lines]))


def rows_of(run: ScoredRun, judgments: Iterable[Judgment]) -> Iterator[Row]:
    if not isinstance(rules := run.rules, HasTimeline):
        return
    for judgment in judgments:
        bars = rules.bars(judgment)
        for label in dict.fromkeys(bar.label for bar in bars):
            own = [bar for bar in bars if bar.label == label]
            keys, runs = ([_closed(bar) for bar in own if bar.side == side] for side in ("key", "run"))
            yield Row(judgment, label, keys, runs, rules.document_time(judgment))


def fitting(rows: Sequence[Row]) -> tuple[float, float]:
    """Every end of the bars, and the document time too unless the bars would then be too small to compare."""
    ends = [end for row in rows for bar in (*row.key, *row.run) for end in bar if abs(end) < ENDLESS]
    times = [end for row in rows for end in row.document_time or ()]
    first, last = min(ends or times or [0]), max(ends or times or [0])
    if first == last:
        first, last = first - _YEAR, last + _YEAR
    earliest, latest = min([first, *times]), max([last, *times])
    if latest - earliest <= 12 * (last - first):
        first, last = earliest, latest
    # Far enough from today, a float cannot tell one minute from the next.
    margin = max((last - first) * 0.15, abs(first) * 1e-12, 20)
    return first - margin, last + margin


def _closed(bar: Bar) -> Interval:
    return Interval(-ENDLESS if bar.start is None else bar.start, ENDLESS if bar.end is None else bar.end)


def _interval_text(interval: Interval) -> str:
    if max(map(abs, interval)) < ENDLESS:
        return str(interval)
    return " to ".join("open" if abs(end) == ENDLESS else moment_text(end) for end in interval)


def _spans(judgment: Judgment) -> list[Span]:
    return [span for each in (*judgment.key, *judgment.run) for part in parts_of(each) for span in part.spans]


def _words(judgment: Judgment, text: str | None) -> str:
    """An expression's top annotation may be one word of it, so its parts are quoted too where they stand close."""
    spans = [span for part in parts_of(judgment.first) for span in part.spans]
    start, end = min((span.start for span in spans), default=0), max((span.end for span in spans), default=0)
    if text and 0 <= start < end <= min(start + 60, len(text)):
        return " ".join(text[start:end].split())
    return quoted(judgment.first, text).strip("“”") or judgment.label
