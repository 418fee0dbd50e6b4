"""The arrays that a notebook starts from, as code."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.features import Scaler
from perceptron_gui.core.problem import Problem
from perceptron_gui.files.script.packed import Packed

_READABLE = 24  # an array of more numbers is packed into one line
_ROUND_OFF = 1e-12


def arrays(problem: Problem, start: Floats) -> dict[str, NDArray[Any]]:
    """By their names in the notebook. The points of a test file stay out of a handout."""
    dataset = problem.dataset
    found: dict[str, NDArray[Any]] = {}
    for name, sample in ("train", problem.training), ("val", problem.validation):
        if not len(sample.rows):
            continue
        if dataset.picture:
            found[f"{name}_points"] = dataset.pictures_at(sample.rows)
        else:
            found[f"{name}_points"] = dataset.points[sample.rows].take(problem.columns, axis=1)
        found[f"{name}_labels"] = sample.labels
    found |= _unusual_scalers(problem)
    for number, (weights, biases) in enumerate(zip(*problem.network.unpack(start), strict=True), 1):
        found[f"W{number}"] = weights
        if problem.network.bias:
            found[f"b{number}"] = biases
    return found


def _unusual_scalers(problem: Problem) -> dict[str, Floats]:
    """Those that the textbook's formula does not give, as where a column is constant."""
    found = {}
    dataset = problem.dataset
    if problem.settings.standardize:
        if dataset.picture:
            if not dataset.pixels.only(dataset.training).spread()[1]:
                found["mean"], found["std"] = (part[:1] for part in problem.scaler)
        elif not _usual(problem.scaler, problem.features_at(dataset.points[dataset.training])):
            found["mean"], found["std"] = problem.scaler
    scaler = problem.target_scaler
    if scaler and problem.standardizes_targets and not _usual(scaler, problem.training.labels):
        found["target_mean"], found["target_std"] = scaler
    return found


@np.errstate(all="ignore")
def _usual(scaler: Scaler, values: Floats) -> bool:
    same_mean = np.abs(values.mean(axis=0) - scaler.mean) <= _ROUND_OFF * scaler.std
    same_std = np.allclose(values.std(axis=0), scaler.std, rtol=_ROUND_OFF, atol=0)
    return bool(same_mean.all()) and same_std


def is_packed(values: NDArray[Any]) -> bool:
    return values.size > _READABLE


def as_code(values: NDArray[Any]) -> str:
    return Packed(values).in_one_line() if is_packed(values) else f"np.array({values.tolist()})"
