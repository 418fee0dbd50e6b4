"""The data of a learning curve: nested training sets, all with the same validation points."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_gui.core.arrays import Ints
from perceptron_gui.core.dataset import MIN_POINTS_TO_SPLIT, Dataset
from perceptron_gui.core.generators import generate, random_recipe
from perceptron_gui.core.settings import MAX_POINTS, Settings
from perceptron_gui.core.streams import Stream
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

_VALIDATION_POINTS = 100  # that built-in data is given, so that luck does not shape the curve


def nested_datasets(
    settings: Settings, dataset: Dataset, sizes: Sequence[int]
) -> tuple[Settings, list[Dataset]]:
    """A dataset for each number of training points, and the settings that keep their split."""
    if not settings.validation:
        settings = settings.changed(validation=Settings.of().validation)
    whole = _large_enough(settings, dataset, max(sizes)).split(settings.validation, settings.seed)
    validating = int(np.count_nonzero(whole.validating))
    if not validating:
        message = _("A learning curve needs validation points, and so at least {count} points.")
        raise UserError(message.format(count=MIN_POINTS_TO_SPLIT))
    order = _training_order(whole, settings.seed)
    fewest = max(1, MIN_POINTS_TO_SPLIT - validating)  # with fewer, nothing would be held out
    if min(sizes) < fewest or max(sizes) > len(order):
        message = _("With this data, the number of training points can be from {low} to {high:,}.")
        raise UserError(message.format(low=fewest, high=len(order)))
    return settings, [whole.without(order[size:]) for size in sizes]


def _training_order(dataset: Dataset, seed: int) -> Ints:
    """The training rows, shuffled so that any first part has each class in its usual share."""
    rows = np.random.default_rng([seed, Stream.TRAINING_SIZES]).permutation(
        np.flatnonzero(dataset.training)
    )
    if dataset.regression:
        return rows
    labels = dataset.labels[rows]
    places = np.empty(len(rows))
    for label in np.unique(labels):
        members = labels == label
        places[members] = np.linspace(0, 1, np.count_nonzero(members), endpoint=False)
    return rows[np.argsort(places, kind="stable")]


def _large_enough(settings: Settings, dataset: Dataset, training: int) -> Dataset:
    """Built-in data with more points, if it needs them and the user has not edited it."""
    recipe = random_recipe(dataset)
    share = settings.validation
    if recipe is None:
        return dataset
    made = generate(recipe, settings.seed)
    if not _is_part_of(dataset, made):
        return dataset
    # Each class rounds its own share.
    needed = max(training / (1 - share), _VALIDATION_POINTS / share) + 2 * len(dataset.classes)
    if len(made) < needed:
        made = generate(recipe.changed(points=min(math.ceil(needed), MAX_POINTS)), settings.seed)
    made = replace(made, classes=dataset.classes)
    if not dataset.test_title:
        return made
    test = dataset.testing
    return made.with_test_points(dataset.points[test], dataset.labels[test], dataset.test_title)


def _is_part_of(dataset: Dataset, made: Dataset) -> bool:
    """Whether it is `made`, or one of the datasets of a learning curve on `made`."""
    own = dataset.without(dataset.testing)
    if own.same_points(made):
        return True
    if own.split_by is None or not own.validating.any():
        return False
    made = made.split(*own.split_by)
    unused = _training_order(made, own.split_by[1])[np.count_nonzero(own.training) :]
    return own.same_points(made.without(unused))
