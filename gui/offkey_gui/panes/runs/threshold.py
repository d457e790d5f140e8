"""The threshold of confidence for the run on screen: a slider above the judgments, which the curve also moves."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QSlider, QWidget

from offkey.analysis.runs.curves import Curve, curve_of
from offkey.analysis.runs.tables import threshold_text
from offkey.analysis.runs.thresholds import at_threshold, has_confidences
from offkey.model import ScoredRun, Side
from offkey.model.wording import amount
from offkey_gui.widgets.basic import button, label, row
from offkey_gui.window import Window

_TOPIC = "threshold"
_PAUSE_MS = 250
"""After a key press, how long to wait for another before the whole corpus is judged again."""


class _Origin(NamedTuple):
    side: Side
    threshold: float


class ThresholdBar(QWidget):
    """While the threshold moves, scores come from the curve, and only the document on screen is judged."""

    moved = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._state, self._say = window.state, window.say
        self._dragged: ScoredRun | None = None
        self.curve: Curve | None = None
        self.index = 0
        self._is_wanted = False
        self._paths: list[str] = []
        self._curves: dict[tuple[Side, str], Curve | None] = {}
        self._origins: WeakKeyDictionary[Side, _Origin] = WeakKeyDictionary()
        self._slider = QSlider(Qt.Orientation.Horizontal)
        self._slider.setAccessibleName("Threshold")
        self._slider.valueChanged.connect(self._slid)
        self._slider.sliderReleased.connect(self.settle)
        self._reading = label()
        self._reading.setAccessibleName("Scores at the threshold")
        widest = "0.000000   P 0.000  R 0.000  F1 0.000   00,000 kept"
        self._reading.setFixedWidth(self.fontMetrics().horizontalAdvance(widest))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.settle)
        best = button("Best", self._choose_best, "link", "The best F1")
        close = button("✕", self._dismiss, "link", "Keep every prediction, and hide this")
        close.setAccessibleName("Drop the threshold")
        self.setLayout(row(label("Threshold", faint=True), self._slider, self._reading, best, close, margins=(8, 2)))
        self._state.opened.connect(self._follow_reload)
        self._state.judged.connect(self._follow_state)
        self.hide()

    def offer(self, curves: list[Curve]) -> None:
        """Appear, with curves that are already known."""
        self._curves.update({(curve.run.side, curve.run.measure.name): curve for curve in curves})
        self._is_wanted = True
        self._follow_state()

    def take_focus(self) -> None:
        run = self._state.run
        self.offer([])
        if run and (self.curve or (has_confidences(run) and self._state.background.is_running(_TOPIC))):
            self.show()
            self._slider.setFocus()
        else:
            self._say("A threshold needs a run as it was given, with confidences. Choose one at the top.")

    def drag(self, curve: Curve, index: int) -> None:
        self._state.background.cancel("view")
        self._is_wanted = True
        self._place(curve, index)
        self._dragged = self._run_at(curve, index)
        self._state.show_draft(self._dragged)

    def settle(self) -> None:
        """Put the run on screen as it is at the threshold."""
        self._pause.stop()
        if self._dragged and self._is_dragging:
            self._state.show_run(self._dragged)

    def jump(self, curve: Curve, index: int) -> None:
        self.drag(curve, index)
        self.settle()

    @property
    def _is_dragging(self) -> bool:
        """The text may hold another pane's draft, such as the key as amended."""
        return self._dragged is not None and self._state.draft is self._dragged

    def _run_at(self, curve: Curve, index: int) -> ScoredRun:
        if index == len(curve) - 1:
            return curve.run
        threshold, scored = curve.point(index)
        run = at_threshold(curve.run, threshold)
        run.headline = scored
        self._origins[run.side] = _Origin(curve.run.side, threshold)
        return run

    def _slid(self, value: int) -> None:
        if self.curve:
            self.drag(self.curve, len(self.curve) - 1 - value)
            if not self._slider.isSliderDown():
                self._pause.start()

    def _choose_best(self) -> None:
        if self.curve:
            self.jump(self.curve, self.curve.best)

    def _dismiss(self) -> None:
        if self.curve:
            self.jump(self.curve, len(self.curve) - 1)
        self._is_wanted = False
        self.hide()

    def _follow_reload(self) -> None:
        """The same files read again keep their threshold."""
        evaluation, shown, curve = self._state.evaluation, self._state.run, self.curve
        self._curves.clear()
        self._dragged = None
        self._is_wanted &= bool(evaluation and evaluation.inputs.paths == self._paths)
        if not (evaluation and shown and curve and self._is_wanted):
            return
        for run in evaluation.runs:
            if run.name == curve.run.name and self.index < len(curve) - 1:
                threshold = float(curve.thresholds[self.index])
                again = at_threshold(run.but(measure=shown.measure.name), threshold)
                self._origins[again.side] = _Origin(run.side, threshold)
                self._state.show_run(again)

    def _follow_state(self) -> None:
        evaluation, shown = self._state.evaluation, self._state.run
        if self._is_dragging:
            return
        self._paths = evaluation.inputs.paths if evaluation else []
        side, threshold = self._origins.get(shown.side, (shown.side, float("-inf"))) if shown else (None, 0.0)
        given = next((run for run in evaluation.runs if run.side is side), None) if evaluation else None
        if not (given and shown and (self._is_wanted or shown.side is not side)):
            self._place(None, 0)
            return
        measure = shown.measure.name

        def done(curve: Curve | None) -> None:
            self._curves[given.side, measure] = curve
            if self._state.run is shown:
                self._place(curve, curve.index_of(threshold) if curve else 0)

        if (given.side, measure) in self._curves:
            done(self._curves[given.side, measure])
        else:
            self.curve = None
            run = given if given.measure.name == measure else given.but(measure=measure)
            self._state.background.submit(_TOPIC, lambda progress: curve_of(run, progress), done)

    def _place(self, curve: Curve | None, index: int) -> None:
        self.curve, self.index = curve, index
        self.setVisible(curve is not None)
        if curve:
            self._slider.blockSignals(True)
            self._slider.setRange(0, len(curve) - 1)
            self._slider.setSingleStep(max(len(curve) // 200, 1))
            self._slider.setPageStep(max(len(curve) // 10, 1))
            self._slider.setValue(len(curve) - 1 - index)
            self._slider.blockSignals(False)
            threshold, scored = curve.point(index)
            shown = f"{threshold:.6g}" if self._is_dragging else threshold_text(curve.cut(index))
            scores = f"P {scored.precision:.3f}  R {scored.recall:.3f}  F1 {scored.f1:.3f}"
            self._reading.setText(f"{shown}   {scores}   {amount(scored.counts.run)} kept")
        self.moved.emit()
