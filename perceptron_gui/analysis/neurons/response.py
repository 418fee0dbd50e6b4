"""Where points lie on one neuron's activation function."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.core.activations import ACTIVATIONS, Activation, softmax_log_odds
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network

_CURVE_POINTS = 161
_BEND = 8.0  # beyond this |z|, every activation is as good as straight


class Neuron(NamedTuple):
    layer: int  # a position in `Network.layers`; INPUTS for the network's inputs
    number: int  # from 0

    def nearest_in(self, network: Network) -> "Neuron":
        """This neuron if the network has it, or else the closest that it has."""
        layer = max(INPUTS, min(self.layer, len(network.layers) - 1))
        return Neuron(layer, max(0, min(self.number, network.sizes[layer + 1] - 1)))


INPUTS = -1


class Response(NamedTuple):
    z: Floats
    a: Floats
    slope: Floats


def curve_of(network: Network, layer: int) -> Activation:
    """The function of one number that a layer's neurons follow; see `response` for softmax."""
    activation = network.layers[layer].activation
    return ACTIVATIONS["sigmoid"] if activation.joint else activation


@np.errstate(all="ignore")
def response(network: Network, parameters: Floats, inputs: Floats, neuron: Neuron) -> Response:
    """z, a and f′(z) for each point.

    A softmax output depends on every z, so its `softmax_log_odds` takes the place of its z.
    """
    forward = network.forward(parameters, inputs)
    sums = forward.z[neuron.layer]
    z, a = sums[:, neuron.number], forward.a[neuron.layer + 1][:, neuron.number]
    if network.layers[neuron.layer].activation.joint:
        z = softmax_log_odds(sums, neuron.number)
    return Response(z, a, network.layers[neuron.layer].activation.slope(z, a))


@np.errstate(all="ignore")
def curve(activation: Activation, reach: float) -> Response:
    """f and f′ from −reach to reach, with a point on each side of 0 so that jumps are upright."""
    bend = min(reach, _BEND)
    z = np.unique([-reach, *np.linspace(-bend, bend, _CURVE_POINTS), -1e-9, 0, 1e-9, reach])
    a = activation.f(z)
    return Response(z, a, activation.slope(z, a))
