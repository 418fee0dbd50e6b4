"""Keeping the boundary in place when edited points change the standardising."""

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import MIN_POINTS_TO_SPLIT
from perceptron_gui.core.problem import Problem

_BLOW_UP = 3  # times the largest weight, or times 1


def carried_over(parameters: Floats, old: Problem, new: Problem) -> Floats:
    """Parameters that compute in `new` what these did in `old`."""
    first, carried = new.network.layers[0], parameters.copy()
    before = first.weight_matrix(parameters)
    weights, biases = new.scaler.from_raw(*old.scaler.to_raw(before, parameters[first.biases]))
    # The first few points may be nearly level. The boundary between them is then so steep that
    # any later point would saturate the units for good, and it is better to let it move.
    if old.size < MIN_POINTS_TO_SPLIT and np.abs(weights).max() > _BLOW_UP * np.abs(before).max(
        initial=1
    ):
        return parameters
    carried[first.weights], carried[first.biases] = weights.ravel(), biases
    return carried
