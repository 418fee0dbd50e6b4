"""The final loss against the learning rate."""

import math

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.compare.rate_finder import RateSweep
from perceptron_gui.analysis.compare.results import WORDS
from perceptron_gui.core.arrays import Floats
from perceptron_gui.gui.kit.items import Bands, Lines, Marker, Markers
from perceptron_gui.gui.kit.plot import Plot
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.i18n import _

_OFF_THE_PLOT = 400.0  # the decade at which 0 and infinity are drawn, below and above
_DECADES_BELOW, _DECADES_ABOVE = 5, 2  # in view, from the starting loss


def verdict_colour(verdict: str) -> str:
    return {"good": theme().good, "unstable": theme().danger}.get(verdict, theme().muted)


@np.errstate(all="ignore")
def _decades(values: Floats) -> Floats:
    return np.nan_to_num(
        np.log10(values), nan=_OFF_THE_PLOT, posinf=_OFF_THE_PLOT, neginf=-_OFF_THE_PLOT
    )


def _span(decades: Floats, start: float) -> tuple[float, float]:
    """The decades in view; values that vanish or explode leave the plot."""
    seen = decades[np.abs(decades) < _OFF_THE_PLOT]
    if not len(seen):
        return -1.0, 0.0
    anchor = start if abs(start) < _OFF_THE_PLOT else float(np.median(seen))
    low = math.floor(max(seen.min(), min(anchor, 0) - _DECADES_BELOW))
    if decades.min() == -_OFF_THE_PLOT:
        low -= 1  # room to see the dive to 0
    highest = min(float(seen.max()), anchor + _DECADES_ABOVE)
    high: float = math.ceil(highest)
    if high - highest >= 0.5:  # half a decade of empty plot is too much for a round number
        high = highest + 0.1
    return low, max(high, low + 1)


class RatePlot(Plot):
    picked = Signal(int)  # a rate, by its position in the result

    def __init__(self) -> None:
        super().__init__(_("Learning rate"), _("Final loss"))
        self.setAccessibleName(_("Plot of the compared runs"))
        self.left_axis.decades = self.bottom_axis.decades = True
        self._bands = self.add(Bands())
        self._lines = self.add(Lines())
        self._markers = self.add(Markers())
        self._chosen = self.add(Markers())
        self.rate_points = np.empty((0, 2))

    def show_rates(self, sweep: RateSweep, chosen: int | None) -> None:
        t, stack = theme(), sweep.stack
        x, y = np.log10(sweep.rates), _decades(stack.losses[-1])
        low, high = _span(y, float(_decades(stack.losses[0])[0]))
        self.rate_points = points = np.column_stack([x, np.clip(y, low, high)])
        above = (y > high) & ~stack.diverged
        below = y < low
        inside = ~(above | below | stack.diverged)
        self._lines.set_lines([(np.where(inside[:, None], points, np.nan), t.pen(t.ink))])
        self._markers.set_markers(
            [
                (points[inside], Marker("o", t.px(5), t.ink, None)),
                (points[above], Marker("t1", t.px(7), None, t.ink)),
                (points[below], Marker("t", t.px(7), None, t.ink)),
                (points[stack.diverged], Marker("x", t.px(7), t.danger, None)),
            ]
        )
        half = (x[1] - x[0]) / 2  # of the way from one rate to the next
        height = high - low
        self.show_extent(
            Extent(x[0] - half, x[-1] + half, low - 0.05 * height, high + 0.22 * height)
        )
        bands = [
            (math.log10(a) - half, math.log10(b) + half, _(WORDS[verdict]), verdict_colour(verdict))
            for verdict, a, b in sweep.ranges
        ]
        self._bands.set_bands(bands)
        ring = Marker("o", t.px(13), None, t.accent, 2)
        self._chosen.set_markers([] if chosen is None else [(points[[chosen]], ring)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = self.position_of(event)
        left = event.button() == Qt.MouseButton.LeftButton
        if left and position is not None and len(self.rate_points):
            self.picked.emit(int(np.abs(self.rate_points[:, 0] - position.x()).argmin()))
