"""Losses. One entry holds all that is known of each. Arrays are (..., points, outputs)."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_gui.core import fast
from perceptron_gui.core.activations import Activation
from perceptron_gui.core.arrays import Floats
from perceptron_gui.i18n import N_


class Loss(NamedTuple):
    """Formulas are for people and code is for exported scripts.

    Both have places {z}, {a} and {y}; those of δ also have {slope}, the output's f′(z).
    They are for one output. A point's loss is the sum over its outputs.
    """

    label: str
    per_point: Callable[[Floats, Floats, Floats], Floats]  # from z, a and y; (..., points)
    delta: Callable[[Floats, Floats, Floats, Activation], Floats]  # ∂loss/∂z, before the 1/n
    formula: str
    delta_formula: str
    code: str  # its sum, over the number of points, is the loss
    delta_code: str
    torch_code: str = ""  # for exported notebooks: the mean, unless {options} give a reduction
    for_softmax: "Loss | None" = None  # only a loss that has this form can train a softmax
    for_fractions: "Loss | None" = None  # its form in regression, where y can lie between 0 and 1
    needs_probability: bool = False
    formula_at: Callable[[Floats, Floats], str] | None = None  # simplified for one point's z and y
    weight_of: Callable[[Floats], Floats] | None = None  # each point's class weight, from its y

    @property
    def uses_slope(self) -> bool:
        return "{slope}" in self.delta_formula

    def fits(self, output: Activation) -> bool:
        if output.joint:
            return self.for_softmax is not None
        return output.gives_probability or not self.needs_probability

    def on(self, output: Activation) -> "Loss":
        """The form that it takes with this output."""
        return self.for_softmax if output.joint and self.for_softmax else self


def cross_entropy(z: Floats, a: Floats, y: Floats) -> Floats:
    """−log of the probability that each sigmoid gives its target; from z, so it is finite."""
    return fast.sum_over_outputs(np.logaddexp(0.0, (1.0 - 2.0 * y) * z))


def fractional_cross_entropy(z: Floats, a: Floats, y: Floats) -> Floats:
    """The same for any y from 0 to 1. It takes twice as long, so classes do not use it."""
    return fast.sum_over_outputs(y * np.logaddexp(0.0, -z) + (1.0 - y) * np.logaddexp(0.0, z))


def softmax_cross_entropy(z: Floats, a: Floats, y: Floats) -> Floats:
    """−log of the probability of the true class; from z, so it is finite."""
    shifted = z - fast.largest_output(z)
    loss: Floats = np.log(np.exp(shifted).sum(axis=-1)) - (y * shifted).sum(axis=-1)
    return loss


# Beyond this loss, the digits shown of a probability are too few for its logarithm; z has enough.
_LARGE_LOSS = 4


def _cross_entropy_at(z: Floats, y: Floats) -> str:
    """For one output."""
    if 0 < y[0] < 1:
        if z[0] < -_LARGE_LOSS:
            return "ln(1 + exp({z})) − {y} × {z}"
        if z[0] > _LARGE_LOSS:
            return "ln(1 + exp(−{z})) + (1 − {y}) × {z}"
        return _CROSS_ENTROPY.formula
    large_loss = cross_entropy(z, z, y) > _LARGE_LOSS
    if y[0]:
        return "−{z} + ln(1 + exp({z}))" if large_loss else "−ln({a})"
    return "{z} + ln(1 + exp(−{z}))" if large_loss else "−ln(1 − {a})"


def _softmax_cross_entropy_at(z: Floats, y: Floats) -> str:
    """c is max z, and S is Σ exp(z − c)."""
    large_loss = softmax_cross_entropy(z, z, y) > _LARGE_LOSS
    return "ln({S}) + {c} − {z}" if large_loss else "−ln({a})"


# It has one term, whose z and a are those of the true class.
_SOFTMAX_CROSS_ENTROPY = Loss(
    N_("Cross-entropy"),
    per_point=softmax_cross_entropy,
    delta=lambda z, a, y, output: a - y,
    formula="−ln({a})",
    delta_formula="{a} − {y}",
    code="np.logaddexp.reduce({z} - ({y} * {z}).sum(axis=1)[:, None], axis=1)[:, None]",
    delta_code="{a} - {y}",
    torch_code="F.cross_entropy({z}, {y}{options})",
    needs_probability=True,
    formula_at=_softmax_cross_entropy_at,
)

_CROSS_ENTROPY = Loss(
    N_("Cross-entropy"),
    per_point=cross_entropy,
    delta=lambda z, a, y, output: a - y,  # the slope of the logarithm cancels f′(z)
    formula="−{y} × ln({a}) − (1 − {y}) × ln(1 − {a})",
    delta_formula="{a} − {y}",
    code="np.logaddexp(0, (1 - 2 * {y}) * {z})",
    delta_code="{a} - {y}",
    torch_code="F.binary_cross_entropy_with_logits({z}, {y}{options})",
    needs_probability=True,
    formula_at=_cross_entropy_at,
)

# An output's own loss is the first here that fits it.
LOSSES = {
    "cross-entropy": _CROSS_ENTROPY._replace(
        for_softmax=_SOFTMAX_CROSS_ENTROPY,
        for_fractions=_CROSS_ENTROPY._replace(
            per_point=fractional_cross_entropy,
            code="{y} * np.logaddexp(0, -{z}) + (1 - {y}) * np.logaddexp(0, {z})",
        ),
    ),
    "squared-error": Loss(
        N_("Squared error"),
        per_point=lambda z, a, y: 0.5 * fast.sum_over_outputs(np.square(a - y)),
        delta=lambda z, a, y, output: (a - y) * output.slope(z, a),
        formula="({a} − {y})² / 2",
        delta_formula="({a} − {y}) × {slope}",
        code="({a} - {y}) ** 2 / 2",
        delta_code="({a} - {y}) * {slope}",
        torch_code="F.mse_loss({a}, {y}{options}) / 2",
    ),
}

# The perceptron rule descends no loss, but w += lr·(y − ŷ)·x is the usual update with δ = ŷ − y.
# With a perceptron for each class, a point is one mistake if any of them is wrong.
MISTAKE = Loss(
    N_("Mistakes"),
    per_point=lambda z, a, y: np.abs(a - y).max(axis=-1),
    delta=lambda z, a, y, output: a - y,
    formula="|{a} − {y}|",
    delta_formula="{a} − {y}",
    code="np.abs({a} - {y})",
    delta_code="{a} - {y}",
)

# The same, where a point on the boundary is wrong whatever its class. 2y − 1 is the class as ±1.
MISTAKE_OR_ZERO = Loss(
    N_("Mistakes"),
    per_point=lambda z, a, y: np.where((2 * y - 1) * z <= 0, 1.0, 0.0).max(axis=-1),
    delta=lambda z, a, y, output: np.where(z == 0, 1 - 2 * y, a - y),
    formula="step((1 − 2 × {y}) × {z})",
    delta_formula="(1 − 2 × {y}) × step((1 − 2 × {y}) × {z})",
    code="((2 * {y} - 1) * {z} <= 0)",
    delta_code="np.where({z} == 0, 1 - 2 * {y}, {a} - {y})",
)


@lru_cache(maxsize=16)  # so that problems with the same weights have the same loss
def weighted(loss: Loss, class_weights: tuple[float, ...]) -> Loss:
    """Each point's loss, and so its δ, times the weight of its class: the place {weight}.

    Pass the form that the loss takes `on` the output.
    """
    weights = np.array(class_weights)
    simplified = loss.formula_at

    def weight_of(y: Floats) -> Floats:
        classes = y.argmax(axis=-1) if y.shape[-1] > 1 else (y[..., 0] == 1).astype(int)
        found: Floats = weights[classes]
        return found.astype(y.dtype, copy=False)

    def times(formula: str) -> str:
        return f"{{weight}} × ({formula})"

    return loss._replace(
        per_point=lambda z, a, y: weight_of(y) * loss.per_point(z, a, y),
        delta=lambda z, a, y, output: weight_of(y)[..., None] * loss.delta(z, a, y, output),
        formula=times(loss.formula),
        delta_formula=times(loss.delta_formula),
        formula_at=(lambda z, y: times(simplified(z, y))) if simplified else None,
        code=f"class_weight({{y}}) * ({loss.code})",
        delta_code=f"class_weight({{y}}) * ({loss.delta_code})",
        for_softmax=None,
        weight_of=weight_of,
    )
