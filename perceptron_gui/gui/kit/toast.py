"""A message that shows for some seconds, over other widgets so that nothing moves."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import explain, label, row, tool_button

_READING_MS = 3500
_MS_PER_LETTER = 35
_OFFER_MS = 30_000
_MARGIN = 12


class Toast(QFrame):
    def __init__(self, parent: QWidget, above: QWidget) -> None:
        super().__init__(parent)
        self._parent = parent
        self._above = above
        self._action: Callable[[], Any] | None = None
        self.setProperty("role", "toast")
        self._text = label(wrap=True)
        self.button = tool_button("", clicked=self._accept, role="primary")
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row(self._text, self.button, spacing=_MARGIN, stretch=(1,))
        layout.setContentsMargins(_MARGIN, 7, _MARGIN, 7)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def text(self) -> str:
        return self._text.text()

    def clear(self) -> None:
        self._text.clear()
        self.hide()

    def say(self, message: str) -> None:
        self._action = None
        self._show(message, _READING_MS + _MS_PER_LETTER * len(message))

    def offer(self, message: str, name: str, action: Callable[[], Any]) -> None:
        """With a button called `name`."""
        self._action = action
        self.button.setText(name)
        explain(self.button, name)
        self._show(message, _OFFER_MS)

    def withdraw_offer(self) -> None:
        if self._action:
            self.hide()

    def _show(self, message: str, milliseconds: int) -> None:
        self._text.setText(message)
        self.button.setVisible(self._action is not None)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, self._action is None)
        self.ensurePolished()
        width = self._text.fontMetrics().horizontalAdvance(message) + 3 * _MARGIN
        if self._action:
            width += self.button.sizeHint().width() + _MARGIN
        width = min(width, self._parent.width() - 40)
        height = self.heightForWidth(width)
        top = self._above.geometry().top() - theme().px(2) - height
        self.setGeometry((self._parent.width() - width) // 2, top, width, height)
        self.show()
        self.raise_()
        self._timer.start(milliseconds)

    def _accept(self) -> None:
        self.hide()
        if self._action:
            self._action()
