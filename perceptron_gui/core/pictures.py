"""Making small grey pictures: from pen strokes, and by moving and scaling other pictures.

A picture is a (height, width) array of bytes, in which paper is 0 and full ink is 255.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_gui.core.arrays import Bools, Floats, Ints

Pixels = NDArray[np.uint8]
Shape = tuple[int, int]  # height, width

INK = 255
MAX_PIXELS = 56_000_000  # in a set; all 70,000 pictures of MNIST have 54,880,000
FILL = 20 / 24  # the share of the picture's side that the ink's longer side takes
PEN = 0.1  # the pen's width, as a share of the picture's shorter side
_FAINT = 0.2  # of the strongest ink; what is fainter does not count for the ink's size
_SAMPLED = 200  # pictures, at least, from which the usual size of the ink is taken
_CANVAS = 60  # pixels a side of the picture on which strokes are drawn before they are centred


class PictureFormat(NamedTuple):
    """How the columns of a data set are the pixels of a picture, row by row."""

    height: int
    width: int
    fill: float | None = FILL  # how large the ink usually is; None in photographs
    shades: tuple[float, float] | None = None  # paper and full ink in the numbers that were read

    @property
    def shape(self) -> Shape:
        return self.height, self.width


def as_inputs(pictures: Pixels) -> Floats:
    """(..., height × width) from 0 to 1."""
    rows = pictures.reshape(*pictures.shape[:-2], pictures.shape[-2] * pictures.shape[-1])
    return np.divide(rows, INK, dtype=float)


@lru_cache(maxsize=8)
def pixel_names(shape: Shape) -> tuple[str, ...]:
    """Row and column, from 1."""
    rows, columns = (range(1, side + 1) for side in shape)
    return tuple(f"r{row}c{column}" for row in rows for column in columns)


def render_centred(strokes: Sequence[ArrayLike], shape: Shape, fill: float = FILL) -> Pixels:
    """Strokes of (x, y) points in any units, y down, scaled and centred as `centred` does it."""
    lines = _lines(strokes)
    if not lines:
        return np.zeros(shape, np.uint8)
    points = np.concatenate(lines)
    low = points.min(axis=0)
    high = points.max(axis=0)
    extent = float((high - low).max()) or 1.0  # a dot has none
    pen = PEN * _CANVAS
    scale = max(fill * _CANVAS - pen, pen) / extent
    placed = [(line - (low + high) / 2) * scale + _CANVAS / 2 for line in lines]
    canvas = _draw(placed, (_CANVAS, _CANVAS), pen)
    return _centred_at_scale(canvas, shape, min(shape) / _CANVAS)


def render_in_place(strokes: Sequence[ArrayLike], shape: Shape, pad: tuple[float, float]) -> Pixels:
    """Strokes as they lie on a pad from (0, 0) to `pad`, which is (width, height)."""
    scale = np.array([shape[1] / pad[0], shape[0] / pad[1]])
    placed = [line * scale for line in _lines(strokes)]
    return as_bytes(_draw(placed, shape, PEN * min(shape)))


def centred(picture: Pixels, shape: Shape, fill: float = FILL) -> Pixels:
    """With the ink's centre of mass in the middle, and its longer side `fill` of the picture's.

    Ink that would then reach over an edge is made smaller, so that nothing is cut off.
    """
    if not picture.any():
        return np.zeros(shape, np.uint8)
    return _centred_at_scale(picture, shape, fill * min(shape) / ink_size(picture))


def shifted(pictures: Pixels, right: int, down: int) -> Pixels:
    """One picture or many. What leaves the picture is lost, and paper comes in."""
    height, width = pictures.shape[-2:]
    moved = np.zeros_like(pictures)
    target = (..., _kept(height, down), _kept(width, right))
    moved[target] = pictures[..., _kept(height, -down), _kept(width, -right)]
    return moved


def resized(picture: Pixels, shape: Shape) -> Pixels:
    """The whole picture, in its own proportions, in the middle of paper of this shape."""
    height, width = picture.shape
    scale = min(shape[0] / height, shape[1] / width)
    return _resampled(picture, shape, (height / 2, width / 2), scale)


def ink_size(picture: Pixels) -> int:
    """The longer side, in pixels, of the box around the ink."""
    if not picture.any():
        return 0
    return int(_ink_sizes(picture))


def usual_fill(pictures: Pixels) -> float:
    """The `fill` that makes a drawing as large as these pictures' ink usually is."""
    sample = pictures[:: max(1, len(pictures) // _SAMPLED)]
    with_ink = sample[sample.any(axis=(1, 2))]
    if not len(with_ink):
        return FILL
    side: int = min(pictures.shape[1:])
    return min(1.0, float(np.median(_ink_sizes(with_ink))) / side)


def _lines(strokes: Sequence[ArrayLike]) -> list[Floats]:
    lines = [np.asarray(stroke, float).reshape(-1, 2) for stroke in strokes]
    return [line for line in lines if len(line)]


def _draw(lines: Sequence[Floats], shape: Shape, pen: float) -> Floats:
    """Press a round pen with a soft edge on the paper, at close points along every line."""
    picture = np.zeros(shape)
    if not lines:
        return picture
    points = np.concatenate([_evenly_spaced(line, pen / 4) for line in lines])
    reach = math.ceil(pen / 2)
    near = np.floor(points).astype(int)[:, :, None] + np.arange(-reach, reach + 1)
    # A pixel beyond an edge becomes the one at the edge, and is measured as that one.
    columns = near[:, 0].clip(0, shape[1] - 1)[:, None, :]
    rows = near[:, 1].clip(0, shape[0] - 1)[:, :, None]
    across = columns + 0.5 - points[:, 0, None, None]
    down = rows + 0.5 - points[:, 1, None, None]
    cover = pen / 2 + 0.5 - np.sqrt(across**2 + down**2)
    np.maximum.at(picture.ravel(), (rows * shape[1] + columns).ravel(), cover.ravel())
    return np.minimum(picture, 1) * INK


def _evenly_spaced(line: Floats, spacing: float) -> Floats:
    steps = np.linalg.norm(np.diff(line, axis=0), axis=1)
    travelled = np.concatenate([[0], np.cumsum(steps)])
    places = np.linspace(0, travelled[-1], math.ceil(travelled[-1] / spacing) + 1)
    return np.column_stack([np.interp(places, travelled, values) for values in line.T])


def _ink_sizes(pictures: Pixels) -> Ints:
    (top, bottom), (left, right) = _ink_spans(pictures)
    sizes: Ints = np.maximum(bottom - top, right - left)
    return sizes


def _ink_spans(pictures: Pixels | Floats) -> list[tuple[Ints, Ints]]:
    """Where the ink starts and ends, from top to bottom and from left to right.

    For one picture or many. Each must have some ink.
    """
    inked = pictures > _FAINT * pictures.max(axis=(-2, -1), keepdims=True)
    return [_span(inked.any(axis=-1)), _span(inked.any(axis=-2))]


def _span(flags: Bools) -> tuple[Ints, Ints]:
    """The place of the first True along the last axis, and the place after the last."""
    return flags.argmax(axis=-1), flags.shape[-1] - flags[..., ::-1].argmax(axis=-1)


def _centred_at_scale(picture: Pixels | Floats, shape: Shape, scale: float) -> Pixels:
    centre = []
    masses = (picture.sum(axis=1), picture.sum(axis=0))
    for mass, (start, end), side in zip(masses, _ink_spans(picture), shape, strict=True):
        middle = float(np.average(np.arange(len(mass)) + 0.5, weights=mass))
        centre.append(middle)
        scale = min(scale, side / 2 / max(middle - int(start), int(end) - middle))
    return _resampled(picture, shape, centre, scale)


def _resampled(
    picture: Pixels | Floats, shape: Shape, centre: Sequence[float], scale: float
) -> Pixels:
    """Each new pixel is the mean of the area that it covers. `centre` lands in the middle."""
    rows = _overlaps(shape[0], picture.shape[0], centre[0], scale)
    columns = _overlaps(shape[1], picture.shape[1], centre[1], scale)
    return as_bytes(rows @ picture @ columns.T)


def _overlaps(new: int, old: int, centre: float, scale: float) -> Floats:
    """(new, old): the share of each new pixel that each old pixel covers, along one axis."""
    edges = (np.arange(old + 1) - centre) * scale + new / 2
    return np.diff((edges - np.arange(new)[:, None]).clip(0, 1), axis=1)


def _kept(side: int, shift: int) -> slice:
    return slice(max(shift, 0), max(side + shift, 0))


def as_bytes(values: Floats) -> Pixels:
    return np.rint(values).astype(np.uint8)
