"""Exporting the gold, the table of who is behind it, and the annotators' pages."""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from offkey.files.sheets import KINDS
from offkey.formats.registry import FORMATS
from offkey.model import Progress
from offkey.review.among.curation import Curation
from offkey.review.among.gold import Handover, export, own_format, suggested_name
from offkey.review.exporting import Exported
from offkey_gui.panes.annotators.work import TeamWork
from offkey_gui.widgets.basic import button
from offkey_gui.widgets.exportable import under
from offkey_gui.widgets.paths import ask_where_to_save


def export_button(work: TeamWork) -> QPushButton:
    def offer() -> None:
        menu = QMenu(opener)
        menu.addAction("The Gold…", partial(save, work, "key"))
        others = menu.addMenu("The Gold in Another Format")
        for kind in (each for each in FORMATS.every() if each.create):
            others.addAction(f"As {kind.title}…", partial(save, work, "key", kind.name))
        menu.addAction("Who Marked and Who Decided…", partial(save, work, "table"))
        menu.addAction("A Page for Each Annotator…", partial(save, work, "feedback"))
        menu.addSeparator()
        menu.addAction("Save the Review As…", work.save_as)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(under(opener))

    opener: QPushButton = button("Export…", offer, "primary", "G exports the gold in the project's own format")
    return opener


def save(work: TeamWork, kind: Handover, to: str | None = None) -> None:
    window = work.window
    if work.curation is None:
        return
    team, decisions = work.curation.team, work.review.decisions if work.review else {}
    name = {"key": suggested_name(team, to or own_format(team)), "table": "credits.tsv", "feedback": "feedback"}[kind]
    kinds = ";;".join(f"{title} (*{ending})" for ending, title in KINDS.items()) if kind == "table" else ""
    if (target := ask_where_to_save(window, "Export", name, kinds)) is None:
        return

    def write(progress: Progress) -> Exported:
        # One of its own, since deciding goes on meanwhile.
        return export(Curation(team, decisions), kind, target, to, progress=progress)

    def done(written: Exported) -> None:
        window.notices.post("exported", " ".join([written.summary, *(each.message for each in written.problems)]))

    window.state.background.write(target, write, done)
