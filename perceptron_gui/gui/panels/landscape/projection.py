"""A way of looking at the ground, and the simpler of the two: from above, as a map."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.gui.kit.items import as_image, draw_line
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.ticks import round_ticks
from perceptron_gui.gui.panel_parts.thumbnail import pixels_in
from perceptron_gui.gui.panels.landscape.ground_job import Ground

_LEFT, _BOTTOM, _EDGE = 52, 34, 6  # pixels around the map


class Projection(Protocol):
    ground: Ground
    shows_height: bool

    def pixels(self, places: Floats, heights: Floats) -> Floats: ...

    def hidden(self, places: Floats, heights: Floats) -> Bools:
        """Whether the ground stands between them and the eye."""

    def place_at(self, pixel: QPointF) -> Floats | None:
        """The place on the ground that is seen there."""

    def paint_ground(self, painter: QPainter, names: Sequence[str]) -> None:
        """With its contours, and axes that have these `names`."""


def map_box(room: QRectF) -> QRectF:
    px = theme().px
    return room.adjusted(px(_LEFT), px(_EDGE), -px(_EDGE), -px(_BOTTOM))


def draw_text_at(painter: QPainter, middle: Floats | Sequence[float], text: str) -> None:
    box = QRectF(middle[0] - 150, middle[1] - 20, 300, 40)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


class Map:
    shows_height = False

    def __init__(self, ground: Ground, room: QRectF) -> None:
        self.ground, self.box = ground, map_box(room)
        self._to_pixels = pixels_in(self.box, ground.relief.extent)

    def pixels(self, places: Floats, heights: Floats) -> Floats:
        return self._to_pixels(places)

    def hidden(self, places: Floats, heights: Floats) -> Bools:
        return np.zeros(len(places), dtype=bool)

    def place_at(self, pixel: QPointF) -> Floats | None:
        box, (low, high) = self.box, self.ground.relief.extent.corners
        if not box.contains(pixel):
            return None
        across = (pixel.x() - box.left()) / box.width()
        up = (box.bottom() - pixel.y()) / box.height()
        place: Floats = low + (across, up) * (high - low)
        return place

    def paint_ground(self, painter: QPainter, names: Sequence[str]) -> None:
        t, box, relief = theme(), self.box, self.ground.relief
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(box, as_image(self.ground.colours[::-1]))
        draw_line(painter, self._to_pixels(relief.contours[:, :2]), t.pen(faded(t.ink, 0.3)))
        left, right, bottom, top = relief.extent
        painter.setPen(QColor(t.muted))
        for x, text in round_ticks(left, right, int(box.width() / t.px(70))):
            draw_text_at(painter, (self._to_pixels((x, 0))[0], box.bottom() + t.px(9)), text)
        for y, text in round_ticks(bottom, top, int(box.height() / t.px(50))):
            at = QRectF(box.left() - 104, self._to_pixels((0, y))[1] - 10, 100, 20)
            painter.drawText(at, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)
        painter.setPen(QColor(t.ink))
        draw_text_at(painter, (box.center().x(), box.bottom() + t.px(25)), names[0])
        painter.save()
        painter.translate(box.left() - t.px(_LEFT - 8), box.center().y())
        painter.rotate(-90)
        draw_text_at(painter, (0, 0), names[1])
        painter.restore()
