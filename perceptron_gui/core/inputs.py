"""The network's inputs for each set of points: chosen, standardised and in the run's precision."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.features import CONSTANT, Scaler, expand, usable
from perceptron_gui.core.pixel_rows import PixelRows
from perceptron_gui.core.precision import as_dtype

_READY_PIXELS = 4_000_000


class InputChoice(NamedTuple):
    """All that the inputs depend on, before standardising."""

    dataset: Dataset
    columns: tuple[int, ...]
    features: tuple[str, ...]

    def of(self, points: Floats) -> Floats:
        """The inputs for points that have all of the data's columns."""
        if len(self.columns) < points.shape[1]:
            points = points.take(self.columns, axis=1)
        return expand(points, self.features)


def stay_bytes(pixels: int) -> bool:
    """Whether so many pixels stay bytes, and become numbers only a chunk at a time."""
    return pixels > _READY_PIXELS


def pixel_scaler(rows: PixelRows, standardize: bool) -> Scaler:
    """Pixels share one scale, or one that rarely has ink would be blown up."""
    mean, std = rows.spread() if standardize else (0.0, 1.0)
    return Scaler(np.full(rows.shape[1], mean), np.full(rows.shape[1], std or 1.0))


# The scaler and the inputs are cached, so problems that differ only in how they train share them.
@lru_cache(maxsize=2)
def fitted_scaler(choice: InputChoice, standardize: bool) -> Scaler:
    """Fitted to the training points."""
    dataset, columns, features = choice
    if dataset.picture:
        return pixel_scaler(dataset.pixels.only(dataset.training), standardize)
    scaler = Scaler.fit(choice.of(dataset.points[dataset.training]), standardize)
    if CONSTANT in features:  # centring would turn the constant 1 into 0
        scaler.mean[usable(features, len(columns)).index(CONSTANT)] = 0.0
    return scaler


def scaled_inputs(choice: InputChoice, scaler: Scaler, dtype: str) -> list[Floats]:
    """Those of the training, the validation and the test points."""
    # Arrays cannot be the keys of a cache.
    return _scaled_inputs(choice, tuple(scaler.mean.tolist()), tuple(scaler.std.tolist()), dtype)


@lru_cache(maxsize=2)
def _scaled_inputs(
    choice: InputChoice, mean: tuple[float, ...], std: tuple[float, ...], dtype: str
) -> list[Floats]:
    dataset = choice.dataset
    if dataset.picture:
        scaled = replace(dataset.pixels, centre=mean[0], scale=std[0], dtype=np.dtype(dtype))
        if stay_bytes(scaled.size):
            return [cast(Floats, scaled.only(members)) for members in dataset.sets]
        return [scaled[members] for members in dataset.sets]
    parts = [choice.of(dataset.points[members]) for members in dataset.sets]
    for part in parts:  # each is a copy already
        part -= mean
        part /= std
    return [as_dtype(part, dtype) for part in parts]
