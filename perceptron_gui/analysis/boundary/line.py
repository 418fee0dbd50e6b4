"""The straight boundary of a single neuron on x₁ and x₂, in the data's own units."""

import numpy as np

from perceptron_gui.analysis.boundary.surfaces import Extent, straight_inputs
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.features import CONSTANT
from perceptron_gui.core.problem import Problem


def draws_a_line(problem: Problem) -> bool:
    classifies_a_plane = len(problem.columns) == 2 and not problem.dataset.regression
    return classifies_a_plane and problem.network.single_neuron and straight_inputs(problem)


def raw_form(problem: Problem, parameters: Floats) -> tuple[Floats, float]:
    """w and b such that z = w·x + b for a point x in the data's own units."""
    weights, biases = problem.network.unpack(parameters)
    raw, bias = problem.scaler.to_raw(weights[0], biases[0])
    by_input = dict(zip(problem.settings.features, raw[:, 0].tolist(), strict=True))
    return np.array([by_input.get("x1", 0.0), by_input.get("x2", 0.0)]), float(
        bias[0]
    ) + by_input.get(CONSTANT, 0.0)


@np.errstate(all="ignore")
def visible_ends(problem: Problem, parameters: Floats, extent: Extent) -> Floats | None:
    """Where the boundary enters and leaves `extent`, with class 1 on its left; (2, 2)."""
    w, b = raw_form(problem, parameters)
    left, right, bottom, top = extent
    corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])
    margin = corners @ w + b - problem.network.output.threshold
    inside = margin >= 0
    edges = np.flatnonzero(inside[:-1] != inside[1:])
    if len(edges) != 2:
        return None
    edges = edges if inside[edges[0]] else edges[::-1]
    share = margin[edges] / (margin[edges] - margin[edges + 1])
    ends: Floats = corners[edges] + share[:, None] * (corners[edges + 1] - corners[edges])
    return ends if np.isfinite(ends).all() else None


def pivot(problem: Problem) -> Floats | None:
    """Without a bias, z is 0 at this point whatever the weights: the origin of the inputs."""
    if problem.settings.bias or CONSTANT in problem.settings.features:
        return None
    by_input = dict(zip(problem.settings.features, problem.scaler.mean.tolist(), strict=True))
    return np.array([by_input.get("x1", 0.0), by_input.get("x2", 0.0)])


def can_be_dragged(problem: Problem) -> bool:
    free = pivot(problem) is None or problem.network.output.threshold == 0
    return draws_a_line(problem) and {"x1", "x2"} <= set(problem.settings.features) and free


def through(problem: Problem, parameters: Floats, ends: Floats) -> Floats:
    """Parameters whose boundary runs through `ends`, as `visible_ends` orders them.

    The length of (w₁, w₂) stays. Without a bias the line takes their direction only.
    """
    features = problem.settings.features
    slopes = [features.index("x1"), features.index("x2")]
    inputs = problem.inputs_at(ends)
    along = (inputs[1] - inputs[0])[slopes]
    if not along.any():
        return parameters
    moved = parameters.copy()
    length = np.hypot(*parameters[slopes]) or 1.0
    moved[slopes] = np.array([-along[1], along[0]]) * length / np.hypot(*along)
    if pivot(problem) is None:
        z = problem.network.outputs(moved, inputs)[0][0, 0]
        offset = -1 if problem.settings.bias else features.index(CONSTANT)
        moved[offset] -= z - problem.network.output.threshold
    return moved
