"""The key to a picture's colours."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.gui.kit.items import as_image
from perceptron_gui.gui.kit.theme import theme


class ColourBar(QWidget):
    """Upright, to stand beside a Plot with a labelled horizontal axis."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.setFixedWidth(theme().px(width))  # it widens for long numbers, and never jitters
        self._image = QImage()
        self.name = ""
        self.ticks: Sequence[str] = ()

    def show_scale(self, name: str, colours: Any, ticks: Sequence[str]) -> None:
        """`colours` as from `blend`, and evenly spaced `ticks`; both from the bottom up."""
        image = as_image(colours[::-1, None])
        if (name, image, ticks) != (self.name, self._image, self.ticks):
            self.name, self._image, self.ticks = name, image, ticks
            widest = max(map(self.fontMetrics().horizontalAdvance, ticks), default=0)
            self.setFixedWidth(max(self.width(), widest + theme().px(16)))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.ticks:
            return
        t = theme()
        line = self.fontMetrics().height()
        bar = QRect(0, t.px(9), t.px(9), self.height() - t.px(49))
        with QPainter(self) as painter:
            painter.drawImage(bar, self._image)
            painter.setPen(t.pen(t.rule))
            painter.drawRect(bar)
            painter.setPen(t.pen(t.muted))
            for k, tick in enumerate(self.ticks):
                y = bar.bottom() - k * bar.height() // max(1, len(self.ticks) - 1)
                box = QRect(t.px(13), y - line // 2, self.width(), line)
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, tick)
            below = QRect(0, bar.bottom() + t.px(6), self.width(), t.px(36))
            painter.drawText(
                below, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, self.name
            )
