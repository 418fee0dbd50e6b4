"""Settings and data, prepared for training: the network, its inputs and its targets."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_gui.core.activations import ACTIVATIONS
from perceptron_gui.core.arrays import Bools, Floats, Ints
from perceptron_gui.core.conversion import default_columns
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.dropout import Dropout, draw
from perceptron_gui.core.features import CONSTANT, PLAIN, Scaler, expand, feature_names, usable
from perceptron_gui.core.losses import LOSSES, MISTAKE_OR_ZERO, weighted
from perceptron_gui.core.network import Network
from perceptron_gui.core.optimizers import OPTIMIZERS
from perceptron_gui.core.pixel_rows import PixelRows
from perceptron_gui.core.precision import PRECISIONS, as_dtype
from perceptron_gui.core.settings import MAX_PARAMETERS, Settings
from perceptron_gui.core.tasks import STEP_TIE, TIE, Classification, Regression, Task
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

NARROW = 64  # neurons. Saved networks of such layers may have any number of parameters.
# Pictures with more pixels than this stay bytes, and become numbers a chunk at a time.
_READY_PIXELS = 4_000_000
_CHUNK_PIXELS = 100_000  # small enough for the processor's cache
_FEW_VALUES = 100_000  # so few inputs are shuffled as a whole, which is quicker than by index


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
            many = len(rows) * inputs.shape[1] > _READY_PIXELS
            inputs = inputs.only(which) if many else inputs[which]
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
        classes = len(dataset.classes)
        if conflict := settings.conflict(classes) or conflict_with_targets(settings, dataset):
            raise UserError(conflict)
        if dataset.picture and (settings.features != PLAIN or settings.columns_off):
            raise UserError(
                _("The inputs are all the pixels of a picture, so they cannot be chosen.")
            )
        self.settings = settings
        self.precision = PRECISIONS[settings.dtype]
        self.dataset = dataset = dataset.split(settings.validation, settings.seed)
        self.columns = dataset.columns_on(settings.columns_off)  # the first two are x₁ and x₂
        self.input_names = feature_names(
            settings.features, [dataset.columns[k] for k in self.columns]
        )
        rows = [np.flatnonzero(members) for members in _sets(dataset)]
        chosen = _Chosen(dataset, self.columns, settings.features)
        self.scaler = scaler or _fitted(chosen, settings.standardize)
        name = settings.output_for(classes)
        output = ACTIVATIONS[name]
        self.task: Task
        self.target_scaler = None
        if dataset.regression:
            # Any other output has a range of its own, which standardised targets would leave.
            self.target_scaler = target_scaler or Scaler.fit(
                dataset.labels[rows[0]], settings.standardize and output.linear
            )
            self.task = Regression(output, self.target_scaler)
        else:
            step_tie = STEP_TIE * self.precision.negligible * min(1.0, settings.lr)
            tie = step_tie if output.jumps else TIE
            self.task = Classification(classes, output, tie)
        self.network = Network(
            (len(self.input_names), *settings.hidden, self.task.outputs),
            (*settings.hidden_activations, name),
            settings.bias,
            _output_numbers(dataset, self.task.outputs),
        )
        _check_parameters(self.network)
        self.values_per_point = self.network.neurons  # that a forward pass has to make
        if _stays_bytes(dataset):
            self.values_per_point += len(self.columns)
            self.network.chunk = min(self.network.chunk, _CHUNK_PIXELS // len(self.columns) + 1)
        self.optimizer, self.rule = OPTIMIZERS[settings.optimizer], settings.rule
        self.loss_name = settings.loss_for(classes)
        self.loss = self.rule.loss or LOSSES[self.loss_name].on(output)
        if dataset.regression and self.loss.for_fractions:
            self.loss = self.loss.for_fractions
        if settings.zero_is_mistake and not self.rule.descends:
            self.loss = MISTAKE_OR_ZERO
        if settings.class_weight:
            self.loss = weighted(self.loss, _balancing(dataset.labels[rows[0]], classes))
        inputs = _inputs(chosen, settings.dtype, *(tuple(part.tolist()) for part in self.scaler))
        self.training, self.validation, self.test = map(self._sample, rows, inputs)
        self.obstacle = dataset.obstacle() is not None
        self.size = len(self.training.rows)
        self.batch_size = settings.batch_size_for(self.size)
        self.steps_per_epoch = -(-self.size // self.batch_size)
        # Whether an update's forward pass is also the one that a score or a prediction would make.
        self.training_pass_scores = not settings.drops_neurons
        self.noisy_updates = self.steps_per_epoch > 1 or settings.drops_neurons
        self._shuffled = (-1, self.training)  # an epoch, and its points in order
        self._few = self.training.inputs.size <= _FEW_VALUES
        self._order: tuple[int, Ints] = (-1, rows[0])  # an epoch, and the order of its points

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
        return _Chosen(self.dataset, self.columns, self.settings.features).of(points)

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
        if not self._few:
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
        settings, places = self.settings, range(first, first + points)
        return draw(settings.dropout, settings.hidden, settings.seed, step, places)

    def _order_of(self, epoch: int) -> Ints:
        known_epoch, order = self._order
        if known_epoch != epoch:
            order = epoch_order(self.settings.seed, epoch, self.size)
            self._order = (epoch, order)
        return order

    def _sample(self, rows: Ints, inputs: Floats) -> Sample:
        labels = self.dataset.labels[rows]
        return Sample(rows, inputs, self.targets_for(labels), labels)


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


def _stays_bytes(dataset: Dataset) -> bool:
    return dataset.picture is not None and dataset.points.size > _READY_PIXELS


def _sets(dataset: Dataset) -> tuple[Bools, Bools, Bools]:
    return dataset.training, dataset.validating, dataset.testing


def _output_numbers(dataset: Dataset, outputs: int) -> tuple[int, ...] | None:
    """Where the classes are numbers, class 0's output is z₀."""
    names = dataset.class_names
    if len(names) == outputs and all(name.isascii() and name.isdecimal() for name in names):
        numbers = tuple(map(int, names))
        return numbers if len(set(numbers)) == outputs and max(numbers) < 100 else None
    return None


