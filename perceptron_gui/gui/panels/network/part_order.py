"""The order in which the keys go through a network's neurons and weights."""

import numpy as np

from perceptron_gui.analysis.neurons import edges
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.network import Network
from perceptron_gui.gui.state.view_options import Part


def neighbour(network: Network, part: Part, across: int, up: int) -> Part:
    """The next part in a direction. Between two layers stand the weights that join them."""
    if isinstance(part, Neuron):
        if not across:
            return Neuron(part.layer, part.number - up).nearest_in(network)
        side = edges.into(network, part) if across < 0 else edges.out_of(network, part)
        return int(side.argmax()) if side.any() else part
    layer, source, number = network.locate(part)
    if across:
        return Neuron(layer, number) if across > 0 else Neuron(layer - 1, source or 0)
    own = network.layers[layer]
    column = reading_order(network)[own.weights.start : own.biases.stop]
    return column[max(0, min(column.index(part) - up, len(column) - 1))]


def reading_order(network: Network) -> list[int]:
    """The parameters neuron by neuron, each with its bias last."""
    _sources, targets = edges.ends(network)
    order: list[int] = np.argsort(targets, kind="stable").tolist()
    return order
