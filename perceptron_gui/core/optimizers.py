"""From a gradient g to a change of the parameters, with PyTorch's formulas and defaults.

One entry holds all that is known of each optimiser.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.rules import GRADIENT_DESCENT, PERCEPTRON_RULE, Rule
from perceptron_gui.i18n import N_

Moments = tuple[Floats, ...]  # what an optimiser remembers; each is shaped like the parameters
Rate = float | Floats  # a stack may have one rate a member, shaped (members, 1)


class Optimizer(NamedTuple):
    """Formulas are for people and code is for exported scripts.

    Both map names to expressions, which are worked out in order and end with "change". They have
    places {g}, {lr} and {t}, and one for each moment and each earlier name.
    """

    label: str
    update: Callable[[Floats, Moments, Rate, int], tuple[Floats, Moments]]  # t counts from 1
    formulas: Mapping[str, str]
    code: Mapping[str, str]
    usual_rate: float
    moments: tuple[str, ...] = ()  # the name of each; they start at 0
    derived: Callable[[Moments, int], Moments] = lambda moments, t: ()  # the formulas' other names
    note: str = ""  # explains the formulas
    adaptive: bool = False  # it scales a faint gradient up, given a little time
    rule: Rule = GRADIENT_DESCENT


def sgd(g: Floats, moments: Moments, rate: Rate, t: int) -> tuple[Floats, Moments]:
    return -rate * g, ()


def momentum(g: Floats, moments: Moments, rate: Rate, t: int) -> tuple[Floats, Moments]:
    v = 0.9 * moments[0] + g
    return -rate * v, (v,)


def rmsprop(g: Floats, moments: Moments, rate: Rate, t: int) -> tuple[Floats, Moments]:
    s = 0.99 * moments[0] + (1 - 0.99) * g * g
    return -rate * g / (np.sqrt(s) + 1e-8), (s,)


def adam(g: Floats, moments: Moments, rate: Rate, t: int) -> tuple[Floats, Moments]:
    m = 0.9 * moments[0] + (1 - 0.9) * g
    v = 0.999 * moments[1] + (1 - 0.999) * g * g
    m_hat, v_hat = unbiased((m, v), t)
    return -rate * m_hat / (np.sqrt(v_hat) + 1e-8), (m, v)


def unbiased(moments: Moments, t: int) -> Moments:
    """Both of Adam's averages start at 0; dividing by 1 − βᵗ removes that pull."""
    return moments[0] / (1 - 0.9**t), moments[1] / (1 - 0.999**t)


OPTIMIZERS = {
    "sgd": Optimizer(
        N_("Gradient descent"),
        sgd,
        formulas={"change": "−{lr} × {g}"},
        code={"change": "-{lr} * {g}"},
        usual_rate=0.1,
    ),
    "momentum": Optimizer(
        N_("Momentum"),
        momentum,
        formulas={"v": "0.9 × {v} + {g}", "change": "−{lr} × {v}"},
        code={"v": "0.9 * {v} + {g}", "change": "-{lr} * {v}"},
        usual_rate=0.03,
        moments=("v",),
    ),
    "rmsprop": Optimizer(
        N_("RMSprop"),
        rmsprop,
        formulas={"s": "0.99 × {s} + 0.01 × {g}²", "change": "−{lr} × {g} / (√({s}) + 1e−8)"},
        code={
            "s": "0.99 * {s} + (1 - 0.99) * {g} * {g}",
            "change": "-{lr} * {g} / (np.sqrt({s}) + 1e-8)",
        },
        usual_rate=0.01,
        moments=("s",),
        adaptive=True,
    ),
    "adam": Optimizer(
        N_("Adam"),
        adam,
        formulas={
            "m": "0.9 × {m} + 0.1 × {g}",
            "v": "0.999 × {v} + 0.001 × {g}²",
            "m*": "{m} / (1 − 0.9^{t})",
            "v*": "{v} / (1 − 0.999^{t})",
            "change": "−{lr} × {m*} / (√({v*}) + 1e−8)",
        },
        code={
            "m": "0.9 * {m} + (1 - 0.9) * {g}",
            "v": "0.999 * {v} + (1 - 0.999) * {g} * {g}",
            "m_hat": "{m} / (1 - 0.9**{t})",
            "v_hat": "{v} / (1 - 0.999**{t})",
            "change": "-{lr} * {m_hat} / (np.sqrt({v_hat}) + 1e-8)",
        },
        usual_rate=0.03,
        moments=("m", "v"),
        derived=unbiased,
        note=N_(
            "t counts the updates. m and v start at 0, so at first they are too small. m* and v* "
            "correct this."
        ),
        adaptive=True,
    ),
    "perceptron": Optimizer(
        N_("Perceptron rule"),
        sgd,
        formulas={"change": "−{lr} × {g}"},  # where g = (ŷ − y)·x
        code={"change": "-{lr} * {g}"},
        usual_rate=0.1,
        rule=PERCEPTRON_RULE,
    ),
}
