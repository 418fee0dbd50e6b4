"""What a network is asked to do: its targets, its predictions and how they are judged."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core import fast
from perceptron_gui.core.activations import Activation, softmax
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.features import Scaler
from perceptron_gui.core.losses import Loss
from perceptron_gui.core.magnitudes import unit_near
from perceptron_gui.core.settings import TaskName
from perceptron_gui.formatting import percent, r_squared
from perceptron_gui.i18n import N_

# Classes whose z differ by less than this on every point are tied. Round-off, or the last trace of
# the starting weights, must not choose between them.
TIE = 1e-5
# For the step function only the sign of z counts, however small z is; so only round-off is a tie.
STEP_TIE = 10  # times round-off, and times the learning rate, to which that z is proportional
_ALMOST_ZERO = 1e-300  # takes the place of 0 under a logarithm


@dataclass(frozen=True)
class Classification:
    """Naming each point's class: with one output for two classes, or else one for each."""

    name: ClassVar[TaskName] = "classification"
    metric_key: ClassVar[str] = "accuracy"  # in JSON and CSV
    metric_title: ClassVar[str] = N_("Accuracy")
    metric_phrase: ClassVar[str] = N_("accuracy {share}")
    show_metric = staticmethod(percent)

    classes: int
    output: Activation
    tie: float

    @cached_property
    def outputs(self) -> int:
        return self.classes if self.classes > 2 else 1

    @property
    def output_for_each_class(self) -> bool:
        return self.outputs > 1

    def targets(self, labels: NDArray[Any]) -> Floats:
        """What the outputs should be for these classes: (points, outputs)."""
        if self.outputs > 1:
            one_hot: Floats = np.eye(self.outputs)[labels]
            return one_hot
        return np.where(labels == 1, 1.0, self.output.low)[:, None]

    def predict(self, z: Floats) -> Ints:
        """The class of each point, from the last layer's z. Pass all the points at once.

        A tie counts as class 1 of two, or else as the first of the tied classes.
        """
        z = self.with_exact_ties(z)
        if self.outputs == 1:
            return (z[..., 0] >= self.output.threshold).view(np.int8)
        classes: Ints = z.argmax(axis=-1)
        return classes

    def leads(self, z: Floats) -> dict[tuple[int, int], Floats]:
        """For each pair of classes, the most by which either leads the other on any point."""
        scores = list(np.moveaxis(z, -1, 0).copy())
        if self.outputs == 1:
            scores.insert(0, self.output.threshold)
        return {
            (j, k): np.abs(scores[k] - scores[j]).max(axis=-1, keepdims=True, initial=0)
            for j, k in combinations(range(len(scores)), 2)
        }

    def undecided(self, z: Floats) -> bool:
        """Whether all the classes are tied."""
        return all(lead < self.tie for lead in self.leads(z).values())

    def with_exact_ties(self, z: Floats) -> Floats:
        """`z` without what little tells tied classes apart."""
        if not self._first_point_has_a_tie(z):
            return z
        if self.outputs == 1:
            return np.where(self.leads(z)[0, 1][..., None] < self.tie, self.output.threshold, z)
        exact = z.copy()
        for (j, k), lead in self.leads(z).items():
            exact[..., k] = np.where(lead < self.tie, exact[..., j], exact[..., k])
        return exact

    @np.errstate(all="ignore")
    def _first_point_has_a_tie(self, z: Floats) -> bool:
        """It hardly ever has, and this is much quicker than looking at every point."""
        first = z[..., :1, :]
        gaps = first - self.output.threshold if self.outputs == 1 else np.diff(np.sort(first))
        return bool((np.abs(gaps) < self.tie).any())

    @np.errstate(all="ignore")
    def probabilities(self, z: Floats, a: Floats) -> Floats:
        """(..., points, classes), from the last layer's z and a. Each point's add up to 1.

        One output that is no probability is scaled and cut to 0…1. Several sigmoids are divided
        by their sum. Several step functions give all to the predicted class.
        """
        z = np.asarray(z, float)
        a = np.asarray(a, float)
        if self.outputs == 1:
            share = np.clip((a - self.output.low) / (1 - self.output.low), 0, 1)
            return np.concatenate([1 - share, share], axis=-1)
        if self.output.jumps:
            return self.targets(self.predict(z))
        return softmax(self.logits(z))

    def logits(self, z: Floats) -> Floats:
        """For a softmax or several sigmoids: values whose softmax is the `probabilities`."""
        if self.output.joint:
            return z
        log_a: Floats = -np.logaddexp(0.0, -z)  # from z, as every a may have rounded to 0
        return log_a

    def metric(self, z: Floats, labels: NDArray[Any]) -> Floats:
        """The accuracy; NaN without points."""
        accuracy: Floats = fast.count(self.predict(z) == labels) / np.float64(len(labels))
        return accuracy

    def baseline(self, labels: NDArray[Any], loss: Loss) -> tuple[float, float]:
        """The loss and the metric of a model that ignores its inputs and gives the mean target."""
        targets = self.targets(labels)
        shares = np.bincount(labels, minlength=max(2, self.classes)) / len(labels)
        mean = targets.mean(axis=0)
        z = np.log(np.maximum(mean, _ALMOST_ZERO)) if self.output.joint else _log_odds(mean)
        z, a = (np.broadcast_to(values, targets.shape) for values in (z, mean))
        return float(loss.on(self.output).per_point(z, a, targets).mean()), float(shares.max())


