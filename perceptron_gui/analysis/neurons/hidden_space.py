"""The plane of the data as a hidden layer sees it, flattened to two axes."""

from typing import Literal, NamedTuple

import numpy as np

from perceptron_gui.analysis.boundary.slices import Slice
from perceptron_gui.analysis.boundary.surfaces import float32_holds, float32_shows
from perceptron_gui.analysis.workload import at_most
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.passes import pass_over
from perceptron_gui.core.problem import Problem

# "output": across is along the output's weights. "classes": the plane of three classes' weights.
Axes = Literal["neurons", "output", "classes", "spread"]

_POINTS_FOR_AXES = 400
_LEAST_LENGTH = 1e-6  # of what is left of a direction; less is round-off


class HiddenSpace(NamedTuple):
    problem: Problem
    parameters: Floats
    layer: int
    kind: Axes
    basis: Floats  # (neurons, 2): orthogonal to each other and of length 1, or 0 for a missing axis
    cut: Slice  # of the input space, whose grid is shown

    def place(self, points: Floats, roughly: bool = False) -> Floats:
        """Where points, in the data's own units, come to lie. `roughly` is enough for a picture."""
        inputs = self.problem.inputs_at(points)
        if roughly and float32_holds(np.nanmax(np.abs(inputs)), self.parameters):
            placed = self._placed(self.parameters.astype(np.float32), inputs.astype(np.float32))
            spans = np.fmax.reduce(placed) - np.fmin.reduce(placed)
            if float32_shows(spans.min(), self.parameters):
                return placed
        return self._placed(self.parameters, inputs)

    def _placed(self, parameters: Floats, inputs: Floats) -> Floats:
        forward = self.problem.network.forward(parameters, inputs)
        placed: Floats = forward.a[self.layer + 1] @ self.basis
        return placed

    def output_sums(self, places: Floats) -> Floats | None:
        """The output's z at these places; None unless the two axes decide the class alone.

        Of several classes' z, only the differences are exact.
        """
        weights, biases = self.problem.network.unpack(self.parameters)
        if self.layer != len(weights) - 2:
            return None
        deciding = _deciding_directions(self.problem, weights[-1], self.cut)
        unseen = deciding - self.basis @ (self.basis.T @ deciding)
        if not np.abs(unseen).max() <= 1e-9 * np.abs(deciding).max():
            return None
        sums: Floats = places @ (self.basis.T @ weights[-1]) + biases[-1]
        return sums


def _deciding_directions(problem: Problem, weights: Floats, cut: Slice) -> Floats:
    """Among several classes, only the differences between their z matter."""
    if problem.task.output_for_each_class:
        return weights[:, 1:] - weights[:, :1]
    return weights[:, [cut.target]]


@np.errstate(all="ignore")
def hidden_space(
    problem: Problem,
    parameters: Floats,
    layer: int,
    first_neuron: int | None = None,
    cut: Slice | None = None,
) -> HiddenSpace:
    """With `first_neuron`, the axes are its output and the next neuron's."""
    network = problem.network
    cut = cut or Slice.of(problem)
    parameters = np.asarray(parameters, float)  # float32 is too coarse for axes at right angles
    width = network.sizes[layer + 1]
    last = layer == len(network.layers) - 2
    deciding = _deciding_directions(problem, network.unpack(parameters)[0][-1], cut)
    by_output = last and deciding.shape[1] <= 2 and deciding.any()
    if first_neuron is not None or width == 1 or (width == 2 and not by_output):
        basis = np.roll(np.eye(width, 2), first_neuron or 0, axis=0)
        return HiddenSpace(problem, parameters, layer, "neurons", basis, cut)
    sample = at_most(problem.training, _POINTS_FOR_AXES)
    outputs = pass_over(problem, parameters, sample).a[layer + 1]
    axes: list[Floats] = []
    kind: Axes = "spread"
    if by_output:
        kind = "output" if deciding.shape[1] == 1 else "classes"
        for direction in deciding.T:
            _append_orthogonal(axes, direction)
    while len(axes) < 2:
        axes.append(_widest(outputs, cut.places(problem.dataset)[sample.rows, len(axes)], axes))
    return HiddenSpace(problem, parameters, layer, kind, np.column_stack(axes), cut)


def _append_orthogonal(axes: list[Floats], direction: Floats) -> bool:
    """Add the part of `direction` that is orthogonal to `axes`, if it has one."""
    direction = direction / np.abs(direction).max()
    for axis in axes:
        direction = direction - (direction @ axis) * axis
    length = np.linalg.norm(direction)
    if not length > _LEAST_LENGTH:
        return False
    axes.append(direction / length)
    return True


def _widest(outputs: Floats, coordinate: Floats, taken: list[Floats]) -> Floats:
    """A direction, orthogonal to those `taken`, in which the outputs spread widely.

    It is a few rounds of power iteration from the direction that follows `coordinate`. An exact
    principal axis would flip and swap from one step to the next; this one turns smoothly.
    """
    centred = outputs - outputs.sum(axis=0) / max(1, len(outputs))
    axes = list(taken)
    starts = (coordinate @ centred, *np.eye(outputs.shape[1]))
    for start in starts:
        if _append_orthogonal(axes, start):
            break
    for _round in range(2):
        turned = list(taken)
        if _append_orthogonal(turned, (centred @ axes[-1]) @ centred):
            axes = turned
    return axes[-1]
