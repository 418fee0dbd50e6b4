"""Which classes are taken for which."""

import numpy as np

from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.problem import Problem


def predictions(problem: Problem, parameters: Floats, points: Floats) -> Ints:
    """The predicted class of each point, which is in the data's own units."""
    return problem.task.predict(problem.network.outputs(parameters, problem.inputs_at(points))[0])


def confusion_matrix(labels: Ints, predicted: Ints, classes: int) -> Ints:
    """Counts of points: a row for each true class, a column for each predicted one."""
    pairs = labels.astype(np.intp) * classes + predicted
    return np.bincount(pairs, minlength=classes * classes).reshape(classes, classes)
