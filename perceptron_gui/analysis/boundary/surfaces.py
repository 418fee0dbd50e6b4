"""What a network predicts across a slice of the data: regions and their boundary, or values."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator

from perceptron_gui.analysis.boundary.slices import Slice
from perceptron_gui.analysis.workload import at_most
from perceptron_gui.core.activations import softmax
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.features import CONSTANT, expand
from perceptron_gui.core.lineup import MAX_RUNS
from perceptron_gui.core.network import Network
from perceptron_gui.core.problem import Problem

# float32 is several times faster, and is often enough for a picture.
_FLOAT32_REACH = 1e4
_FLOAT32_DIFFERENCE = 1e-3  # of the largest weight
_LINE_CELLS = 40
_CURVE_POINTS = 240
_HALVINGS = 4  # a cell has a few pixels


class Extent(NamedTuple):
    """A rectangle in the data's own units."""

    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, places: Floats) -> "Extent":
        """All of (n, 2) places and a margin; a blank sheet when there are none."""
        if not len(places):
            return cls(-3.0, 3.0, -3.0, 3.0)
        low, high = places.min(axis=0), places.max(axis=0)
        share = np.clip(1.4 / len(places), 0.07, 0.35)  # a few points get room for more
        margin = np.where(high > low, share * (high - low), 1.0)
        margin = np.maximum(margin, 1e-9 * np.maximum(np.abs(low), np.abs(high)) + 1e-100)
        return cls.between(low - margin, high + margin)

    @classmethod
    def between(cls, low: Floats, high: Floats) -> "Extent":
        return cls(float(low[0]), float(high[0]), float(low[1]), float(high[1]))

    @property
    def corners(self) -> Floats:
        """The bottom left and the top right."""
        return np.array([(self.left, self.bottom), (self.right, self.top)])

    def axes(self, size: int) -> tuple[Floats, Floats]:
        """The centres of `size` cells across, and of `size` cells upwards."""
        centres = (np.arange(size) + 0.5) / size
        return (
            self.left + centres * (self.right - self.left),
            self.bottom + centres * (self.top - self.bottom),
        )

    def centres(self, size: int) -> Floats:
        """(size², 2), row by row from the bottom."""
        return np.stack(np.meshgrid(*self.axes(size)), axis=-1).reshape(-1, 2)


class Surface(NamedTuple):
    """Arrays are (size, size); row 0 is the bottom and column 0 the left."""

    extent: Extent
    classes: Ints
    confidence: Floats  # 0 on the boundary, 1 where the network is certain
    boundary: list[Floats]  # lines of (points, 2), in the data's own units
    undecided: bool = False  # see `undecided`; the picture is then to be even and neutral
    of_values: bool = False  # the two classes are then above and below the middle of `value_range`


@lru_cache(maxsize=4)
def _extent(dataset: Dataset, columns: tuple[int, ...], target: int) -> Extent:
    return Extent.around(Slice(columns, through=(), held=0, target=target).places(dataset))


def data_extent(problem: Problem, cut: Slice | None = None) -> Extent:
    cut = cut or Slice.of(problem)
    return _extent(problem.dataset, cut.columns, cut.target)


def value_range(dataset: Dataset, target: int) -> tuple[float, float]:
    """The ends of a regression's colour scale."""
    values = dataset.labels[:, target]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    if high > low:
        return low, high
    more = 1e-9 * abs(low)  # since 1 alone would be lost in the last digits of a huge value
    return low - 1 - more, high + 1 + more


def along_the_width(extent: Extent) -> Floats:
    """(points, 2) places for a curve over one column."""
    return np.linspace((extent.left, 0), (extent.right, 0), _CURVE_POINTS)


def float32_holds(largest_input: float, parameters: Floats) -> bool:
    """Whether the sums stay small enough for it."""
    return bool(max(1.0, largest_input) * np.abs(parameters).max() < _FLOAT32_REACH)


def float32_shows(difference: float, parameters: Floats) -> bool:
    """Whether a difference between two outputs stands well above its round-off."""
    return bool(difference >= _FLOAT32_DIFFERENCE * max(1, np.abs(parameters).max()))


class _Grid(NamedTuple):
    varying: Ints  # the inputs that differ from cell to cell
    exact: Floats  # (size², varying), row by row from the bottom
    fast: Floats
    reach: float
    still: Floats  # every input, but with 0 for those that vary


