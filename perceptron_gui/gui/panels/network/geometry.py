"""What the diagram's layouts share: boxes, the zoom, and squares in rows."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Floats

LINE = 16  # pixels for a line of text, at a zoom of 1


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def middle(self) -> float:
        """Its x."""
        return self.left + self.width / 2

    @property
    def square(self) -> tuple[float, float, float]:
        """The x, y and side of a box that is square."""
        return self.left, self.top, self.width


def network_zoom(box: Box, scale: float) -> float:
    """Text and strokes grow with the room. `scale` is the theme's."""
    return float(np.clip(min(box.width / 600, box.height / 280), 0.92 * scale, 1.7))


def best_columns(
    count: int, most: int, height: float, pitch_across: Callable[[int], float]
) -> tuple[int, float]:
    """The fewest columns in which `count` squares get their largest pitch, and that pitch.

    A pitch is a square and the space after it. `pitch_across` says what pitch the width allows
    with a number of columns.
    """

    def pitch(columns: int) -> float:
        return min(height / math.ceil(count / columns), pitch_across(columns))

    best = max(range(1, most + 1), key=pitch)
    return best, pitch(best)


def boxes_around(tiles: Floats, margin: float = 0) -> Floats:
    """(n, 4) x, y, width and height that cover (n, 3) squares and their outlines."""
    x, y, side = tiles.T
    covered = side + 1 + 2 * margin
    return np.column_stack([x - margin, y - margin, covered, covered])


def bar_width(side: Floats | float, zoom: float) -> Floats:
    """Of the bar beside a square."""
    return np.asarray(np.clip(side / 7, 2, 8 * zoom))


def square_at(squares: Floats, at: Floats) -> int | None:
    """The first of (n, 3) squares that holds the point `at`."""
    offsets = at - squares[:, :2]
    inside = ((offsets >= 0) & (offsets <= squares[:, 2:])).all(axis=1)
    return int(inside.argmax()) if inside.any() else None


@np.errstate(all="ignore")
def distances_to(paths: Floats, at: Floats) -> Floats:
    """From the point `at` to each of (lines, places, 2)."""
    starts = paths[:, :-1]
    spans = np.diff(paths, axis=1)
    along = np.nan_to_num(((at - starts) * spans).sum(axis=2) / (spans * spans).sum(axis=2))
    nearest = starts + along.clip(0, 1)[..., None] * spans
    distances: Floats = np.linalg.norm(nearest - at, axis=2).min(axis=1)
    return distances
