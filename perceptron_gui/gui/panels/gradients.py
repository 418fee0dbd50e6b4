"""The size of the gradient over time, and its present values as bars."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.explain.notation import NEARLY_ZERO
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.history import Logged
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import gradient_sizes
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.charts import (
    FLAT_AXIS,
    Chart,
    Curve,
    EpochPlot,
    last_epoch,
    on_axis,
    peaks,
    round_bounds,
    values_of,
)
from perceptron_gui.gui.kit.colours import layer_colour
from perceptron_gui.gui.kit.items import Sketch, ToPixels
from perceptron_gui.gui.kit.plot import Plot
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import LegendEntry, column, row
from perceptron_gui.gui.panel_parts.chart_header import ChartHeader
from perceptron_gui.gui.panel_parts.loss_chart import in_reach
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

_FIRST_CURVE = 2  # the column of `run.gradients` after STEP and EPOCH
_MOST_CURVES = 10
_LEAST_PLOT = 330  # pixels of width that the bars must leave to the curves


class _View(NamedTuple):
    chart: Chart
    sizes: Floats  # of the next update
    all_zero: bool
    round_off: float = 0  # a size under this is drawn as 0
    of_runs: bool = False  # a curve for each run, and none for a layer or a parameter


class _Names(NamedTuple):
    full: list[str]  # of each curve
    short: list[str]  # for its bar


def _has_many_weights(problem: Problem) -> bool:
    return problem.network.single_neuron and problem.network.size > _MOST_CURVES


def _grouped(problem: Problem, sizes: Floats) -> Floats:
    """The many weights of one neuron share a curve: the length of their gradient."""
    if not _has_many_weights(problem):
        return sizes
    weights, bias = np.hsplit(sizes, [problem.network.sizes[0]])
    return np.column_stack([np.sqrt(np.einsum("ij,ij->i", weights, weights)), bias])


def _log_chart(frame: Frame, curves: list[Curve], values: Floats) -> Chart:
    """With an axis that has room for `values`."""
    bounds = round_bounds(values, log=True)
    return Chart.of(curves, last_epoch(frame.lineup.runs), bounds, log=True)


@np.errstate(all="ignore")
def _view(drawn: _View | None, frame: Frame) -> _View:
    """A chart that is `drawn` already is kept."""
    series = frame.run.gradients
    problem = frame.problem
    count = len(_names(problem).full)
    sizes = np.full(count, np.nan)
    if frame.trace:
        sizes = _grouped(problem, gradient_sizes(problem, frame.trace)[None])[0]
    if drawn and len(drawn.sizes) == count and not drawn.of_runs:
        return drawn._replace(sizes=sizes)
    logged = _grouped(problem, series.rows[:, _FIRST_CURVE:])
    width = 1.6 if count <= 4 else 1.0
    curves = []
    for k in range(count):
        points = peaks(series[Logged.EPOCH], logged[:, k])
        if frame.run.at_head and frame.trace:  # the next update is not in the log yet
            points = np.vstack([points, (frame.epoch, sizes[k])])
        curves.append(Curve(points, _colour(problem, k), width))
    values = np.concatenate([values_of(curves), sizes])
    round_off = 0.0
    if problem.network.single_neuron:
        # With centred data ∂L/∂b can be 0. Its round-off must not stretch the axis by 16 decades.
        round_off = problem.precision.negligible * float(np.nanmax(values, initial=0))
        for points in (values, *(curve.points[:, 1] for curve in curves)):
            points[points < round_off] = 0
    chart = _log_chart(frame, curves, values)
    return _View(chart, sizes, all_zero=not values.any(), round_off=round_off)


@np.errstate(all="ignore")
def _view_of_runs(drawn: _View | None, frame: Frame) -> _View:
    """The length of each run's whole gradient."""
    if drawn and drawn.of_runs:
        return drawn
    curves = []
    for k, own in enumerate(frame.frames):
        series = own.run.gradients
        points = peaks(series[Logged.EPOCH], np.linalg.norm(series.rows[:, _FIRST_CURVE:], axis=1))
        if own.run.at_head and own.trace:
            length = float(np.linalg.norm(gradient_sizes(own.problem, own.trace)))
            points = np.vstack([points, (own.epoch, length)])
        curves.append(Curve(points, theme().run(k), 1.4))
    chart = _log_chart(frame, curves, in_reach(curves, log=True))
    return _View(chart, np.empty(0), all_zero=False, of_runs=True)


