"""Settings and data, prepared for training: the network, its inputs and its targets."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_gui.core.activations import ACTIVATIONS, Activation
from perceptron_gui.core.arrays import Bools, Floats, Ints
from perceptron_gui.core.conversion import default_columns
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.dropout import Dropout, draw
from perceptron_gui.core.features import PLAIN, Scaler, feature_names
from perceptron_gui.core.inputs import InputChoice, fitted_scaler, scaled_inputs, stay_bytes
from perceptron_gui.core.losses import LOSSES, MISTAKE_OR_ZERO, Loss, weighted
from perceptron_gui.core.network import Network
from perceptron_gui.core.optimizers import OPTIMIZERS
from perceptron_gui.core.pixel_rows import PixelRows
from perceptron_gui.core.precision import PRECISIONS, as_dtype
from perceptron_gui.core.settings import MAX_PARAMETERS, Settings
from perceptron_gui.core.streams import Stream
from perceptron_gui.core.tasks import STEP_TIE, TIE, Classification, Regression, Task
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

NARROW = 64  # neurons. Saved networks of such layers may have any number of parameters.
_CHUNK_PIXELS = 100_000  # of pictures that stay bytes; small enough for the processor's cache
_FEW_VALUES = 100_000  # up to this, a shuffled copy for each epoch is quicker than batches by index
_LARGEST_OUTPUT_NUMBER = 99  # a longer subscript does not suit a formula


class Sample(NamedTuple):
    """Some of a dataset's points, as the network sees them."""

    rows: Ints  # their positions in the dataset
    inputs: Floats  # (points, inputs), standardised if that is on
    targets: Floats  # (points, outputs)
    labels: NDArray[Any]  # as in the dataset

    def take(self, which: slice | Ints) -> "Sample":
        rows = self.rows[which]
        inputs: Any = self.inputs
        if isinstance(inputs, PixelRows):
            pixels = len(rows) * inputs.shape[1]
            inputs = inputs.only(which) if stay_bytes(pixels) else inputs[which]
            return Sample(rows, inputs, self.targets[which], self.labels[which])
        if isinstance(which, slice):
            return Sample(rows, inputs[which], self.targets[which], self.labels[which])
        # `take` is the same as [which], and quicker for rows.
        return Sample(rows, inputs.take(which, 0), self.targets.take(which, 0), self.labels[which])