def _balancing(labels: Ints, classes: int) -> tuple[float, ...]:
    """n / (classes × the class's points), which gives each class the same total weight."""
    counts = np.bincount(labels, minlength=max(2, classes)).tolist()
    present = sum(map(bool, counts))
    return tuple(len(labels) / (present * count) if count else 1.0 for count in counts)


def pixel_scaler(rows: PixelRows, standardize: bool) -> Scaler:
    """Pixels share one scale, or one that rarely has ink would be blown up."""
    mean, std = rows.spread() if standardize else (0.0, 1.0)
    return Scaler(np.full(rows.shape[1], mean), np.full(rows.shape[1], std or 1.0))


class _Chosen(NamedTuple):
    """All that the inputs depend on, before standardising."""

    dataset: Dataset
    columns: tuple[int, ...]
    features: tuple[str, ...]

    def of(self, points: Floats) -> Floats:
        if len(self.columns) < points.shape[1]:
            points = points.take(self.columns, axis=1)
        return expand(points, self.features)


# These two are cached, so that problems that differ only in how they train share their inputs.
@lru_cache(maxsize=2)
def _fitted(chosen: _Chosen, standardize: bool) -> Scaler:
    dataset, columns, features = chosen
    if dataset.picture:
        return pixel_scaler(dataset.pixels.only(dataset.training), standardize)
    scaler = Scaler.fit(chosen.of(dataset.points[dataset.training]), standardize)
    if CONSTANT in features:  # centring would turn the constant 1 into 0
        scaler.mean[usable(features, len(columns)).index(CONSTANT)] = 0.0
    return scaler


@lru_cache(maxsize=2)
def _inputs(
    chosen: _Chosen, dtype: str, mean: tuple[float, ...], std: tuple[float, ...]
) -> list[Floats]:
    """Those of each of the three sets."""
    dataset = chosen.dataset
    if dataset.picture:
        scaled = replace(dataset.pixels, centre=mean[0], scale=std[0], dtype=np.dtype(dtype))
        if _stays_bytes(dataset):
            return [cast(Floats, scaled.only(members)) for members in _sets(dataset)]
        return [scaled[members] for members in _sets(dataset)]
    parts = [chosen.of(dataset.points[members]) for members in _sets(dataset)]
    for part in parts:  # each is a copy already
        part -= mean
        part /= std
    return [as_dtype(part, dtype) for part in parts]


def same_loss_scale(problems: Iterable[Problem]) -> bool:
    """Whether their losses can be ranked. Targets of −1 and 1, as for tanh, double the errors."""
    scales = {
        (p.loss, tuple(p.target_scaler.std) if p.target_scaler else p.network.output.low)
        for p in problems
    }
    return len(scales) <= 1


def epoch_order(seed: int, epoch: int, points: int) -> Ints:
    """It depends on nothing else, so any step can be recomputed."""
    return np.random.default_rng([seed, 3, epoch]).permutation(points)
