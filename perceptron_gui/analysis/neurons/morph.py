"""The way from input space into a hidden space: the points, the grid and the boundary."""

import math
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.boundary.surfaces import (
    Extent,
    Surface,
    data_extent,
    surface,
    surface_of,
)
from perceptron_gui.analysis.neurons.hidden_space import HiddenSpace
from perceptron_gui.core.arrays import Floats, Ints

_POINTS_MOVING = 1_000
_POINTS_RESTING = 4_000
_GRID_LINES = 11
_GRID_SAMPLES = 33
_CELLS = 72
_MANY_NEURONS = 100
_SAME_PLACE = 1e-9  # of the view; points this close differ by round-off alone


class Morph(NamedTuple):
    """All in the coordinates of `extent`, which have a meaning only at either end of the way."""

    share: float  # of the way
    extent: Extent
    rows: Ints  # of the dataset
    points: Floats
    sampled: bool  # there are more points than these
    grid: Floats  # lines, with a row of NaN after each
    boundary: list[Floats]
    regions: Surface | None  # where the two axes decide the class


def _grid(extent: Extent) -> Floats:
    along = np.append(np.linspace(0, 1, _GRID_SAMPLES), np.nan)
    lines = np.stack(np.meshgrid(along, np.linspace(0, 1, _GRID_LINES)), axis=-1).reshape(-1, 2)
    low, high = extent.corners
    grid: Floats = low + np.concatenate([lines, lines[:, ::-1]]) * (high - low)
    return grid


def _around(places: Floats) -> Extent:
    """With round edges, so that the view stands still while the places move a little."""
    places = places[np.isfinite(places).all(axis=1)]
    low, high = (places.min(axis=0), places.max(axis=0)) if len(places) else np.zeros((2, 2))
    spans = np.maximum(high - low, 0.1 * max(*(high - low), 1e-6 * np.abs(high).max(), 1e-3))
    steps = 2.0 ** np.floor(np.log2(spans / 3))
    low, high = np.floor((low - 0.04 * spans) / steps), np.ceil((high + 0.04 * spans) / steps)
    return Extent.between(low * steps, high * steps)


@np.errstate(all="ignore")
def morph(space: HiddenSpace, share: float, rows: Ints, keep: int | None, moving: bool) -> Morph:
    """Of the points at `rows`. If they are too many, `keep` is among those that are taken."""
    problem = space.problem
    dataset = space.problem.dataset
    cut = space.cut
    most = _POINTS_MOVING if moving else _POINTS_RESTING
    stride = max(1, math.ceil(len(rows) / most))
    rows = rows[(np.arange(len(rows)) % stride == 0) | (rows == keep)]
    plane = data_extent(problem, cut)
    points = cut.places(dataset)[rows]
    grid = _grid(plane)
    given = np.concatenate([points, grid])
    roughly = moving and problem.network.neurons > _MANY_NEURONS
    placed = space.place(np.concatenate([dataset.points[rows], cut.points_at(grid)]), roughly)
    placed += 0 * given[:, :1]  # a step function would swallow the NaN
    hidden = _around(placed)
    start, end = plane.corners
    low, high = hidden.corners

    def on_the_way(inputs: Floats, outputs: Floats) -> Floats:
        from_input = low + (inputs - start) / (end - start) * (high - low)
        return inputs if share == 0 else (1 - share) * from_input + share * outputs

    regions = None
    boundary = []
    if share == 1:
        sums = space.output_sums(hidden.centres(_CELLS))
        if sums is not None:
            regions = surface_of(problem, space.parameters, sums, hidden, cut.target)
            boundary = regions.boundary
    else:
        flat = surface(problem, space.parameters, plane, _CELLS, cut)
        boundary = [on_the_way(line, space.place(cut.points_at(line))) for line in flat.boundary]
        regions = flat if share == 0 else None
    moved = on_the_way(given, placed)
    grain = _SAME_PLACE * (high - low)
    points = np.rint(moved[: len(rows)] / grain) * grain if share else points
    extent = hidden if share else plane
    return Morph(
        share,
        extent,
        rows,
        points,
        sampled=stride > 1,
        grid=moved[len(rows) :],
        boundary=boundary,
        regions=regions,
    )
