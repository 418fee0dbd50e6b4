"""Faster ways to write plain maths. Each gives the same result, to within round-off."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from inspect import unwrap
from typing import Any, TypeVar

import numpy as np

from perceptron_gui.core.arrays import Bools, Floats

F = TypeVar("F", bound=Callable[..., Any])
LONG_ARRAY = 4096  # values
CLEARING_STEPS = 64  # from one `clear_tiny` to the next


def tanh(z: Floats) -> Floats:
    """(e²ᶻ − 1) / (e²ᶻ + 1). Spelled out for long float64 arrays, where np.tanh is slower."""
    if z.size < LONG_ARRAY or z.dtype == np.float32:
        return np.tanh(z)
    a: Floats = z + z
    np.minimum(a, 40.0, out=a)  # beyond this the result is 1 to the last digit
    np.expm1(a, out=a)
    a /= a + 2.0
    return a


@cache
def one(dtype: np.dtype[Any]) -> Floats:
    """1. On a short array, converting Python's 1.0 takes as long as the arithmetic."""
    return np.ones((), dtype)


@cache
def zero(dtype: np.dtype[Any]) -> Floats:
    return np.zeros((), dtype)


def sigmoid(z: Floats) -> Floats:
    """1 / (1 + e⁻ᶻ)."""
    a: Floats = np.reciprocal(one(z.dtype) + np.exp(-z))
    return a


def inside_errstate(function: F) -> F:
    """A function without its `@np.errstate`, for a loop that has entered the same state once."""
    bare: F = unwrap(function)
    return bare


def weights_and_biases(
    parameters: Floats, shape: tuple[int, int], weights: slice, biases: slice
) -> tuple[Floats, Floats]:
    """A layer's W, and its b as a row. Without a stack axis, plain slices are quicker."""
    if parameters.ndim == 1:
        return parameters[weights].reshape(shape), parameters[biases]
    stack = parameters.shape[:-1]
    return parameters[..., weights].reshape(stack + shape), parameters[..., None, biases]


def flat(matrices: list[Floats]) -> Floats:
    """All their values in one row. Without a stack axis, one call does it."""
    if matrices[0].ndim == 2:
        return np.concatenate(matrices, axis=None)
    return np.concatenate([m.reshape(*m.shape[:-2], -1) for m in matrices], axis=-1)


def matrix_product(stack_axes: int) -> Callable[[Floats, Floats], Floats]:
    """The function for `@`. Without a stack axis, `dot` is the same and has half the overhead."""
    return np.matmul if stack_axes else np.ndarray.dot


def count(flags: Bools) -> Any:
    """`flags.sum(axis=-1)`. Without a stack axis, counting needs no conversion to integers."""
    return flags.sum(axis=-1) if flags.ndim > 1 else np.count_nonzero(flags)


def sum_over_outputs(values: Floats) -> Floats:
    """`values.sum(axis=-1)`, which is slow along a short axis."""
    outputs = values.shape[-1]
    return values[..., 0] if outputs == 1 else values @ np.ones(outputs, values.dtype)


def largest_output(values: Floats) -> Floats:
    """`values.max(axis=-1, keepdims=True)`, which is slow along a short axis."""
    largest: Floats = np.maximum.reduce(values.T.copy(), keepdims=True)
    return largest.T


def norms(vectors: Sequence[Floats], parts: Sequence[slice]) -> Floats:
    """√(Σx²) over each part of each vector: (vectors, parts). The parts follow each other."""
    if vectors[0].dtype == np.float32:
        return np.array([[_norm_of_float32(vector[part]) for part in parts] for vector in vectors])
    squares = np.square(vectors)
    found: Floats = np.sqrt(np.add.reduceat(squares, [part.start for part in parts], axis=-1))
    return found


def _norm_of_float32(values: Floats) -> float:
    squares = float(values.dot(values))
    if 1e-30 < squares < math.inf:
        return math.sqrt(squares)
    return float(np.linalg.norm(values.astype(float)))  # the squares vanished or overflowed


@lru_cache(maxsize=8)
def ones(points: int, dtype: np.dtype[Any]) -> Floats:
    """A row of ones. `ones @ x` sums over the points much faster than sum() on narrow arrays."""
    return np.ones((1, points), dtype)


def clear_tiny(arrays: Iterable[Floats], smallest: float) -> None:
    """Set what is under `smallest` to 0, in place.

    Without a gradient, a moment shrinks in each update, and under L2 so does a weight. Below 1e-38
    a float32 is "subnormal", and many processors take a hundred times as long to multiply it.
    """
    if smallest:
        for values in arrays:
            values *= np.abs(values) >= smallest
