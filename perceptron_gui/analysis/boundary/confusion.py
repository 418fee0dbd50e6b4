"""Which classes are taken for which."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.analysis.workload import at_most
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.problem import Problem

_PICTURES_AT_ONCE = 2_000  # as numbers, they take eight times the memory


def predictions(problem: Problem, parameters: Floats, points: Floats) -> NDArray[Any]:
    """The predicted class or values of each point, which is in the data's own units."""
    if problem.dataset.picture and len(points) > _PICTURES_AT_ONCE:
        starts = range(0, len(points), _PICTURES_AT_ONCE)
        parts = (points[start : start + _PICTURES_AT_ONCE] for start in starts)
        return np.concatenate([predictions(problem, parameters, part) for part in parts])
    # Some training points go along, or a point very near the boundary would pass for a tie.
    inputs = np.vstack([problem.inputs_at(points), at_most(problem.training, 64).inputs])
    return problem.task.predict(problem.network.outputs(parameters, inputs)[0])[: len(points)]


def confusion_matrix(labels: Ints, predicted: Ints, classes: int) -> Ints:
    """Counts of points: a row for each true class, a column for each predicted one."""
    pairs = labels.astype(np.intp) * classes + predicted
    return np.bincount(pairs, minlength=classes * classes).reshape(classes, classes)


@np.errstate(invalid="ignore")
def precision_and_recall(matrix: Ints) -> tuple[Floats, Floats]:
    """For each class of a confusion matrix; NaN for one that is never predicted, or never true."""
    right = matrix.diagonal()
    return right / matrix.sum(axis=0), right / matrix.sum(axis=1)
