"""What a network is asked to do: its targets, its predictions and how they are judged."""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.activations import Activation
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.losses import Loss


@dataclass(frozen=True)
class Classification:
    """Naming each point's class: with one output for two classes, or else one for each."""

    classes: int
    output: Activation

    @property
    def outputs(self) -> int:
        return self.classes if self.classes > 2 else 1

    def targets(self, labels: Ints) -> Floats:
        """What the outputs should be for these classes: (points, outputs)."""
        if self.outputs > 1:
            return np.eye(self.outputs)[labels]
        return np.where(labels == 1, 1.0, self.output.low)[:, None]

    def predict(self, z: Floats) -> Ints:
        """The class of each point, from the last layer's z."""
        if z.shape[-1] == 1:
            return (z[..., 0] >= self.output.threshold).view(np.int8)
        classes: Ints = z.argmax(axis=-1)
        return classes

    @property
    def prediction_code(self) -> str:
        """`predict` for exported scripts, with a place for {z}."""
        if self.outputs == 1:
            return f"({{z}}[:, 0] >= {self.output.threshold!r})"
        return "{z}.argmax(axis=1)"

    def probabilities(self, a: Floats) -> Floats:
        """(..., points, classes). An output that is no probability is scaled and cut to 0…1."""
        if self.outputs > 1:
            return a
        share = np.clip((a - self.output.low) / (1 - self.output.low), 0, 1)
        return np.concatenate([1 - share, share], axis=-1)

    def metric(self, z: Floats, labels: Ints) -> Floats:
        """The accuracy; NaN without points."""
        accuracy: Floats = (self.predict(z) == labels).sum(axis=-1) / np.float64(len(labels))
        return accuracy

    def baseline(self, labels: Ints, loss: Loss) -> tuple[float, float]:
        """The loss and the metric of a model that ignores its inputs and gives the mean target."""
        targets = self.targets(labels)
        shares = np.bincount(labels, minlength=max(2, self.classes)) / len(labels)
        log_shares = np.log(np.maximum(shares, 1e-300))
        z = log_shares if self.outputs > 1 else np.diff(log_shares)
        z, a = (np.broadcast_to(values, targets.shape) for values in (z, targets.mean(axis=0)))
        return float(loss.per_point(z, a, targets).mean()), float(shares.max())


Task = Classification
