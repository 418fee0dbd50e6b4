"""An activation or its derivative, with the points on the curve and the flat region shaded."""

from collections.abc import Sequence

import numpy as np

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.core.arrays import Floats
from perceptron_gui.gui.kit.items import Band, Bands, Lines, Markers
from perceptron_gui.gui.kit.plot import Plot
from perceptron_gui.gui.kit.theme import theme

_MARGIN = 0.08  # of the curve's height, over it and under it


class ResponsePlot(Plot):
    def __init__(self, name: str) -> None:
        super().__init__("z", " ")
        self.setAccessibleName(name)
        self._bands = self.add(Bands())
        self._lines = self.add(Lines())
        self.dots = self.add(Markers())
        self._bands.keep_picture(True)
        self._lines.keep_picture(True)
        self.curve: Floats = np.empty((0, 2))

    def show_curve(self, z: Floats, values: Floats, bands: Sequence[Band]) -> None:
        t, curve = theme(), np.column_stack([z, values])
        if np.array_equal(curve, self.curve) and bands == self._bands.bands:
            return
        self.curve = curve
        low = min(0.0, float(values.min()))
        high = float(values.max()) or 1.0
        margin = _MARGIN * (high - low)
        low -= margin
        high += margin
        self.show_extent(Extent(float(z[0]), float(z[-1]), low, high))
        self._bands.set_bands(bands, name_height=0.3)
        axes = np.array([[(0, low), (0, high)], [(z[0], 0), (z[-1], 0)]])
        lines = [(axis, t.pen(t.rule)) for axis in axes]
        self._lines.set_lines([*lines, (curve, t.pen(t.ink, 1.5))])
