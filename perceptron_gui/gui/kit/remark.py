"""A sentence or two that wraps, and that may change on every frame."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_gui.gui.kit.theme import theme

_FLAGS = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap


class Remark(QWidget):
    """Plain text. Unlike a label, it lays the window out only when it needs another line."""

    def __init__(self, colour: str | None = None) -> None:
        super().__init__()
        self._colour = QColor(colour or theme().ink)
        self._text = ""
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(0)

    def text(self) -> str:
        return self._text

    def setText(self, text: str, moving: bool = False) -> None:
        """While the run is `moving` it never shrinks, so that nothing jitters."""
        if text != self._text or not moving:
            self._text = text
            self.setAccessibleDescription(text)
            self.setFixedHeight(max(self._needed_height(), self.height() if moving else 0))
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.setFixedHeight(self._needed_height())

    def showEvent(self, event: QShowEvent) -> None:
        self.setFixedHeight(self._needed_height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self._colour)
            painter.drawText(self.rect(), _FLAGS, self._text)

    def _needed_height(self) -> int:
        # While it is hidden its width is out of date, and too many lines would stretch the window.
        width = self.width() if self.isVisible() else self.window().width()
        text = self.fontMetrics().boundingRect(0, 0, width, 0, _FLAGS, self._text)
        return text.height() + 4 if self._text else 0
