"""Colours, marks and icons, in light and dark."""

from typing import NamedTuple

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from offkey.model import Outcome
from offkey_resources import icon_source

THEMES = ("system", "light", "dark")

GLYPHS = {Outcome.TP: "✓", Outcome.FP: "+", Outcome.FN: "−", Outcome.TN: "○", Outcome.IGNORED: "·"}
"""An outcome is never shown by colour alone: it has a glyph and a line of its own."""
LINES = {
    Outcome.TP: Qt.PenStyle.SolidLine,
    Outcome.FP: Qt.PenStyle.DotLine,
    Outcome.FN: Qt.PenStyle.DashLine,
    Outcome.TN: Qt.PenStyle.DashDotLine,
    Outcome.IGNORED: Qt.PenStyle.DashDotLine,
}
MEANINGS = {
    Outcome.TP: "correct (TP)",
    Outcome.FP: "wrong (FP)",
    Outcome.FN: "missed (FN)",
    Outcome.TN: "rightly left out (TN)",
    Outcome.IGNORED: "not scored",
}


class Colours(NamedTuple):
    window: str
    paper: str
    stripe: str
    line: str
    text: str
    faint: str
    accent: str
    selection: str
    stress: str
    tp: str
    fp: str
    fn: str
    neutral: str

    def of(self, outcome: Outcome) -> str:
        return {Outcome.TP: self.tp, Outcome.FP: self.fp, Outcome.FN: self.fn}.get(outcome, self.neutral)


LIGHT = Colours(
    window="#f3f4f6",
    paper="#ffffff",
    stripe="#f8f9fb",
    line="#d5d9e0",
    text="#1c2128",
    faint="#646d7a",
    accent="#5b3fc4",
    selection="#e2ddf8",
    stress="#fff1cc",
    tp="#00875f",
    fp="#d55e00",
    fn="#0072b2",
    neutral="#6f5f90",
)
# The same three hues, lightened until they can be read on a dark ground.
DARK = Colours(
    window="#22262d",
    paper="#181b20",
    stripe="#1d2026",
    line="#3b414c",
    text="#e4e7ec",
    faint="#9aa3b0",
    accent="#b3a1ff",
    selection="#3a3560",
    stress="#4a3f1c",
    tp="#3cc79a",
    fp="#ff9548",
    fn="#5cb5f0",
    neutral="#b5a8d2",
)

_STYLE = """
QSplitter::handle {{ background: {line}; }}
QTabWidget::pane {{ border: 0; border-top: 1px solid {line}; }}
QTabBar::tab {{ padding: 6px 13px; border: 0; border-bottom: 2px solid transparent; color: {faint}; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QTabBar::tab:hover {{ color: {text}; }}
QTabBar::tab:focus {{ background: {selection}; }}
QHeaderView::section {{
    background: {window}; color: {faint}; padding: 3px 6px; border: 0; border-bottom: 1px solid {line};
}}
QScrollBar {{ background: {paper}; border: 0; }}
QScrollBar:vertical {{ width: 12px; }}
QScrollBar:horizontal {{ height: 12px; }}
QScrollBar::handle {{ background: {line}; border-radius: 4px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 28px; }}
QScrollBar::handle:horizontal {{ min-width: 28px; }}
QScrollBar::handle:hover {{ background: {faint}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QAbstractScrollArea::corner {{ background: {paper}; border: 0; }}
QProgressBar {{ background: {line}; border: 0; }}
QProgressBar::chunk {{ background: {accent}; }}
QSlider::groove {{ height: 4px; border-radius: 2px; background: {faint}; }}
QSlider::handle {{ width: 14px; margin: -5px 0; border-radius: 7px; background: {accent}; }}
QSlider::handle:focus {{ background: {text}; }}
QStatusBar {{ border-top: 1px solid {line}; }}
QStatusBar::item {{ border: 0; }}
QToolTip {{ background: {paper}; color: {text}; border: 1px solid {line}; padding: 4px; }}
#header {{ border-bottom: 1px solid {line}; }}
#notice {{ background: {stress}; border-top: 1px solid {line}; }}
#card {{ background: {paper}; border: 1px solid {line}; border-radius: 8px; }}
QLineEdit {{ background: {paper}; border: 1px solid {line}; border-radius: 3px; padding: 2px; }}
QLineEdit:focus {{ border-color: {accent}; }}
QCheckBox::indicator:unchecked, QListView::indicator:unchecked {{
    width: 12px; height: 12px; background: {paper}; border: 1px solid {faint};
}}
QLabel[faint="true"] {{ color: {faint}; }}
QPushButton[primary="true"] {{
    background: {accent}; color: {paper}; border: 2px solid {accent}; border-radius: 4px; padding: 4px 20px;
}}
QPushButton[primary="true"]:disabled {{ background: {line}; color: {faint}; border-color: {line}; }}
QPushButton[primary="true"]:focus {{ border-color: {text}; }}
QPushButton[link="true"] {{ border: 0; border-radius: 3px; padding: 2px 4px; color: {accent}; text-align: left; }}
QPushButton[link="true"]:disabled {{ color: {faint}; }}
QPushButton[score="true"] {{ border: 0; border-radius: 3px; padding: 2px 5px; }}
QPushButton[score="true"]:hover, QPushButton[score="true"]:focus {{ background: {selection}; }}
QPushButton[link="true"]:hover, QPushButton[link="true"]:focus {{ background: {selection}; }}
"""
_CHIP = """
QPushButton[chip="{name}"] {{
    color: {colour}; background: {paper}; border: 1px solid {colour}; border-radius: 11px; padding: 3px 10px;
    min-height: 16px; font-weight: bold;
}}
QPushButton[chip="{name}"]:hover, QPushButton[chip="{name}"]:focus {{ background: {selection}; }}
QPushButton[chip="{name}"]:checked {{ background: {colour}; color: {paper}; }}
"""


def tinted(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


class Theme(QObject):
    changed = Signal()

    def __init__(self, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self.colours = LIGHT
        self.name = name
        self.use(name)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def use(self, name: str) -> None:
        self.name = name if name in THEMES else "system"
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colours = DARK if self.name == "dark" or (self.name == "system" and system_is_dark) else LIGHT
        QApplication.setPalette(self._palette())
        self.changed.emit()

    def style_sheet(self) -> str:
        names = self.colours._asdict()
        chips = (_CHIP.format(name=name, colour=names[name], **names) for name in ("tp", "fp", "fn", "neutral"))
        return _STYLE.format(**names) + "".join(chips)

    def icon(self, name: str, size: int = 48) -> QIcon:
        from PySide6.QtSvg import QSvgRenderer

        picture = QPixmap(QSize(size, size))
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            QSvgRenderer(icon_source(name).replace("currentColor", self.colours.text).encode()).render(painter)
        return QIcon(picture)

    def _follow_system(self) -> None:
        self.use(self.name)

    def _palette(self) -> QPalette:
        colours, role = self.colours, QPalette.ColorRole
        palette = QPalette(QColor(colours.window), QColor(colours.window))
        for colour, roles in (
            (colours.text, (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText)),
            (colours.paper, (role.Base, role.ToolTipBase)),
            (colours.stripe, (role.AlternateBase,)),
            (colours.selection, (role.Highlight,)),
            (colours.accent, (role.Link, role.LinkVisited, role.Accent)),
            (colours.faint, (role.PlaceholderText,)),
        ):
            for each in roles:
                palette.setColor(each, QColor(colour))
        for each in (role.WindowText, role.Text, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, each, tinted(colours.faint, 0.6))
        return palette
