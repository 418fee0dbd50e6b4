"""Many initialisations as a wall of small outcomes. Those that failed have a red frame."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from perceptron_gui.analysis.compare.many_starts import ManyStarts
from perceptron_gui.analysis.compare.results import FIELDS
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.widgets import draw_elided, rich_tip
from perceptron_gui.gui.panel_parts.thumbnail import Dots, Thumbnail, paint_thumbnail
from perceptron_gui.i18n import _

_ROOM_FOR_DOTS = 56  # pixels
_FEW_DOTS = 20  # so many points are drawn in any room


class Wall(QWidget):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._result: ManyStarts | None = None
        self._pictures: Sequence[Thumbnail | None] = ()
        self._chosen: int | None = None
        self.setAccessibleName(_("The outcome of each initialisation"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_starts(
        self, result: ManyStarts, pictures: Sequence[Thumbnail | None], chosen: int | None
    ) -> None:
        if (result, chosen) != (self._result, self._chosen):
            self._result = result
            self._pictures = pictures
            self._chosen = chosen
            self.update()

    def place_of(self, index: int) -> QRectF:
        count = len(self._pictures)

        def side(columns: int) -> int:
            return min(self.width() // columns, self.height() // math.ceil(count / columns))

        # The best number of columns is near the one that gives the wall the widget's shape.
        widest = min(count, math.ceil(math.sqrt(count * self.width() / max(1, self.height()))) + 2)
        columns = max(range(max(1, widest - 5), widest + 1), key=side)
        size = side(columns)
        row, column = divmod(index, columns)
        left = (self.width() - size * columns) // 2
        return QRectF(left + column * size + 2, row * size + 2, size - 4, size - 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._result:
            return
        t, solved = theme(), self._result.solved
        with QPainter(self) as painter:
            for k, picture in enumerate(self._pictures):
                box = self.place_of(k)
                if picture is None:
                    painter.fillRect(box, faded(t.danger, 0.15))
                    draw_elided(painter, box, "×", t.danger, centred=True)
                else:
                    crowded = box.width() < _ROOM_FOR_DOTS and picture.dots.total > _FEW_DOTS
                    paint_thumbnail(
                        painter, box, picture._replace(dots=Dots()) if crowded else picture, t.ink
                    )
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.setPen(t.pen(t.rule) if solved[k] else t.pen(t.danger, 2))
                if k == self._chosen:
                    painter.setPen(t.pen(QColor(t.accent), 3))
                painter.drawRect(box)

    def _index_at(self, position: QPointF) -> int | None:
        return next(
            (k for k in range(len(self._pictures)) if self.place_of(k).contains(position)), None
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event.position())
        if index is not None and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(index)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._result:
            if (index := self._index_at(event.pos().toPointF())) is not None:
                record = self._result.records()[index]
                keys = ("start", "loss", self._result.stack.problem.task.metric_key, "outcome")
                lines = [f"{_(FIELDS[key].title)}: {FIELDS[key].show(record[key])}" for key in keys]
                QToolTip.showText(event.globalPos(), rich_tip(*lines), self)
            return True
        return super().event(event)
