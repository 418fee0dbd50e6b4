"""Activation functions a = f(z), each beside its derivative f′(z)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Floats

LEAK = 0.01
LONG_ARRAY = 4096  # values


def step(z: Floats) -> Floats:
    return (z >= 0).astype(z.dtype)


def step_slope(z: Floats, a: Floats) -> Floats:
    return np.zeros_like(z)


def sigmoid(z: Floats) -> Floats:
    return 1.0 / (1.0 + np.exp(-z))


def sigmoid_slope(z: Floats, a: Floats) -> Floats:
    return a * (1.0 - a)


def tanh(z: Floats) -> Floats:
    """(e²ᶻ − 1) / (e²ᶻ + 1). Spelled out for long float64 arrays, where np.tanh is slower."""
    if z.size < LONG_ARRAY or z.itemsize < 8:
        return np.tanh(z)
    a: Floats = np.minimum(z + z, 40.0)  # beyond this the result is 1 to the last digit
    np.expm1(a, out=a)
    a /= a + 2.0
    return a


def tanh_slope(z: Floats, a: Floats) -> Floats:
    return 1.0 - a * a


def relu(z: Floats) -> Floats:
    return np.maximum(z, 0.0)


def relu_slope(z: Floats, a: Floats) -> Floats:
    return (z > 0).astype(z.dtype)


def leaky_relu(z: Floats) -> Floats:
    a: Floats = np.maximum(z, LEAK * z)
    return a


def leaky_relu_slope(z: Floats, a: Floats) -> Floats:
    return np.where(z > 0, 1.0, LEAK)


def identity(z: Floats) -> Floats:
    return z


def identity_slope(z: Floats, a: Floats) -> Floats:
    return np.ones_like(z)


def softmax(z: Floats) -> Floats:
    powers = np.exp(z - z.max(axis=-1, keepdims=True))  # the shift cancels, and prevents overflow
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares


class Activation(NamedTuple):
    f: Callable[[Floats], Floats]
    slope: Callable[[Floats, Floats], Floats]  # f′ from z and a = f(z)
    threshold: float = 0.0  # as an output, it predicts class 1 from this z upwards
    low: float = 0.0  # as an output, its target for class 0; that for class 1 is 1
    saturation: float = np.inf  # a point with |z| beyond this is in the flat region


ACTIVATIONS = {
    "step": Activation(step, step_slope),
    "sigmoid": Activation(sigmoid, sigmoid_slope, saturation=4.0),
    "tanh": Activation(tanh, tanh_slope, low=-1.0, saturation=2.0),
    "relu": Activation(relu, relu_slope, threshold=0.5),
    "leaky-relu": Activation(leaky_relu, leaky_relu_slope, threshold=0.5),
    "identity": Activation(identity, identity_slope, threshold=0.5),
    # Training never needs this slope (δ = a − y). It is ∂aₖ/∂zₖ with the other z held still.
    "softmax": Activation(softmax, sigmoid_slope),
}
