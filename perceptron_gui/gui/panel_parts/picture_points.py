"""Pictures as points on a plot: each class named where it lies, and one picture on its point."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.gui.kit.colours import marker_colour
from perceptron_gui.gui.kit.items import Marker, ToPixels
from perceptron_gui.gui.kit.pixel_images import draw_picture
from perceptron_gui.gui.kit.theme import faded, theme

_SIDE = 56  # pixels of the followed picture


def paint_class_names(
    painter: QPainter, to_pixels: ToPixels, points: Floats, labels: Ints, names: list[str]
) -> None:
    t = theme()
    font = painter.font()
    font.setBold(True)
    font.setPixelSize(t.px(15))
    painter.setFont(font)
    for label in np.unique(labels).tolist():
        name = names[label][:12]
        width = max(t.px(22), painter.fontMetrics().horizontalAdvance(name) + t.px(10))
        box = QRectF(0, 0, width, t.px(22))
        box.moveCenter(QPointF(*to_pixels(np.median(points[labels == label], axis=0))))
        painter.setPen(QPen(QColor(marker_colour(t, label)), 2))
        painter.setBrush(faded(t.paper, 0.9))
        painter.drawRoundedRect(box, t.px(11), t.px(11))
        painter.setPen(QColor(t.ink))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)


def paint_picture_at(painter: QPainter, pixel: Floats, image: QImage, plot: QSizeF) -> None:
    """At the corner of its point that has room. A point outside the plot stands at its edge."""
    t = theme()
    side = t.px(_SIDE)
    gap = t.px(7)
    x, y = np.nan_to_num(pixel).clip(gap, (plot.width() - gap, plot.height() - gap)).tolist()
    left = x + gap if x + gap + side < plot.width() else x - gap - side
    top = y - gap - side if y - gap - side > 0 else y + gap
    place = draw_picture(painter, image, QRectF(left, top, side, side))
    painter.setPen(QPen(QColor(t.accent), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(place)
    Marker("o", t.px(12), t.accent, t.paper, 2).draw(painter, x, y)
