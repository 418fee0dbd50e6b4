"""Faster ways to write plain maths. Each gives the same result, to within round-off."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from perceptron_gui.core.arrays import Bools, Floats, np

LONG_ARRAY = 4096  # values


def tanh(z: Floats) -> Floats:
    """(e²ᶻ − 1) / (e²ᶻ + 1). Spelled out for long float64 arrays, where np.tanh is slower."""
    if z.size < LONG_ARRAY or z.itemsize < 8:
        return np.tanh(z)
    a: Floats = np.minimum(z + z, 40.0)  # beyond this the result is 1 to the last digit
    np.expm1(a, out=a)
    a /= a + 2.0
    return a


def matrix_product(stack_axes: int) -> Callable[[Floats, Floats], Floats]:
    """The function for `@`. Without a stack axis, `dot` is the same and has half the overhead."""
    return np.matmul if stack_axes else np.ndarray.dot


def count(flags: Bools) -> Any:
    """`flags.sum(axis=-1)`. Without a stack axis, counting needs no conversion to integers."""
    return flags.sum(axis=-1) if flags.ndim > 1 else np.count_nonzero(flags)


def sum_over_outputs(values: Floats) -> Floats:
    """`values.sum(axis=-1)`, which is slow along a short axis."""
    return values[..., 0] if values.shape[-1] == 1 else values @ np.ones(values.shape[-1])


@lru_cache(maxsize=8)
def ones(points: int) -> Floats:
    """A row of ones. `ones @ x` sums over the points much faster than sum() on narrow arrays."""
    return np.ones((1, points))
