"""Where each unit of the network diagram goes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Floats

# In pixels. A pitch is a square and the space after it.
_LARGEST_PITCH = 76
_SMALLEST_IN_A_COLUMN = 17
_WIDEST_GAP = 190
_SHARE_FOR_BLOCKS = 0.56  # of the width; the rest is for the edges


class Layout(NamedTuple):
    """Rows are the inputs and then every unit, layer by layer."""

    tiles: Floats  # x, y and side
    inlets: Floats  # x and y at which edges arrive
    outlets: Floats
    middles: list[float]  # the x of each layer


def _grid(units: int, width: float, height: float, scale: float) -> tuple[int, int]:
    """Columns and pitch. A layer too tall for one column is folded into a block, row by row."""
    if height / units >= _SMALLEST_IN_A_COLUMN * scale:
        return 1, max(2, int(min(height / units, _LARGEST_PITCH * scale, width)))
    options = (
        (int(min(height / -(-units // columns), width / columns)), -columns)
        for columns in range(1, 7)
    )
    pitch, fewest = max(options)
    return -fewest, max(2, pitch)


def lay_out(sizes: Sequence[int], box: tuple[int, int, int, int], scale: float = 1.0) -> Layout:
    """Within `box`: left, top, width and height."""
    left, top, width, height = box
    folded = sum(height / units < _SMALLEST_IN_A_COLUMN * scale for units in sizes)
    room = _SHARE_FOR_BLOCKS * width / ((len(sizes) + folded) / 2)
    narrow = room / 2 if folded else room * 0.4
    grids = [
        _grid(
            units, room if height / units < _SMALLEST_IN_A_COLUMN * scale else narrow, height, scale
        )
        for units in sizes
    ]
    blocks = sum(columns * pitch for columns, pitch in grids)
    gap = min(_WIDEST_GAP * scale, (width - blocks) / (len(sizes) - 1))
    x = left + (width - blocks - gap * (len(sizes) - 1)) / 2
    tiles, inlets, outlets, middles = [], [], [], []
    for units, (columns, pitch) in zip(sizes, grids, strict=True):
        side, rows = pitch - max(1, round(pitch / 7)), -(-units // columns)
        wide, tall = (columns - 1) * pitch + side, (rows - 1) * pitch + side
        x0, y0 = round(x + (pitch - side) / 2), round(top + (height - tall) / 2)
        down, across = np.divmod(np.arange(units), columns)
        tiles.append(np.column_stack([x0 + across * pitch, y0 + down * pitch, [side] * units]))
        # A block's edges end at its side, level with their unit, so that none runs under a picture.
        level = y0 + down * pitch + side * (across + 0.5) / columns
        inlets.append(np.column_stack([[x0] * units, level]))
        outlets.append(np.column_stack([[x0 + wide] * units, level]))
        middles.append(x0 + wide / 2)
        x += columns * pitch + gap
    return Layout(np.concatenate(tiles), np.concatenate(inlets), np.concatenate(outlets), middles)
