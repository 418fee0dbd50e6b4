"""Where each neuron and each weight of a network of squares goes."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.neurons.edges import ends
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network

Box = tuple[float, float, float, float]  # left, top, width and height

# In pixels at a zoom of 1. A pitch is a square and the space after it.
LINE = 16
_LARGEST_OUTPUT, _LARGEST_TILE, _LARGEST_INPUT = 84, 64, 48
_SMALLEST_WITH_CAPTION = 40
_SMALLEST_PITCH = 15  # a layer that needs less is folded into a block
_WIDEST_GAP = 84  # between two squares of a layer
_NAMES_WIDTH, _VALUES_WIDTH = 26, 82  # to the left of the inputs


class NetworkLayout(NamedTuple):
    tiles: Floats  # x, y and side of the inputs and then every neuron, layer by layer
    segments: Floats  # x₀, y₀, x₁, y₁ of each parameter; a bias is a point
    middles: list[float]  # the x of the inputs and of each layer
    captioned: list[bool]  # each has room for a number: beside an input, or under a neuron
    zoom: float  # of text and strokes

    @property
    def stride(self) -> float:
        return self.middles[1] - self.middles[0]


def curves(segments: Floats, along: Floats) -> Floats:
    """(segments, places, 2): lines that leave one square and reach the next level with it."""
    x0, y0, x1, y1 = segments.T[:, :, None]
    rise = along * along * (3 - 2 * along)
    return np.stack([x0 + along * (x1 - x0), y0 + rise * (y1 - y0)], axis=-1)


def lay_out(network: Network, box: Box, scale: float, with_values: bool) -> NetworkLayout:
    """`with_values` leaves room for a point's values to the left of the inputs."""
    _left, _top, width, height = box
    sizes = network.sizes
    zoom = float(np.clip(min(width / 600, height / 280), 0.92 * scale, 1.7))
    roomy = width / len(sizes) >= 95 * zoom
    before = _VALUES_WIDTH if roomy and with_values else _NAMES_WIDTH
    after = 18 if roomy else 12
    if sizes[-1] > 1:  # the outputs are named
        after = 76 if roomy else 44
    return _arranged(network, box, zoom, (before * zoom, after * zoom), roomy)


def lay_out_map(network: Network, box: Box, scale: float) -> NetworkLayout:
    """Small and without text, to stand beside a neuron that is opened."""
    return _arranged(network, box, 0.6 * scale, (4, 4), roomy=False)


def _block(count: int, width: float, height: float, zoom: float) -> tuple[int, float]:
    """Columns and pitch. A layer too tall for one column is folded, and numbered row by row."""
    if height / count >= _SMALLEST_PITCH * zoom:
        return 1, height / count
    pitch, fewest = max(
        (min(height / -(-count // n), width / n), -n) for n in range(1, 7 if count <= 64 else 65)
    )
    return -fewest, max(2, int(pitch)) if pitch >= 2 else pitch


def _arranged(
    network: Network, box: Box, zoom: float, margins: tuple[float, float], roomy: bool
) -> NetworkLayout:
    left, top, width, height = box
    sizes, (before, after) = network.sizes, margins
    # Each of the columns but the last is followed by a gap, and tiles take about half the room.
    stride = (width - before - after) / (len(sizes) - 0.4)
    widest = [min(_LARGEST_TILE * zoom, stride * 0.6)] * len(sizes)
    widest[0] = min(_LARGEST_INPUT * zoom, stride * 0.55)
    widest[-1] = min(_LARGEST_OUTPUT * zoom, stride * 0.6)
    first, last = left + before + widest[0] / 2, left + width - after - widest[-1] / 2
    middles = np.linspace(first, last, len(sizes))
    caption = (LINE + 6) * zoom
    tiles, inlets, outlets, captioned = [], [], [], []
    for k, (count, x) in enumerate(zip(sizes, middles, strict=True)):
        columns, pitch = _block(count, stride * 0.66, height, zoom)
        side = min(widest[k], pitch - caption)
        under = k > 0 and columns == 1 and roomy and side >= _SMALLEST_WITH_CAPTION * zoom
        captioned.append(under if k else roomy and columns == 1)
        if not under:
            side = min(widest[k], pitch - max(1, pitch / 8))
        side = max(1, int(side))
        pitch = min(pitch, side + _WIDEST_GAP * zoom)
        down, across = np.divmod(np.arange(count), columns)
        wide = (columns - 1) * pitch + side
        tall = down[-1] * pitch + side + (caption if under and count > 1 else 0)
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
    return NetworkLayout(placed, segments, middles.tolist(), captioned, zoom)
