"""Choose bundles, fuse them, and see which choice of subsystems is best."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QProgressBar, QPushButton

from offkey.campaigns.fusing import fuse
from offkey.model import OffkeyError
from offkey.model.fusion import Candidate, FaultyBundles, Fusion
from offkey.model.measure import score_title
from offkey.model.wording import listed
from offkey_gui.widgets.basic import Chooser, boxed, button, column, form, label, message_label, row
from offkey_gui.widgets.paths import PathField
from offkey_gui.widgets.remarks import first_problems
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window
from offkey_resources import SAMPLES

_TOPIC = "fuse"

_Line = tuple[str, Mapping[str, float]]


class FusionDialog(QDialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._background = window.state.background
        self._fusion: Fusion | None = None
        self._candidates: dict[str, Candidate] = {}
        self._bundles = PathField("Bundles", "A zip or folder for each subsystem", many=True)
        self._key = PathField("Development key", "The language of each development segment")
        self._folder = PathField("Output folder", "Where the submit files and the weights go")
        self._start = button("Fuse", self._fuse, "primary")
        self._cancel = button("Cancel", partial(self._background.cancel, _TOPIC))
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress of the fusion")
        self._status = message_label("State of the fusion")
        self._condition = Chooser("Condition", lambda name: self._show_candidates())
        self._systems: ItemTable[_Line] = ItemTable("Systems", lambda line: self._show_jacks(line[0]))
        self._jacks: ItemTable[_Line] = ItemTable("Jacks")
        self._systems.empty_text = "The subsystems will be tested together, alone, and all but one."
        self._about = label("Lower is better. The back end is our reading.", faint=True)
        self._browse = button("Open the sanity submission", self._open_sanity, "link")
        self._choices = boxed(row(self._condition, self._about, None, self._browse))

        fields = form(*((field.edit.accessibleName(), field) for field in (self._bundles, self._key, self._folder)))
        sample = button("Use the sample bundles", self._use_sample, "link")
        tables = row(self._systems, self._jacks, spacing=10)
        tables.setStretch(0, 3)
        tables.setStretch(1, 2)
        actions = row(sample, None, self._bar, self._cancel, self._start)
        layout = column(fields, actions, self._status, self._choices, tables, margins=(16, 14), spacing=8)
        layout.setStretch(4, 1)
        self.setLayout(layout)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self._start.setDefault(True)
        self.setWindowTitle("Fuse score bundles")
        self.resize(860, 600)
        self._background.progressed.connect(self._progressed)
        self._background.busy_changed.connect(self._show_busy)
        self._show_result(None)
        self._show_busy()

    def _use_sample(self) -> None:
        self._bundles.set_paths(sorted(map(str, SAMPLES.glob("*/bundles/*"))))
        self._key.set_paths([str(path) for path in SAMPLES.glob("*/dev.key")])
        self._folder.setFocus()

    def _fuse(self) -> None:
        bundles, key, folder = self._bundles.paths, self._key.path, self._folder.path
        if not (bundles and key and folder):
            self._status.setText("Choose the bundles, the development key and a folder for the results.")
            return
        self._show_result(None)
        work = partial(fuse, bundles, key, Path(folder), None)
        self._background.write(Path(folder), work, self._show_result, self._failed, _TOPIC)
        self._progressed("Unpacking", 0, 0)

    def _progressed(self, doing: str, done: int, steps: int) -> None:
        if self._background.is_running(_TOPIC):
            self._status.setText(f"{doing}…")
            self._bar.setRange(0, steps)
            self._bar.setValue(done)

    def _show_busy(self) -> None:
        is_running = self._background.is_running(_TOPIC)
        if not is_running and self._status.text().endswith("…"):
            self._status.setText("Cancelled.")
        self._bar.setVisible(is_running)
        self._cancel.setVisible(is_running)
        self._start.setEnabled(not is_running)

    def _failed(self, error: OffkeyError) -> None:
        errors = error.errors if isinstance(error, FaultyBundles) else ()
        self._status.setText("\n".join([f"✕ {error}", *first_problems(errors, "fuse")]))

    def _show_result(self, fusion: Fusion | None) -> None:
        self._fusion = fusion
        self._choices.setVisible(fusion is not None)
        self._jacks.setVisible(fusion is not None)
        self._status.clear()
        self._systems.set_items(())
        if fusion is None:
            return
        sanity = listed([f"{costs['cavg']:.4f} {condition}" for condition, costs in fusion.sanity.items()])
        written = (
            f"✓ Wrote {listed([file.name for file in fusion.files])} for {fusion.candidates[0].name}. "
            f"The sanity submission has Cavg {sanity}, which is optimistic: choose by the table."
        )
        self._status.setText("\n".join([written, *first_problems(fusion.problems, "fuse")]))
        self._condition.offer([(f"{name.title()} set", name) for name in fusion.sanity], self._condition.value)
        costs = [_cost_column(name) for name in fusion.candidates[0].mean]
        self._systems.set_columns([Column("System, best mean first", lambda line: line[0]), *costs])
        self._jacks.set_columns([Column("Jack", lambda line: line[0], sort_key=lambda line: line[0].zfill(4)), *costs])
        self._show_candidates()

    def _show_candidates(self) -> None:
        candidates = self._fusion.candidates if self._fusion else ()
        self._candidates = {each.name: each for each in candidates if each.condition == self._condition.value}
        lines = [(name, candidate.mean) for name, candidate in self._candidates.items()]
        self._systems.set_items(sorted(lines, key=lambda line: list(line[1].values())))
        self._systems.set_current(0)
        self._show_jacks(self._systems.items[0][0])

    def _show_jacks(self, name: str) -> None:
        candidate = self._candidates[name]
        jacks = [(str(number), costs) for number, costs in enumerate(candidate.jacks, 1)]
        self._jacks.set_items([*jacks, ("mean", candidate.mean)])

    def _open_sanity(self) -> None:
        if self._fusion:
            self.hide()
            self._window.open(self._fusion.sanity_inputs._replace(options={"condition": self._condition.value}))


def _cost_column(name: str) -> Column[_Line]:
    return Column(score_title(name), lambda line: f"{line[1][name]:.4f}", 8, True, lambda line: line[1][name])
