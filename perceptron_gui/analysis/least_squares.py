"""The best linear fit of a regression, worked out directly: the reference for gradient descent."""

from functools import lru_cache

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem

_MOST_WORK = 1e10  # points × inputs²: about a second
_MANY_INPUTS = 100
_FOLDS = 10


@lru_cache(maxsize=4)
def least_squares(problem: Problem) -> tuple[Floats, Floats] | None:
    """(inputs, targets) weights and the biases, for the inputs and targets as the network has them.

    None without points, or where it would take too long. Without a bias, the biases are 0.
    """
    return linear_fit(problem.training.inputs, problem.training.targets, problem.settings.bias)


def linear_fit(x: Floats, y: Floats, bias: bool) -> tuple[Floats, Floats] | None:
    if not 0 < x.size * min(x.shape) <= _MOST_WORK:
        return None
    x, y = np.asarray(x, float), np.asarray(y, float)
    # Centring takes the place of a column of ones. Equal reach keeps small inputs from being lost.
    x_mean = x.mean(axis=0) if bias else np.zeros(x.shape[1])
    y_mean = y.mean(axis=0) if bias else np.zeros(y.shape[1])
    reach = np.abs(x).max(axis=0)
    reach[reach == 0] = 1
    x, y = (x - x_mean) / reach, y - y_mean
    if len(x) > x.shape[1] > _MANY_INPUTS:  # the normal equations: less exact, and much faster
        x, y = x.T @ x, x.T @ y
    weights = np.linalg.lstsq(x, y)[0] / reach[:, None]
    return weights, y_mean - x_mean @ weights


def cross_validated(problem: Problem) -> Floats | None:
    """For each training point, what a fit to the other nine tenths of the points predicts."""
    x, y = problem.training.inputs, problem.training.targets
    folds = np.arange(len(x)) % _FOLDS
    predicted = np.empty_like(y)
    for fold in np.unique(folds):
        out = folds == fold
        if not (fit := linear_fit(x[~out], y[~out], problem.settings.bias)):
            return None
        predicted[out] = x[out] @ fit[0] + fit[1]
    return predicted


def least_squares_at(problem: Problem, points: Floats) -> Floats | None:
    """What that fit predicts: (points, targets), all in the data's own units."""
    if not problem.target_scaler or (fit := least_squares(problem)) is None:
        return None
    return problem.target_scaler.undo(problem.inputs_at(points) @ fit[0] + fit[1])
