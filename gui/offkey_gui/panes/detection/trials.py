"""One unit's score for each target, where other campaigns have their text."""

from collections.abc import Sequence
from math import inf

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from offkey.model import Outcome, ScoredRun
from offkey.model.detection import Detecting, Trial
from offkey_gui.theme import GLYPHS, LINES, Theme, tinted
from offkey_gui.widgets.basic import ElidedLabel, column, tool_row
from offkey_gui.widgets.on_show import RefreshedWhenShown
from offkey_gui.widgets.tables import Column, Index, ItemTable
from offkey_gui.window import Window


class _Bars(QStyledItemDelegate):
    def __init__(self, table: ItemTable[Trial], theme: Theme) -> None:
        super().__init__(table)
        self._table = table
        self._theme = theme

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        scores = [0, *(trial.score or 0 for trial in self._table.items)]
        low, high = min(scores), max(scores)
        box, trial = QRectF(option.rect).adjusted(10, 4, -10, -4), self._table.items[index.row()]
        zero, end = (box.left() + (each - low) / (high - low or 1) * box.width() for each in (0, trial.score or 0))
        outcome = trial.judgment.outcome
        colour = self._theme.colours.of(outcome)
        painter.save()
        painter.setPen(QPen(QColor(colour), 0 if outcome is Outcome.TN else 1.5, LINES[outcome]))
        bar = QRectF(min(zero, end), box.top(), abs(end - zero), box.height())
        painter.fillRect(bar, tinted(colour, 0.2 if outcome is Outcome.TN else 0.55))
        if outcome is not Outcome.TN:
            painter.drawRect(bar)
        painter.setPen(QColor(self._theme.colours.faint))
        painter.drawLine(round(zero), option.rect.top(), round(zero), option.rect.bottom())
        painter.restore()


class TrialsPane(RefreshedWhenShown):
    def __init__(self, window: Window) -> None:
        super().__init__(window.state)
        state = window.state
        self._heading = ElidedLabel()
        self._heading.setAccessibleName("What is on trial")
        self.table: ItemTable[Trial] = ItemTable("Trials", lambda trial: state.select(trial.judgment))
        self.table.empty_text = "Choose a line on the left, or press N."
        self.table.verticalHeader().setMinimumSectionSize(1)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)

        self._beside: dict[str, Trial] = {}

        def colour(trial: Trial) -> str:
            colours, outcome = window.theme.colours, trial.judgment.outcome
            return colours.faint if outcome is Outcome.TN else colours.of(outcome)

        self._columns: list[Column[Trial]] = [
            Column(
                "Target", lambda trial: f"{trial.target}  (key)" if trial.target == trial.truth else trial.target, 16
            ),
            Column("Decision", lambda trial: "yes" if trial.accepted else "no", 8),
            Column("Outcome", _outcome_text, 16, colour=colour),
            Column("Score", _score_text, 8, True, _score),
            Column("", lambda trial: "", sort_key=_score),
        ]
        self._beside_column: Column[Trial] = Column(
            "",
            lambda trial: _brief(self._beside[trial.target]),
            18,
            colour=lambda trial: colour(self._beside[trial.target]),
        )
        self.table.setItemDelegateForColumn(4, _Bars(self.table, window.theme))
        self.setLayout(column(tool_row(self._heading), self.table))
        self.setFocusProxy(self.table)
        state.moved.connect(self.invalidate)
        state.judged.connect(self.invalidate)

    def forget(self) -> None:
        self.table.set_items(())
        self._beside = {}

    def refresh(self) -> None:
        run, place = self._state.run, self._state.place
        unit = place.judgment.unit if place.judgment else place.shelf
        trials, other = _trials(run, unit), self._state.beside
        self._beside = {trial.target: trial for trial in _trials(other, unit)} if trials else {}
        columns = self._columns + ([self._beside_column._replace(title=other.name)] if other and self._beside else [])
        ranked = sorted(trials, key=_score, reverse=True)
        if columns != self.table.item_model.columns:
            self.table.set_columns(columns)
        if set(ranked) != set(self.table.items) or self._beside:
            self.table.set_items(ranked)
        facts = [f"{name} {value}" for name, value in run.key.units[unit][0].fields if value] if run and trials else []
        self._heading.setText(
            "   ·   ".join([f"{run.rules.unit_noun.capitalize()} {unit}", *facts]) if run and trials else ""
        )
        judgments = [trial.judgment for trial in self.table.items]
        self.table.set_current(judgments.index(place.judgment) if place.judgment in judgments else None)


def _trials(run: ScoredRun | None, unit: str) -> Sequence[Trial]:
    return run.rules.trials(run, unit) if run and isinstance(run.rules, Detecting) and unit in run.key.units else ()


def _score_text(trial: Trial) -> str:
    return "none" if trial.score is None else f"{trial.score:.4g}"


def _brief(trial: Trial) -> str:
    return f"{GLYPHS[trial.judgment.outcome]} {trial.judgment.outcome}  {_score_text(trial)}"


def _score(trial: Trial) -> float:
    return -inf if trial.score is None else trial.score


def _outcome_text(trial: Trial) -> str:
    judgment = trial.judgment
    return f"{GLYPHS[judgment.outcome]} {judgment.outcome}  {judgment.code}".rstrip()
