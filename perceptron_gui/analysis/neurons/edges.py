"""Which of a network's connections to draw, and how strongly."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.neurons.maps import position
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.network import Network

EDGES_PER_LAYER = 64  # more are a haze, so wide layers show their strongest
DECADES = 5  # of a logarithmic scale: enough to see a gradient vanish through six sigmoids


class Edges(NamedTuple):
    parameters: Ints  # positions in the flat vector
    sources: Ints  # positions among the units
    targets: Ints
    values: Floats
    strengths: Floats  # from 0 to 1


class Scale(NamedTuple):
    largest: float  # the size of the strongest value
    logarithmic: bool

    @classmethod
    def of(cls, network: Network, values: Floats, logarithmic: bool) -> "Scale":
        sizes = np.abs(values[network.is_weight])
        return cls(float(sizes.max(initial=0, where=np.isfinite(sizes))), logarithmic)

    @np.errstate(all="ignore")
    def strengths(self, values: Floats) -> Floats:
        if self.logarithmic:
            shares = 1 + np.log10(np.abs(values) / self.largest) / DECADES
        else:  # never below 1, so that weights can be seen to grow from a small start
            shares = np.abs(values) / max(1.0, self.largest)
        strengths: Floats = np.fmin(np.fmax(shares, 0), 1)
        return strengths


@lru_cache(maxsize=4)
def _ends(network: Network) -> Ints:
    """(2, parameters): the units that each weight joins; −1 for a bias."""
    ends = np.full((2, network.size), -1)
    for k, layer in enumerate(network.layers):
        firsts = [[position(network, Neuron(k - 1, 0))], [position(network, Neuron(k, 0))]]
        ends[:, layer.weights] = np.indices(layer.shape).reshape(2, -1) + firsts
    return ends


def _edges(network: Network, values: Floats, scale: Scale, chosen: Ints) -> Edges:
    sources, targets = _ends(network)[:, chosen]
    return Edges(chosen, sources, targets, values[chosen], scale.strengths(values[chosen]))


def strongest_edges(network: Network, values: Floats, scale: Scale) -> Edges:
    """`values` is flat like the parameters: the weights themselves, or their gradient."""
    chosen = []
    for layer in network.layers:
        indices: Ints = np.arange(layer.weights.start, layer.weights.stop)
        if len(indices) > EDGES_PER_LAYER:
            order = np.argpartition(-np.abs(values[layer.weights]), EDGES_PER_LAYER)
            indices = indices[order[:EDGES_PER_LAYER]]
        chosen.append(indices)
    return _edges(network, values, scale, np.concatenate(chosen))


def edges_of(network: Network, values: Floats, scale: Scale, unit: Neuron) -> Edges:
    """Every edge into and out of one unit."""
    touching = (_ends(network) == position(network, unit)).any(axis=0)
    return _edges(network, values, scale, np.flatnonzero(touching))
