"""From a gradient g to a change of the parameters, with PyTorch's formulas and defaults."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Floats

MOMENTUM = 0.9
RMSPROP_MEMORY = 0.99
ADAM_BETA1 = 0.9
ADAM_BETA2 = 0.999
EPSILON = 1e-8

Moments = tuple[Floats, ...]  # what an optimiser remembers; each is shaped like the parameters
Rate = float | Floats  # a stack may have one rate a member, shaped (members, 1)


def sgd(g: Floats, moments: Moments, rate: Rate, t: int) -> tuple[Floats, Moments]:
    return -rate * g, ()


def momentum(g: Floats, moments: Moments, rate: Rate, t: int) -> tuple[Floats, Moments]:
    v = MOMENTUM * moments[0] + g
    return -rate * v, (v,)


def rmsprop(g: Floats, moments: Moments, rate: Rate, t: int) -> tuple[Floats, Moments]:
    s = RMSPROP_MEMORY * moments[0] + (1 - RMSPROP_MEMORY) * g * g
    return -rate * g / (np.sqrt(s) + EPSILON), (s,)


def adam(g: Floats, moments: Moments, rate: Rate, t: int) -> tuple[Floats, Moments]:
    m = ADAM_BETA1 * moments[0] + (1 - ADAM_BETA1) * g
    v = ADAM_BETA2 * moments[1] + (1 - ADAM_BETA2) * g * g
    # Both averages start at 0; dividing by 1 − βᵗ removes that pull.
    m_hat, v_hat = m / (1 - ADAM_BETA1**t), v / (1 - ADAM_BETA2**t)
    return -rate * m_hat / (np.sqrt(v_hat) + EPSILON), (m, v)


class Optimizer(NamedTuple):
    update: Callable[[Floats, Moments, Rate, int], tuple[Floats, Moments]]  # t counts from 1
    moments: tuple[str, ...] = ()  # the symbol of each


OPTIMIZERS = {
    "sgd": Optimizer(sgd),
    "momentum": Optimizer(momentum, ("v",)),
    "rmsprop": Optimizer(rmsprop, ("s",)),
    "adam": Optimizer(adam, ("m", "v")),
    "perceptron": Optimizer(sgd),
}
