"""Saving a file that is made in the background, and the button that saves a figure."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QPushButton, QWidget

from offkey.campaigns.protecting import refuse_replacing
from offkey.files.output import write_file
from offkey.model import Progress
from offkey_gui.widgets.basic import button
from offkey_gui.widgets.paths import ask_where_to_save
from offkey_gui.window import Window

if TYPE_CHECKING:
    from offkey.report.figures.paper import Drawing


def save_as(
    window: Window,
    title: str,
    name: str,
    kinds: Mapping[str, str],
    make: Callable[[Path, Progress], tuple[bytes | str, str]],
    parent: QWidget | None = None,
) -> None:
    """`kinds` names each ending, the usual one first. `make` gives the content, and what else there is to say."""
    filters = ";;".join(f"{kind} (*{ending})" for ending, kind in kinds.items())
    target, evaluation = ask_where_to_save(parent or window, title, name, filters), window.state.evaluation
    if target is None:
        return

    def work(progress: Progress) -> str:
        if evaluation:
            refuse_replacing(target, evaluation)
        content, remark = make(target, progress)
        write_file(target, content)
        return remark

    window.state.background.write(target, work, lambda remark: window.say(f"Saved {target}. {remark}".strip()))


def save_figure(window: Window, name: str, drawing: Callable[[], "Drawing"]) -> None:
    """`drawing` is called in the background. `name` is the file name to suggest, without an ending."""
    from offkey.report.figures.paper import COLUMN, KINDS, check_ending, printed

    def make(target: Path, progress: Progress) -> tuple[bytes, str]:
        progress("Drawing the figure", 0, 0)
        figure = printed(drawing(), check_ending(target))
        return figure.content, figure.summary(COLUMN)

    save_as(window, "Save the figure", name, KINDS, make)


def figure_button(
    window: Window, name: str, prepare: Callable[[], Callable[[], "Drawing"] | None], title: str = "Save the figure…"
) -> QPushButton:
    """`prepare` takes what is on screen, and gives None while there is nothing."""

    def save() -> None:
        if drawing := prepare():
            save_figure(window, name, drawing)
        else:
            window.say("There is nothing to draw yet.")

    return button(title, save, "link", "Drawn for print, as PDF, SVG or PNG")