def _names(problem: Problem) -> _Names:
    network = problem.network
    if _has_many_weights(problem):
        short = ["w", "b"] if network.bias else ["w"]
        w, *b = (problem.rule.signal_symbol.format(name=name) for name in short)
        return _Names([f"‖{w}‖", *b], short)
    if network.single_neuron:
        short = [symbols.parameter(network, index) for index in range(network.size)]
        return _Names([problem.rule.signal_symbol.format(name=name) for name in short], short)
    numbers = [str(k + 1) for k in range(len(network.layers))]
    hidden = [_("Layer {number}").format(number=number) for number in numbers[:-1]]
    return _Names([*hidden, _("Output")], numbers)


def _colour(problem: Problem, curve: int) -> str:
    if problem.network.single_neuron:
        return theme().curve(curve)
    return layer_colour(curve, len(problem.network.layers))


def _titles(problem: Problem) -> list[str]:
    """Longest first."""
    if not problem.rule.descends:
        return [_("Size of each correction (no gradient)"), _("Correction size")]
    if problem.network.single_neuron:
        return [_("Size of each parameter's gradient"), _("Gradient size"), _("Gradient")]
    return [_("Size of each layer's gradient"), _("Gradient size"), _("Gradient")]


def _signed(frame: Frame, sizes: Floats) -> Floats:
    """A single neuron's next gradient with its signs. The length of many weights has none."""
    assert frame.trace
    signed = frame.trace.signal(frame.problem.rule)
    if _has_many_weights(frame.problem):
        return np.append(sizes[0], signed[frame.problem.network.sizes[0] :])
    return signed


def _legends(
    problem: Problem, sizes: Floats, numbers: list[str], pointed: bool
) -> list[list[LegendEntry]]:
    """Longest first. As room runs out the numbers go, but under the pointer the names go."""

    def legend(texts: Iterable[str]) -> list[LegendEntry]:
        return [(_colour(problem, k), text) for k, text in enumerate(texts)]

    def ends(texts: Iterable[str]) -> list[LegendEntry]:
        """The first layer and the last are enough to read the ramp of colours."""
        entries = legend(texts)
        return [entries[0], entries[-1]]

    names, short = _names(problem)
    single = problem.network.single_neuron
    if single and pointed:  # only the sizes of earlier gradients are kept
        names = [name if name.startswith("‖") else f"|{name}|" for name in names]
    whole = legend(map("{}: {}".format, names, numbers))
    if single:
        return [whole, legend(numbers if pointed else names), legend(short)]
    if pointed:
        return [whole, legend(numbers), ends(numbers), ends(figure(size, 2) for size in sizes)]
    numbered = [names[0], *short[1:-1], names[-1]]
    shortest = [legend(short)[0], legend(names)[-1]]
    return [whole, legend(names), legend(numbered), ends(names), shortest]


class GradientPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.header = ChartHeader(controller, "gradients", self)
        self.heading = self.header.title
        self.legend = self.header.legend
        self.plot = EpochPlot()
        self.bars = Plot()
        self.plot.setAccessibleName(_("Gradients"))
        self.bars.setAccessibleName(_("The present gradients"))
        self.bars.getPlotItem().hideAxis("left")
        self.bars.bottom_axis.use_small_type()
        self.bars.bottom_axis.setHeight(theme().px(FLAT_AXIS))
        self.bars.getPlotItem().layout.setContentsMargins(0, theme().px(6), 0, 0)
        self.bars.setMinimumWidth(0)
        self._bars = self.bars.add(Sketch())
        self.controls = [self.header.controls]
        self.setLayout(column(self.header, row(self.plot, self.bars, spacing=6), spacing=0))
        self.setContentsMargins(theme().px(8), 2, 2, 0)
        self._shown: tuple[Frame, _View] | None = None
        self._ticks: list[str] = []
        self._pace = Pace()
        self.plot.pointer_moved.connect(self._show_values)

    def request(self) -> Compute:
        clock = self.controller.clock
        unchanged = clock.playing and not self.plot.would_grow(
            float(clock.lineup.epoch), clock.top_speed
        )
        drawn = self._shown[1] if self._shown and unchanged else None
        if clock.lineup.several and self.controller.view.options.side_by_side:
            return partial(_view_of_runs, drawn)
        return partial(_view, drawn)

    def draw(self, frame: Frame, view: _View) -> None:
        redrawn = not self._shown or view.chart is not self._shown[1].chart
        self._shown = (frame, view)
        problem = frame.problem
        ticks = _names(problem).short
        if ticks != self._ticks:
            self._ticks = ticks
            self.bars.bottom_axis.setTicks([[(k + 0.5, name) for k, name in enumerate(ticks)]])
            slot = 20 if problem.network.single_neuron else 12  # pixels for a bar and its name
            self.bars.setFixedWidth(theme().px(max(40, slot * len(ticks))))
        roomy = self.width() - self.bars.maximumWidth() >= theme().px(_LEAST_PLOT)
        self.bars.setVisible(roomy and not view.of_runs)
        self.plot.notice = ""
        if view.all_zero and problem.rule.descends:
            self.plot.notice = _("The gradient is exactly 0, so no weight moves.")
        if redrawn:
            self.plot.show_chart(view.chart, "", frame.rewound_to)
        self.bars.show_extent(Extent(0, len(ticks), *view.chart.padded))
        self._bars.set_paint(None if view.of_runs else self._paint_bars)
        if not self._pace.skips(frame):
            self._show_values()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.controller.clock.refresh()  # the title and the bars are chosen to fit

    def _paint_bars(self, painter: QPainter, to_pixels: ToPixels) -> None:
        assert self._shown
        frame, view = self._shown
        problem = frame.problem
        sizes = view.sizes
        heights = on_axis(sizes, view.chart.bounds, log=True)
        tops = np.column_stack([np.arange(len(sizes)), heights])
        floor = self.bars.box.height()
        slot = self.bars.box.width() / len(sizes)
        for k, (x, y) in enumerate(to_pixels(tops).tolist()):
            if sizes[k] <= view.round_off:
                box = QRectF(x, floor - 20, slot, 20)
                painter.setPen(QColor(_colour(problem, k)))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, "≈0" if sizes[k] else "0")
            elif sizes[k] > 0:
                bar = QRectF(x + 0.15 * slot, y, 0.7 * slot, floor - y)
                painter.fillRect(bar, QColor(_colour(problem, k)))

    def _show_values(self) -> None:
        if not self._shown:
            return
        frame, view = self._shown
        if view.of_runs:
            if any(own.problem.rule.descends for own in frame.frames):
                titles = [_("Size of each run's gradient"), _("Gradient size"), _("Gradient")]
            else:
                titles = _titles(frame.problem)
            self.header.show_texts(titles, [[(None, "")]])
            return
        problem = frame.problem
        sizes = view.sizes
        titles = _titles(problem)
        pointed = self.plot.pointed_row(frame.run.gradients.rows)
        if pointed is not None:
            titles = [_("Step {step}").format(step=f"{pointed[Logged.STEP]:,.0f}")]
            sizes = _grouped(problem, pointed[None, _FIRST_CURVE:])[0]
        elif problem.network.single_neuron and frame.trace:
            sizes = _signed(frame, sizes)
        is_round_off = self.controller.view.options.notation_for(frame).is_round_off
        numbers = [NEARLY_ZERO if is_round_off(size) else figure(size, 3) for size in sizes]
        self.header.show_texts(titles, _legends(problem, sizes, numbers, pointed is not None))
