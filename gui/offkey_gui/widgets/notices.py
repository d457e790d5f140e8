"""Lines above the panes that tell the user something without stopping them."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from offkey_gui.widgets.basic import button, column, label, row

_LONGEST = 800


class Notices(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._layout = column()
        self._shown: dict[str, tuple[str, QWidget]] = {}
        self.setLayout(self._layout)

    @property
    def texts(self) -> dict[str, str]:
        return {topic: text for topic, (text, _) in self._shown.items()}

    def post(self, topic: str, text: str, actions: Mapping[str, Callable[[], object]] | None = None) -> None:
        """It replaces any notice on the same topic."""
        self.withdraw(topic)
        message = label(text if len(text) <= _LONGEST else text[:_LONGEST] + "…", wrap=True)
        message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        dismiss = button("✕", lambda: self.withdraw(topic), "link", "Dismiss")
        dismiss.setAccessibleName("Dismiss")
        buttons = [button(title, action, "link") for title, action in (actions or {}).items()]
        layout = row(message, *buttons, dismiss, margins=(10, 4))
        layout.setStretch(0, 1)
        notice = QWidget()
        notice.setObjectName("notice")
        notice.setLayout(layout)
        self._layout.addWidget(notice)
        self._shown[topic] = text, notice

    def withdraw(self, topic: str | None = None) -> None:
        """One notice, or all."""
        for each in [topic] if topic else list(self._shown):
            if each in self._shown:
                notice = self._shown.pop(each)[1]
                notice.hide()
                notice.deleteLater()
