"""The best linear fit of a regression, worked out directly: the reference for gradient descent."""

from functools import lru_cache

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem

_MOST_WORK = 1e10  # points × inputs²: about a second
_MANY_INPUTS = 100


@lru_cache(maxsize=4)
def least_squares(problem: Problem) -> tuple[Floats, Floats] | None:
    """(inputs, targets) weights and the biases, for the inputs and targets as the network has them.

    None without points, or where it would take too long. Without a bias, the biases are 0.
    """
    x, y = problem.training.inputs, problem.training.targets
    if not 0 < x.size * min(x.shape) <= _MOST_WORK:
        return None
    # Centring takes the place of a column of ones. Equal reach keeps small inputs from being lost.
    x_mean, y_mean = (values.mean(axis=0) * problem.settings.bias for values in (x, y))
    reach = np.abs(x).max(axis=0)
    reach[reach == 0] = 1
    x, y = (x - x_mean) / reach, y - y_mean
    if len(x) > x.shape[1] > _MANY_INPUTS:  # the normal equations: less exact, and much faster
        x, y = x.T @ x, x.T @ y
    weights = np.linalg.lstsq(x, y)[0] / reach[:, None]
    return weights, y_mean - x_mean @ weights


def least_squares_at(problem: Problem, points: Floats) -> Floats | None:
    """What that fit predicts: (points, targets), all in the data's own units."""
    if not problem.target_scaler or (fit := least_squares(problem)) is None:
        return None
    return problem.target_scaler.undo(problem.inputs_at(points) @ fit[0] + fit[1])
