"""A pytest plugin that adds one entry to each table, as a developer would, and nothing else."""

import numpy as np

from perceptron_gui.core.activations import ACTIVATIONS, Activation
from perceptron_gui.core.losses import LOSSES, Loss
from perceptron_gui.core.optimizers import OPTIMIZERS, Optimizer

ACTIVATIONS["new_softsign"] = Activation(
    "Softsign",
    f=lambda z: z / (1 + np.abs(z)),
    slope=lambda z, a: 1 / (1 + np.abs(z)) ** 2,
    formula="{z} / (1 + |{z}|)",
    slope_formula="1 / (1 + |{z}|)²",
    code="{z} / (1 + np.abs({z}))",
    slope_code="(1 / (1 + np.abs({z})) ** 2)",
    bounds=(-1.0, 1.0),
    saturation=4.0,
)

LOSSES["new_log_cosh"] = Loss(
    "Log-cosh",
    per_point=lambda z, a, y: np.log(np.cosh(a - y))[..., 0],
    delta=lambda z, a, y, output: np.tanh(a - y) * output.slope(z, a),
    formula="ln(cosh({a} − {y}))",
    delta_formula="tanh({a} − {y}) × {slope}",
    code="np.log(np.cosh({a} - {y}))",
    delta_code="np.tanh({a} - {y}) * {slope}",
)


def adagrad(g, moments, rate, beta, t):
    s = moments[0] + g * g
    return -rate * g / (np.sqrt(s) + 1e-10), (s,)


OPTIMIZERS["new_adagrad"] = Optimizer(
    "Adagrad",
    adagrad,
    formulas={"s": "{s} + {g}²", "change": "−{lr} × {g} / (√({s}) + 1e−10)"},
    code={"s": "{s} + {g} * {g}", "change": "-{lr} * {g} / (np.sqrt({s}) + 1e-10)"},
    usual_rate=0.1,
    moments=("s",),
    adaptive=True,
)

OPTIMIZERS["new_clipped"] = Optimizer(
    "Clipped descent",
    lambda g, moments, rate, beta, t: (-rate * np.clip(g, -0.3, 0.3), ()),
    formulas={"change": "−{lr} × max(−0.3, min({g}, 0.3))"},
    code={"change": "-{lr} * np.clip({g}, -0.3, 0.3)"},
    usual_rate=0.1,
)
