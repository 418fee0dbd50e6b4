"""What can be known of a problem without training: the scale of its loss, and a line's limits."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.boundary.separability import LinearSplit, is_linear, linear_split
from perceptron_gui.analysis.least_squares import cross_validated, least_squares
from perceptron_gui.core.losses import LOSSES
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.tasks import r2_score
from perceptron_gui.core.training import measure

_MOST_CROSS_VALIDATED = 200_000  # points × inputs


class LinearLimit(NamedTuple):
    """All are None for a model that can bend, and where the points are too many to decide."""

    split: LinearSplit | None = None
    least_squares: float | None = None  # its R²
    cross_validated: float | None = None  # its R² on points that are left out of the fit


def one_answer(problem: Problem) -> bool:
    """Whether all points have the same class or targets, as in a worked example."""
    return bool((problem.training.labels == problem.training.labels[0]).all())


def baseline_loss(problem: Problem) -> float:
    """The loss of the best output that ignores the inputs."""
    labels = problem.training.labels
    if one_answer(problem):  # that would be 0, so all-zero weights set the scale
        return float(measure(problem, np.zeros(problem.network.size), problem.training)[0])
    if problem.settings.class_weight:  # as if each class had one point
        return problem.task.baseline(np.unique(labels), LOSSES[problem.loss_name])[0]
    return problem.task.baseline(labels, problem.loss)[0]


@lru_cache(maxsize=4)
def linear_limit(problem: Problem) -> LinearLimit:
    if problem.dataset.regression:
        return _least_squares_limit(problem)
    if is_linear(problem):
        return LinearLimit(linear_split(problem, problem.settings.bias))
    # One hidden neuron only rises or falls along one direction, so the boundary is straight.
    if problem.settings.hidden == (1,):
        return LinearLimit(linear_split(problem, bias=True))
    return LinearLimit()


def _least_squares_limit(problem: Problem) -> LinearLimit:
    fit = least_squares(problem) if is_linear(problem) and problem.network.output.linear else None
    if not fit:
        return LinearLimit()
    weights, biases = fit
    training = problem.training
    r2 = float(r2_score(training.inputs @ weights + biases, training.targets))
    left_out = cross_validated(problem) if training.inputs.size <= _MOST_CROSS_VALIDATED else None
    if left_out is None:
        return LinearLimit(least_squares=r2)
    return LinearLimit(
        least_squares=r2, cross_validated=float(r2_score(left_out, training.targets))
    )


@lru_cache(maxsize=4)
def bias_would_split(problem: Problem) -> bool:
    """Whether a missing bias is all that keeps a linear model from splitting the points."""
    split = None if problem.settings.bias else linear_split(problem, bias=True)
    return bool(split and split.separable)
