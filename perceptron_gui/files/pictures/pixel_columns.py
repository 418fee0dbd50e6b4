"""Whether a table's input columns are the pixels of a picture, and of which shape."""

import re
from collections.abc import Sequence

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.pictures import INK, Shape, pixel_names

_SHORTEST_SIDE = 3
_MOST_STRETCH = 4  # the longer side over the shorter
_FEWEST_UNNAMED = 64  # pixels; fewer columns are taken for a picture only if their names say so
_SAMPLE = 500  # rows
_PIXEL_NAME = re.compile(
    r"(pixel|pix|px|像素)[\W_]*\d+([\W_]+\d+)?|\d+x\d+|r\d+c\d+", re.IGNORECASE
)
_LIKENESS = 0.2  # the correlation that neighbouring pixels have at least
_PAPER_SHARE = 0.25  # of the pixels, at least
_BYTE_RANGE = 0.9 * INK  # that pixels in bytes span at least


def possible_shapes(count: int) -> list[Shape]:
    """Every (height, width) that so many pixels could have, the squarest first."""
    heights = [height for height in range(_SHORTEST_SIDE, count) if count % height == 0]
    shapes = [(height, count // height) for height in heights]
    shapes = [s for s in shapes if min(s) >= _SHORTEST_SIDE and max(s) <= _MOST_STRETCH * min(s)]
    return sorted(shapes, key=lambda shape: (max(shape), shape[1]))


def pixel_shapes(names: Sequence[str], values: Floats) -> list[Shape]:
    """The possible shapes, the likeliest first; none if the columns do not look like pixels.

    `values` is (rows, columns). Names such as pixel12 are enough. Without them, the values must
    share one scale, and each must resemble those beside it and below it.
    """
    shapes = possible_shapes(len(names))
    sample = np.asarray(values[:: max(1, len(values) // _SAMPLE)], float)
    sample = sample[np.isfinite(sample).all(axis=1)]
    if not shapes or not len(sample):
        return []
    exported = [shape for shape in shapes if pixel_names(shape) == tuple(names)]
    fitting = exported or _shapes_that_fit(sample, shapes)
    named = all(_PIXEL_NAME.fullmatch(name.strip()) for name in names)
    numbered = len({re.sub(r"\d+", "", name) for name in names}) == 1
    if named or (fitting and numbered and len(names) >= _FEWEST_UNNAMED and _are_shades(sample)):
        return fitting + [shape for shape in shapes if shape not in fitting]
    return []


def _shapes_that_fit(sample: Floats, shapes: list[Shape]) -> list[Shape]:
    """In a picture, a value resembles the one a whole row later more than one half a row later.

    In a spectrum or another series, the likeness only fades with the distance.
    """
    spread = sample.std(axis=0)
    varies = spread > 0
    standard = (sample - sample.mean(axis=0)) / np.where(varies, spread, 1)

    def likeness(distance: int) -> float:
        pairs = np.count_nonzero(varies[distance:] & varies[:-distance])
        products = standard[:, distance:] * standard[:, :-distance]
        return float(products.mean(axis=0).sum() / max(pairs, 1))

    if likeness(1) < _LIKENESS:
        return []
    fitting = [s for s in shapes if likeness(s[1]) > max(likeness(s[1] // 2), 0) + _LIKENESS / 2]
    return sorted(fitting, key=lambda shape: -likeness(shape[1]))


def _are_shades(sample: Floats) -> bool:
    """Whether much is plain paper at one end of the scale, or the scale is that of a byte."""
    low, high = sample.min(), sample.max()
    if low < -1 or high > INK:
        return False
    paper = max(np.mean(sample == low), np.mean(sample == high))
    bytes_only = (sample == sample.round()).all() and high - low > _BYTE_RANGE
    return bool(paper > _PAPER_SHARE or bytes_only)
