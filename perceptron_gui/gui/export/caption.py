"""The head of an exported picture: the epoch and the classes, which no panel shows itself."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from perceptron_gui.core.dataset import Label
from perceptron_gui.formatting import class_label
from perceptron_gui.gui.kit.items import Marker
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

_MARGIN, _LINE, _SYMBOL, _GAP = 14, 20, 16, 14
_STATUS_WIDTH, _LONGEST_NAME = 420, 220


class Caption:
    """The classes stand at the right if they fit there, and else on lines of their own."""

    def __init__(self, classes: Sequence[Label], width: int, font: QFont) -> None:
        px, metrics = theme().px, QFontMetrics(font)
        self._font = font
        self._names = [
            metrics.elidedText(
                class_label(name),
                Qt.TextElideMode.ElideRight,
                px(_LONGEST_NAME),
            )
            for name in classes
        ]
        spans = [px(_SYMBOL + _GAP) + metrics.horizontalAdvance(name) for name in self._names]
        x, line = width - sum(spans), 0
        if spans and x < px(_STATUS_WIDTH):
            x, line = px(_MARGIN), 1
        self._places = []
        for span in spans:
            if x + span > width:
                x, line = px(_MARGIN), line + 1
            self._places.append(QPoint(x, _middle(line)))
            x += span
        self.height = _middle(line) + px(_MARGIN)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        px, ink = theme().px, QColor(theme().ink)
        drop = QFontMetrics(self._font).capHeight() // 2
        painter.setFont(self._font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(ink)
        painter.drawText(px(_MARGIN), _middle(0) + drop, status(frame))
        for label, (name, place) in enumerate(zip(self._names, self._places, strict=True)):
            Marker.of_class(label, px(10)).draw(painter, place.x() + px(5), place.y())
            painter.setPen(ink)
            painter.drawText(place + QPoint(px(_SYMBOL), drop), name)


def _middle(line: int) -> int:
    return theme().px(_LINE * (line + 1))


def status(frame: Frame) -> str:
    parts, state = frame.summary, frame.run.state
    if state.cursor:
        parts.insert(1, _("step {step:,}").format(step=state.step))
    return " · ".join(parts)
