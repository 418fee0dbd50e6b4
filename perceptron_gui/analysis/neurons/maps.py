"""What each unit computes across the plane of the data."""

import math
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.boundary.surfaces import Extent, on_grid
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.analysis.workload import work_per_point
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.core.problem import Problem

_FEWEST_CELLS = 8


class UnitMaps(NamedTuple):
    """For the inputs and then every unit, layer by layer; see `position`."""

    values: Floats  # (units, size, size); row 0 is the bottom and column 0 the left
    low: Floats  # (units,), the ends of each unit's colour scale
    high: Floats


def position(network: Network, unit: Neuron) -> int:
    return sum(network.sizes[: unit.layer + 1]) + unit.number


def all_units(network: Network) -> list[Neuron]:
    """In the order of `position`."""
    layers = enumerate(network.sizes, start=INPUTS)
    return [Neuron(layer, number) for layer, size in layers for number in range(size)]


def affordable_size(network: Network, work: int, largest: int) -> int:
    return max(_FEWEST_CELLS, min(largest, math.isqrt(work // work_per_point(network))))


@np.errstate(all="ignore")
def unit_maps(problem: Problem, parameters: Floats, extent: Extent, size: int) -> UnitMaps:
    """A bounded activation keeps its own range as its scale; any other is scaled to fit.

    The middle of a single output's scale is where its prediction changes, as in the main plot.
    """
    network = problem.network
    layers = network.forward(*on_grid(problem, parameters, extent, size)).a
    values = np.concatenate([a.T for a in layers])
    high = np.fmax.reduce(np.abs(values), axis=1).astype(float)
    high[~((high > 0) & np.isfinite(high))] = 1.0
    low, start = -high, network.sizes[0]
    for layer in network.layers:
        units = slice(start, start + layer.shape[1])
        if layer is network.layers[-1]:
            low[units], high[units] = layer.activation.low, 1.0
        elif layer.activation.bounded:
            low[units], high[units] = layer.activation.bounds
        start = units.stop
    return UnitMaps(values.reshape(-1, size, size), low, high)
