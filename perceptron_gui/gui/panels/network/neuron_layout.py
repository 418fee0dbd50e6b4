"""One neuron as in a textbook: inputs, weights, Σ and the activation function."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.neurons.edges import into
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.gui.panels.network.geometry import LINE, Box

_MOST_LINES = 10  # of a network that is one neuron, its bias included
_MOST_OPENED_INPUTS = 8
_MOST_STRAIGHT_LINES = 4
_PITCH_WITH_VALUE = 52  # pixels for an input and its value under it
BEND = 0.8  # the share of its way for which a level line runs level


class NeuronLayout(NamedTuple):
    neuron: Neuron
    sources: list[int]  # the numbers of the inputs that are shown
    parameters: list[int]  # their weights, and then the bias if there is one
    inputs: Floats  # x, y and side for each parameter; the bias has an input of 1
    segments: Floats  # x₀, y₀, x₁, y₁ for each parameter
    total: Box  # around Σ
    curve: Box
    tip: float  # the x at which the output's arrow ends
    values_below: bool  # the inputs' values stand under them; if not, beside them
    zoom: float
    box: Box
    picture: Box | None = None  # of the neuron, if it is opened from a network

    @property
    def opened(self) -> bool:
        """It is one of a network's neurons, and not a network of one neuron."""
        return self.picture is not None

    @property
    def has_level_lines(self) -> bool:
        """Many lines run level at first, so that each has room for its number."""
        return len(self.parameters) > _MOST_STRAIGHT_LINES or self.opened

    @property
    def paths(self) -> Floats:
        """(parameters, places, 2)."""
        if not self.has_level_lines:
            return self.segments.reshape(-1, 2, 2)
        x0, y0, x1, y1 = self.segments.T
        bend = x0 + BEND * (x1 - x0)
        return np.column_stack([x0, y0, bend, y0, x1, y1]).reshape(-1, 3, 2)


def as_in_a_textbook(network: Network) -> bool:
    """One neuron with few enough inputs for each to have a line of text."""
    return network.single_neuron and network.size <= _MOST_LINES


def lay_out_alone(network: Network, box: Box, scale: float, standardised: bool) -> NeuronLayout:
    count = network.size
    room = min(box.width / 540, box.height / 190)
    # A long list of inputs has its values beside it, and needs a line of text for each.
    if box.height / count < _PITCH_WITH_VALUE * room:
        room = min(box.width / 620, box.height / (count * (LINE + 4)))
    zoom = float(np.clip(room, 0.72 * scale, 2.0))
    pitch = min(box.height / count, 98 * zoom)
    below = pitch >= _PITCH_WITH_VALUE * zoom
    side = min(42 * zoom, (pitch - (LINE * zoom if below else 0)) * 0.92)
    for_names = 96 if standardised else 34
    for_values = 0 if below else 54
    inputs = _column(box, count, before=(for_names + for_values) * zoom, side=side, pitch=pitch)
    if below:
        inputs[:, 1] -= 0.4 * LINE * zoom
    segments, total, curve, tip = _sum_and_curve(
        box,
        inputs,
        sum_side=50 * zoom,
        curve_side=min(78 * zoom, box.height * 0.55),
        wire=64 * zoom,
    )
    return NeuronLayout(
        neuron=Neuron(0, 0),
        sources=list(range(network.sizes[0])),
        parameters=list(range(count)),
        inputs=inputs,
        segments=segments,
        total=total,
        curve=curve,
        tip=tip,
        values_below=below,
        zoom=zoom,
        box=box,
    )


def largest_inputs(network: Network, neuron: Neuron, parameters: Floats) -> list[int]:
    """The numbers of the inputs that an opened neuron shows: those with the largest weights."""
    weights = network.layers[neuron.layer].weight_matrix(parameters)[:, neuron.number]
    largest = np.argsort(-np.abs(weights), kind="stable")[:_MOST_OPENED_INPUTS]
    return sorted(largest.tolist())


def lay_out_opened(
    network: Network, neuron: Neuron, sources: list[int], box: Box, scale: float
) -> NeuronLayout:
    feeding = np.flatnonzero(into(network, neuron))
    bias = feeding[network.sizes[neuron.layer] :]
    parameters = [*feeding[sources].tolist(), *bias.tolist()]
    count = len(parameters)
    room = min(box.width / 450, box.height / (count * (LINE + 5)), box.height / 190)
    zoom = float(np.clip(room, 0.66 * scale, 1.7))
    pitch = min(box.height / count, 76 * zoom)
    inputs = _column(
        box, count, before=64 * zoom, side=int(min(42 * zoom, pitch * 0.88)), pitch=pitch
    )
    segments, total, curve, tip = _sum_and_curve(
        box, inputs, sum_side=38 * zoom, curve_side=58 * zoom, wire=56 * zoom
    )
    side = int(52 * zoom)
    picture = Box(round(tip - side), round(curve.top - side - 4 * zoom), side, side)
    return NeuronLayout(
        neuron=neuron,
        sources=sources,
        parameters=parameters,
        inputs=inputs,
        segments=segments,
        total=total,
        curve=curve,
        tip=tip,
        values_below=False,
        zoom=zoom,
        box=box,
        picture=picture,
    )


def _column(box: Box, count: int, *, before: float, side: float, pitch: float) -> Floats:
    """(count, 3) squares, at a distance of `before` from the left edge."""
    middles = box.top + box.height / 2 + pitch * (np.arange(count) - (count - 1) / 2)
    lefts = [box.left + before] * count
    return np.column_stack([lefts, middles - side / 2, [side] * count]).round()


def _sum_and_curve(
    box: Box, inputs: Floats, *, sum_side: float, curve_side: float, wire: float
) -> tuple[Floats, Box, Box, float]:
    """A layout's segments, total, curve and tip.

    From the right edge come a `wire` for a, the curve, a wire for z, and Σ.
    """
    x, y, sides = inputs.T
    level = float((y + sides / 2).mean())
    tip = box.right - 6
    curve = Box(tip - wire - curve_side, level - curve_side / 2, curve_side, curve_side)
    total = Box(curve.left - wire - sum_side, level - sum_side / 2, sum_side, sum_side)
    ends = np.broadcast_to((total.left, level), (len(inputs), 2))
    return np.column_stack([x + sides, y + sides / 2, ends]), total, curve, tip
