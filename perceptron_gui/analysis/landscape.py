"""The loss over two parameters with the others held still, and the path that training took."""

import math
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.milestones import milestones
from perceptron_gui.analysis.workload import at_most, work_per_point
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.history import CHECKPOINTS
from perceptron_gui.core.network import CHUNK_VALUES
from perceptron_gui.core.problem import Problem, Sample
from perceptron_gui.core.run import Progress, Run
from perceptron_gui.core.training import measure, penalty

Pair = tuple[int, int]  # the positions of two parameters: across, then up

QUICK_WORK = 1_000_000  # while the run moves; see `work_per_point`
FULL_WORK = 60_000_000  # once it rests
MOST_CELLS = 9_000
FEWEST_CELLS = 200
FEWEST_POINTS = 200
CONTOURS = 12
_SMALLEST_REACH = 1.0
_REACH_STEP = 2**0.5
_STACK_VALUES = 500_000  # parameters in one stack


class Region(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    def centres(self, columns: int, rows: int) -> tuple[Floats, Floats]:
        """The x of each column of cells, and the y of each row."""
        across, up = (np.arange(columns) + 0.5) / columns, (np.arange(rows) + 0.5) / rows
        return self.left + across * (self.right - self.left), self.bottom + up * (
            self.top - self.bottom
        )


class Landscape(NamedTuple):
    pair: Pair
    parameters: Floats  # all but the pair are held at these
    region: Region
    loss: Floats  # (rows, columns), from the bottom left; penalties included
    points: int  # how many training points the loss is the mean of


def path_taken(run: Run, pair: Pair) -> Floats:
    """(states, 2): the two parameters from the start to the position."""
    states = milestones(run, run.state.step, CHECKPOINTS)
    if states[-1].step < run.state.step:
        states.append(run.state)
    return np.array([[state.parameters[index] for state in states] for index in pair]).T


def region_around(path: Floats, aspect: float | None, zoom: float = 1.0) -> Region:
    """Room for the whole path. It changes in jumps, so that the picture mostly stands still.

    With `aspect`, the picture's width over its height, both axes get the same scale.
    A `zoom` above 1 closes in on the path's end.
    """
    low, high = path.min(axis=0), path.max(axis=0)
    # Far from 0, a fixed reach would vanish in round-off.
    least = np.maximum(_SMALLEST_REACH, 1e-6 * np.abs(path[-1]))
    reach = np.maximum(0.65 * (high - low), least)
    reach = _REACH_STEP ** np.ceil(np.log(reach) / np.log(_REACH_STEP)) / zoom
    centre = path[-1] if zoom > 1 else (low + high) / 2
    x, y = np.round(centre / reach * 4) * reach / 4
    if aspect:
        reach = max(reach[0] / aspect, reach[1]) * np.array([aspect, 1.0])
    return Region(*map(float, (x - reach[0], x + reach[0], y - reach[1], y + reach[1])))


def affordable(problem: Problem, work: int, aspect: float) -> tuple[tuple[int, int], Sample]:
    """The (columns, rows) and the points that `work` pays for. Detail goes before points do."""
    passes = work // work_per_point(problem.network)
    sample = at_most(problem.training, max(FEWEST_POINTS, passes // (5 * FEWEST_CELLS)))
    cells = min(MOST_CELLS, max(FEWEST_CELLS, passes // max(1, len(sample.rows))))
    rows = max(8, round(math.sqrt(cells / aspect)))
    return (max(8, cells // rows), rows), sample


def moved(parameters: Floats, pair: Pair, places: Floats) -> Floats:
    """`parameters` with the pair at `places`: one (x, y), or (members, 2) for a stack."""
    result = np.tile(parameters, (*places.shape[:-1], 1))
    result[..., list(pair)] = places
    return result


@np.errstate(all="ignore")
def survey(
    problem: Problem,
    parameters: Floats,
    pair: Pair,
    region: Region,
    shape: tuple[int, int],
    sample: Sample,
    progress: Progress | None = None,
) -> Landscape:
    """What training lowers, at the centre of each of `shape`'s (columns, rows) cells."""
    network = problem.network
    places = np.stack(np.meshgrid(*region.centres(*shape)), axis=-1).reshape(-1, 2)
    values = max(1, len(sample.rows)) * max(network.sizes[1:])
    members = max(1, min(CHUNK_VALUES // values, _STACK_VALUES // network.size))
    loss = np.empty(len(places))
    for start in range(0, len(places), members):
        chunk = slice(start, start + members)
        stack = moved(parameters, pair, places[chunk])
        loss[chunk] = measure(problem, stack, sample)[0]
        if problem.settings.l1 or problem.settings.l2:
            loss[chunk] += penalty(problem, stack)
        if progress:
            progress(start / len(places))
    return Landscape(pair, parameters, region, loss.reshape(shape[::-1]), len(sample.rows))


class Relief(NamedTuple):
    """A landscape made ready to draw."""

    low: float
    high: float
    logarithmic: bool
    height: Floats  # like the loss, from 0 at `low` to 1 at `high`; an overflow is 1
    contours: Floats  # (vertices, 2), with a row of NaN between two lines

    def loss_at(self, height: float) -> float:
        if self.logarithmic:
            return float(self.low ** (1 - height) * self.high**height)
        return self.low + height * (self.high - self.low)


def relief(landscape: Landscape) -> Relief:
    """Contours at even steps: of the logarithm, where the loss spans more than a factor of 10."""
    from contourpy import contour_generator

    loss = landscape.loss
    finite = loss[np.isfinite(loss)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (np.inf, np.inf)
    if not high - low > 1e-12 * high:  # what is left is round-off
        return Relief(low, low, False, np.where(np.isfinite(loss), 0.0, 1.0), np.empty((0, 2)))
    loss = np.where(np.isfinite(loss), loss, high)
    logarithmic = 0 < 10 * low < high
    height = np.log(loss) - np.log(low) if logarithmic else loss - low
    height /= height.max()
    xs, ys = landscape.region.centres(*loss.shape[::-1])
    generator = contour_generator(xs, ys, height, line_type="ChunkCombinedNan")
    parts = [np.empty((0, 2))]
    for level in (np.arange(CONTOURS) + 0.5) / CONTOURS:
        parts += [np.asarray(generator.lines(level)[0][0]), np.full((1, 2), np.nan)]
    return Relief(low, high, logarithmic, height, np.concatenate(parts))
