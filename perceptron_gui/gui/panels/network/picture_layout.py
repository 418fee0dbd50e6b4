"""Where everything goes in a network whose input is a picture.

A template is the picture of an output neuron's weights, in a network with no hidden layer.
"""

from typing import NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.core.pictures import Shape
from perceptron_gui.gui.panels.network.geometry import Box, best_columns, network_zoom
from perceptron_gui.gui.panels.network.network_layout import NetworkLayout, segments_between

# In pixels at a zoom of 1.
_LARGEST_INPUT = 116
_LARGEST_TEMPLATE = 170
_LARGEST_LATER = 30  # a neuron after the first layer
BESIDE_AN_OUTPUT = 46  # for its name and its value
BESIDE_A_TEMPLATE = 46  # for its bar, its name and its value


class PictureLayout(NamedTuple):
    picture: Box  # the input
    block: Box  # around the first layer


class _Block(NamedTuple):
    """The squares of one layer."""

    tiles: Floats  # x, y and side
    box: Box


def lay_out_pictures(
    network: Network, shape: Shape, box: Box, scale: float, as_map: bool
) -> tuple[NetworkLayout, PictureLayout]:
    """`as_map` is small, and has no text and no input. Each pixel of the input is a tile."""
    zoom = network_zoom(box, scale)
    later = len(network.layers) - 1  # the layers after the first, the output included
    side, gap = 0.0, 0.0
    if not as_map:
        side = min(_LARGEST_INPUT * zoom, box.width * (0.19 if later < 3 else 0.13))
        gap = 0.045 * box.width
    picture = _pixels(shape, box, side)
    start = picture.box.left + (side + gap)
    end = box.right - (BESIDE_AN_OUTPUT * zoom if later and not as_map else 0)
    stride = (end - start) * min(0.36, 0.66 / later) if later else 0.0

    room = Box(start, box.top, end - start - later * stride, box.height)
    count, largest = network.sizes[1], _LARGEST_TEMPLATE * zoom
    if as_map:
        first = _grid(count, room, largest)
    elif later:
        first = _grid(count, room, largest, aspect=1.18)  # for the bar
    else:
        first = _grid(count, room, largest, beside=BESIDE_A_TEMPLATE * zoom)

    blocks = [picture, first]
    for k, count in enumerate(network.sizes[2:], 1):
        is_output = k == later
        widest = min(stride * 0.5, (1.15 if is_output else 2.2) * _LARGEST_LATER * zoom)
        room = Box(end - (later - k) * stride - widest, box.top, widest, box.height)
        arrange = _one_column if is_output else _grid
        blocks.append(arrange(count, room, 1.3 * _LARGEST_LATER * zoom))

    tiles = np.concatenate([block.tiles for block in blocks])
    layout = NetworkLayout(
        tiles=tiles,
        segments=_segments(network, tiles, [block.box for block in blocks]),
        middles=[block.box.middle for block in blocks],
        captioned=[False] * len(blocks),
        zoom=zoom,
    )
    return layout, PictureLayout(picture.box, first.box)


def _pixels(shape: Shape, box: Box, longer_side: float) -> _Block:
    """The input, at the left of `box`."""
    pixel = longer_side / max(shape)
    height, width = pixel * shape[0], pixel * shape[1]
    picture = Box(box.left + 4, box.top + (box.height - height) / 2, width, height)
    down, across = np.indices(shape).reshape(2, -1)
    lefts, tops = picture.left + across * pixel, picture.top + down * pixel
    return _Block(np.column_stack([lefts, tops, np.full(len(down), pixel)]), picture)


def _grid(count: int, box: Box, largest: float, aspect: float = 1, beside: float = 0) -> _Block:
    """Equal squares row by row, with a pitch of at most `largest`.

    A cell is `aspect` times as wide as it is high, and `beside` pixels more.
    """

    def pitch_across(columns: int) -> float:
        return min((box.width / columns - beside) / aspect, largest)

    columns, pitch = best_columns(count, count, box.height, pitch_across)
    cell_width = pitch * aspect + beside
    side = max(1.0, np.floor(pitch - max(1.0, pitch / 10)))
    down, across = np.divmod(np.arange(count), columns)
    wide = columns * cell_width - (pitch - side)
    tall = down[-1] * pitch + side
    taken = Box(box.left + (box.width - wide) / 2, box.top + (box.height - tall) / 2, wide, tall)
    corners = np.rint([taken.left + across * cell_width, taken.top + down * pitch])
    return _Block(np.column_stack([*corners, [side] * count]), taken)


def _one_column(count: int, box: Box, largest: float) -> _Block:
    """The outputs, in the order of the classes."""
    pitch = min(box.height / count, largest)
    side = np.floor(min(box.width, 0.8 * pitch))
    tall = (count - 1) * pitch + side
    taken = Box(box.right - side, box.top + (box.height - tall) / 2, side, tall)
    tops = np.rint(taken.top + pitch * np.arange(count))
    return _Block(np.column_stack([[np.rint(taken.left)] * count, tops, [side] * count]), taken)


def _segments(network: Network, tiles: Floats, blocks: list[Box]) -> Floats:
    """A block's lines end at its side, level with their neuron, so none runs under a picture."""
    lefts = np.repeat([block.left for block in blocks], network.sizes)
    widths = np.repeat([block.width for block in blocks], network.sizes)
    x, y, side = tiles.T
    level = y + side * np.clip((x + side / 2 - lefts) / np.maximum(widths, 1), 0, 1)
    return segments_between(
        network,
        outlets=np.column_stack([lefts + widths, level]),
        inlets=np.column_stack([lefts, level]),
        bias_places=np.column_stack([x, y + side]),
    )
