"""What all figures share: their style, their sizes, and the files that they are saved as."""

from __future__ import annotations

import html
import io
import re
import threading
import warnings
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from offkey.files.output import harmless
from offkey.model import Code, OffkeyError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

KINDS = {".pdf": "PDF", ".svg": "SVG drawing", ".png": "PNG picture"}
COLUMN = 8.0
"""In centimetres. Journals' columns are from 7.7 to 8.9 wide."""
MOST_ROWS = 400

SIZE, SMALL = 7, 6
"""Of type, in points."""
LINE = 1.3 * SIZE / 72
"""In inches, as are all lengths that Matplotlib is given."""
INK, GREY, RULE = "#000000", "#555555", "#cccccc"
COLOURS = {"fn": "#005a8f", "fp": "#c9650a", "tp": "#00684a"}
FILLS = {"fn": COLOURS["fn"], "fp": "#f0a45a", "tp": "#e6f4ef"}
"""Dark, middling and pale, so that they differ in grey."""

_DOTS_PER_INCH = 300
_MOST_PIXELS = 60_000_000
_FONTS = ("Noto Sans", "Noto Sans CJK SC", "Noto Sans Devanagari", "Noto Sans Thai", "Microsoft YaHei", "Malgun Gothic")
_FONTS_TOO = ("Nirmala UI", "PingFang SC", "Hiragino Sans", "Arial Unicode MS", "Droid Sans Fallback")
_STYLE: dict[Any, Any] = {
    "font.size": SIZE,
    "axes.titlesize": SIZE,
    "axes.linewidth": 0.5,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "grid.color": RULE,
    "grid.linewidth": 0.4,
    "hatch.linewidth": 0.5,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "lines.linewidth": 1,
    "lines.markersize": 4,
    "xtick.major.width": 0.5,
    "ytick.major.width": 0.5,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    # Users' text stays text, and stays text in the file too.
    "text.parse_math": False,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "svg.hashsalt": "offkey",
}
_UNDATED: dict[str, dict[str, Any]] = {
    ".pdf": {"CreationDate": None},
    ".svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    ".png": {},
}
# Matplotlib's settings are the process's own.
_drawing = threading.Lock()


class Drawing(NamedTuple):
    title: str
    draw: Callable[[Figure], object]
    """It is given a figure of the width that was asked for, and sets the height."""
    caption: str = ""


class Printed(NamedTuple):
    content: bytes
    width: float
    height: float
    lacks_letters: bool

    def summary(self, asked: float) -> str:
        sentences = [f"It is {self.width:.1f} by {self.height:.1f} cm."]
        if self.width > asked + 0.05:
            sentences.append("Any narrower, it could not be read.")
        if self.lacks_letters:
            sentences.append("No font here has some of its letters, so they are boxes. An SVG keeps them as text.")
        return " ".join(sentences)


def check_ending(target: Path) -> str:
    if target.suffix.lower() not in KINDS:
        raise OffkeyError("End the name of a figure in .pdf, .svg or .png.", str(target))
    return target.suffix.lower()


def printed(drawing: Drawing, ending: str, width: float = COLUMN) -> Printed:
    import matplotlib.style
    from matplotlib.figure import Figure

    stream = io.BytesIO()
    style = ["default", _STYLE | {"font.family": _fonts()}]
    with _drawing, matplotlib.style.context(style), warnings.catch_warnings(record=True) as caught:  # type: ignore[arg-type]
        warnings.simplefilter("always")
        figure = Figure((width / 2.54, 2), layout="constrained")
        drawing.draw(figure)
        across, down = figure.get_size_inches()
        dots = min(_DOTS_PER_INCH, (_MOST_PIXELS / across / down) ** 0.5)
        figure.savefig(stream, format=ending[1:], dpi=dots, metadata=_UNDATED[ending])
    lacks_letters = ending != ".svg" and any("missing from" in str(each.message) for each in caught)
    return Printed(stream.getvalue(), across * 2.54, down * 2.54, lacks_letters)