class Problem:
    """What is to be learned and how: all that a training step needs, but for the weights."""

    def __init__(
        self,
        settings: Settings,
        dataset: Dataset,
        scaler: Scaler | None = None,
        target_scaler: Scaler | None = None,
    ) -> None:
        """The scalers are fitted to the training points unless they are given."""
        if conflict := conflict_with_data(settings, dataset):
            raise UserError(conflict)
        dataset = dataset.split(settings.validation, settings.seed)
        self.settings = settings
        self.dataset = dataset
        self.precision = PRECISIONS[settings.dtype]

        self.columns = dataset.columns_on(settings.columns_off)  # the first two are x₁ and x₂
        self.input_names = feature_names(
            settings.features, [dataset.columns[k] for k in self.columns]
        )
        self._input_choice = InputChoice(dataset, self.columns, settings.features)
        self.scaler = scaler or fitted_scaler(self._input_choice, settings.standardize)

        output_name = settings.output_for(len(dataset.classes))
        self.task = self._task(ACTIVATIONS[output_name], target_scaler)
        self.target_scaler = self.task.scaler if isinstance(self.task, Regression) else None
        self.network = Network(
            (len(self.input_names), *settings.hidden, self.task.outputs),
            (*settings.hidden_activations, output_name),
            settings.bias,
            _output_numbers(dataset, self.task.outputs),
        )
        _check_parameters(self.network)
        self.values_per_point = self.network.neurons  # that a forward pass has to make
        if dataset.picture and stay_bytes(dataset.pixels.size):
            self.values_per_point += len(self.columns)
            self.network.chunk = min(self.network.chunk, _CHUNK_PIXELS // len(self.columns) + 1)

        self.optimizer = OPTIMIZERS[settings.optimizer]
        self.rule = settings.rule
        self.loss_name = settings.loss_for(len(dataset.classes))
        self.loss = self._loss()

        inputs = scaled_inputs(self._input_choice, self.scaler, settings.dtype)
        self.training, self.validation, self.test = map(self._sample, dataset.sets, inputs)
        self.obstacle = dataset.obstacle() is not None
        self.size = len(self.training.rows)
        self.batch_size = settings.batch_size_for(self.size)
        self.steps_per_epoch = math.ceil(self.size / self.batch_size)
        # Whether an update's forward pass is also the one that a score or a prediction would make.
        self.training_pass_scores = not settings.drops_neurons
        # Whether an update's gradient differs by chance from that of the loss on all the points.
        self.noisy_updates = self.steps_per_epoch > 1 or settings.drops_neurons

        self._shuffles_a_copy = self.training.inputs.size <= _FEW_VALUES
        # Each is one pair, so that threads which are at different epochs cannot mix them up.
        self._shuffled = (-1, self.training)  # an epoch, and its points in order
        self._order: tuple[int, Ints] = (-1, self.training.rows)  # an epoch, and their order

    def _task(self, output: Activation, target_scaler: Scaler | None) -> Task:
        settings = self.settings
        dataset = self.dataset
        if dataset.regression:
            # Any other output has a range of its own, which standardised targets would leave.
            standardize = settings.standardize and output.linear
            scaler = target_scaler or Scaler.fit(dataset.labels[dataset.training], standardize)
            return Regression(output, scaler)
        step_tie = STEP_TIE * self.precision.negligible * min(1.0, settings.lr)
        return Classification(len(dataset.classes), output, step_tie if output.jumps else TIE)

    def _loss(self) -> Loss:
        """In the form that it takes with this rule, this output and these targets."""
        settings = self.settings
        dataset = self.dataset
        loss = self.rule.loss or LOSSES[self.loss_name].on(self.network.output)
        if dataset.regression and loss.for_fractions:
            return loss.for_fractions
        if settings.zero_is_mistake and not self.rule.descends:
            return MISTAKE_OR_ZERO
        if settings.class_weight:
            weights = _balancing(dataset.labels[dataset.training], len(dataset.classes))
            return weighted(loss, weights)
        return loss

    @cached_property
    def input_symbols(self) -> list[str]:
        """The inputs as x₁, x₂, x₁², … for formulas, where `input_names` may be long."""
        return feature_names(self.settings.features, default_columns(len(self.columns)))

    @property
    def classification(self) -> Classification:
        """The task, for code that is only ever asked about classes."""
        assert isinstance(self.task, Classification)
        return self.task

    @property
    def standardizes_targets(self) -> bool:
        """If so, the loss is in standardised units, and the RMSE in the targets' own."""
        return self.dataset.regression and self.settings.standardize and self.network.output.linear

    def features_at(self, points: Floats) -> Floats:
        """The inputs before standardising, for points with all of the data's columns."""
        return self._input_choice.of(points)

    def inputs_at(self, points: Floats) -> Floats:
        """The network's inputs for points in the data's own units."""
        return self.in_precision(self.scaler.apply(self.features_at(points)))

    def targets_for(self, labels: NDArray[Any]) -> Floats:
        return self.in_precision(self.task.targets(labels))

    def in_precision(self, values: ArrayLike) -> Floats:
        """All that enters a pass needs this: one float64 array would make the rest float64."""
        return as_dtype(values, self.settings.dtype)

    def raw_layers(self, parameters: Floats) -> tuple[list[Floats], list[Floats]]:
        """The weights and biases of the same network for unstandardised inputs and targets."""
        weights, biases = self.network.unpack(parameters)
        weights[0], biases[0] = self.scaler.to_raw(weights[0], biases[0])
        if self.target_scaler:
            weights[-1], biases[-1] = self.target_scaler.to_raw_output(weights[-1], biases[-1])
        return weights, biases

    def batch(self, epoch: int, cursor: int) -> Sample:
        """The points of the update that follows `cursor` earlier points of this epoch."""
        if self.batch_size == self.size:
            return self.training
        part: slice | Ints = slice(cursor, cursor + self.batch_size)
        if self.dataset.picture and cursor + self.batch_size > self.size:
            # Filled up from the epoch's first pictures. After one drawing is added, the last batch
            # would else be one picture, whose gradient undoes much of what was learned.
            part = np.arange(cursor, cursor + self.batch_size) % self.size
        if not self.settings.shuffle:
            return self.training.take(part)
        if not self._shuffles_a_copy:
            return self.training.take(self._order_of(epoch)[part])
        known_epoch, sample = self._shuffled
        if known_epoch != epoch:
            sample = self.training.take(self._order_of(epoch))
            self._shuffled = (epoch, sample)
        return sample.take(part)

    def dropout(self, step: int, points: int, first: int = 0) -> Dropout | None:
        """Of the update after `step` others, for so many points from place `first` of its batch."""
        if self.training_pass_scores:
            return None
        settings = self.settings
        places = range(first, first + points)
        return draw(settings.dropout, settings.hidden, settings.seed, step, places)

    def _order_of(self, epoch: int) -> Ints:
        known_epoch, order = self._order
        if known_epoch != epoch:
            order = epoch_order(self.settings.seed, epoch, self.size)
            self._order = (epoch, order)
        return order

    def _sample(self, members: Bools, inputs: Floats) -> Sample:
        rows = np.flatnonzero(members)
        labels = self.dataset.labels[rows]
        return Sample(rows, inputs, self.targets_for(labels), labels)


def conflict_with_data(settings: Settings, dataset: Dataset) -> str | None:
    """Why these settings cannot train on this data, if they cannot."""
    if conflict := settings.conflict(len(dataset.classes)):
        return conflict
    if dataset.picture and (settings.features != PLAIN or settings.columns_off):
        return _("The inputs are all the pixels of a picture, so they cannot be chosen.")
    return conflict_with_targets(settings, dataset)


def conflict_with_targets(settings: Settings, dataset: Dataset) -> str | None:
    """Why the loss cannot measure a regression's targets, if it cannot."""
    loss = LOSSES[settings.loss_for(len(dataset.classes))]
    if not (dataset.regression and loss.needs_probability):
        return None
    outside = dataset.labels[(dataset.labels < 0) | (dataset.labels > 1)]
    if not len(outside):
        return None
    message = _("{loss} needs targets from 0 to 1, but one is {value}. Choose squared error.")
    return message.format(loss=_(loss.label), value=float(outside[0]))


def _check_parameters(network: Network) -> None:
    if network.size > MAX_PARAMETERS and max(network.sizes[1:]) > NARROW:
        message = _(
            "This network would have {count:,} weights and biases; at most {limit:,} are "
            "possible. Use fewer neurons or fewer layers."
        )
        raise UserError(message.format(count=network.size, limit=MAX_PARAMETERS))


def _output_numbers(dataset: Dataset, outputs: int) -> tuple[int, ...] | None:
    """Where the classes are numbers, class 0's output is z₀."""
    names = dataset.class_names
    if len(names) != outputs or not all(name.isascii() and name.isdecimal() for name in names):
        return None
    numbers = tuple(map(int, names))
    if len(set(numbers)) < outputs or max(numbers) > _LARGEST_OUTPUT_NUMBER:
        return None
    return numbers


def _balancing(labels: Ints, classes: int) -> tuple[float, ...]:
    """n / (classes × the class's points), which gives each class the same total weight."""
    counts = np.bincount(labels, minlength=max(2, classes)).tolist()
    present = sum(map(bool, counts))
    return tuple(len(labels) / (present * count) if count else 1.0 for count in counts)


def same_loss_scale(problems: Iterable[Problem]) -> bool:
    """Whether their losses can be ranked. Targets of −1 and 1, as for tanh, double the errors."""
    return len({(problem.loss, _target_scale(problem)) for problem in problems}) <= 1


def _target_scale(problem: Problem) -> tuple[float, ...] | float:
    if problem.target_scaler:
        return tuple(problem.target_scaler.std)
    return problem.network.output.low


def epoch_order(seed: int, epoch: int, points: int) -> Ints:
    """It depends on nothing else, so any step can be recomputed."""
    return np.random.default_rng([seed, Stream.BATCH_ORDER, epoch]).permutation(points)
