"""The size of the gradient over time, and its present values as bars."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.history import Logged
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import gradient_sizes
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.charts import (
    Chart,
    Curve,
    EpochPlot,
    last_epoch,
    nearest_row,
    on_axis,
    peaks,
    value_range,
    values_of,
)
from perceptron_gui.gui.kit.items import Sketch, ToPixels
from perceptron_gui.gui.kit.plot import Plot
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import STRETCH, Readout, column, label, row
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.trainer import Compute
from perceptron_gui.i18n import N_, _

_FIRST_CURVE = 2  # the column of `run.gradients` after STEP and EPOCH


class _View(NamedTuple):
    chart: Chart
    sizes: Floats  # of the next update
    all_zero: bool


@np.errstate(all="ignore")
def _view(frame: Frame) -> _View:
    series = frame.run.gradients
    count = series.rows.shape[1] - _FIRST_CURVE
    sizes = gradient_sizes(frame.problem, frame.trace) if frame.trace else np.full(count, np.nan)
    width = 1.6 if count <= 4 else 1.0
    curves = [
        Curve(peaks(series[Logged.EPOCH], series[_FIRST_CURVE + k]), theme().curve(k), width)
        for k in range(count)
    ]
    values = np.concatenate([values_of(curves), sizes])
    chart = Chart.of(curves, last_epoch([frame.run, *frame.pins]), value_range(values, True), True)
    return _View(chart, sizes, not values.any())


def _names(problem: Problem) -> list[str]:
    network = problem.network
    if network.single_unit:
        return [network.parameter_name(index) for index in range(network.size)]
    return [str(k + 1) for k in range(len(network.layers))]


class GradientPanel(Panel):
    title = N_("Gradients")

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.heading, self.legend = label(_("Gradients"), "heading"), Readout()
        self.plot, self.bars = EpochPlot(), Plot(_("Now"))
        self.plot.setAccessibleName(_("Gradients"))
        self.bars.setAccessibleName(_("The present gradients"))
        self.bars.getPlotItem().hideAxis("left")
        self.bars.getPlotItem().layout.setContentsMargins(0, theme().px(9), 0, 0)
        self.bars.setMinimumWidth(0)
        self._bars = self.bars.add(Sketch())
        plots = row(self.plot, self.bars, spacing=0)
        header = row(self.heading, STRETCH)
        self.setLayout(column(header, self.legend, plots, spacing=2, margin=6))
        self._shown: tuple[Frame, _View] | None = None
        self._names: list[str] = []
        self._pointer: float | None = None
        self.plot.hovered.connect(self._on_hover)

    def request(self) -> Compute:
        return _view

    def draw(self, frame: Frame, view: _View) -> None:
        self._shown, run = (frame, view), frame.run
        if not run.settings.rule.descends:
            heading, unit = _("Size of each correction (no gradient)"), "|Δw|"
        elif frame.problem.network.single_unit:
            heading, unit = _("Gradient of each parameter"), "|∂L/∂w|"
        else:
            heading, unit = _("Gradient of each layer"), "‖∂L/∂W‖"
        if heading != self.heading.text():
            self.heading.setText(heading)
        if (names := _names(frame.problem)) != self._names:
            self._names = names
            self.bars.bottom_axis.setTicks([[(k + 0.5, name) for k, name in enumerate(names)]])
            self.bars.setFixedWidth(
                theme().px(max(48, (22 if names[0] != "1" else 13) * len(names)))
            )
        is_zero = view.all_zero and run.settings.rule.descends
        self.plot.notice = _("The gradient is exactly 0, so no weight moves.") if is_zero else ""
        self.plot.show_chart(view.chart, unit, None if run.at_head else frame.epoch)
        self.bars.show_extent(Extent(0, len(names), *view.chart.padded))
        self._bars.set_paint(self._paint_bars)
        self._show_values()

    def _paint_bars(self, painter: QPainter, to_pixels: ToPixels) -> None:
        assert self._shown
        chart, sizes, _all_zero = self._shown[1]
        tops = np.column_stack([np.arange(len(sizes)), on_axis(sizes, chart.bounds, True)])
        floor, slot = self.bars.box.height(), self.bars.box.width() / len(sizes)
        for k, (x, y) in enumerate(to_pixels(tops).tolist()):
            if sizes[k] == 0:
                painter.setPen(QColor(theme().curve(k)))
                painter.drawText(QRectF(x, floor - 20, slot, 20), Qt.AlignmentFlag.AlignCenter, "0")
            elif sizes[k] > 0:
                bar = QRectF(x + 0.15 * slot, y, 0.7 * slot, floor - y)
                painter.fillRect(bar, QColor(theme().curve(k)))

    def _on_hover(self, position: QPointF | None) -> None:
        self._pointer = None if position is None else position.x()
        self._show_values()

    def _show_values(self) -> None:
        if not self._shown:
            return
        frame, view = self._shown
        series, sizes, epoch = frame.run.gradients, view.sizes, None
        prefix: list[tuple[str | None, str]] = []
        if self._pointer is not None and len(series):
            values = series.rows[nearest_row(series[Logged.EPOCH], self._pointer)]
            sizes, epoch = values[_FIRST_CURVE:], float(values[Logged.EPOCH])
            prefix = [(None, _("Step {step}").format(step=int(values[Logged.STEP])) + "   ")]
        self.plot.show_pointer(epoch)
        short = self._names
        long = short if short[0] != "1" else [_("Layer {number}").format(number=n) for n in short]

        def entries(names: list[str], digits: int) -> list[tuple[str | None, str]]:
            pairs = zip(names, sizes.tolist(), strict=True)
            texts = (f"{name} {figure(size, digits)}" if digits else name for name, size in pairs)
            return prefix + [(theme().curve(k), text.strip()) for k, text in enumerate(texts)]

        versions = [entries(long, 3)] if len(short) <= 4 else []
        self.legend.set_entries(*versions, entries([""] * len(short), 2), entries(short, 0))