def inline_svg(drawing: Drawing, width: float) -> str:
    """For a web page, which needs no prologue or namespaces."""
    _, _, rest = printed(drawing, ".svg", width).content.decode().partition("<svg")
    attributes, _, body = rest.partition(">")
    box = "".join(re.findall(r' viewBox="[^"]*"', attributes))
    return f'<svg role="img" aria-label="{html.escape(drawing.title)}"{box}>{body}'


def shown(text: str) -> str:
    """Without what an SVG cannot hold."""
    return harmless(text).encode(errors="backslashreplace").decode().translate({0xFFFE: None, 0xFFFF: None})


@lru_cache(maxsize=4096)
def width_of(text: str, size: float = SIZE) -> float:
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    def inked(sample: str) -> float:
        return float(text_to_path.get_text_width_height_descent(sample, FontProperties(size=size), False)[0])

    # Blank space at either end has no ink to measure.
    return (inked(f"|{text}|") - inked("||")) / 72


def wrapped(text: str, room: float, size: float = SIZE) -> list[str]:
    """Whole, on as many lines as it takes. A word is cut only if it is too long for a line."""
    if width_of(text := shown(text), size) <= room:
        return [text]
    lines = [""]
    for word in re.findall(r"[^\s_/-]+[\s_/-]*|.", text):
        for piece in [word] if width_of(word.rstrip(), size) <= room else word:
            if lines[-1] and width_of((lines[-1] + piece).rstrip(), size) > room:
                lines.append("")
            lines[-1] += piece
    return [line.rstrip() for line in lines]


def named_rows(
    figure: Figure, names: Sequence[str], title: str, *, least: float = 1, share: float = 0.42, beyond: float = 0.55
) -> tuple[Axes, list[float]]:
    """Axes with a row for each name, and where each row's middle is. A unit of height is a line of type.

    `share` of the width may go to the names, and `beyond` is the height of what stands above and below the rows.
    """
    if len(names) > MOST_ROWS:
        message = f"A figure holds at most {MOST_ROWS} rows, and this has {len(names):,}. Take the first with --top."
        raise OffkeyError(message, code=Code.LIMIT)
    labels = [wrapped(name, figure.get_figwidth() * share) for name in names]
    middles, bottom = [], 0.0
    for lines in labels:
        height = max(len(lines), least) + 0.25
        middles.append(bottom + height / 2)
        bottom += height
    figure.set_figheight(max(bottom * LINE, width_of(shown(title)), 3 * LINE) + beyond)
    axes = figure.subplots()
    axes.set_yticks(middles, ["\n".join(lines) for lines in labels])
    axes.set_ylim(max(bottom, 1), 0)
    axes.set_ylabel(shown(title))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    return axes, middles


def beside_rows(axes: Axes, middles: Sequence[float], texts: Sequence[str], title: str) -> None:
    """A column of figures at the right."""
    side = axes.secondary_yaxis("right")
    side.set_yticks(middles, texts)
    side.tick_params(length=0)
    side.spines["right"].set_visible(False)
    axes.annotate(title, (1, 1), (3.5, 2), xycoords="axes fraction", textcoords="offset points", va="bottom")


def legend_below(figure: Figure, handles: Sequence[Any], names: Sequence[str]) -> None:
    """In as many columns as fit. The figure grows to hold it."""
    room = figure.get_figwidth() - 0.1
    labels = [wrapped(name, room - 0.5) for name in names]
    widest = max(width_of(line) for lines in labels for line in lines) + 0.42
    columns = min(max(int(room // widest), 1), len(names))
    rows = -(-len(names) // columns)
    figure.set_figheight(figure.get_figheight() + rows * LINE * (max(map(len, labels)) + 0.3) + 0.05)
    figure.legend(handles, ["\n".join(lines) for lines in labels], loc="outside lower center", ncols=columns)


@cache
def _fonts() -> list[str]:
    """Matplotlib's own, and then any here that may have other scripts."""
    from matplotlib.font_manager import fontManager

    installed = set(fontManager.get_font_names())
    return ["DejaVu Sans", *(name for name in (*_FONTS, *_FONTS_TOO) if name in installed), "sans-serif"]