@lru_cache(maxsize=MAX_RUNS + 4)
def _grid(problem: Problem, extent: Extent, size: int, cut: Slice) -> _Grid:
    on = problem.columns
    centres = extent.centres(size)
    later = [column for column in cut.columns if column not in on[:2]]
    features = expand(cut.points_at(centres, [*on[:2], *later]), problem.settings.features)
    made = features.shape[1] - len(later)  # from the first two columns
    varying = np.array([*range(made), *(made + on.index(column) - 2 for column in later)])
    inputs = (features - problem.scaler.mean[varying]) / problem.scaler.std[varying]
    still = problem.inputs_at(cut.points_at(centres[:1]))[0]
    still[varying] = 0
    return _Grid(varying, inputs, inputs.astype(np.float32), float(np.abs(inputs).max()), still)


@np.errstate(all="ignore")
def on_grid(
    problem: Problem, parameters: Floats, extent: Extent, size: int, cut: Slice, exact: bool = False
) -> tuple[Network, Floats, Floats]:
    """A network, its parameters and its (size², inputs), row by row from the bottom.

    Inputs that hold still become part of the first biases, so that wide data costs no more.
    """
    grid = _grid(problem, extent, size, cut)
    network = problem.network
    if cut.held:
        weights, biases = network.unpack(parameters)
        weights[0], biases[0] = weights[0][grid.varying], biases[0] + grid.still @ weights[0]
        network = Network((len(grid.varying), *network.sizes[1:]), network.activations, bias=True)
        layers = zip(weights, biases, strict=True)
        parameters = np.concatenate([part.ravel() for layer in layers for part in layer])
    if not exact and float32_holds(grid.reach, parameters):
        return network, parameters.astype(np.float32), grid.fast
    return network, parameters, grid.exact


def inputs_on_grid(problem: Problem, extent: Extent, size: int, cut: Slice) -> Floats:
    """(size², inputs), with all of the network's inputs."""
    grid = _grid(problem, extent, size, cut)
    inputs = np.tile(grid.still.astype(np.float32), (size * size, 1))
    inputs[:, grid.varying] = grid.fast
    return inputs


@lru_cache(maxsize=16)
def _spread_out(problem: Problem) -> Floats:
    """Inputs from all over the data's plane, and some of the training points."""
    grid = problem.inputs_at(Slice.of(problem).points_at(data_extent(problem).centres(8)))
    return np.vstack([grid, at_most(problem.training, 64).inputs])


@np.errstate(all="ignore")
def undecided(problem: Problem, parameters: Floats) -> bool:
    """Whether the model favours no class anywhere. Its weights then describe no boundary."""
    if problem.dataset.regression:
        return False
    inputs = _spread_out(problem)
    return all(  # nearly always, the first input settles it
        problem.classification.undecided(problem.network.outputs(parameters, some)[0])
        for some in (inputs[:1], inputs)
    )


@np.errstate(all="ignore")
def surface(
    problem: Problem, parameters: Floats, extent: Extent, size: int, cut: Slice | None = None
) -> Surface:
    """For regression on one column it is blank, and its "boundary" is the predicted curve."""
    cut = cut or Slice.of(problem)
    blank = np.zeros((size, size), dtype=int)
    if problem.dataset.regression and len(cut.columns) == 1:
        curve = along_the_width(extent)
        z = problem.network.outputs(parameters, problem.inputs_at(cut.points_at(curve)))[0]
        curve[:, 1] = problem.task.predict(z)[:, cut.target]
        return Surface(extent, blank, blank * 0.0, [curve], of_values=True)
    network, sliced, inputs = on_grid(problem, parameters, extent, size, cut)
    z, a = network.outputs(sliced, inputs)
    if not problem.dataset.regression and _is_faint(problem, parameters, z):
        task = problem.classification
        z = problem.network.outputs(parameters, _spread_out(problem))[0]
        if task.undecided(z):
            return Surface(extent, blank + task.predict(z)[0], blank * 0.0, [], undecided=True)
        network, sliced, inputs = on_grid(problem, parameters, extent, size, cut, exact=True)
        z, a = network.outputs(sliced, inputs)
    made = _picture(problem, z, a, extent, cut.target)
    if any(layer.activation.jumps for layer in network.layers[:-1]):
        cell = np.diff(extent.corners, axis=0)[0] / size
        lines = [
            _onto_the_jump(problem, parameters, cut, line, extent, cell) for line in made.boundary
        ]
        return made._replace(boundary=lines)
    return made


def _is_faint(problem: Problem, parameters: Floats, z: Floats) -> bool:
    """Whether two classes hardly differ anywhere."""
    least_lead = min(problem.classification.leads(z).values()).item()
    return not float32_shows(least_lead, parameters)


