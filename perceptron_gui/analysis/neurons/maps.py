"""What each neuron computes across the plane of the data."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.boundary.slices import Slice
from perceptron_gui.analysis.boundary.surfaces import Extent, inputs_on_grid, on_grid, value_range
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.analysis.workload import at_most, work_per_point
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.core.problem import Problem

_FEWEST_CELLS = 8


class NeuronMaps(NamedTuple):
    """For the inputs and then every neuron, layer by layer; see `position`."""

    values: Floats  # (neurons, size, size); row 0 is the bottom and column 0 the left
    low: Floats  # (neurons,), the ends of each neuron's colour scale
    high: Floats


def position(network: Network, neuron: Neuron) -> int:
    return sum(network.sizes[: neuron.layer + 1]) + neuron.number


def all_neurons(network: Network) -> list[Neuron]:
    """In the order of `position`."""
    layers = enumerate(network.sizes, start=INPUTS)
    return [Neuron(layer, number) for layer, size in layers for number in range(size)]


def affordable_size(network: Network, work: int, largest: int) -> int:
    cost = work_per_point(network) + network.sizes[0] // 2
    return max(_FEWEST_CELLS, min(largest, math.isqrt(work // cost)))


@np.errstate(all="ignore")
def neuron_maps(
    problem: Problem, parameters: Floats, extent: Extent, size: int, cut: Slice | None = None
) -> NeuronMaps:
    """A bounded activation keeps its own range as its scale; any other is scaled to fit.

    The middle of a single output's scale is where its prediction changes, as in the main plot.
    Over one column, each map is the area under the neuron's curve.
    """
    network = problem.network
    cut = cut or Slice.of(problem)
    sliced, sliced_parameters, inputs = on_grid(problem, parameters, extent, size, cut)
    layers = [
        inputs_on_grid(problem, extent, size, cut),
        *sliced.forward(sliced_parameters, inputs).a[1:],
    ]
    values = np.concatenate([a.T for a in layers])
    high = np.fmax.reduce(np.abs(values), axis=1).astype(float)
    if cut.held:  # an input that holds still is coloured by its place in its usual range
        high[: network.sizes[0]] = np.fmax(high[: network.sizes[0]], _input_reach(problem))
    high[~((high > 0) & np.isfinite(high))] = 1.0
    low = -high
    start = network.sizes[0]
    for layer in network.layers:
        neurons = slice(start, start + layer.shape[1])
        if layer is network.layers[-1] and problem.target_scaler and not layer.activation.bounded:
            ranges = [value_range(problem.dataset, k) for k in range(layer.shape[1])]
            low[neurons], high[neurons] = problem.target_scaler.apply(np.transpose(ranges))
        elif layer is network.layers[-1]:
            low[neurons], high[neurons] = layer.activation.low, 1.0
        elif layer.activation.bounded:
            low[neurons], high[neurons] = layer.activation.bounds
        start = neurons.stop
    maps = NeuronMaps(values.reshape(-1, size, size), low, high)
    return _areas(maps) if len(cut.columns) == 1 else maps


@lru_cache(maxsize=2)
def _input_reach(problem: Problem) -> Floats:
    reach: Floats = np.abs(at_most(problem.training, 200).inputs).max(axis=0, initial=0)
    return reach


def _areas(maps: NeuronMaps) -> NeuronMaps:
    """Each map as the area between the middle of its scale and the neuron's curve."""
    values = maps.values
    low = maps.low[:, None, None]
    high = maps.high[:, None, None]
    size = values.shape[1]
    middle = (low + high) / 2
    levels = (high - low) * ((np.arange(size)[:, None] + 0.5) / size - 0.5)
    # From 0 at the curve's edge to 1 a whole cell inside it, which smooths the edge.
    inside = np.clip(
        ((values - middle) - levels) * np.sign(levels) / (high - low) * size + 0.5, 0, 1
    )
    return maps._replace(values=middle + 0.4 * (high - low) * np.sign(levels) * inside)
