"""Classic mistakes in backpropagation, for the gradient check to catch.

Each one damages the `Problem` that it is given, so it is only ever given a private one.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.problem import Problem
from perceptron_gui.i18n import N_


def _scale_delta(problem: Problem, factor: float) -> None:
    delta = problem.loss.delta
    problem.loss = problem.loss._replace(delta=lambda *values: factor * delta(*values))


def _forget_slope(problem: Problem) -> None:
    network = problem.network
    network.layers = [
        layer._replace(activation=layer.activation._replace(slope=lambda z, a: np.ones_like(z)))
        for layer in network.layers
    ]
    network.output = network.layers[-1].activation


class Bug(NamedTuple):
    title: str
    symptom: str  # how to tell it from the others
    plant: Callable[[Problem], None]


BUGS = {
    "no-mean": Bug(
        N_("No 1/n"),
        N_("The points are summed, not averaged, so their gradient is n times too large."),
        lambda problem: _scale_delta(problem, problem.size),
    ),
    "no-slope": Bug(
        N_("No f′"),
        N_("δ is not multiplied by f′(z), so every gradient that passes through an f′ is wrong."),
        _forget_slope,
    ),
    "wrong-sign": Bug(
        N_("Wrong sign"),
        N_("δ starts from y − a instead of a − y, so the points' gradients have the wrong sign."),
        lambda problem: _scale_delta(problem, -1.0),
    ),
}
