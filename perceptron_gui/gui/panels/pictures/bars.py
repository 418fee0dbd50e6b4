"""A bar for each class: what the network reads."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.i18n import _

_TALLEST_ROW = 34  # pixels


class Reading(NamedTuple):
    names: tuple[str, ...] = ()
    shares: tuple[float, ...] = ()  # from 0 to 1; none while there is nothing to read
    texts: tuple[str, ...] = ()
    predicted: int | None = None
    wrong: bool = False  # the picture is known to be of another class


class Bars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.reading = Reading()
        self.setAccessibleName(_("The network reads"))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_reading(self, reading: Reading) -> None:
        if reading != self.reading:
            self.reading = reading
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        t, reading = theme(), self.reading
        metrics = self.fontMetrics()
        level = Qt.AlignmentFlag.AlignVCenter
        pitch = min(t.px(_TALLEST_ROW), self.height() / max(1, len(reading.names)))
        widest = max(map(metrics.horizontalAdvance, reading.names), default=0)
        left = min(widest + t.px(10), self.width() // 3)
        longest = "z = −00.00" if any("=" in text for text in reading.texts) else "100 %"
        span = self.width() - left - metrics.horizontalAdvance(longest) - t.px(12)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), t.paper)
            for k, name in enumerate(reading.names):
                chosen = k == reading.predicted
                font = QFont(self.font())
                font.setBold(chosen)
                painter.setFont(font)
                line = QRectF(0, k * pitch, self.width(), pitch)
                track = QRectF(left, line.top() + 0.16 * pitch, span, 0.68 * pitch)
                painter.fillRect(track, QColor(t.window))
                painter.setPen(QColor(t.ink))
                name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, left)
                painter.drawText(line, level, name)
                if not reading.shares:
                    continue
                colour = t.danger if chosen and reading.wrong else t.accent
                track.setWidth(span * reading.shares[k])
                painter.fillRect(track, faded(colour, 1 if chosen else 0.45))
                painter.setPen(QColor(t.ink if chosen else t.muted))
                painter.drawText(line, level | Qt.AlignmentFlag.AlignRight, reading.texts[k])
