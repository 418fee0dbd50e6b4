"""Settings and data, prepared for training: the network, its inputs and its targets."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.activations import ACTIVATIONS
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.features import Scaler, expand, feature_labels
from perceptron_gui.core.losses import LOSSES
from perceptron_gui.core.network import Network
from perceptron_gui.core.optimizers import OPTIMIZERS
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.tasks import STEP_TIE, TIE, Classification
from perceptron_gui.errors import UserError


class Sample(NamedTuple):
    """Some of a dataset's points, as the network sees them."""

    rows: Ints  # their positions in the dataset
    inputs: Floats  # (points, inputs), standardised if that is on
    targets: Floats  # (points, outputs)
    labels: Ints

    def take(self, which: slice | Ints) -> "Sample":
        return Sample(self.rows[which], self.inputs[which], self.targets[which], self.labels[which])


class Problem:
    """What is to be learned and how: all that a training step needs, but for the weights."""

    def __init__(self, settings: Settings, dataset: Dataset, scaler: Scaler | None = None) -> None:
        """The scaler is fitted to the training points unless one is given."""
        classes = len(dataset.classes)
        if conflict := settings.conflict(classes):
            raise UserError(conflict)
        self.settings = settings
        self.dataset = dataset = dataset.split(settings.validation, settings.seed)
        validating = dataset.validating
        self.scaler = scaler or Scaler.fit(
            dataset.points[~validating], settings.features, settings.standardize
        )
        self.input_names = feature_labels(settings.features, len(dataset.columns))
        output = settings.output_for(classes)
        tie = STEP_TIE * min(1.0, settings.lr) if ACTIVATIONS[output].jumps else TIE
        self.task = Classification(classes, ACTIVATIONS[output], tie)
        self.network = Network(
            (len(self.input_names), *settings.hidden, self.task.outputs),
            (*settings.hidden_activations, output),
            settings.bias,
        )
        self.optimizer, self.rule = OPTIMIZERS[settings.optimizer], settings.rule
        self.loss_name = settings.loss_for(classes)
        self.loss = self.rule.loss or LOSSES[self.loss_name]
        self.training = self._sample(np.flatnonzero(~validating))
        self.validation = self._sample(np.flatnonzero(validating))
        self.obstacle = dataset.obstacle() is not None
        self.size = len(self.training.rows)
        self.batch_size = settings.batch_size_for(self.size)
        self.steps_per_epoch = -(-self.size // self.batch_size)
        self._shuffled = (-1, self.training)

    def inputs_at(self, points: Floats) -> Floats:
        """The network's inputs for points in the data's own units."""
        return self.scaler.apply(expand(points, self.settings.features))

    def batch(self, epoch: int, cursor: int) -> Sample:
        """The points of the update that follows `cursor` earlier points of this epoch."""
        if self.batch_size == self.size:
            return self.training
        sample = self.training
        if self.settings.shuffle:
            cached_epoch, sample = self._shuffled
            if cached_epoch != epoch:
                sample = self.training.take(epoch_order(self.settings.seed, epoch, self.size))
                self._shuffled = (epoch, sample)
        return sample.take(slice(cursor, cursor + self.batch_size))

    def _sample(self, rows: Ints) -> Sample:
        labels = self.dataset.labels[rows]
        inputs = self.inputs_at(self.dataset.points[rows])
        return Sample(rows, inputs, self.task.targets(labels), labels)


def same_loss_scale(problems: Iterable[Problem]) -> bool:
    """Whether their losses can be ranked. Targets of −1 and 1, as for tanh, double the errors."""
    return len({(problem.loss, problem.network.output.low) for problem in problems}) <= 1


def epoch_order(seed: int, epoch: int, points: int) -> Ints:
    """It depends on nothing else, so any step can be recomputed."""
    return np.random.default_rng([seed, 3, epoch]).permutation(points)
