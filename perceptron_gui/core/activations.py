"""Activation functions a = f(z). One entry holds all that is known of each."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

import numpy as np

from perceptron_gui.core import fast
from perceptron_gui.core.arrays import Floats
from perceptron_gui.i18n import N_

LEAK = 0.01


class Activation(NamedTuple):
    """Formulas are for people and code is for exported scripts. Both have places {z} and {a}."""

    label: str
    f: Callable[[Floats], Floats]
    slope: Callable[[Floats, Floats], Floats]  # f′ from z and a = f(z)
    formula: str
    slope_formula: str
    code: str
    slope_code: str  # can be multiplied by without further brackets
    helper_code: str = ""  # defines a function that `code` calls
    torch_code: str = ""  # its layer in exported notebooks
    note: str = ""  # explains the formula
    slope_note: str = ""
    bounds: tuple[float, float] = (-inf, inf)  # of a
    threshold: float = 0.0  # as an output, it predicts class 1 from this z upwards
    log_odds: float = 0.0  # as an output, the log-odds are this multiple of z; 0 if they are not
    saturation: float = inf  # beyond this |z| it is almost flat
    flat: tuple[tuple[float, float], ...] = ()  # the ranges of z in which f′ is exactly 0
    kinks: tuple[float, ...] = ()  # each z at which f or f′ jumps
    jumps: bool = False  # all or nothing, so no gradient passes through it
    rectifier: bool = False  # starts with He's weights and a small bias, and not with Xavier's
    linear: bool = False
    joint: bool = False  # each a depends on every z of the layer; for outputs only

    def slope_at(self, z: Floats) -> Floats:
        """f′(z) where f(z) is not at hand: after dropout, a neuron's a is not f(z)."""
        return self.slope(z, self.f(z))

    @property
    def low(self) -> float:
        """As an output, its target for class 0. That for class 1 is 1."""
        return self.bounds[0] if self.bounded else 0.0

    @property
    def bounded(self) -> bool:
        return self.bounds[1] - self.bounds[0] < inf

    @property
    def can_die(self) -> bool:
        """A sigmoid's f′ can round to 0 too, but that is saturation."""
        return bool(self.flat)

    @property
    def gives_probability(self) -> bool:
        return self.log_odds == 1 and self.bounds == (0, 1)


def softmax(z: Floats) -> Floats:
    powers = np.exp(z - fast.largest_output(z))  # the shift cancels, and prevents overflow
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares


def softmax_log_odds(z: Floats, k: int) -> Floats:
    """zₖ − log Σ exp(zⱼ) for j ≠ k. Output k of a softmax is exactly the sigmoid of this."""
    lead: Floats = z[..., k] - np.logaddexp.reduce(np.delete(z, k, axis=-1), axis=-1)
    return lead


_TRUTH_NOTE = N_("(z > 0) is 1 if that is true, and 0 otherwise.")

ACTIVATIONS = {
    "tanh": Activation(
        N_("Tanh"),
        f=fast.tanh,
        slope=lambda z, a: fast.one(a.dtype) - a * a,
        formula="tanh({z})",
        slope_formula="1 − {a}²",
        code="np.tanh({z})",
        slope_code="(1 - {a} * {a})",
        torch_code="nn.Tanh()",
        bounds=(-1.0, 1.0),
        log_odds=2.0,  # (tanh z + 1) / 2 is the sigmoid of 2z
        saturation=2.0,
    ),
    "sigmoid": Activation(
        N_("Sigmoid"),
        f=fast.sigmoid,
        slope=lambda z, a: a * (1.0 - a),
        formula="1 / (1 + exp(−{z}))",
        slope_formula="{a} × (1 − {a})",
        code="1 / (1 + np.exp(-{z}))",
        slope_code="({a} * (1 - {a}))",
        torch_code="nn.Sigmoid()",
        bounds=(0.0, 1.0),
        log_odds=1.0,
        saturation=4.0,
    ),
    "relu": Activation(
        N_("ReLU"),
        f=lambda z: np.maximum(z, fast.zero(z.dtype)),
        slope=lambda z, a: (z > fast.zero(z.dtype)).astype(z.dtype),
        formula="max(0, {z})",
        slope_formula="({z} > 0)",
        code="np.maximum({z}, 0)",
        slope_code="({z} > 0)",
        torch_code="nn.ReLU()",
        slope_note=_TRUTH_NOTE,
        bounds=(0.0, inf),
        threshold=0.5,
        flat=((-inf, 0.0),),
        kinks=(0.0,),
        rectifier=True,
    ),
    "leaky-relu": Activation(
        N_("Leaky ReLU"),
        f=lambda z: np.maximum(z, LEAK * z),
        slope=lambda z, a: np.where(z > 0, fast.one(z.dtype), LEAK),
        formula=f"max({LEAK} × {{z}}, {{z}})",
        slope_formula=f"max({LEAK}, ({{z}} > 0))",
        code=f"np.maximum({{z}}, {LEAK} * {{z}})",
        slope_code=f"np.where({{z}} > 0, 1, {LEAK}).astype({{z}}.dtype)",
        torch_code=f"nn.LeakyReLU({LEAK})",
        slope_note=_TRUTH_NOTE,
        threshold=0.5,
        kinks=(0.0,),
        rectifier=True,
    ),
    "identity": Activation(
        N_("Identity"),
        f=lambda z: z,
        slope=lambda z, a: np.ones_like(z),
        formula="{z}",
        slope_formula="1",
        code="{z}",
        slope_code="1.0",
        torch_code="nn.Identity()",
        threshold=0.5,
        linear=True,
    ),
    "step": Activation(
        N_("Step function"),
        f=lambda z: (z >= 0).astype(z.dtype),
        slope=lambda z, a: np.zeros_like(z),
        formula="step({z})",
        slope_formula="0",
        code="({z} >= 0).astype({z}.dtype)",
        slope_code="0.0",
        torch_code="Step()",  # the notebook defines it
        note=N_("step(z) is 1 if z ≥ 0, and 0 otherwise."),
        slope_note=N_("The step function is flat, so no gradient passes through it."),
        bounds=(0.0, 1.0),
        flat=((-inf, 0.0), (0.0, inf)),
        kinks=(0.0,),
        jumps=True,
    ),
    "softmax": Activation(
        N_("Softmax"),
        f=softmax,
        # Training never needs this (δ = a − y). It is ∂aₖ/∂zₖ with the other z held still.
        slope=lambda z, a: a * (1.0 - a),
        formula="exp({z}) / {S}",  # S = Σ exp(z)
        slope_formula="{a} × (1 − {a})",
        code="softmax({z})",
        slope_code="({a} * (1 - {a}))",
        torch_code="nn.Softmax(dim=1)",
        helper_code=(
            "def softmax(z):\n"
            "    powers = np.exp(z - z.max(axis=1, keepdims=True))  # the shift prevents overflow\n"
            "    return powers / powers.sum(axis=1, keepdims=True)"
        ),
        bounds=(0.0, 1.0),
        log_odds=1.0,
        joint=True,
    ),
}
