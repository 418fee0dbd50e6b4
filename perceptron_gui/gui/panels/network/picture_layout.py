"""Where everything goes in a network whose input is a picture."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.neurons.edges import ends
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.core.pictures import Shape
from perceptron_gui.gui.panels.network.network_layout import Box, NetworkLayout

# In pixels at a zoom of 1.
_LARGEST_INPUT, _LARGEST_TEMPLATE, _LARGEST_LATER = 116, 170, 30
BESIDE_AN_OUTPUT = 46
BESIDE_A_TEMPLATE = 46  # beside a template: its bar, its name and its output


class PictureLayout(NamedTuple):
    picture: Box  # the input
    block: Box  # around the first layer


def _grid(count: int, box: Box, aspect: float, beside: float, largest: float) -> tuple[Floats, Box]:
    """Equal squares row by row, and the box that they take.

    A cell is `aspect` times as wide as it is high, and `beside` pixels more.
    """
    left, top, width, height = box
    pitch, fewest = max(
        (min(height / -(-count // n), (width / n - beside) / aspect, largest), -n)
        for n in range(1, count + 1)
    )
    columns, across_pitch = -fewest, pitch * aspect + beside
    side = max(1.0, np.floor(pitch - max(1.0, pitch / 10)))
    down, across = np.divmod(np.arange(count), columns)
    wide, tall = columns * across_pitch - (pitch - side), down[-1] * pitch + side
    x0, y0 = left + (width - wide) / 2, top + (height - tall) / 2
    corners = np.rint([x0 + across * across_pitch, y0 + down * pitch])
    return np.column_stack([*corners, [side] * count]), (x0, y0, wide, tall)


def lay_out_pictures(
    network: Network, shape: Shape, box: Box, scale: float, as_map: bool
) -> tuple[NetworkLayout, PictureLayout]:
    """`as_map` is small and has no text. Each pixel of the input is a tile."""
    left, top, width, height = box
    zoom = float(np.clip(min(width / 600, height / 280), 0.92 * scale, 1.7))
    later = len(network.layers) - 1  # the layers after the first, the output included
    side = 0.0 if as_map else min(_LARGEST_INPUT * zoom, width * (0.19 if later < 3 else 0.13))
    pixel = side / max(shape)
    picture = (left + 4, top + (height - pixel * shape[0]) / 2, pixel * shape[1], pixel * shape[0])
    down, across = np.indices(shape).reshape(2, -1)
    tiles = [
        np.column_stack(
            [picture[0] + across * pixel, picture[1] + down * pixel, [pixel] * len(down)]
        )
    ]
    start = picture[0] + (0 if as_map else side + 0.045 * width)
    end = left + width - (BESIDE_AN_OUTPUT * zoom if later and not as_map else 0)
    stride = (end - start) * min(0.36, 0.66 / later) if later else 0.0
    aspect, beside = 1.0, 0.0
    if later and not as_map:
        aspect = 1.18  # for the bar
    elif not as_map:
        beside = BESIDE_A_TEMPLATE * zoom
    room = (start, top, end - start - later * stride, height)
    first, block = _grid(network.sizes[1], room, aspect, beside, _LARGEST_TEMPLATE * zoom)
    tiles.append(first)
    spans, middles = [(picture[0], picture[2]), (block[0], block[2])], [picture[0] + picture[2] / 2]
    middles.append(block[0] + block[2] / 2)
    for k, count in enumerate(network.sizes[2:], 1):
        widest = min(stride * 0.5, 2.2 * _LARGEST_LATER * zoom)
        if k == later:
            widest = min(widest, 1.15 * _LARGEST_LATER * zoom)
        room = (end - (later - k) * stride - widest, top, widest, height)
        pitch = 1.3 * _LARGEST_LATER * zoom
        column = _one_column(count, room, pitch) if k == later else _grid(count, room, 1, 0, pitch)
        tiles.append(column[0])
        spans.append((column[1][0], column[1][2]))
        middles.append(column[1][0] + column[1][2] / 2)
    placed = np.concatenate(tiles)
    layout = NetworkLayout(
        placed, _segments(network, placed, spans), middles, [False] * len(spans), zoom
    )
    return layout, PictureLayout(picture, block)


def _one_column(count: int, box: Box, largest: float) -> tuple[Floats, Box]:
    """The outputs, in the order of the classes."""
    left, top, width, height = box
    pitch = min(height / count, largest)
    side = np.floor(min(width, 0.8 * pitch))
    tall = (count - 1) * pitch + side
    x, y = left + width - side, top + (height - tall) / 2
    tops = np.rint(y + pitch * np.arange(count))
    return np.column_stack([[np.rint(x)] * count, tops, [side] * count]), (x, y, side, tall)


def _segments(network: Network, tiles: Floats, spans: list[tuple[float, float]]) -> Floats:
    """A block's lines end at its side, level with their neuron, so none runs under a picture."""
    lefts, widths = (np.repeat(each, network.sizes) for each in zip(*spans, strict=True))
    x, y, side = tiles.T
    level = y + side * np.clip((x + side / 2 - lefts) / np.maximum(widths, 1), 0, 1)
    sources, targets = ends(network)
    segments = np.column_stack(
        [(lefts + widths)[sources], level[sources], lefts[targets], level[targets]]
    )
    biases = targets[sources < 0]
    segments[sources < 0] = np.column_stack([x[biases], y[biases] + side[biases]] * 2)
    return segments
