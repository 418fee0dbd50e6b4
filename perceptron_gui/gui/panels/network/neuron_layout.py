"""One neuron as in a textbook: inputs, weights, Σ and the activation function."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.neurons.edges import into
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.gui.panels.network.network_layout import LINE, Box

_MOST_LINES = 10  # of a network that is one neuron, its bias included
_MOST_OPENED_INPUTS = 8


class NeuronLayout(NamedTuple):
    neuron: Neuron
    sources: list[int]  # the numbers of the inputs that are shown
    parameters: list[int]  # their weights, and then the bias if there is one
    inputs: Floats  # x, y and side for each parameter; the bias has an input of 1
    segments: Floats  # x₀, y₀, x₁, y₁ for each parameter
    total: Box  # around Σ
    curve: Box
    tip: float  # the x at which the output's arrow ends
    values_below: bool  # the inputs; if not, they stand beside them
    zoom: float
    box: Box
    picture: Box | None = None  # of the neuron, if it is opened from a network


def as_in_a_textbook(network: Network) -> bool:
    """One neuron with few enough inputs for each to have a line of text."""
    return network.single_neuron and network.size <= _MOST_LINES


def lay_out_alone(network: Network, box: Box, scale: float, standardised: bool) -> NeuronLayout:
    _left, _top, width, height = box
    # A long list of inputs has its values beside it, and needs a line of text for each.
    room = min(width / 540, height / 190)
    if height / network.size < 52 * room:
        room = min(width / 620, height / (network.size * (LINE + 4)))
    zoom = float(np.clip(room, 0.72 * scale, 2.0))
    pitch = min(height / network.size, 98 * zoom)
    below = pitch >= 52 * zoom
    side = min(42 * zoom, (pitch - (LINE * zoom if below else 0)) * 0.92)
    before = (96 if standardised else 34) + (0 if below else 54)
    parameters = list(range(network.size))
    sources = parameters[: network.sizes[0]]
    inputs = _column(box, before * zoom, side, pitch, len(parameters))
    if below:
        inputs[:, 1] -= 0.4 * LINE * zoom
    curve_side = min(78 * zoom, height * 0.55)
    parts = _sum_and_curve(box, inputs, 50 * zoom, curve_side, 64 * zoom)
    return NeuronLayout(Neuron(0, 0), sources, parameters, inputs, *parts, below, zoom, box)


def lay_out_opened(
    network: Network, neuron: Neuron, weights: Floats, box: Box, scale: float
) -> NeuronLayout:
    """Of many inputs, it shows those whose `weights` are the largest now."""
    _left, _top, width, height = box
    feeding, count = np.flatnonzero(into(network, neuron)), network.sizes[neuron.layer]
    largest = np.argsort(-np.abs(weights[feeding[:count]]), kind="stable")[:_MOST_OPENED_INPUTS]
    sources = sorted(largest.tolist())
    parameters = [*feeding[sources].tolist(), *feeding[count:].tolist()]
    room = min(width / 450, height / (len(parameters) * (LINE + 5)), height / 190)
    zoom = float(np.clip(room, 0.66 * scale, 1.7))
    pitch = min(height / len(parameters), 76 * zoom)
    inputs = _column(box, 64 * zoom, int(min(42 * zoom, pitch * 0.88)), pitch, len(parameters))
    segments, total, curve, tip = _sum_and_curve(box, inputs, 38 * zoom, 58 * zoom, 56 * zoom)
    side = int(52 * zoom)
    picture = (round(tip - side), round(curve[1] - side - 4 * zoom), side, side)
    parts = segments, total, curve, tip
    return NeuronLayout(neuron, sources, parameters, inputs, *parts, False, zoom, box, picture)


def _column(box: Box, before: float, side: float, pitch: float, count: int) -> Floats:
    left, top, _width, height = box
    middles = top + height / 2 + pitch * (np.arange(count) - (count - 1) / 2)
    return np.column_stack([[left + before] * count, middles - side / 2, [side] * count]).round()


def _sum_and_curve(
    box: Box, inputs: Floats, sum_side: float, curve_side: float, wire: float
) -> tuple[Floats, Box, Box, float]:
    """From the right edge: a `wire` for a, the curve, a wire for z, and Σ."""
    x, y, sides = inputs.T
    level = float((y + sides / 2).mean())
    tip = box[0] + box[2] - 6
    curve = (tip - wire - curve_side, level - curve_side / 2, curve_side, curve_side)
    total = (curve[0] - wire - sum_side, level - sum_side / 2, sum_side, sum_side)
    ends = np.broadcast_to((total[0], level), (len(inputs), 2))
    return np.column_stack([x + sides, y + sides / 2, ends]), total, curve, tip
