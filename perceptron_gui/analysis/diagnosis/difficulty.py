"""How well a problem's points could be classified at all, whatever a run has made of them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.boundary.separability import LinearSplit, is_linear, linear_split
from perceptron_gui.analysis.workload import at_most
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.dataset import MIN_POINTS_TO_SPLIT
from perceptron_gui.core.problem import Problem

_MOST_POINTS = 700  # the table of distances grows with the square of this
_NEIGHBOURS = (1, 5, 15)


class Difficulty(NamedTuple):
    majority: float  # the accuracy of always naming the largest class
    baseline_loss: float  # the loss of the best output that ignores the inputs
    any_shape: float  # an estimate of the accuracy that a boundary of any shape can reach
    split: LinearSplit | None  # of a linear model, unless it is too large to decide
    points: int  # behind `any_shape`

    @property
    def attainable(self) -> float:
        """An estimate of the accuracy that this kind of model can reach."""
        return self.split.accuracy if self.split else self.any_shape

    def clearly_below(self, accuracy: float, other: float) -> bool:
        """Whether `accuracy` falls short of `other` by more than the luck of the sample."""
        if self.points < MIN_POINTS_TO_SPLIT // 2:
            return accuracy < other
        luck = np.sqrt((2 - accuracy - other) / self.points)
        return bool(other - accuracy > max(0.03, 1.25 * luck))


@lru_cache(maxsize=4)
def difficulty(problem: Problem) -> Difficulty:
    training = problem.training
    baseline_loss, majority = problem.task.baseline(training.labels, problem.loss)
    some = at_most(training, _MOST_POINTS)
    return Difficulty(
        majority,
        baseline_loss,
        _neighbour_accuracy(problem.dataset.points[some.rows], some.labels),
        linear_split(problem, problem.settings.bias) if is_linear(problem) else None,
        len(some.rows),
    )


@lru_cache(maxsize=4)
def bias_would_split(problem: Problem) -> bool:
    """Whether a missing bias is all that keeps a linear model from splitting the points."""
    split = None if problem.settings.bias else linear_split(problem, bias=True)
    return bool(split and split.separable)


def _neighbour_accuracy(points: Floats, labels: Ints) -> float:
    """The share of points whose nearest neighbours vote for their class."""
    spread = points.std(axis=0)
    x = (points - points.mean(axis=0)) / np.where(spread > 0, spread, 1.0)
    classes = np.eye(labels.max() + 1)[labels]
    if len(x) < MIN_POINTS_TO_SPLIT:
        # A handful of points, such as XOR's four, is a table to learn and not a noisy sample:
        # only points in the same place can contradict each other.
        votes = (x[:, None] == x).all(axis=2) @ classes
        return float(np.mean(votes.argmax(axis=1) == labels))
    distances = (x * x).sum(axis=1) - 2 * x @ x.T  # squared, less a constant in each row
    np.fill_diagonal(distances, np.inf)
    nearest = np.argpartition(distances, np.array(_NEIGHBOURS) - 1, axis=1)
    return max(
        float(np.mean(classes[nearest[:, :k]].sum(axis=1).argmax(axis=1) == labels))
        for k in _NEIGHBOURS
    )
