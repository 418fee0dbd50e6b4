"""Keeping the boundary or the curve in place when edited points change the standardising."""

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import MIN_POINTS_TO_SPLIT
from perceptron_gui.core.problem import Problem

_BLOW_UP = 3  # times the largest weight, or times 1


def carried_over(parameters: Floats, old: Problem, new: Problem) -> Floats:
    """Parameters that compute in `new` what these did in `old`."""
    weights, biases = old.raw_layers(parameters)
    weights[0], biases[0] = new.scaler.from_raw(weights[0], biases[0])
    if new.target_scaler:
        weights[-1], biases[-1] = new.target_scaler.from_raw_output(weights[-1], biases[-1])
    # The first few points may be nearly level. The boundary between them is then so steep that
    # any later point would saturate the neurons for good, and it is better to let it move.
    can_saturate = new.settings.hidden or not new.dataset.regression
    before = np.abs(old.network.layers[0].weight_matrix(parameters)).max(initial=1)
    blows_up = np.abs(weights[0]).max() > _BLOW_UP * before
    if can_saturate and blows_up and old.size < MIN_POINTS_TO_SPLIT:
        return parameters
    parts = []
    for w, b in zip(weights, biases, strict=True):
        parts += [w.ravel(), b]
    return np.concatenate(parts)
