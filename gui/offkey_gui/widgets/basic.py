"""Labels, buttons and layouts."""

import html
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QShortcut, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSplitter,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
)


def tooltip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def label(text: str = "", *, faint: bool = False, bold: bool = False, scale: float = 1, wrap: bool = False) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    widget.setProperty("faint", faint)
    if bold or scale != 1:
        font = widget.font()
        font.setBold(bold)
        font.setPointSizeF(font.pointSizeF() * scale)
        widget.setFont(font)
    return widget


def message_label(name: str, *, faint: bool = False) -> QLabel:
    """For what the program has to say, which people may want to copy."""
    widget = label(faint=faint, wrap=True)
    widget.setAccessibleName(name)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


class ElidedLabel(QLabel):
    """One line that gives way when there is no room."""

    def __init__(self, text: str = "", *, faint: bool = False) -> None:
        super().__init__()
        self.setProperty("faint", faint)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


def without_mnemonics(text: str) -> str:
    return text.replace("&", "&&")


def button(text: str, action: Callable[[], object], kind: str = "", tip: str = "") -> QPushButton:
    """`kind` may be `primary` or `link`."""
    widget = QPushButton(without_mnemonics(text))
    widget.clicked.connect(lambda: action())
    widget.setToolTip(tooltip(tip))
    if kind:
        widget.setProperty(kind, True)
    if kind == "link":
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
    return widget


def ok_and_cancel(dialog: QDialog) -> QDialogButtonBox:
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


def local_shortcut(keys: str, widget: QWidget, action: Callable[[], object]) -> None:
    """It acts only while the focus is within the widget. PySide ignores a context that is given as a keyword."""
    QShortcut(QKeySequence(keys), widget, action).setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)


def takes_typing(event: QEvent, but: str = "") -> bool:
    """For `event` in a widget where typing finds an entry: claims the key, which a command would otherwise get."""
    if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
        is_plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
        typed = event.text() or (chr(event.key()) if 0x20 < event.key() < 0x7F else "")
        if is_plain and typed.strip() and typed.isprintable() and typed not in but:
            event.accept()
            return True
    return False


class Chooser(QComboBox):
    """A drop-down list of Python values, which calls back only when the user chooses."""

    def __init__(self, name: str, chosen: Callable[[Any], object], width: int = 10) -> None:
        super().__init__()
        self._items: list[tuple[str, Any]] = []
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setMaxVisibleItems(25)
        # After a choice by mouse, keys go on giving verdicts. Reached by Tab, it takes what is typed.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(width)
        self.activated.connect(lambda index: chosen(self._items[index][1]))

    @property
    def value(self) -> Any:
        return self._items[self.currentIndex()][1] if self._items else None

    def offer(self, items: Iterable[tuple[str, Any]], current: Any) -> None:
        offered = list(items)
        if [text for text, _ in offered] != [text for text, _ in self._items]:
            self.clear()
            self.addItems([text for text, _ in offered])
        self._items = offered
        self.setCurrentIndex(next((index for index, item in enumerate(offered) if item[1] == current), 0))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long choice off in the middle of a letter."""
        painter, option = QStylePainter(self), QStyleOptionComboBox()
        self.initStyleOption(option)
        box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(box, option, field, self).width()
        option.currentText = self.fontMetrics().elidedText(option.currentText, Qt.TextElideMode.ElideRight, room)
        painter.drawComplexControl(box, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def event(self, event: QEvent) -> bool:
        return takes_typing(event) or super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past it must not change the run, the measure or an option."""
        event.ignore()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 600))
        super().showPopup()


def row(*items: QWidget | QBoxLayout | None, margins: tuple[int, int] = (0, 0), spacing: int = 6) -> QHBoxLayout:
    """None stands for stretch. Margins are (sides, top and bottom)."""
    layout = QHBoxLayout()
    _fill(layout, items, margins, spacing)
    return layout


def column(*items: QWidget | QLayout | None, margins: tuple[int, int] = (0, 0), spacing: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, margins, spacing)
    return layout


def boxed(layout: QLayout, name: str = "") -> QWidget:
    widget = QWidget()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget


def tool_row(*items: QWidget | None) -> QHBoxLayout:
    """The line of controls above a table or plot, or the caption under it."""
    return row(*items, margins=(6, 3))


def form(*rows: tuple[str, QWidget | QBoxLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in rows:
        layout.addRow(label(title), field)
    return layout


def splitter(*widgets: QWidget, direction: Qt.Orientation = Qt.Orientation.Horizontal) -> QSplitter:
    halves = QSplitter(direction)
    halves.setHandleWidth(1)
    for widget in widgets:
        halves.addWidget(widget)
    return halves


class Scroller(QScrollArea):
    """The Tab key passes over it to what it holds."""

    def __init__(self, name: str, content: QWidget | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        if content:
            self.setWidget(content)


def _fill(
    layout: QBoxLayout, items: Iterable[QWidget | QLayout | None], margins: tuple[int, int], spacing: int
) -> None:
    layout.setContentsMargins(*margins, *margins)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
