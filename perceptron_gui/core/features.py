"""From a point's coordinates to a network's inputs: features, then standardising."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from perceptron_gui.core.arrays import Floats, np
from perceptron_gui.errors import UserError
from perceptron_gui.formatting import subscript
from perceptron_gui.i18n import _

CONSTANT = "1"


class Feature(NamedTuple):
    """An input made from the first two columns of the points x."""

    label: str
    f: Callable[[Floats], Floats]
    code: str  # for exported scripts
    columns: int = 1  # that the data must have


FEATURES = {
    "x1": Feature("x₁", lambda x: x[:, 0], "x[:, 0]"),
    "x2": Feature("x₂", lambda x: x[:, 1], "x[:, 1]", columns=2),
    "x1^2": Feature("x₁²", lambda x: x[:, 0] ** 2, "x[:, 0] ** 2"),
    "x2^2": Feature("x₂²", lambda x: x[:, 1] ** 2, "x[:, 1] ** 2", columns=2),
    "x1*x2": Feature("x₁x₂", lambda x: x[:, 0] * x[:, 1], "x[:, 0] * x[:, 1]", columns=2),
    "sin(x1)": Feature("sin x₁", lambda x: np.sin(x[:, 0]), "np.sin(x[:, 0])"),
    "sin(x2)": Feature("sin x₂", lambda x: np.sin(x[:, 1]), "np.sin(x[:, 1])", columns=2),
    CONSTANT: Feature("1", lambda x: np.ones(len(x)), "np.ones(len(x))"),
}


def usable(features: Sequence[str], columns: int) -> list[str]:
    """Data with a single column has no x₂."""
    names = [name for name in features if FEATURES[name].columns <= columns]
    if not names:
        raise UserError(_("The chosen inputs need a second column, and the data has only one."))
    return names


def expand(points: Floats, features: Sequence[str]) -> Floats:
    """The chosen features of the first two columns, then any further columns as they are."""
    chosen = [FEATURES[name].f(points) for name in usable(features, points.shape[1])]
    return np.column_stack([*chosen, points[:, 2:]])


def feature_labels(features: Sequence[str], columns: int) -> list[str]:
    """A name for each column of `expand`."""
    chosen = [FEATURES[name].label for name in usable(features, columns)]
    return chosen + [f"x{subscript(k + 1)}" for k in range(2, columns)]


class Scaler(NamedTuple):
    """input = (feature − mean) / std. Without standardising, the mean is 0 and the std 1."""

    mean: Floats
    std: Floats

    @classmethod
    def fit(cls, points: Floats, features: Sequence[str], standardize: bool) -> "Scaler":
        values = expand(points, features)
        if not standardize or not len(values):
            return cls(np.zeros(values.shape[1]), np.ones(values.shape[1]))
        # Round-off gives a constant column a tiny spread, so compare the values themselves.
        constant = (values == values[0]).all(axis=0)
        mean = np.where(constant, values[0], values.mean(axis=0))
        std = values.std(axis=0)
        if CONSTANT in features:  # centring would turn the constant 1 into 0
            mean[usable(features, points.shape[1]).index(CONSTANT)] = 0.0
        return cls(mean, np.where(constant | (std == 0), 1.0, std))

    def apply(self, values: Floats) -> Floats:
        return (values - self.mean) / self.std

    def to_raw(self, weights: Floats, biases: Floats) -> tuple[Floats, Floats]:
        """The first layer that gives the same z from features that are not standardised."""
        raw = weights / self.std[:, None]
        return raw, biases - self.mean @ raw

    def from_raw(self, weights: Floats, biases: Floats) -> tuple[Floats, Floats]:
        """The inverse of `to_raw`."""
        return weights * self.std[:, None], biases + self.mean @ weights
