"""Where each neuron and each weight of a network of squares goes."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.neurons.edges import ends
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.gui.panels.network.geometry import LINE, Box, best_columns, network_zoom

MAP_ZOOM = 0.6  # of the small network beside an opened neuron

# In pixels at a zoom of 1. A pitch is a square and the space after it.
_LARGEST_OUTPUT = 84
_LARGEST_TILE = 64
_LARGEST_INPUT = 48
_SMALLEST_WITH_CAPTION = 40
_SMALLEST_PITCH = 15  # a layer that needs less is folded into a block
_WIDEST_GAP = 84  # between two squares of a layer
_NAMES_WIDTH = 26  # to the left of the inputs
_VALUES_WIDTH = 82  # in its place, while a point is followed
_ROOMY_LAYER = 95  # the width that a layer needs for numbers beside its squares


class NetworkLayout(NamedTuple):
    tiles: Floats  # x, y and side of the inputs and then every neuron, layer by layer
    segments: Floats  # x₀, y₀, x₁, y₁ of each parameter; a bias is a point
    middles: list[float]  # the x of the inputs and of each layer
    captioned: list[bool]  # each has room for a number: beside an input, or under a neuron
    zoom: float  # of text and strokes

    @property
    def stride(self) -> float:
        """From one layer to the next."""
        return self.middles[1] - self.middles[0]


def curves(segments: Floats, along: Floats) -> Floats:
    """(segments, places, 2): S-shaped lines, at the shares `along` of their way."""
    x0, y0, x1, y1 = segments.T[:, :, None]
    rise = along * along * (3 - 2 * along)
    return np.stack([x0 + along * (x1 - x0), y0 + rise * (y1 - y0)], axis=-1)


def lay_out(network: Network, box: Box, scale: float, with_values: bool) -> NetworkLayout:
    """`with_values` leaves room for a point's values to the left of the inputs."""
    zoom = network_zoom(box, scale)
    roomy = box.width / len(network.sizes) >= _ROOMY_LAYER * zoom
    before = _VALUES_WIDTH if roomy and with_values else _NAMES_WIDTH
    after = 18 if roomy else 12
    if network.sizes[-1] > 1:  # the outputs are named
        after = 76 if roomy else 44
    return _arranged(network, box, zoom, before=before * zoom, after=after * zoom, roomy=roomy)


def lay_out_map(network: Network, box: Box, scale: float) -> NetworkLayout:
    """Small and without text, to stand beside a neuron that is opened."""
    return _arranged(network, box, MAP_ZOOM * scale, before=4, after=4, roomy=False)


def _block(count: int, width: float, height: float, zoom: float) -> tuple[int, float]:
    """Columns and pitch. A layer too tall for one column is folded, and numbered row by row."""
    if height / count >= _SMALLEST_PITCH * zoom:
        return 1, height / count
    most = 6 if count <= 64 else 64
    columns, pitch = best_columns(count, most, height, lambda columns: width / columns)
    return columns, int(pitch) if pitch >= 2 else pitch


def _arranged(
    network: Network, box: Box, zoom: float, *, before: float, after: float, roomy: bool
) -> NetworkLayout:
    """`before` and `after` are the margins on the left and on the right."""
    sizes = network.sizes
    # Each of the columns but the last is followed by a gap, and tiles take about half the room.
    stride = (box.width - before - after) / (len(sizes) - 0.4)
    widest = [min(_LARGEST_TILE * zoom, stride * 0.6)] * len(sizes)
    widest[0] = min(_LARGEST_INPUT * zoom, stride * 0.55)
    widest[-1] = min(_LARGEST_OUTPUT * zoom, stride * 0.6)
    first = box.left + before + widest[0] / 2
    last = box.right - after - widest[-1] / 2
    middles = np.linspace(first, last, len(sizes))
    caption = (LINE + 6) * zoom
    tiles, inlets, outlets, captioned = [], [], [], []
    for k, (count, x) in enumerate(zip(sizes, middles, strict=True)):
        columns, pitch = _block(count, stride * 0.66, box.height, zoom)
        side = min(widest[k], pitch - caption)
        may_have_text = roomy and columns == 1
        text_under = k > 0 and may_have_text and side >= _SMALLEST_WITH_CAPTION * zoom
        captioned.append(may_have_text if k == 0 else text_under)
        if not text_under:
            side = min(widest[k], pitch - max(1, pitch / 8))
        side = max(1, int(side))
        pitch = min(pitch, side + _WIDEST_GAP * zoom)
        down, across = np.divmod(np.arange(count), columns)
        wide = (columns - 1) * pitch + side
        tall = down[-1] * pitch + side + (caption if text_under and count > 1 else 0)
        left = x - wide / 2
        top = box.top + (box.height - tall) / 2
        corners = np.rint([left + across * pitch, top + down * pitch])
        tiles.append(np.column_stack([*corners, [side] * count]))
        # A block's edges end at its side, level with their neuron, so none runs under a picture.
        level = corners[1] + side * (across + 0.5) / columns
        inlets.append(np.column_stack([[left] * count, level]))
        outlets.append(np.column_stack([[left + wide] * count, level]))
    placed = np.concatenate(tiles)
    x, y, sides = placed.T
    segments = segments_between(
        network,
        outlets=np.concatenate(outlets),
        inlets=np.concatenate(inlets),
        bias_places=np.column_stack([x, y + 0.86 * sides]),
    )
    return NetworkLayout(placed, segments, middles.tolist(), captioned, zoom)


def segments_between(
    network: Network, *, outlets: Floats, inlets: Floats, bias_places: Floats
) -> Floats:
    """`NetworkLayout.segments`. Each array has an x and a y for every input and neuron."""
    sources, targets = ends(network)
    segments = np.hstack([outlets[sources], inlets[targets]])
    is_bias = sources < 0
    segments[is_bias] = np.tile(bias_places[targets[is_bias]], 2)
    return segments