@dataclass(frozen=True, eq=False)
class Regression:
    """Predicting quantities, with one output for each. Labels are (points, targets) values."""

    name: ClassVar[TaskName] = "regression"
    metric_key: ClassVar[str] = "r2"
    metric_title: ClassVar[str] = N_("R²")
    metric_phrase: ClassVar[str] = N_("R² {share}")
    show_metric = staticmethod(r_squared)
    output_for_each_class: ClassVar[bool] = False

    output: Activation
    scaler: Scaler  # of the targets

    @property
    def outputs(self) -> int:
        return len(self.scaler.mean)

    def targets(self, labels: NDArray[Any]) -> Floats:
        return self.scaler.apply(labels)

    @np.errstate(all="ignore")
    def predict(self, z: Floats) -> Floats:
        """(..., points, targets) values in their own units, from the last layer's z."""
        return self.scaler.undo(self.output.f(z))

    def metric(self, z: Floats, labels: NDArray[Any]) -> Floats:
        return r2_score(self.predict(z), labels)

    def rmse(self, z: Floats, labels: NDArray[Any]) -> Floats:
        """Over all the targets together."""
        return rmse_score(self.predict(z), labels)

    def rmse_by_target(self, z: Floats, labels: NDArray[Any]) -> Floats:
        """For one network."""
        return rmse_score(self.predict(z).T[..., None], labels.T[..., None])

    def baseline(self, labels: NDArray[Any], loss: Loss) -> tuple[float, float]:
        """The loss and the metric of a model that ignores its inputs and gives the mean target."""
        targets = self.targets(labels)
        mean = np.broadcast_to(targets.mean(axis=0), targets.shape)
        return float(loss.per_point(_log_odds(mean), mean, targets).mean()), 0.0


def _log_odds(a: Floats) -> Floats:
    """The z at which a sigmoid gives `a`. A loss that reads z has sigmoid outputs."""
    z: Floats = np.log(np.maximum(a, _ALMOST_ZERO)) - np.log(np.maximum(1 - a, _ALMOST_ZERO))
    return z


Task = Classification | Regression


@np.errstate(all="ignore")
def r2_score(predicted: Floats, true: Floats) -> Floats:
    """R², averaged over the targets that vary; NaN if none does."""
    varies = (true != true[:1]).any(axis=0)
    unit = unit_near(np.abs(true).max(axis=0, initial=0))
    unexplained = np.square((predicted - true) / unit).sum(axis=-2)
    spread = np.square((true - true.sum(axis=0) / len(true)) / unit).sum(axis=0)
    r2: Floats = 1 - (unexplained / spread)[..., varies].sum(axis=-1) / varies.sum()
    return r2


@np.errstate(all="ignore")
def rmse_score(predicted: Floats, true: Floats) -> Floats:
    """The root of the mean squared error over points and targets, in their own units."""
    errors = predicted - true
    unit = unit_near(np.abs(errors).max(axis=(-2, -1), initial=0))
    squares = np.square(errors / unit[..., None, None]).sum(axis=(-2, -1))
    rmse: Floats = np.sqrt(squares / (true.shape[-2] * true.shape[-1])) * unit
    return rmse
