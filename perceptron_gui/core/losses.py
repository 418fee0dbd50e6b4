"""Losses per point, each beside δ = ∂loss/∂z. Arguments are (..., points, outputs)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.activations import Activation
from perceptron_gui.core.arrays import Floats


def cross_entropy(z: Floats, a: Floats, y: Floats) -> Floats:
    """−log of the probability given to the true class; from z, so it is finite when z is."""
    if z.shape[-1] == 1:
        loss: Floats = np.logaddexp(0.0, (1.0 - 2.0 * y) * z)[..., 0]
    else:
        shifted = z - z.max(axis=-1, keepdims=True)
        loss = np.log(np.exp(shifted).sum(axis=-1)) - (y * shifted).sum(axis=-1)
    return loss


def error(z: Floats, a: Floats, y: Floats, output: Activation) -> Floats:
    """a − y. In cross-entropy, the slope of the logarithm cancels f′(z)."""
    return a - y


def squared_error(z: Floats, a: Floats, y: Floats) -> Floats:
    """(a − y)² / 2."""
    return 0.5 * np.square(a - y)[..., 0]


def squared_error_delta(z: Floats, a: Floats, y: Floats, output: Activation) -> Floats:
    """(a − y) f′(z)."""
    return (a - y) * output.slope(z, a)


def mistake(z: Floats, a: Floats, y: Floats) -> Floats:
    """1 where a step unit is wrong, else 0."""
    return np.abs(a - y)[..., 0]


class Loss(NamedTuple):
    per_point: Callable[[Floats, Floats, Floats], Floats]  # (..., points)
    delta: Callable[[Floats, Floats, Floats, Activation], Floats]  # before the 1/n


LOSSES = {
    "cross-entropy": Loss(cross_entropy, error),
    "squared-error": Loss(squared_error, squared_error_delta),
}

# The perceptron rule descends no loss, but w += lr·(y − ŷ)·x is the usual update with δ = ŷ − y.
PERCEPTRON_RULE = Loss(mistake, error)
