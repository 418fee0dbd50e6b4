"""What the loss and gradient panels share: curves over epochs, on a linear or a log axis."""

import math
from collections.abc import Sequence
from time import perf_counter
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.core.history import Logged
from perceptron_gui.core.run import Run
from perceptron_gui.gui.kit.items import Lines, Marker, Markers, Sketch, ToPixels, draw_segments
from perceptron_gui.gui.kit.plot import Plot, ZeroBreak
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.ticks import decade
from perceptron_gui.i18n import _

FLAT_AXIS = 19  # pixels of height
_BUCKETS = 150
_LOWEST_DECADE = -16  # smaller values are drawn at it
_HIGHEST = 1e300
_ROOM_BELOW = 0.04  # of the axis
_ZERO_BELOW = 0.22  # of a log axis: an exact 0 has a place of its own, under a break
_TOP_SPEED_SECONDS = 0.08  # between two redrawings, whose time is taken from training
_VISIBLE_GROWTH = 1.5  # pixels
_DOTTED = 12  # a curve with so few points shows each
_SMOOTH_TRAVEL = 6  # a curve that travels more view heights than this is drawn as a hairline


class Curve(NamedTuple):
    points: Floats  # (n, 2): epoch and value
    colour: str
    width: float = 2.0
    dashed: bool = False


