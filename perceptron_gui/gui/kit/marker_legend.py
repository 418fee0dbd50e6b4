"""A line that says what each marker means."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.gui.kit.items import Marker
from perceptron_gui.gui.kit.theme import theme


class MarkerLegend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[tuple[Marker, str]] = []
        self.setFixedWidth(0)

    def set_entries(self, entries: Sequence[tuple[Marker, str]]) -> None:
        if entries != self.entries:
            self.entries = entries
            self.setAccessibleName(", ".join(text for _marker, text in entries))
            self.setFixedWidth(sum(self._width_of(text) for _marker, text in entries))
            self.update()

    def _width_of(self, text: str) -> int:
        return self.fontMetrics().horizontalAdvance(text) + theme().px(28)

    def paintEvent(self, event: QPaintEvent) -> None:
        t, x, height = theme(), 0, self.height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for marker, text in self.entries:
                marker.draw(painter, x + t.px(8), height / 2)
                painter.setPen(t.pen(t.ink))
                width = self._width_of(text)
                painter.drawText(
                    x + t.px(18), 0, width, height, Qt.AlignmentFlag.AlignVCenter, text
                )
                x += width
