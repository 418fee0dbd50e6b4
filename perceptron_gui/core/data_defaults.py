"""The settings whose defaults depend on the data."""

from collections.abc import Mapping
from typing import Any

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.optimizers import OPTIMIZERS
from perceptron_gui.core.settings import Settings
from perceptron_gui.formatting import rounded

# Full batches of pictures are slow, and a little L2 makes the weights look like strokes.
_FOR_PICTURES = {
    "standardize": False,
    "optimizer": "momentum",
    "batch_size": 200,
    "l2": 0.0005,
    "dtype": "float32",
}
_PICTURE_RATES = {"sgd": 0.5, "momentum": 0.2, "nesterov": 0.2, "rmsprop": 0.002, "adam": 0.005}
_STEADY_BATCH = 100  # a smaller one has a noisier gradient, and needs shorter steps
_MANY_PICTURES = 2_000  # an epoch of so many has several updates, so fewer epochs are enough
_EPOCHS_FOR_MANY = 20


def defaults_for(dataset: Dataset) -> dict[str, Any]:
    """The defaults that this data changes. The learning rate is left to `usual_rate`."""
    return dict(_FOR_PICTURES) if dataset.picture else {}


def rate_for_pictures(optimizer: str, batch_size: int | None = None) -> float | None:
    """None where the method's usual learning rate suits pictures too."""
    rate = _PICTURE_RATES.get(optimizer)
    if not (rate and batch_size) or batch_size >= _STEADY_BATCH or OPTIMIZERS[optimizer].adaptive:
        return rate
    return rounded(rate * batch_size / _STEADY_BATCH, digits=1)


def usual_rate(optimizer: str, dataset: Dataset, batch_size: int | None = None) -> float:
    for_pictures = rate_for_pictures(optimizer, batch_size) if dataset.picture else None
    return for_pictures or OPTIMIZERS[optimizer].usual_rate


def defaults_beside(given: Mapping[str, Any], dataset: Dataset) -> dict[str, Any]:
    """For a command or a program: the data's own defaults for the settings that were not given."""
    if not dataset.picture:
        return {}
    defaults = defaults_for(dataset)
    asked = Settings.of(**{**defaults, **given})
    if asked.rule.batch_size:
        del defaults["batch_size"]
    if rate := rate_for_pictures(asked.optimizer, asked.batch_size):
        defaults["lr"] = rate
    if len(dataset) >= _MANY_PICTURES:
        defaults["epochs"] = _EPOCHS_FOR_MANY
    taken = given.keys() | asked.rule.requires.keys()
    return {name: value for name, value in defaults.items() if name not in taken}
