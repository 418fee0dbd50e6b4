"""From a point's coordinates to a network's inputs: features, then standardising."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.magnitudes import standard_deviation
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

CONSTANT = "1"


class Feature(NamedTuple):
    """An input made from the first two columns of the points x that are switched on."""

    label: str
    f: Callable[[Floats], Floats]
    code: str  # for exported scripts
    columns: int = 1  # that the data must have

    def named(self, columns: Sequence[str]) -> str:
        """The label, with the names of the columns in the place of x₁ and x₂."""
        names = dict(zip(("x₁", "x₂"), columns, strict=False))
        if all(symbol == name for symbol, name in names.items()):
            return self.label
        label = self.label.replace("x₁x₂", "x₁ × x₂")  # two names cannot stand side by side
        return re.sub("x[₁₂]", lambda found: names[found[0]], label)


def _power(n: int) -> Feature:
    raised = "⁰¹²³⁴⁵⁶⁷⁸⁹"[n]
    return Feature(f"x₁{raised}", lambda x: x[:, 0] ** n, f"x[:, 0] ** {n}")


PLAIN = ("x1", "x2")  # the columns as they are
POWERS = ("x1", *(f"x1^{n}" for n in range(2, 10)))  # the first k make a polynomial of degree k

FEATURES = {
    "x1": Feature("x₁", lambda x: x[:, 0], "x[:, 0]"),
    "x2": Feature("x₂", lambda x: x[:, 1], "x[:, 1]", columns=2),
    "x1^2": _power(2),
    "x2^2": Feature("x₂²", lambda x: x[:, 1] ** 2, "x[:, 1] ** 2", columns=2),
    "x1*x2": Feature("x₁x₂", lambda x: x[:, 0] * x[:, 1], "x[:, 0] * x[:, 1]", columns=2),
    "sin(x1)": Feature("sin x₁", lambda x: np.sin(x[:, 0]), "np.sin(x[:, 0])"),
    "sin(x2)": Feature("sin x₂", lambda x: np.sin(x[:, 1]), "np.sin(x[:, 1])", columns=2),
    CONSTANT: Feature("1", lambda x: np.ones(len(x)), "np.ones(len(x))"),
    **{name: _power(n) for n, name in enumerate(POWERS[2:], 3)},
}


def usable(features: Sequence[str], columns: int) -> list[str]:
    """Data with a single column has no x₂."""
    names = [name for name in features if FEATURES[name].columns <= columns]
    if not names:
        raise UserError(_("The chosen inputs need a second column, and the data has only one."))
    return names


def expand(points: Floats, features: Sequence[str]) -> Floats:
    """The chosen features of the first two columns, then any further columns as they are."""
    if tuple(features) == PLAIN:
        return points
    chosen = [FEATURES[name].f(points) for name in usable(features, points.shape[1])]
    return np.column_stack([*chosen, points[:, 2:]])


def feature_names(features: Sequence[str], columns: Sequence[str]) -> list[str]:
    """A name for each column of `expand`, from the names of the points' columns."""
    chosen = [FEATURES[name].named(columns) for name in usable(features, len(columns))]
    return [*chosen, *columns[2:]]


class Scaler(NamedTuple):
    """scaled = (value − mean) / std. Without standardising, the mean is 0 and the std 1."""

    mean: Floats
    std: Floats

    @classmethod
    def fit(cls, values: Floats, standardize: bool) -> "Scaler":
        if not standardize or not len(values):
            return cls(np.zeros(values.shape[1]), np.ones(values.shape[1]))
        # Round-off gives a constant column a tiny spread, so compare the values themselves.
        constant = (values == values[0]).all(axis=0)
        mean = np.where(constant, values[0], values.mean(axis=0))
        std = standard_deviation(values)
        return cls(mean, np.where(constant | (std == 0), 1.0, std))

    def apply(self, values: Floats) -> Floats:
        scaled = values - self.mean
        scaled /= self.std
        return scaled

    def undo(self, scaled: Floats) -> Floats:
        return scaled * self.std + self.mean

    def to_raw(self, weights: Floats, biases: Floats) -> tuple[Floats, Floats]:
        """The first layer that gives the same z from features that are not standardised."""
        raw = weights / self.std[:, None]
        return raw, biases - self.mean @ raw

    def from_raw(self, weights: Floats, biases: Floats) -> tuple[Floats, Floats]:
        """The inverse of `to_raw`."""
        return weights * self.std[:, None], biases + self.mean @ weights

    def to_raw_output(self, weights: Floats, biases: Floats) -> tuple[Floats, Floats]:
        """The last layer that gives targets in their own units, where this one scales targets."""
        return weights * self.std, self.undo(biases)

    def from_raw_output(self, weights: Floats, biases: Floats) -> tuple[Floats, Floats]:
        """The inverse of `to_raw_output`."""
        return weights / self.std, self.apply(biases)
