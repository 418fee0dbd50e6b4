"""Each run's training and validation error, against the setting in which the runs differ."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.compare.error_curve import (
    Errors,
    error_title,
    errors_of,
    lowest,
    ordered_by,
    value_of,
)
from perceptron_gui.analysis.compare.varying import title_of
from perceptron_gui.core.arrays import Floats
from perceptron_gui.formatting import figure, percent
from perceptron_gui.gui.kit.charts import round_up
from perceptron_gui.gui.kit.items import (
    Marker,
    Sketch,
    ToPixels,
    draw_line,
    draw_markers,
    draw_segments,
)
from perceptron_gui.gui.kit.plot import Plot
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.widgets import LegendEntry, draw_elided
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

_WIDE_RANGE = 12  # values whose ends differ by more are not spaced in proportion
_TALLEST = 6  # times the middle error; a larger one is marked at the top


class ErrorCurve(NamedTuple):
    """In the order of the axis."""

    across: str  # the name of what the runs differ in; empty if that has no order
    up: str
    places: Sequence[int]  # of the runs in the lineup
    positions: Floats
    labels: Sequence[str]
    errors: Sequence[Errors]
    is_share: bool
    chosen: int

    def in_words(self, error: float) -> str:
        return percent(error) if self.is_share else figure(error, 3)


def _positions(values: Floats) -> Floats:
    """In proportion, or logarithmic, or one after another if one of them is 0."""
    if values.max() <= _WIDE_RANGE * values[values > 0].min():
        return values
    return np.log10(values) if values.min() > 0 else np.arange(len(values), dtype=float)


def error_curve(frame: Frame) -> ErrorCurve:
    frames = frame.frames
    regression = frame.run.dataset.regression
    is_share = not regression
    places = [k for k, own in enumerate(frames) if own.run.dataset.regression == regression]
    across = ""
    positions = np.arange(len(places), dtype=float)
    labels = [frame.names[k].short for k in places]
    if name := ordered_by(frame.lineup.runs):
        values = np.array([value_of(own.run, name) for own in frames], dtype=float)
        places = np.argsort(values).tolist()
        across = title_of(name)
        positions = _positions(values[places])
        labels = [figure(value) for value in values[places]]
    errors = [errors_of(frames[k].run, frames[k].score) for k in places]
    up = error_title(frame.problem) + (" (%)" if is_share else "")
    return ErrorCurve(across, up, places, positions, labels, errors, is_share, frame.lineup.chosen)


class ErrorPlot(Plot):
    picked = Signal(int)  # a run's place

    def __init__(self) -> None:
        super().__init__(" ", " ")
        self.setAccessibleName(_("Error against the setting"))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._sketch = self.add(Sketch())
        self.curve: ErrorCurve | None = None
        self.heights = np.empty((0, 2))  # as drawn: training and validation

    def legend(self) -> list[LegendEntry]:
        t, size = theme(), theme().px(9)
        entries: list[LegendEntry] = [(Marker("o", size, t.ink, None), _("Training"))]
        if self.curve and np.isfinite(self.heights[:, 1]).any():
            hollow = Marker("o", size, t.paper, t.ink, 2)
            entries.append((hollow, self.curve.errors[0].validation_title))
        return entries

    def show_curve(self, curve: ErrorCurve, moving: bool) -> None:
        x, old = curve.positions, self.curve
        self.curve = curve
        self.heights = np.array([(each.training, each.validation) for each in curve.errors])
        if curve.is_share:
            self.heights *= 100
        self.set_labels(curve.across or " ", curve.up)
        if not old or old.labels != curve.labels or not np.array_equal(old.positions, x):
            self.bottom_axis.setTicks([list(zip(x.tolist(), curve.labels, strict=True))])
        known = self.heights[np.isfinite(self.heights)]
        top = 1.0
        if len(known) and known.max() > 0:
            usual = np.nanmedian(np.fmax(self.heights[:, 0], self.heights[:, 1]))
            top = round_up(1.15 * min(known.max(), _TALLEST * usual or known.max()))
        if moving and top <= self.extent.top < 2.5 * top:
            top = self.extent.top  # so that the points move, and not the axis
        margin = 0.06 * (x[-1] - x[0]) if curve.across else 0.5
        self.show_extent(Extent(x[0] - margin, x[-1] + margin, -0.03 * top, top))
        self._sketch.set_paint(self._paint)

    def _paint(self, painter: QPainter, to_pixels: ToPixels) -> None:
        assert self.curve
        t, curve, top = theme(), self.curve, self.extent.top
        x = curve.positions
        training, validation = (
            to_pixels(np.column_stack([x, np.minimum(y, 0.97 * top)])) for y in self.heights.T
        )
        if curve.chosen in curve.places:
            at = float(to_pixels((x[curve.places.index(curve.chosen)], 0))[0])
            band = QRectF(at - t.px(11), 0, t.px(22), self.box.height())
            painter.fillRect(band, faded(t.run(curve.chosen), 0.12))
        if curve.across:
            draw_line(painter, training, t.pen(t.muted, 1.6))
            draw_line(painter, validation, t.pen(t.ink, 2, dashed=True))
        else:  # the gap between the two errors of each run
            draw_segments(painter, np.hstack([training, validation]), t.pen(t.muted, 1.6))
        for k, place in enumerate(curve.places):
            off_the_top = self.heights[k, 1] > top
            shape = "t1" if off_the_top else "o"
            draw_markers(painter, training[[k]], Marker("o", t.px(10), t.run(place), t.paper))
            draw_markers(
                painter, validation[[k]], Marker(shape, t.px(11), t.paper, t.run(place), 2.4)
            )
            if math.isnan(self.heights[k, 0]):
                self._write(painter, to_pixels((x[k], 0.9 * top)), _("Diverged"), t.danger)
            elif off_the_top:
                self._write(
                    painter,
                    validation[k] + (0, t.px(18)),
                    curve.in_words(curve.errors[k].validation),
                    t.ink,
                )
        if (best := lowest(curve.errors)) is not None:
            draw_markers(painter, validation[[best]], Marker("o", t.px(21), None, t.good, 2))
            text = _("lowest: {error}").format(error=curve.in_words(curve.errors[best].validation))
            across, down = validation[best]  # the label stands at the top, clear of the curves
            leader = np.array([[across, t.px(16), across, down - t.px(11)]])
            draw_segments(painter, leader, t.pen(faded(t.good, 0.5)))
            self._write(painter, np.array([across, t.px(8)]), text, t.good)

    def _write(self, painter: QPainter, middle: Floats, text: str, colour: str) -> None:
        width, height = painter.fontMetrics().horizontalAdvance(text) + 6, theme().px(16)
        left = float(np.clip(middle[0] - width / 2, 0, self.box.width() - width))
        box = QRectF(left, max(0, middle[1] - height / 2), width, height)
        painter.fillRect(box, faded(theme().paper, 0.8))
        draw_elided(painter, box, text, colour, centred=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = self.position_of(event)
        if self.curve and position is not None and event.button() == Qt.MouseButton.LeftButton:
            nearest = int(np.abs(self.curve.positions - position.x()).argmin())
            self.picked.emit(self.curve.places[nearest])
