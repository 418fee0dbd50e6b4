"""An activation or its derivative, with the points on the curve and the flat region shaded."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.core.arrays import Floats
from perceptron_gui.gui.kit.items import Marker, Markers, Sketch, ToPixels, draw_line, draw_segments
from perceptron_gui.gui.kit.plot import Plot
from perceptron_gui.gui.kit.theme import faded, theme

Band = tuple[float, float, str]  # from z, to z, and its name


class ResponsePlot(Plot):
    def __init__(self, name: str) -> None:
        super().__init__("z", " ")
        self.setAccessibleName(name)
        self._backdrop, self._dots = self.add(Sketch()), self.add(Markers())
        self._backdrop.keep_picture(True)
        self.curve: Floats = np.empty((0, 2))
        self.groups: Sequence[tuple[Floats, Marker]] = ()
        self._bands: Sequence[Band] = ()

    def show_curve(self, z: Floats, values: Floats, bands: Sequence[Band]) -> None:
        curve = np.column_stack([z, values])
        if np.array_equal(curve, self.curve) and bands == self._bands:
            return
        self.curve, self._bands = curve, bands
        low, high = min(0.0, float(values.min())), float(values.max()) or 1.0
        margin = 0.08 * (high - low)
        self.show_extent(Extent(float(z[0]), float(z[-1]), low - margin, high + margin))
        self._backdrop.set_paint(self._paint_backdrop)

    def show_points(self, groups: Sequence[tuple[Floats, Marker]]) -> None:
        self.groups = groups
        self._dots.set_markers(groups)

    def _paint_backdrop(self, painter: QPainter, to_pixels: ToPixels) -> None:
        t, width, height = theme(), self.box.width(), self.box.height()
        painter.setPen(t.pen(t.muted))
        for start, end, name in self._bands:
            left, right = to_pixels([(start, 0), (end, 0)])[:, 0].clip(0, width).tolist()
            band = QRectF(left, 0, right - left, height)
            painter.fillRect(band, faded(t.muted, 0.11))
            if painter.fontMetrics().horizontalAdvance(name) < band.width() - 2:
                above_the_axis = band.adjusted(0, 0, 0, -0.3 * height)
                painter.drawText(above_the_axis, Qt.AlignmentFlag.AlignCenter, name)
        x, y = to_pixels((0, 0))
        draw_segments(painter, np.array([[x, 0, x, height], [0, y, width, y]]), t.pen(t.rule))
        draw_line(painter, to_pixels(self.curve), t.pen(t.ink, 1.5))