def _onto_the_jump(
    problem: Problem, parameters: Floats, cut: Slice, line: Floats, extent: Extent, cell: Floats
) -> Floats:
    """Where z jumps, a contour is a staircase. Each corner lies between two cells' centres.

    Bisection moves it to the place between them at which the class really changes.
    """

    def classes(places: Floats) -> Floats | Ints:
        z = problem.network.outputs(parameters, problem.inputs_at(cut.points_at(places)))[0]
        return problem.task.predict(z)

    first_centre = extent.corners[0] + cell / 2
    in_cells = ((line - first_centre) / cell).round(9)
    one, other = (first_centre + cell * end(in_cells) for end in (np.floor, np.ceil))
    own = classes(one)
    for _halving in range(_HALVINGS):
        middle = (one + other) / 2
        same = (classes(middle) == own)[:, None]
        one, other = np.where(same, middle, one), np.where(same, other, middle)
    found: Floats = (one + other) / 2
    return found


@np.errstate(all="ignore")
def surface_of(
    problem: Problem, parameters: Floats, z: Floats, extent: Extent, target: int
) -> Surface:
    """From the output's z at the `centres` of a plane other than the data's."""
    if undecided(problem, parameters):
        return surface(problem, parameters, extent, math.isqrt(len(z)))
    return _picture(problem, z, problem.network.output.f(z), extent, target)


def _picture(problem: Problem, z: Floats, a: Floats, extent: Extent, target: int) -> Surface:
    if not problem.dataset.regression:
        return _regions(problem, z, a, extent)
    low, high = value_range(problem.dataset, target)
    size = math.isqrt(len(z))
    values = problem.task.predict(z)[:, target].reshape(size, size)
    signed = np.clip(np.nan_to_num((2 * values - low - high) / (high - low)), -1, 1)
    return Surface(extent, (signed > 0).astype(int), np.abs(signed), [], of_values=True)


def _regions(problem: Problem, z: Floats, a: Floats, extent: Extent) -> Surface:
    network = problem.network
    task = problem.classification
    size = math.isqrt(len(z))
    z = task.with_exact_ties(z)
    if z.shape[-1] == 1:
        middle = (1 + network.output.low) / 2
        confidence = np.abs(a - middle) / (1 - middle)
        margins = [z - network.output.threshold]
    else:
        # A class's region ends where its z stops being the largest.
        # The depth depends only on the gaps between the z, as a hidden space knows no more.
        shares = a if network.output.joint else softmax(z)
        z_by_class, a_by_class = z.T.copy(), shares.T.copy()
        largest = z_by_class.max(axis=0)
        on_top = z_by_class == largest
        runner_up = np.where(on_top, -np.inf, z_by_class).max(axis=0)
        margins = list(z_by_class - np.where(on_top, runner_up, largest))
        confidence = a_by_class.max(axis=0) * (1 - np.exp(runner_up - largest))
        if network.output.jumps:  # the size of z means nothing to a perceptron
            confidence[:] = 1
        confidence[on_top.sum(axis=0) > 1] = 0
    return Surface(
        extent,
        task.predict(z).reshape(size, size),
        np.fmax(np.minimum(confidence, 1), 0).reshape(size, size),  # fmax turns NaN into 0
        [line for margin in margins for line in _zero_lines(margin.reshape(size, size), extent)],
    )


@np.errstate(all="ignore")
def neuron_lines(
    problem: Problem, parameters: Floats, extent: Extent, neurons: Sequence[int], cut: Slice
) -> dict[int, list[Floats]]:
    """Where each of these neurons of the first layer has z = 0."""
    if not neurons:
        return {}
    size = 2 if straight_inputs(problem) else _LINE_CELLS
    low, high = extent.corners
    beyond = (high - low) / (size - 1) / 2  # so that the outer cells' centres lie on the edges
    wider = Extent.between(low - beyond, high + beyond)
    network, sliced, inputs = on_grid(problem, parameters, wider, size, cut, exact=True)
    z = network.forward(sliced, inputs).z[0]
    return {k: _zero_lines(z[:, k].reshape(size, size), wider) for k in neurons}


def straight_inputs(problem: Problem) -> bool:
    """Whether a weighted sum of the inputs is 0 along a straight line."""
    return {"x1", "x2", CONSTANT}.issuperset(problem.settings.features)


def _zero_lines(margin: Floats, extent: Extent) -> list[Floats]:
    # Negated, because a margin of exactly 0 belongs with the positive ones.
    generator = contour_generator(*extent.axes(len(margin)), -margin, line_type="Separate")
    return [line for line in map(np.asarray, generator.lines(0.0)) if np.isfinite(line).all()]