def peaks(x: Floats, y: Floats) -> Floats:
    """(n, 2) points that look like the whole curve: each stretch's lowest and highest stay."""
    if len(x) > 2 * _BUCKETS:
        size = math.ceil(len(x) / _BUCKETS)
        stretches = y[: len(y) // size * size].reshape(-1, size)
        keep = np.sort([stretches.argmin(axis=1), stretches.argmax(axis=1)], axis=0)
        keep = (keep + np.arange(len(stretches)) * size).T.ravel()
        keep = np.concatenate([[0], keep, [len(x) - 1]])
        x, y = x[keep], y[keep]
    return np.column_stack([x, y])


def round_up(value: float) -> float:
    """The next round number, so that an axis grows in steps."""
    value = min(max(value, 1e-300), _HIGHEST)
    power = 10.0 ** decade(value)
    return next(m * power for m in (1, 1.5, 2, 3, 4, 6, 8, 10.0) if m * power >= value or m == 10)


def last_epoch(runs: Sequence[Run]) -> float:
    """The right end of the time axis."""
    ends = []
    for run in runs:
        least = 1 if run.head.step > run.head.epoch else 10  # an epoch has many steps, or only one
        ends.append(max(run.epoch_of(run.head), least))
    return round_up(max(ends))


def round_bounds(values: Floats, log: bool) -> tuple[float, float]:
    """Around `values`; on a log axis, as powers of ten."""
    usable = values[np.isfinite(values) & (values > 0)]
    if not len(usable):
        return (-4, 0) if log else (0, 1)
    if not log:
        return 0, round_up(float(usable.max()) * 1.02)
    top = max(math.ceil(math.log10(usable.max())), _LOWEST_DECADE + 2)
    bottom = max(decade(usable.min()), _LOWEST_DECADE)
    return min(bottom, top - 2), top


@np.errstate(all="ignore")
def on_axis(values: Floats, bounds: tuple[float, float], log: bool) -> Floats:
    low, high = bounds
    placed: Floats = np.clip(np.log10(values) if log else values, low, high)
    return np.where(values == 0, _zero_level(bounds), placed) if log else placed


@np.errstate(all="ignore")
def _stays_above(values: Floats, bounds: tuple[float, float], log: bool) -> Bools:
    """Where a curve has left the chart. A line along the top edge would look like a plateau."""
    above = np.pad((np.log10(values) if log else values) > bounds[1], 1, constant_values=True)
    stays: Bools = above[:-2] & above[1:-1] & above[2:]
    return stays


def _zero_level(bounds: tuple[float, float]) -> float:
    return bounds[0] - _ZERO_BELOW * (bounds[1] - bounds[0])


class Chart(NamedTuple):
    """Curves that are ready to draw. The worker makes it."""

    curves: list[Curve]  # values are positions on the axis
    end: float
    bounds: tuple[float, float]
    log: bool
    zero: float | None = None  # where an exact 0 is drawn on a log axis, if there is one

    @classmethod
    def of(
        cls, curves: Sequence[Curve], end: float, bounds: tuple[float, float], log: bool
    ) -> "Chart":
        placed = []
        for points, colour, width, dashed in curves:
            y = on_axis(points[:, 1], bounds, log)
            y[_stays_above(points[:, 1], bounds, log)] = np.nan
            jumpy = np.nansum(np.abs(y[1:] - y[:-1])) > _SMOOTH_TRAVEL * (bounds[1] - bounds[0])
            line = np.column_stack([points[:, 0], y])
            placed.append(Curve(line, colour, 1 if jumpy else width, dashed))
        zeros = log and any((curve.points[:, 1] == 0).any() for curve in curves)
        return cls(placed, end, bounds, log, _zero_level(bounds) if zeros else None)

    @property
    def padded(self) -> tuple[float, float]:
        """With room below, so that a curve on the floor shows."""
        low, high = self.bounds
        return (low if self.zero is None else self.zero) - _ROOM_BELOW * (high - low), high


def values_of(curves: Sequence[Curve]) -> Floats:
    return np.concatenate([curve.points[:, 1] for curve in curves])


class EpochPlot(Plot):
    """Shows a Chart, the timeline's position, marks, and where the pointer is."""

    pointer_moved = Signal()

    def __init__(self) -> None:
        super().__init__(_("Epoch"))
        self.lines = self.add(Lines())
        self._dots = self.add(Markers())
        self._overlay = self.add(Sketch())
        self._position: float | None = None
        self._pointer: float | None = None  # the epoch under the mouse
        self._pointed: float | None = None  # the nearest one that was logged
        self.marks: Sequence[tuple[float, str]] = ()
        self.notice = ""
        self._drawn_to = -math.inf  # the epoch
        self._drawn_at = 0.0
        for axis in (self.left_axis, self.bottom_axis):
            axis.use_small_type()
        self.left_axis.setWidth(theme().px(42))
        self.bottom_axis.setHeight(theme().px(FLAT_AXIS))
        self.getPlotItem().layout.setContentsMargins(0, theme().px(6), theme().px(15), 0)
        self.hovered.connect(self._on_hover)

    def show_chart(self, chart: Chart, y_label: str, position: float | None) -> None:
        """`position` is the epoch that the timeline is rewound to, if it is.

        Without a `y_label`, the panel's title names the axis.
        """
        self.left_axis.decades = chart.log
        self.left_axis.zero = None if chart.zero is None else ZeroBreak(chart.zero, chart.bounds[0])
        self.set_labels(_("Epoch"), y_label)
        self.show_extent(Extent(0, chart.end, *chart.padded))
        self.lines.set_lines(
            [(c.points, theme().pen(c.colour, c.width, c.dashed)) for c in chart.curves]
        )
        short = [c for c in chart.curves if len(c.points) <= _DOTTED]
        dot = theme().px(5)
        self._dots.set_markers([(c.points, Marker("o", dot, c.colour, None)) for c in short])
        self._position = position
        self._overlay.set_paint(self._paint_overlay)

    def would_grow(self, epoch: float, top_speed: bool) -> bool:
        """Whether the curves of a playing run are visibly longer than those that are drawn.

        If they are, it counts on their being drawn now.
        """
        if top_speed and perf_counter() < self._drawn_at + _TOP_SPEED_SECONDS:
            return False
        gained = (epoch - self._drawn_to) * self.box.width() / max(self.extent.right, 1)
        if 0 <= gained < _VISIBLE_GROWTH:
            return False
        self._drawn_to = epoch
        self._drawn_at = perf_counter()
        return True

    def pointed_row(self, logged: Floats) -> Floats | None:
        """Of the rows of a log, the one nearest to the pointer. The plot marks it."""
        row = None
        if self._pointer is not None and len(logged):
            row = logged[np.abs(logged[:, Logged.EPOCH] - self._pointer).argmin()]
        epoch = None if row is None else row[Logged.EPOCH]
        if epoch != self._pointed:
            self._pointed = epoch
            self._overlay.update()
        return row

    def _on_hover(self, position: QPointF | None) -> None:
        self._pointer = None if position is None else position.x()
        self.pointer_moved.emit()

    def _paint_overlay(self, painter: QPainter, to_pixels: ToPixels) -> None:
        t = theme()
        width, height = self.box.width(), self.box.height()

        def rule(epoch: float, colour: str) -> float:
            x = float(to_pixels((epoch, 0))[0])
            draw_segments(painter, np.array([[x, 0, x, height]]), t.pen(colour))
            return x

        if zero := self.left_axis.zero:
            y = float(to_pixels((0, (zero.place + zero.lowest_decade) / 2))[1])
            dashes = t.pen(t.muted)
            dashes.setStyle(Qt.PenStyle.DotLine)
            draw_segments(painter, np.array([[0, y, width, y]]), dashes)
        if self._position is not None:
            x = rule(self._position, t.accent)
            painter.fillRect(QRectF(x + 1, 0, width, height), faded(t.paper, 0.65))
        free_from = -math.inf
        for epoch, text in self.marks:
            x = rule(epoch, t.muted if text else t.rule)
            room = painter.fontMetrics().horizontalAdvance(text) + 4
            x = x + 4 if x + room < width else x - room
            if text and x > free_from:
                painter.drawText(QPointF(x, t.px(12)), text)
                free_from = x + room
        if self._pointed is not None:
            rule(self._pointed, t.ink)
        if self.notice:
            painter.setPen(t.pen(t.muted))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(QRectF(8, 0, width - 16, height), flags, self.notice)
