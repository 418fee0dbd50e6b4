"""Which of a network's connections to draw, and how strongly."""

from functools import lru_cache

import numpy as np

from perceptron_gui.analysis.neurons.maps import position
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.arrays import Bools, Floats, Ints
from perceptron_gui.core.network import Network

EDGES_PER_LAYER = 64  # more are a haze, so wide layers show their strongest
DECADES = 6  # of the logarithmic scale, down from 1
_HALF_STRENGTH = 1.5  # the size of a weight


@np.errstate(all="ignore")
def strengths(values: Floats, logarithmic: bool) -> Floats:
    """From 0 to 1. Both scales are fixed, so that a gradient that vanishes is seen to fade."""
    sizes = np.abs(values)
    if logarithmic:
        shares = np.fmax(1 + np.log10(sizes) / DECADES, 0) ** 2
    else:
        shares = sizes / (sizes + _HALF_STRENGTH)
    clipped: Floats = np.fmin(shares, 1)
    return clipped


@lru_cache(maxsize=4)
def ends(network: Network) -> Ints:
    """(2, parameters): the `position` of the neurons that each joins. A bias comes from −1."""
    joined = np.full((2, network.size), -1)
    for k, layer in enumerate(network.layers):
        source, target = position(network, Neuron(k - 1, 0)), position(network, Neuron(k, 0))
        joined[:, layer.weights] = np.indices(layer.shape).reshape(2, -1) + np.c_[[source, target]]
        if network.bias:
            joined[1, layer.biases] = target + np.arange(layer.shape[1])
    return joined


def strongest(network: Network, values: Floats, most: int = EDGES_PER_LAYER) -> Bools:
    """The weights that are drawn. `values` is flat like the parameters."""
    chosen = network.is_weight.copy()
    for layer in network.layers:
        weaker = layer.shape[0] * layer.shape[1] - most
        if weaker > 0:
            order = np.argpartition(np.abs(values[layer.weights]), weaker)
            chosen[layer.weights.start + order[:weaker]] = False
    return chosen


def neuron_of(network: Network, part: Neuron | int) -> Neuron:
    """A parameter belongs to the neuron that it feeds."""
    if isinstance(part, Neuron):
        return part
    layer, _source, number = network.locate(part)
    return Neuron(layer, number)


def into(network: Network, neuron: Neuron) -> Bools:
    """Its weights and its bias."""
    feeding: Bools = ends(network)[1] == position(network, neuron)
    return feeding


def out_of(network: Network, neuron: Neuron) -> Bools:
    leaving: Bools = ends(network)[0] == position(network, neuron)
    return leaving


def path_to(network: Network, neuron: Neuron) -> Bools:
    """All parameters that its value depends on."""
    earlier: Bools = ends(network)[1] < position(network, Neuron(neuron.layer, 0))
    return earlier | into(network, neuron)


def path_from(network: Network, neuron: Neuron) -> Bools:
    """All weights through which its δ comes back."""
    later: Bools = ends(network)[0] >= position(network, Neuron(neuron.layer + 1, 0))
    return later | out_of(network, neuron)
