"""The confusion matrix, whose cells can be clicked."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.core.arrays import Ints
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.i18n import _

_TITLE, _TALLEST, _WIDEST = 17, 34, 64  # pixels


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
        self.counts, self._names = counts, names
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
        t, centred, count = theme(), Qt.AlignmentFlag.AlignCenter, len(self._names)
        if not count:
            return
        whole = self.cell(0, 0).united(self.cell(count - 1, count - 1))
        with QPainter(self) as painter:
            painter.setPen(QColor(t.muted))
            painter.drawText(
                QRectF(whole.left(), 0, whole.width(), t.px(_TITLE)), centred, _("Predicted class")
            )
            painter.save()
            painter.translate(0, whole.center().y())
            painter.rotate(-90)
            painter.drawText(QRectF(-100, 0, 200, t.px(_TITLE)), centred, _("True class"))
            painter.restore()
            font = QFont(self.font())
            font.setPixelSize(max(7, min(font.pixelSize(), int(0.8 * self.cell(0, 0).height()))))
            painter.setFont(font)
            for k, name in enumerate(self._names):
                room = int(self.cell(0, 0).width())
                name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room)
                painter.drawText(self.cell(-1, k), centred, name)
                painter.drawText(self.cell(k, -1), centred, name)
            self._paint_cells(painter)

    def _paint_cells(self, painter: QPainter) -> None:
        """Mistakes have a scale of their own, or they would be too faint beside the diagonal."""
        t, right = theme(), np.eye(len(self.counts), dtype=bool)
        most = np.where(right, self.counts[right].max(), self.counts[~right].max()).clip(1)
        for true, predicted in np.ndindex(self.counts.shape):
            cell, number = (
                self.cell(true, predicted).adjusted(0.5, 0.5, -0.5, -0.5),
                self.counts[true, predicted],
            )
            colour = t.good if true == predicted else t.danger
            painter.fillRect(cell, QColor(t.window))
            if number:
                painter.fillRect(cell, faded(colour, 0.06 + 0.4 * number / most[true, predicted]))
                painter.setPen(QColor(t.ink))
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, str(number))
