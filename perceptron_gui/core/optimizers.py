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
    places {g}, {lr}, {beta} and {t}, and one for each moment and each earlier name.
    """

    label: str
    # From g, the moments, the learning rate, β, and t, which counts from 1.
    update: Callable[[Floats, Moments, Rate, float, int], tuple[Floats, Moments]]
    formulas: Mapping[str, str]
    code: Mapping[str, str]
    usual_rate: float
    torch_code: str = ""  # makes it in exported notebooks, from {parameters}, {lr} and {beta}
    moments: tuple[str, ...] = ()  # the name of each; they start at 0
    # The formulas' other names.
    derived: Callable[[Moments, float, int], Moments] = lambda moments, beta, t: ()
    note: str = ""  # explains the formulas
    adaptive: bool = False  # it scales a faint gradient up, given a little time
    rule: Rule = GRADIENT_DESCENT

    @property
    def uses_beta(self) -> bool:
        return any("{beta}" in formula for formula in self.formulas.values())


def sgd(g: Floats, moments: Moments, rate: Rate, beta: float, t: int) -> tuple[Floats, Moments]:
    return -rate * g, ()


def momentum(
    g: Floats, moments: Moments, rate: Rate, beta: float, t: int
) -> tuple[Floats, Moments]:
    v = beta * moments[0] + g
    return -rate * v, (v,)


def nesterov(
    g: Floats, moments: Moments, rate: Rate, beta: float, t: int
) -> tuple[Floats, Moments]:
    v = beta * moments[0] + g
    return -rate * (g + beta * v), (v,)


def rmsprop(g: Floats, moments: Moments, rate: Rate, beta: float, t: int) -> tuple[Floats, Moments]:
    s = 0.99 * moments[0] + (1 - 0.99) * g * g
    return -rate * g / (np.sqrt(s) + 1e-8), (s,)


def adam(g: Floats, moments: Moments, rate: Rate, beta: float, t: int) -> tuple[Floats, Moments]:
    m = beta * moments[0] + (1 - beta) * g
    v = 0.999 * moments[1] + (1 - 0.999) * g * g
    m_hat, v_hat = unbiased((m, v), beta, t)
    return -rate * m_hat / (np.sqrt(v_hat) + 1e-8), (m, v)


def unbiased(moments: Moments, beta: float, t: int) -> Moments:
    """Both of Adam's averages start at 0; dividing by 1 − βᵗ removes that pull."""
    return moments[0] / (1 - beta**t), moments[1] / (1 - 0.999**t)


_VELOCITY = N_(
    "The velocity v is a sum of all the gradients so far. Each update multiplies the old ones by β."
)

OPTIMIZERS = {
    "sgd": Optimizer(
        N_("Gradient descent"),
        sgd,
        formulas={"change": "−{lr} × {g}"},
        code={"change": "-{lr} * {g}"},
        usual_rate=0.1,
        torch_code="torch.optim.SGD({parameters}, lr={lr})",
    ),
    "momentum": Optimizer(
        N_("Momentum"),
        momentum,
        formulas={"v": "{beta} × {v} + {g}", "change": "−{lr} × {v}"},
        code={"v": "{beta} * {v} + {g}", "change": "-{lr} * {v}"},
        usual_rate=0.03,
        torch_code="torch.optim.SGD({parameters}, lr={lr}, momentum={beta})",
        moments=("v",),
        note=_VELOCITY,
    ),
    "nesterov": Optimizer(
        N_("Nesterov momentum"),
        nesterov,
        formulas={"v": "{beta} × {v} + {g}", "change": "−{lr} × ({g} + {beta} × {v})"},
        code={"v": "{beta} * {v} + {g}", "change": "-{lr} * ({g} + {beta} * {v})"},
        usual_rate=0.03,
        # PyTorch refuses nesterov=True with β = 0.
        torch_code="torch.optim.SGD({parameters}, lr={lr}, momentum={beta}, nesterov={beta} > 0)",
        moments=("v",),
        note=_VELOCITY,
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
        torch_code="torch.optim.RMSprop({parameters}, lr={lr})",
        moments=("s",),
        adaptive=True,
    ),
    "adam": Optimizer(
        N_("Adam"),
        adam,
        formulas={
            "m": "{beta} × {m} + (1 − {beta}) × {g}",
            "v": "0.999 × {v} + 0.001 × {g}²",
            "m*": "{m} / (1 − {beta}^{t})",
            "v*": "{v} / (1 − 0.999^{t})",
            "change": "−{lr} × {m*} / (√({v*}) + 1e−8)",
        },
        code={
            "m": "{beta} * {m} + (1 - {beta}) * {g}",
            "v": "0.999 * {v} + (1 - 0.999) * {g} * {g}",
            "m_hat": "{m} / (1 - {beta}**{t})",
            "v_hat": "{v} / (1 - 0.999**{t})",
            "change": "-{lr} * {m_hat} / (np.sqrt({v_hat}) + 1e-8)",
        },
        usual_rate=0.03,
        torch_code="torch.optim.Adam({parameters}, lr={lr}, betas=({beta}, 0.999))",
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
