"""The loss over two parameters with the others held still, and the path that training took."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.workload import at_most, work_per_point
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.history import CHECKPOINTS
from perceptron_gui.core.problem import Problem, Sample
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.core.training import measure, penalty

Pair = tuple[int, int]  # the positions of two parameters: across, then up

MOST_CELLS = 9_000
FEWEST_CELLS = 200
FEWEST_POINTS = 200
CONTOURS = 12


class ParameterPlane(NamedTuple):
    """The plane through `parameters` along which only the pair changes."""

    problem: Problem
    parameters: Floats
    pair: Pair

    def same_as(self, other: "ParameterPlane") -> bool:
        """Where the pair stands makes no difference to the plane."""
        if self.problem is not other.problem or self.pair != other.pair:
            return False
        return np.array_equal(self.parameters_at(np.zeros(2)), other.parameters_at(np.zeros(2)))

    def parameters_at(self, places: Floats) -> Floats:
        """For one (x, y), or a stack for (members, 2)."""
        result = np.tile(self.parameters, (*places.shape[:-1], 1))
        result[..., list(self.pair)] = places
        return result

    @np.errstate(all="ignore")
    def loss_at(self, places: Floats, sample: Sample) -> Floats:
        """What training lowers, so with any penalty."""
        problem, parameters = self.problem, self.parameters_at(places)
        loss = measure(problem, parameters, sample)[0]
        return loss + penalty(problem, parameters) if problem.settings.penalised else loss


class Landscape(NamedTuple):
    plane: ParameterPlane
    sample: Sample  # the training points that the loss is the mean of
    extent: Extent
    loss: Floats  # (rows, columns) at the centres of cells, from the bottom left


@lru_cache(maxsize=2)
def liveliest_input(problem: Problem) -> int:
    """The one that varies most. A picture's first pixel is blank, so its weight changes nothing."""
    if not problem.size:
        return 0
    return int(at_most(problem.training, FEWEST_POINTS).inputs.std(axis=0).argmax())


def path_taken(run: Run, pair: Pair) -> Floats:
    """(states, 2): the two parameters from the start to the position."""
    states = run.states_up_to(run.state, CHECKPOINTS)
    return np.array([[state.parameters[index] for state in states] for index in pair]).T


def holds(extent: Extent, path: Floats) -> bool:
    """Whether the path is inside, and clear of the edges."""
    low, high = extent.corners
    margin = 0.02 * (high - low)
    return bool(((path > low + margin) & (path < high - margin)).all())


def is_flat_zigzag(path: Floats) -> bool:
    """Whether it swings to and fro along one axis, and equal scales would press it into a line."""
    spans, travels = np.ptp(path, axis=0), np.abs(np.diff(path, axis=0)).sum(axis=0)
    wide = spans.argmax()
    return bool(travels[wide] > 2.5 * spans[wide] and spans[wide] > 8 * spans.min())


def room_for(path: Floats, least: float, aspect: float | None, zoom: float = 1.0) -> Extent:
    """The path with room to grow: at least `least` each way from its middle.

    With `aspect`, the picture's width over its height, both axes get the same scale.
    A `zoom` above 1 closes in on the path's end.
    """
    low, high = path.min(axis=0), path.max(axis=0)
    reach = np.maximum(0.75 * (high - low), least) / zoom
    centre = path[-1] if zoom > 1 else (low + high) / 2
    reach = np.maximum(reach, 1e-9 * np.abs(centre))  # or round-off would swallow it
    if aspect:
        reach = max(reach[0] / aspect, reach[1]) * np.array([aspect, 1.0])
    return Extent.between(centre - reach, centre + reach)


def affordable(problem: Problem, work: int, aspect: float) -> tuple[tuple[int, int], Sample]:
    """The (columns, rows) and the points that `work` pays for. Detail goes before points do."""
    passes = work // work_per_point(problem.network)
    sample = at_most(problem.training, max(FEWEST_POINTS, passes // (5 * FEWEST_CELLS)))
    cells = min(MOST_CELLS, max(FEWEST_CELLS, passes // max(1, len(sample.rows))))
    rows = max(8, round(math.sqrt(cells / aspect)))
    return (max(8, cells // rows), rows), sample


def cell_centres(extent: Extent, columns: int, rows: int) -> tuple[Floats, Floats]:
    return extent.axes(columns)[0], extent.axes(rows)[1]


def loss_grid(
    plane: ParameterPlane,
    extent: Extent,
    shape: tuple[int, int],
    sample: Sample,
    progress: Progress = unwatched,
) -> Landscape:
    """The loss in each of `shape`'s (columns, rows) cells, a stack of networks at a time."""
    places = np.stack(np.meshgrid(*cell_centres(extent, *shape)), axis=-1).reshape(-1, 2)
    loss = np.empty(len(places))
    for members in plane.problem.network.stack_parts(len(places), len(sample.rows)):
        loss[members] = plane.loss_at(places[members], sample)
        progress(members.start / len(places))
    return Landscape(plane, sample, extent, loss.reshape(shape[::-1]))


class Relief(NamedTuple):
    """A landscape made ready to draw."""

    low: float
    high: float
    logarithmic: bool
    height: Floats  # like the loss, from 0 at `low` to 1 at `high`; an overflow is 1
    contours: Floats  # (vertices, 2), with a row of NaN between two lines

    def level(self, height: float) -> float:
        if self.logarithmic:
            return float(self.low ** (1 - height) * self.high**height)
        return self.low + height * (self.high - self.low)


def relief(landscape: Landscape) -> Relief:
    """Contours at even steps: of the logarithm, where the loss spans more than a factor of 3."""
    loss = landscape.loss
    finite = loss[np.isfinite(loss)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (np.inf, np.inf)
    if not high - low > 1e-12 * high:  # what is left is round-off
        return Relief(low, low, False, np.where(np.isfinite(loss), 0.0, 1.0), np.empty((0, 2)))
    loss = np.where(np.isfinite(loss), loss, high)
    logarithmic = 0 < 3 * low < high
    height = np.log(loss) - np.log(low) if logarithmic else loss - low
    height /= height.max()
    xs, ys = cell_centres(landscape.extent, *loss.shape[::-1])
    generator = contour_generator(xs, ys, height, line_type="ChunkCombinedNan")
    parts = [np.empty((0, 2))]
    for level in (np.arange(CONTOURS) + 0.5) / CONTOURS:
        parts += [np.asarray(generator.lines(level)[0][0]), np.full((1, 2), np.nan)]
    return Relief(low, high, logarithmic, height, np.concatenate(parts))
