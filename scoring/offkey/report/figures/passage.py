"""A passage as a figure: the key's annotations above its words, and the run's below."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from offkey.model import Code, Judgment, OffkeyError, Outcome, ScoredRun
from offkey.model.annotation import main_spans
from offkey.model.notation import Arrow
from offkey.model.wording import quotation
from offkey.offsets.characters import runs_right_to_left
from offkey.offsets.sentences import Sentences
from offkey.report.figures.paper import COLOURS, GREY, SMALL, Drawing, shown, width_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LONGEST_PASSAGE, MOST_MARKS = 3_000, 400

_SIZE = 8.5
_CONTEXT = 90
_WORDS, _LANE, _GAP, _EDGE = 0.17, 0.135, 0.07, 0.04
"""In inches: the heights of a line of words and of a lane of tags, the space between lines, and the margin."""
_SIGNS = {"tp": "✓", "fn": "−", "fp": "+"}
_LINES = {"tp": "-", "fn": "--", "fp": ":"}
_LEGEND = "Key above, run below:  ✓ right   − missed   + wrong"
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")


class _Mark(NamedTuple):
    start: int
    end: int
    is_key: bool
    kind: str
    label: str
    head: int | None = None
    """For an arrow, which of `start` and `end` it points to."""


class _Placed(NamedTuple):
    mark: _Mark
    left: float
    right: float
    tag: str
    tag_left: float
    lane: int


def passage_round(run: ScoredRun, judgment: Judgment) -> tuple[int, int]:
    """The sentences that hold it, or as many of their words as are near."""
    text, notation = _text_of(run, judgment.document), run.rules.notation
    held = (each for each in (*judgment.key[:1], *judgment.run[:1]) if each.document == judgment.document)
    ends = (end for each in held for end in notation.ends(each) or [each] if end.label not in notation.heading_labels)
    spans = [span for each in ends for span in main_spans(notation.extent(each, text))]
    if not spans:
        raise OffkeyError("This judgment has no place in the text.")
    first, last = min(span.start for span in spans), max(span.end for span in spans)
    start, end = Sentences(text).around(first, last)
    if first - start > _CONTEXT:
        start = max(text.rfind(" ", start, first - _CONTEXT), first - 2 * _CONTEXT)
    if end - last > _CONTEXT:
        end = (
            blank
            if (blank := text.find(" ", last + _CONTEXT, min(end, last + 2 * _CONTEXT))) >= 0
            else min(end, last + 2 * _CONTEXT)
        )
    return start, end


def passage_figure(
    run: ScoredRun,
    document: str,
    judgments: Iterable[Judgment],
    stretch: tuple[int, int],
    chosen: Judgment | None = None,
) -> Drawing:
    """Only the `chosen` judgment has arrows for its linked properties."""
    start, end = stretch
    text = _BLANK.sub(" ", _text_of(run, document)[:end]).rstrip()
    start, end = len(text) - len(text[start:].lstrip()), len(text)
    drawn = (mark for each in judgments for mark in _marks(run, document, each, range(start, end + 1), each is chosen))
    marks = {
        mark._replace(start=max(mark.start, start), end=min(mark.end, end))
        for mark in drawn
        if mark.start < end and start < mark.end
    }
    if end - start > LONGEST_PASSAGE or len(marks) > MOST_MARKS:
        message = f"A passage holds at most {LONGEST_PASSAGE:,} characters and {MOST_MARKS} marks. Select less."
        raise OffkeyError(message, code=Code.LIMIT)
    in_order = sorted(marks, key=lambda mark: (mark.head is not None, mark.end - mark.start, mark[:5]))

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("none")
        axes, room = figure.add_axes((0, 0, 1, 1)), figure.get_figwidth() - 2 * _EDGE
        is_backwards, top = runs_right_to_left(text[start:]), _EDGE
        for line in _lines(text, start, room):
            placed = list(_placed(in_order, text, line, room))
            above, below = (
                1 + max((each.lane for each in placed if each.mark.is_key == side), default=-1)
                for side in (True, False)
            )
            middle = top + above * _LANE + _WORDS / 2
            axes.text(
                0,
                middle + 0.04,
                _closed(text[line.start : line.stop]).rstrip(),
                size=_SIZE,
                ha="right" if is_backwards else "left",
            )
            for each in placed:
                _draw_mark(axes, each, middle, line, is_backwards)
            top = middle + _WORDS / 2 + below * _LANE + _GAP
        axes.text(room / 2, top + 0.09, _LEGEND, size=SMALL, color=GREY, ha="center")
        figure.set_figheight(height := top + 0.15)
        axes.set(xlim=(room + _EDGE, -_EDGE) if is_backwards else (-_EDGE, room + _EDGE), ylim=(height, 0))
        axes.set_axis_off()

    return Drawing(f"A passage of {document}", draw)


def _text_of(run: ScoredRun, document: str) -> str:
    if (text := run.text(document)) is None:
        raise OffkeyError(f"No text was found for {document}. Give the texts with --text.")
    return text


def _marks(run: ScoredRun, document: str, judgment: Judgment, shown_part: range, is_chosen: bool) -> Iterator[_Mark]:
    notation = run.rules.notation
    sides = ((True, judgment.key), (False, judgment.run)) if judgment.differs or judgment.outcome is Outcome.TP else ()
    for is_key, annotation in ((side, each) for side, held in sides for each in held if each.document == document):
        mark = _Mark(0, 0, is_key, "tp" if not judgment.differs else "fn" if is_key else "fp", "")
        has_highlight = notation.has_highlight(annotation)
        for span in main_spans(notation.extent(annotation, run.text(document))) if has_highlight else ():
            yield mark._replace(start=span.start, end=span.end, label=shown(notation.tag(annotation, span, run)))
        for arrow in notation.arrows(annotation, run) if is_chosen or not has_highlight else ():
            yield _arrow_mark(mark, arrow, shown_part, run.text(document) or "")


def _arrow_mark(mark: _Mark, arrow: Arrow, shown_part: range, text: str) -> _Mark:
    """From the middle of one end to the middle of the other. An end outside the passage is named at the one inside."""
    label, source, target = arrow
    tail, head = ((span.start + span.end) // 2 for span in (source, target))
    if tail in shown_part and head in shown_part:
        return mark._replace(start=min(tail, head), end=max(tail, head), label=shown(label), head=head)
    inside, outside = (source, target) if tail in shown_part else (target, source)
    far = quotation(text[outside.start : outside.end], 20)
    told = f"{label} {far}" if inside is source else f"{far} {label}"
    return mark._replace(start=inside.start, end=inside.end, label=shown(told))


def _closed(words: str) -> str:
    return re.sub(" +", " ", words)


def _lines(text: str, start: int, room: float) -> Iterator[range]:
    stop = start
    for word in re.compile(r"\S+ *").finditer(text, start):
        is_whole = width_of(word[0].rstrip(), _SIZE) <= room
        for end in [word.end()] if is_whole else range(word.start() + 1, word.end() + 1):
            if stop > start and width_of(_closed(text[start:end]).rstrip(), _SIZE) > room:
                yield range(start, stop)
                start = stop
            stop = end
    yield range(start, stop)


def _placed(marks: Sequence[_Mark], text: str, line: range, room: float) -> Iterator[_Placed]:
    """Each in the lane nearest the words where both its line and its tag have room."""
    taken: dict[tuple[bool, int], list[tuple[float, float]]] = {}
    for mark in marks:
        if mark.start < line.stop and line.start < mark.end + (mark.head is not None):
            left = width_of(_closed(text[line.start : max(mark.start, line.start)]), _SIZE)
            right = width_of(_closed(text[line.start : min(mark.end, line.stop)]).rstrip(), _SIZE)
            tag = f"{_SIGNS[mark.kind]}{mark.label}" if mark.start in line else ""
            wide = width_of(tag, SMALL)
            tag_left = max(min(left if mark.head is None else (left + right - wide) / 2, room - wide), 0)
            low, high, lane = min(left, tag_left), max(right, tag_left + wide) + 0.03, 0
            while any(low < end and start < high for start, end in taken.get((mark.is_key, lane), ())):
                lane += 1
            taken.setdefault((mark.is_key, lane), []).append((low, high))
            yield _Placed(mark, left, right, tag, tag_left, lane)


def _draw_mark(axes: Axes, placed: _Placed, middle: float, line: range, is_backwards: bool) -> None:
    mark, left, right = placed[:3]
    way, colour = -1 if mark.is_key else 1, COLOURS[mark.kind]
    edge = middle + way * _WORDS / 2
    y = edge + way * (placed.lane * _LANE + (0.01 if mark.head is None else 0.035))
    axes.plot([left, right], [y, y], color=colour, linestyle=_LINES[mark.kind], linewidth=0.9)
    for x, offset in ((left, mark.start), (right, mark.end)):
        if offset in line or (mark.head is None and offset == line.stop):
            tip = y - way * 0.03 if mark.head is None else edge - way * 0.01
            axes.plot([x, x], [y, tip], color=colour, linewidth=0.5, alpha=1 if mark.head is None else 0.6, zorder=1)
            if offset == mark.head:
                axes.plot([x], [tip], color=colour, marker="v" if mark.is_key else "^", markersize=2.2)
    baseline = y - 0.025 if mark.is_key else y + 0.09
    ground = {"facecolor": "white", "edgecolor": "none", "pad": 0}
    axes.text(
        placed.tag_left,
        baseline,
        placed.tag,
        size=SMALL,
        color=colour,
        ha="right" if is_backwards else "left",
        bbox=ground,
    )
