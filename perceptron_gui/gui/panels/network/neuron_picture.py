"""The selected neuron's thumbnail shown large, with axes, a colour scale and the points."""

from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent

from perceptron_gui.analysis.boundary.slices import Slice
from perceptron_gui.analysis.boundary.surfaces import data_extent
from perceptron_gui.analysis.neurons.edges import neuron_of
from perceptron_gui.analysis.neurons.maps import NeuronMaps, affordable_size, neuron_maps, position
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.analysis.workload import at_most
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.colour_bar import ColourBar
from perceptron_gui.gui.kit.items import Marker, Markers, Picture, colour_codes
from perceptron_gui.gui.kit.plot import Plot
from perceptron_gui.gui.kit.widgets import STRETCH, Readout, column, row
from perceptron_gui.gui.panel_parts.choosers import neuron_name
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panels.network.thumbnails import atlas, neuron_colours
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.i18n import _

_DOTS = 400
_WORK_MOVING, _WORK_RESTING = 150_000, 2_500_000
_LARGEST = 96


def _map_of(
    wanted: Neuron, options: ViewOptions, selected: int | None, frame: Frame
) -> tuple[Neuron, NeuronMaps, Slice]:
    problem, network = frame.problem, frame.problem.network
    neuron = wanted.nearest_in(network)
    cut = options.cut(problem, selected)
    size = affordable_size(network, _WORK_MOVING if frame.moving else _WORK_RESTING, _LARGEST)
    everything = neuron_maps(
        problem, frame.run.state.parameters, data_extent(problem, cut), size, cut
    )
    return neuron, NeuronMaps(*(part[[position(network, neuron)]] for part in everything)), cut


class NeuronPicture(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.heading = Readout()
        self.plot = Plot("x", "y")
        self.bar = ColourBar(50)
        self._picture = self.plot.add(Picture())
        self._dots = self.plot.add(Markers())
        picture = row(STRETCH, self.plot, self.bar, STRETCH, spacing=0, stretch=(0, 1))
        self.setLayout(column(self.heading, picture, spacing=0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.plot.setMaximumWidth(round(1.2 * self.height()))  # about square, like the thumbnail

    def request(self) -> Compute:
        options = self.controller.view.options
        neuron = neuron_of(self.controller.run.problem.network, options.part or 0)
        return partial(_map_of, neuron, options, self.controller.selection.row)

    def draw(self, frame: Frame, computed: tuple[Neuron, NeuronMaps, Slice]) -> None:
        neuron, maps, cut = computed
        problem, network = frame.problem, frame.problem.network
        colours = neuron_colours(problem)[position(network, neuron)]
        extent = data_extent(problem, cut)
        axis_names = cut.axis_names(problem.dataset)
        name = _("Value") if neuron.layer == INPUTS else "a"
        low, high = maps.low[0], maps.high[0]
        is_curve = len(cut.columns) == 1
        if is_curve:  # the neuron's value goes up the picture
            extent = extent._replace(bottom=low, top=high)
            axis_names[1] = name
        self._picture.set_image(atlas(maps, colours), extent)
        self.bar.setVisible(not is_curve)
        from_zero = (
            neuron.layer != INPUTS and network.layers[neuron.layer].activation.bounds[0] == 0
        )
        if low < 0 and from_zero:  # the bar leaves out the values that cannot occur
            low = 0.0
            colours = colours[len(colours) // 2 :]
        ticks = [figure(value, 3) for value in (low, (low + high) / 2, high)]
        self.bar.show_scale(name, colours, ticks)
        self.plot.set_labels(*axis_names)
        self.plot.show_extent(extent)
        self._dots.set_markers([] if is_curve else _dots(problem, cut))
        heading = neuron_name(problem, neuron)
        if problem.size > _DOTS and not is_curve:
            heading += " · " + _("{count:,} points shown").format(count=_DOTS)
        self.heading.setText(heading)


def _dots(problem: Problem, cut: Slice) -> list[tuple[Floats, Marker]]:
    rows = at_most(problem.training, _DOTS).rows
    points = cut.places(problem.dataset)[rows]
    codes = colour_codes(problem.dataset, cut.target)[rows]
    return [(points[codes == k], Marker.of_class(k, 6)) for k in np.unique(codes).tolist()]
