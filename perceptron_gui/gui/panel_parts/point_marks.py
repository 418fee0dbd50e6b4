"""Labelled points on a plot, kept readable where they crowd or coincide."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.settings import MAX_CLASSES
from perceptron_gui.gui.kit.items import Marker, Paint, ToPixels, draw_markers
from perceptron_gui.gui.kit.theme import theme

TEST, VALIDATION, TRAINING = range(3)  # in the order in which they are painted
TEST_SIZE = 0.62  # of a test point, as a share of the others' size
_TURNS = 6  # in a crowd the classes take turns, so that the last one does not cover the others
_CROWD = 400
_MOST_COUNTS = 12  # with more places that hold equal points, none shows its number
_SETS = 3
_CODES = 64  # more than there are colour codes


def _marker_size(points: int) -> float:
    """Smaller as they crowd."""
    return theme().px(float(np.interp(np.log10(points + 1), (1, 2.3, 3.3, 4.5), (14, 9, 6, 3))))


def ring(points: int, factor: float, colour: str, width: float) -> Marker:
    """To go around one of so many points, `factor` times as large."""
    size = _marker_size(points)
    return Marker("o", size * factor, None, colour, width * min(1, size / 9) * theme().scale)


def nearest_point(offsets: Floats, reach: float) -> int | None:
    """The row of (n, 2) offsets from the pointer, in pixels, that is nearest and within `reach`."""
    if not len(offsets):
        return None
    distances = np.nan_to_num(np.hypot(*offsets.T), nan=np.inf)
    return int(distances.argmin()) if distances.min() <= theme().px(reach) else None


def _stacks(points: Floats, labels: Ints) -> tuple[Ints, Ints, Floats]:
    """One row for each class at each place, its number of points, and its shift to the side.

    The shift is 0 for a class that is alone there, and −0.5 and 0.5 for two.
    """
    order = np.lexsort((labels, *points.T))
    new_place = np.append(True, (np.diff(points[order], axis=0) != 0).any(axis=1))[: len(order)]
    firsts = np.flatnonzero(new_place | (np.diff(labels[order], prepend=-1) != 0))
    place = np.cumsum(new_place)[firsts] - 1
    rank = np.arange(len(firsts)) - np.flatnonzero(new_place[firsts])[place]
    shifts: Floats = rank - (np.bincount(place)[place] - 1) / 2
    return order[firsts], np.diff(firsts, append=len(order)), shifts


def set_marker(label: int, size: float, which: int) -> Marker:
    """Training points are solid, validation points hollow, and test points hollow and small."""
    if which == TEST:
        size *= TEST_SIZE
    return Marker.of_class(label, size, hollow=which != TRAINING)


def sets_of(dataset: Dataset) -> Ints:
    """TRAINING, VALIDATION or TEST for each point."""
    sets: Ints = np.select([dataset.testing, dataset.validating], [TEST, VALIDATION], TRAINING)
    return sets


def point_marks(points: Floats, labels: Ints, sets: Ints) -> Paint:
    """Classes at the same place stand side by side, and equal points show their number."""
    size = _marker_size(len(points))
    rows, counts, shifts = _stacks(points, labels)
    points, labels, sets = points[rows], labels[rows], sets[rows]
    crowded = len(rows) > _CROWD and labels.max() < MAX_CLASSES
    turns = rows % _TURNS if crowded else 0
    # One number for each group, which sorts the groups by turn, then by set, and then by colour.
    kinds = (turns * _SETS + sets) * _CODES + labels
    groups = [(np.flatnonzero(kinds == kind), int(kind)) for kind in np.unique(kinds)]
    counted = np.flatnonzero(counts > 1)

    def paint(painter: QPainter, to_pixels: ToPixels) -> None:
        pixels = to_pixels(points) + shifts[:, None] * (size * 1.05, 0)
        for members, kind in groups:
            marker = set_marker(kind % _CODES, size, kind // _CODES % _SETS)
            draw_markers(painter, pixels[members], marker)
        painter.setPen(theme().pen(theme().ink))
        for k in counted if len(counted) <= _MOST_COUNTS else ():
            text = f"×{counts[k]}"
            x, y = pixels[k]
            width = painter.fontMetrics().horizontalAdvance(text)
            x += -0.7 * size - width if shifts[k] < 0 else 0.7 * size
            painter.drawText(QPointF(x, y - 0.4 * size), text)

    return paint
