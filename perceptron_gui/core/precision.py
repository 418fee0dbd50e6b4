"""The kinds of number that a network can compute with, and how far each can be trusted."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from perceptron_gui.core.arrays import Floats


class Precision(NamedTuple):
    negligible: float  # a number that is this share of the others in its sum is round-off
    digits: int  # the significant digits that formulas can show and still add up
    # Smaller weights and moments are set to 0 now and then, before they make the processor slow.
    smallest: float = 0.0


PRECISIONS = {
    "float64": Precision(negligible=1e-13, digits=15),
    "float32": Precision(negligible=1e-6, digits=5, smallest=1e-30),
}


@np.errstate(all="ignore")
def as_dtype(values: ArrayLike, dtype: str) -> Floats:
    """What is too large for it becomes infinite."""
    return np.asarray(values, dtype)
