"""The slow part of the boundary plot, which the worker makes: all but the points."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage

from perceptron_gui.analysis.boundary import line
from perceptron_gui.analysis.boundary.slices import Slice
from perceptron_gui.analysis.boundary.surfaces import Extent, neuron_lines, surface
from perceptron_gui.analysis.neurons.edges import neuron_of
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.gui.kit.items import heat_map
from perceptron_gui.gui.panels.boundary import annotations
from perceptron_gui.gui.panels.boundary.regression_marks import CurveMarks
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import ViewOptions

_FINER_AT_JUMPS = 3  # where the colour jumps, coarse cells show as saw-teeth


class Backdrop(NamedTuple):
    extent: Extent
    cut: Slice
    image: QImage | None = None
    boundary: Sequence[Floats] = ()  # or a regression's curve
    ends: Floats | None = None  # of a single neuron's straight line
    trail: Sequence[Floats] = ()
    wrong: Floats = np.empty((0, 2))  # misclassified points
    neuron_lines: Mapping[int, list[Floats]] = MappingProxyType({})  # by their numbers
    selected_neuron: int | None = None
    undecided: bool = False
    curve: CurveMarks | None = None
    compares: bool = False  # predicted against true values


def _cells(network: Network, moving: bool) -> int:
    """Along each axis of the heat map: fewer while the run moves, and for a large network."""
    if network.neurons <= 24:
        while_moving, at_rest = 80, 144
    elif network.neurons <= 100:
        while_moving, at_rest = 60, 144
    elif network.neurons <= 300:
        while_moving, at_rest = 40, 80
    else:
        while_moving, at_rest = 32, 80
    if moving:
        return while_moving
    jumps = any(layer.activation.jumps for layer in network.layers)
    return at_rest * _FINER_AT_JUMPS if jumps else at_rest


def backdrop(extent: Extent, options: ViewOptions, selected: int | None, frame: Frame) -> Backdrop:
    problem = frame.problem
    dataset = problem.dataset
    parameters = frame.run.state.parameters
    cut = options.cut(problem, selected)
    if options.compares(problem):
        diagonal = np.array([(min(extent),) * 2, (max(extent),) * 2])
        return Backdrop(extent, cut, boundary=[diagonal], compares=True)
    if problem.obstacle and not frame.run.head.step:  # leave the sheet blank for drawing
        return Backdrop(extent, cut)
    regions = surface(problem, parameters, extent, _cells(problem.network, frame.moving), cut)
    made = Backdrop(extent, cut, heat_map(regions), regions.boundary, undecided=regions.undecided)
    if dataset.regression and len(cut.columns) == 1:
        return made._replace(curve=CurveMarks.of(frame, extent, cut, options))
    if line.draws_a_line(problem) and not regions.undecided:
        ends = line.visible_ends(problem, parameters, extent)
        boundary = [] if ends is None else [ends]
        made = made._replace(ends=ends, boundary=boundary, trail=annotations.trail(frame, extent))
    if options.wrong_rings and not dataset.regression:
        wrong = (frame.predicted != dataset.labels) & (options.validation | dataset.training)
        made = made._replace(wrong=cut.places(dataset)[wrong])
    neuron = None if options.part is None else neuron_of(problem.network, options.part)
    number = neuron.number if neuron and neuron.layer == 0 else None
    first = range(problem.settings.hidden[0] if problem.settings.hidden else 0)
    wanted = [k for k in first if options.neuron_lines or k == number]
    lines = neuron_lines(problem, parameters, extent, wanted, cut)
    return made._replace(neuron_lines=lines, selected_neuron=number)
