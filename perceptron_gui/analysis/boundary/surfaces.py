"""What a network predicts across the plane: regions, confidence and the boundary between them."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator

from perceptron_gui.analysis.workload import at_most
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.features import CONSTANT
from perceptron_gui.core.problem import Problem

# float32 is several times faster, and is enough for a picture while the sums stay this small.
_FLOAT32_REACH = 1e4
_FLOAT32_LEAD = 1e-3  # and while classes differ in z by this share of the largest weight
_LINE_CELLS = 40


class Extent(NamedTuple):
    """A rectangle in the data's own units."""

    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, dataset: Dataset) -> "Extent":
        """All the points and a margin; a blank sheet when there are none."""
        if not len(dataset):
            return cls(-3.0, 3.0, -3.0, 3.0)
        low, high = dataset.points.min(axis=0), dataset.points.max(axis=0)
        share = 0.1 if len(dataset) > 10 else 0.35
        margin = np.where(high > low, share * (high - low), 1.0)
        margin = np.maximum(margin, 1e-9 * np.maximum(np.abs(low), np.abs(high)) + 1e-100)
        low, high = low - margin, high + margin
        return cls(float(low[0]), float(high[0]), float(low[1]), float(high[1]))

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


@lru_cache(maxsize=6)
def _grid(problem: Problem, extent: Extent, size: int) -> tuple[Floats, Floats, float]:
    inputs = problem.inputs_at(extent.centres(size))
    return inputs, inputs.astype(np.float32), float(np.abs(inputs).max())


@np.errstate(all="ignore")
def on_grid(
    problem: Problem, parameters: Floats, extent: Extent, size: int
) -> tuple[Floats, Floats]:
    """Parameters and (size², inputs), row by row from the bottom, for a forward pass."""
    exact, fast, reach = _grid(problem, extent, size)
    if max(1.0, reach) * np.abs(parameters).max() < _FLOAT32_REACH:
        return parameters.astype(np.float32), fast
    return parameters, exact


@lru_cache(maxsize=16)
def _spread_out(problem: Problem) -> Floats:
    """Inputs from all over the data's plane, and some of the training points."""
    grid = _grid.__wrapped__(problem, Extent.around(problem.dataset), 8)[0]
    return np.vstack([grid, at_most(problem.training, 64).inputs])


@np.errstate(all="ignore")
def undecided(problem: Problem, parameters: Floats) -> bool:
    """Whether the model favours no class anywhere. Its weights then describe no boundary."""
    return problem.classification.undecided(
        problem.network.outputs(parameters, _spread_out(problem))[0]
    )


@np.errstate(all="ignore")
def surface(problem: Problem, parameters: Floats, extent: Extent, size: int) -> Surface:
    network, task = problem.network, problem.classification
    z = network.outputs(parameters, _spread_out(problem))[0]
    if task.undecided(z):
        classes = np.full((size, size), task.predict(z)[0])
        return Surface(extent, classes, np.zeros((size, size)), [], undecided=True)
    faint = min(task.leads(z).values()) < _FLOAT32_LEAD * max(1, np.abs(parameters).max())
    exact = parameters, _grid(problem, extent, size)[0]
    z, a = network.outputs(*(exact if faint else on_grid(problem, parameters, extent, size)))
    return _regions(problem, z, a, extent)


@np.errstate(all="ignore")
def surface_of(problem: Problem, parameters: Floats, z: Floats, extent: Extent) -> Surface:
    """From the output's z at the `centres` of a plane other than the data's."""
    if undecided(problem, parameters):
        return surface(problem, parameters, extent, math.isqrt(len(z)))
    return _regions(problem, z, problem.network.output.f(z), extent)


def _regions(problem: Problem, z: Floats, a: Floats, extent: Extent) -> Surface:
    network, task, size = problem.network, problem.task, math.isqrt(len(z))
    z = task.with_exact_ties(z)
    if z.shape[-1] == 1:
        middle = (1 + network.output.low) / 2
        confidence = np.abs(a - middle) / (1 - middle)
        margins = [z - network.output.threshold]
    else:
        # A class's region ends where its z stops being the largest.
        z_by_class, a_by_class = z.T.copy(), a.T.copy()
        largest = z_by_class.max(axis=0)
        on_top = z_by_class == largest
        runner_up = np.where(on_top, -np.inf, z_by_class).max(axis=0)
        margins = list(z_by_class - np.where(on_top, runner_up, largest))
        confidence = a_by_class.max(axis=0) * (1 - np.exp(runner_up - largest))
        confidence[on_top.sum(axis=0) > 1] = 0
    return Surface(
        extent,
        task.predict(z).reshape(size, size),
        np.fmax(np.minimum(confidence, 1), 0).reshape(size, size),  # fmax turns NaN into 0
        [line for margin in margins for line in _zero_lines(margin.reshape(size, size), extent)],
    )


@np.errstate(all="ignore")
def neuron_lines(
    problem: Problem, parameters: Floats, extent: Extent, neurons: Sequence[int]
) -> dict[int, list[Floats]]:
    """Where each of these neurons of the first layer has z = 0."""
    if not neurons:
        return {}
    size = 2 if straight_inputs(problem) else _LINE_CELLS
    low, high = np.reshape(extent, (2, 2)).T
    beyond = (high - low) / (size - 1) / 2  # so that the outer cells' centres lie on the edges
    wider = Extent(*np.column_stack([low - beyond, high + beyond]).ravel().tolist())
    weights, biases = problem.network.unpack(parameters)
    z = _grid(problem, wider, size)[0] @ weights[0] + biases[0]
    return {k: _zero_lines(z[:, k].reshape(size, size), wider) for k in neurons}


def straight_inputs(problem: Problem) -> bool:
    """Whether a weighted sum of the inputs is 0 along a straight line."""
    return {"x1", "x2", CONSTANT}.issuperset(problem.settings.features)


def _zero_lines(margin: Floats, extent: Extent) -> list[Floats]:
    # Negated, because a margin of exactly 0 belongs with the positive ones.
    generator = contour_generator(*extent.axes(len(margin)), -margin, line_type="Separate")
    return [line for line in map(np.asarray, generator.lines(0.0)) if np.isfinite(line).all()]
