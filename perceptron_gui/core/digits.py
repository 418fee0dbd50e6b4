"""The built-in handwritten digits. resources/datasets/README.md has their sources."""

from functools import cache
from importlib.resources import files

import numpy as np

from perceptron_gui.core.pictures import Pixels
from perceptron_gui.core.pixel_rows import PixelRows

SHAPE = (20, 20)


@cache
def load_digits() -> tuple[Pixels, Pixels]:
    """Pictures (n, 20, 20) and labels (n,), in a fixed shuffled order. Both are read-only."""
    path = files("perceptron_gui.resources") / "datasets" / "digits.npz"
    with path.open("rb") as file, np.load(file) as arrays:
        pictures = arrays["pictures"]
        labels = arrays["labels"]
    pictures.flags.writeable = False
    labels.flags.writeable = False
    return pictures, labels


@cache
def digit_rows() -> PixelRows:
    """Every dataset of digits shares these, so a file needs only their numbers."""
    pictures = load_digits()[0]
    return PixelRows.of(pictures.reshape(len(pictures), -1))
