"""Where each neuron and each weight of the network diagram goes."""

from typing import Literal, NamedTuple

import numpy as np

from perceptron_gui.analysis.neurons.edges import ends
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.core.settings import MAX_NEURONS

Box = tuple[float, float, float, float]  # left, top, width and height
Captions = Literal["below", "beside"] | None  # where a layer has room for a number by each neuron

# In pixels at a zoom of 1. A pitch is a square and the space after it.
LINE = 16
_LARGEST_TILE, _LARGEST_INPUT, _SMALLEST_WITH_NUMBER = 76, 40, 40
_SMALLEST_PITCH = 15  # a layer that needs less is folded into a block
_MOST_LINES = 10
_FOR_WORDS = 56  # more, where the inputs have names of their own
_NAMES_WIDTH, _VALUES_WIDTH = 36, 82  # to the left of the inputs


class DiagramLayout(NamedTuple):
    tiles: Floats  # x, y and side of the inputs and then every neuron, layer by layer
    segments: Floats  # x₀, y₀, x₁, y₁ of each parameter; in a network, a bias is a point
    middles: list[float]  # the x of the inputs and of each layer
    captions: list[Captions]
    zoom: float  # of text and strokes
    curve: Box | None = None  # a single neuron's activation function


def as_in_a_textbook(network: Network) -> bool:
    """One neuron with few enough inputs for each to have a line of text."""
    return network.single_neuron and network.size <= _MOST_LINES


def lay_out(
    network: Network, box: Box, scale: float, standardised: bool, named: bool = False
) -> DiagramLayout:
    if named and network.sizes[0] <= 2 * _MOST_LINES:
        words = min(_FOR_WORDS * scale, box[2] / 10)
        box = (box[0] + words, box[1], box[2] - words, box[3])
    if as_in_a_textbook(network):
        return _one_neuron(network, box, scale, standardised)
    return _layers(network, box, scale)


def _one_neuron(network: Network, box: Box, scale: float, standardised: bool) -> DiagramLayout:
    """As in a textbook: inputs, Σ, the activation function. The bias has an input of 1."""
    left, top, width, height = box
    # A long list of inputs has its values beside it, and needs a line of text for each.
    room = (width / 540, height / 190)
    if height / network.size < 52 * min(room):
        room = (width / 620, height / (network.size * (LINE + 4)))
    zoom = float(np.clip(min(room), 0.72 * scale, 2.0))
    pitch = min(height / network.size, 105 * zoom)
    below = pitch >= 52 * zoom
    radius, middle = min(21 * zoom, (pitch - LINE * zoom * below) * 0.46), top + height / 2
    before = (96 if standardised else 20) + (0 if below else 54)
    inputs_x, side = left + before * zoom + radius, min(78 * zoom, height * 0.55)
    curve_x = left + width - 70 * zoom - side
    sum_x, sum_radius = curve_x - 88 * zoom, 25 * zoom
    ys = middle + pitch * (np.arange(network.size) - (network.size - 1) / 2)
    ys -= LINE * zoom * below * 0.4
    middle = float(ys.mean())
    tiles = [(inputs_x - radius, y - radius, 2 * radius) for y in ys[: network.sizes[0]]]
    tiles.append((sum_x - sum_radius, middle - sum_radius, 2 * sum_radius))
    segments = [(inputs_x + radius, y, sum_x - sum_radius, middle) for y in ys]
    return DiagramLayout(
        np.array(tiles),
        np.array(segments),
        [inputs_x, curve_x + side / 2],
        ["below" if below else "beside", "below"],
        zoom,
        (curve_x, middle - side / 2, side, side),
    )


def _block(count: int, width: float, height: float, zoom: float) -> tuple[int, float]:
    """Columns and pitch. A layer too tall for one column is folded, and numbered row by row."""
    if height / count >= _SMALLEST_PITCH * zoom:
        return 1, height / count
    pitch, fewest = max(
        (min(height / -(-count // n), width / n), -n)
        for n in range(1, 7 if count <= MAX_NEURONS else 65)
    )
    return -fewest, max(2, int(pitch)) if pitch >= 2 else pitch


def _layers(network: Network, box: Box, scale: float) -> DiagramLayout:
    left, top, width, height = box
    sizes = network.sizes
    zoom = float(np.clip(min(width / 600, height / 280), 0.92 * scale, 1.7))
    roomy = width / len(sizes) >= 95 * zoom
    before = (_VALUES_WIDTH if roomy else _NAMES_WIDTH) * zoom
    after = (76 if roomy else 44) * zoom if sizes[-1] > 1 else (22 if roomy else 4) * zoom
    # Each of the columns but the last is followed by a gap, and tiles take about half the room.
    stride = (width - before - after) / (len(sizes) - 0.5)
    first = min(_LARGEST_INPUT * zoom, stride * 0.45)
    last = min(_LARGEST_TILE * zoom, stride * 0.6)
    middles = np.linspace(left + before + first / 2, left + width - after - last / 2, len(sizes))
    tiles, inlets, outlets = [], [], []
    captions: list[Captions] = []
    for k, (count, x) in enumerate(zip(sizes, middles, strict=True)):
        columns, pitch = _block(count, stride * 0.66, height, zoom)
        widest = last if k else first
        side = min(widest, pitch - (LINE + 6) * zoom)
        if k == len(sizes) - 1:
            side = min(side, pitch - 2.4 * LINE * zoom * (count == 1))  # y stands above
        below = bool(k) and columns == 1 and roomy and side >= _SMALLEST_WITH_NUMBER * zoom
        beside = columns == 1 and (stride >= 125 * zoom if k else roomy)
        captions.append("below" if below else "beside" if beside else None)
        side = max(1, int(side if below else min(widest, pitch - max(1, pitch / 9))))
        pitch = min(pitch, side + 70 * zoom)
        down, across = np.divmod(np.arange(count), columns)
        wide = (columns - 1) * pitch + side
        tall = down[-1] * pitch + side + (LINE + 4) * zoom * below
        x0, y0 = x - wide / 2, top + (height - tall) / 2
        corners = np.rint([x0 + across * pitch, y0 + down * pitch])
        tiles.append(np.column_stack([*corners, [side] * count]))
        # A block's edges end at its side, level with their neuron, so none runs under a picture.
        level = corners[1] + side * (across + 0.5) / columns
        inlets.append(np.column_stack([[x0] * count, level]))
        outlets.append(np.column_stack([[x0 + wide] * count, level]))
    placed, (sources, targets) = np.concatenate(tiles), ends(network)
    segments = np.hstack([np.concatenate(outlets)[sources], np.concatenate(inlets)[targets]])
    x, y, sides = placed[targets[sources < 0]].T
    segments[sources < 0] = np.column_stack([x, y + 0.86 * sides] * 2)
    return DiagramLayout(placed, segments, middles.tolist(), captions, zoom)
