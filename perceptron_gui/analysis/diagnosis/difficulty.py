"""How well a problem's points could be fitted at all, whatever a run has made of them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.boundary.separability import LinearSplit, is_linear, linear_split
from perceptron_gui.analysis.least_squares import least_squares
from perceptron_gui.analysis.workload import at_most
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.dataset import MIN_POINTS_TO_SPLIT
from perceptron_gui.core.features import Scaler
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.tasks import r2_score
from perceptron_gui.core.training import measure

_MOST_POINTS = 700  # the table of distances grows with the square of this
_NEIGHBOURS = (1, 5, 15)


class Difficulty(NamedTuple):
    """Its figures are in the task's metric: accuracy, or R²."""

    baseline_metric: float  # of always naming the largest class, or the mean target
    baseline_loss: float  # the loss of the best output that ignores the inputs
    any_shape: float  # an estimate of what a boundary or a curve of any shape can reach
    points: int  # behind `any_shape`
    split: LinearSplit | None = None  # of a linear classifier, unless it is too large to decide
    least_squares: float | None = None  # of a linear regression, likewise
    one_answer: bool = False  # all points have the same class or targets, as in a worked example

    @property
    def attainable(self) -> float:
        """An estimate of what this kind of model can reach."""
        if self.least_squares is not None:
            return self.least_squares
        return self.split.accuracy if self.split else self.any_shape

    def clearly_below(self, metric: float, other: float) -> bool:
        """Whether `metric` falls short of `other` by more than the luck of the sample."""
        if self.points < MIN_POINTS_TO_SPLIT // 2:
            return metric < other
        luck = np.sqrt((2 - metric - other) / self.points)
        return bool(other - metric > max(0.03, 1.25 * luck))


@lru_cache(maxsize=4)
def difficulty(problem: Problem) -> Difficulty:
    training = problem.training
    if (training.labels == training.labels[0]).all():
        # Ignoring the inputs is perfect here, so all-zero weights set the scale of the loss.
        loss, metric = map(float, measure(problem, np.zeros(problem.network.size), training))
        return Difficulty(metric, loss, metric, problem.size, one_answer=True)
    loss, metric = problem.task.baseline(training.labels, problem.loss)
    some = at_most(training, _MOST_POINTS)
    points = problem.dataset.points[some.rows].take(problem.columns, axis=1)
    x = Scaler.fit(points, standardize=True).apply(points)
    if not problem.dataset.regression:
        split = linear_split(problem, problem.settings.bias) if is_linear(problem) else None
        return Difficulty(metric, loss, _neighbour_accuracy(x, some.labels), len(x), split)
    any_shape, best = _neighbour_r2(x, some.labels), None
    if fit := least_squares(problem):
        r2 = float(r2_score(training.inputs @ fit[0] + fit[1], training.targets))
        # Among many columns, neighbours say less than a line does. This is the adjusted R².
        if (spare := problem.size - len(fit[0]) - 1) > 0:
            any_shape = max(any_shape, 1 - (1 - r2) * (problem.size - 1) / spare)
        best = r2 if is_linear(problem) and problem.network.output.linear else None
    return Difficulty(metric, loss, any_shape, len(x), least_squares=best)


@lru_cache(maxsize=4)
def bias_would_split(problem: Problem) -> bool:
    """Whether a missing bias is all that keeps a linear model from splitting the points."""
    split = None if problem.settings.bias else linear_split(problem, bias=True)
    return bool(split and split.separable)


def _neighbour_accuracy(x: Floats, labels: Ints) -> float:
    """The share of points whose nearest neighbours vote for their class."""
    classes = np.eye(labels.max() + 1)[labels]
    if len(x) < MIN_POINTS_TO_SPLIT:
        # A handful of points, such as XOR's four, is a table to learn and not a noisy sample:
        # only points in the same place can contradict each other.
        votes = (x[:, None] == x).all(axis=2) @ classes
        return float(np.mean(votes.argmax(axis=1) == labels))
    nearest = _nearest(x)
    return max(
        float(np.mean(classes[nearest[:, :k]].sum(axis=1).argmax(axis=1) == labels))
        for k in _NEIGHBOURS
    )


def _neighbour_r2(x: Floats, values: Floats) -> float:
    """The R² of predicting each point as the mean of its nearest neighbours; at least 0."""
    if len(x) < MIN_POINTS_TO_SPLIT // 2:
        return 0.0
    nearest = _nearest(x)
    found = (r2_score(values[nearest[:, :k]].mean(axis=1), values) for k in (2, *_NEIGHBOURS))
    return max(0.0, *map(float, found))


def _nearest(x: Floats) -> Ints:
    """For each point, the nearest other points, in order."""
    distances = (x * x).sum(axis=1) - 2 * x @ x.T  # squared, less a constant in each row
    np.fill_diagonal(distances, np.inf)
    count = min(max(_NEIGHBOURS), len(x) - 1)
    return np.argpartition(distances, np.arange(count), axis=1)[:, :count]
