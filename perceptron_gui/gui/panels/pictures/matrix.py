"""The confusion matrix, whose cells can be clicked."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.core.arrays import Ints
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.i18n import _

_TITLE = 17  # pixels, beside each axis
_TALLEST, _WIDEST = 34, 64  # of a cell
_CENTRED = Qt.AlignmentFlag.AlignCenter


class ConfusionMatrix(QWidget):
    chosen = Signal(int, int)  # the true class, and the predicted one

    def __init__(self) -> None:
        super().__init__()
        self.counts: Ints = np.zeros((0, 0), dtype=int)
        self._names: Sequence[str] = ()
        self.setAccessibleName(_("Confusion matrix"))
        self.setToolTip(_("Click a cell to see its pictures."))
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_counts(self, counts: Ints, names: Sequence[str]) -> None:
        self.counts = counts
        self._names = names
        self.update()

    def cell(self, true: int, predicted: int) -> QRectF:
        """Row −1 and column −1 hold the names."""
        px, cells = theme().px, len(self._names) + 1
        width = min(px(_WIDEST), (self.width() - px(_TITLE)) / cells)
        height = min(px(_TALLEST), (self.height() - px(_TITLE)) / cells)
        left = px(_TITLE) + (predicted + 1) * width
        return QRectF(left, px(_TITLE) + (true + 1) * height, width, height)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for true, predicted in np.ndindex(self.counts.shape):
            if self.cell(true, predicted).contains(event.position()):
                self.chosen.emit(true, predicted)
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._names:
            return
        with QPainter(self) as painter:
            painter.setPen(QColor(theme().muted))
            self._paint_titles(painter)
            font = QFont(self.font())
            font.setPixelSize(max(7, min(font.pixelSize(), int(0.8 * self.cell(0, 0).height()))))
            painter.setFont(font)
            self._paint_names(painter)
            self._paint_cells(painter)

    def _paint_titles(self, painter: QPainter) -> None:
        last, height = len(self._names) - 1, theme().px(_TITLE)
        whole = self.cell(0, 0).united(self.cell(last, last))
        painter.drawText(
            QRectF(whole.left(), 0, whole.width(), height), _CENTRED, _("Predicted class")
        )
        painter.save()
        painter.translate(0, whole.center().y())
        painter.rotate(-90)
        painter.drawText(QRectF(-100, 0, 200, height), _CENTRED, _("True class"))
        painter.restore()

    def _paint_names(self, painter: QPainter) -> None:
        room = int(self.cell(0, 0).width())
        for k, name in enumerate(self._names):
            text = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room)
            painter.drawText(self.cell(-1, k), _CENTRED, text)
            painter.drawText(self.cell(k, -1), _CENTRED, text)

    def _paint_cells(self, painter: QPainter) -> None:
        """Mistakes have a scale of their own, or they would be too faint beside the diagonal."""
        t = theme()
        right = np.eye(len(self.counts), dtype=bool)
        most = np.where(right, self.counts[right].max(), self.counts[~right].max()).clip(1)
        for (true, predicted), number in np.ndenumerate(self.counts):
            cell = self.cell(true, predicted).adjusted(0.5, 0.5, -0.5, -0.5)
            painter.fillRect(cell, QColor(t.window))
            if number:
                colour = t.good if true == predicted else t.danger
                painter.fillRect(cell, faded(colour, 0.06 + 0.4 * number / most[true, predicted]))
                painter.setPen(QColor(t.ink))
                painter.drawText(cell, _CENTRED, str(number))
