"""The settings whose defaults depend on the data."""

from typing import Any

from perceptron_gui.core.dataset import Dataset

# Full batches of pictures are slow, and a little L2 makes the weights look like strokes.
_FOR_PICTURES = {
    "standardize": False,
    "optimizer": "momentum",
    "batch_size": 200,
    "l2": 0.0005,
}
_PICTURE_RATES = {"sgd": 0.5, "momentum": 0.2, "rmsprop": 0.002, "adam": 0.005}


def defaults_for(dataset: Dataset) -> dict[str, Any]:
    """Those that differ from the declared ones, but for the learning rate."""
    return dict(_FOR_PICTURES) if dataset.picture else {}


def rate_for_pictures(optimizer: str) -> float | None:
    """None where the method's usual learning rate suits pictures too."""
    return _PICTURE_RATES.get(optimizer)
