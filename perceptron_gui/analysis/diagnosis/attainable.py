"""What the points allow: the score of the best of a few quick models, by leave-one-out."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.dataset import MIN_POINTS_TO_SPLIT, Dataset
from perceptron_gui.core.features import Scaler
from perceptron_gui.core.tasks import r2_score

_MOST_POINTS = 500  # the work grows with the cube of this
_MOST_VALIDATED = 2_000
_LOPSIDED, _FEWEST_LOPSIDED = 0.7, 10  # AND's three to one is a truth table, not a sample
_POINTS_PER_STRAY, _MOST_STRAYS = 6, 2
_WIDTHS = (0.3, 2, 10)  # γ of exp(−γ·distance²), times the number of columns
_RIDGES = (1, 0.1)
_WORTH_A_BEND = 0.01  # what a more flexible model has to gain, since the best of many is lucky

_Guesses = Iterator[tuple[Floats, Floats]]  # for each training point left out; for the others


class Attainable(NamedTuple):
    """Scores are accuracies, balanced accuracies or R²."""

    training: float
    validation: float  # NaN without validation points
    balanced: bool  # one class has most of the points, so every class counts the same
    chance: float  # the score of ignoring the inputs
    table: bool  # the points are too few to be a sample, so all are there to be learned
    strays: float = 0.0  # the share of a table's points that may lie outside its pattern


def score_of(predicted: NDArray[Any], labels: NDArray[Any], balanced: bool) -> float:
    if not len(labels):
        return np.nan
    if labels.ndim > 1:
        return float(r2_score(predicted, labels))
    if not balanced:
        return float(np.mean(predicted == labels))
    counts, found = np.bincount(labels), np.bincount(labels, predicted == labels)
    return float(np.mean(found[counts > 0] / counts[counts > 0]))


@lru_cache(maxsize=4)
@np.errstate(all="ignore")
def attainable(dataset: Dataset) -> Attainable:
    """`dataset` is split. All of its columns count, whichever the network is given."""
    rows: Ints = np.flatnonzero(~dataset.validating)
    held: Ints = np.flatnonzero(dataset.validating)
    balanced, chance = False, 0.0
    if not dataset.regression:
        counts = np.bincount(dataset.labels[rows])
        balanced = len(rows) >= _FEWEST_LOPSIDED and counts.max() >= _LOPSIDED * len(rows)
        chance = 1 / np.count_nonzero(counts) if balanced else counts.max() / len(rows)
    rows, held = _some(rows, _MOST_POINTS), _some(held, _MOST_VALIDATED)
    scaler = Scaler.fit(dataset.points[rows], standardize=True)
    x, others = scaler.apply(dataset.points[rows]), scaler.apply(dataset.points[held])
    labels = dataset.labels[rows]
    y = labels if dataset.regression else np.eye(labels.max() + 1)[labels]

    def score(guesses: Floats, true: NDArray[Any]) -> float:
        if dataset.regression:
            return score_of(guesses, true, balanced)
        shares = np.where(y.any(axis=0), y.mean(axis=0), np.inf) if balanced else 1
        return score_of((guesses / shares).argmax(axis=1), true, balanced)

    best, validated = chance, np.nan
    for left_out, guesses in _models(x, y, others) if len(rows) > 3 else ():
        if (found := score(left_out, labels)) > best + _WORTH_A_BEND:
            best, validated = found, score(guesses, dataset.labels[held])
    if dataset.regression or len(rows) >= MIN_POINTS_TO_SPLIT or len(held):
        return Attainable(best, validated, balanced, chance, table=False)
    # Only points in the same place can contradict each other.
    possible = score((x[:, None] == x).all(axis=2) @ y, labels)
    strays = min(possible - best, min(len(rows) // _POINTS_PER_STRAY, _MOST_STRAYS) / len(rows))
    return Attainable(possible, np.nan, balanced, chance, table=True, strays=strays)


def _some(rows: Ints, limit: int) -> Ints:
    return rows if len(rows) <= limit else np.random.default_rng(0).choice(rows, limit, False)


def _models(x: Floats, y: Floats, others: Floats) -> _Guesses:
    """The simplest first: a line, a parabola, curves of ever finer detail, nearest neighbours."""
    both, count = np.vstack([x, others]), len(x)
    products = both @ x.T
    distances = np.square(both).sum(axis=1)[:, None] + np.square(x).sum(axis=1) - 2 * products
    yield from _kernel_ridge(products + 1, y, _RIDGES[-1:])
    yield from _kernel_ridge(np.square(products / x.shape[1] + 1), y, _RIDGES[:1])
    for width in _WIDTHS:
        yield from _kernel_ridge(np.exp(-width / x.shape[1] * distances), y, _RIDGES)
    np.fill_diagonal(distances, np.inf)
    votes = y[np.argpartition(distances, 2, axis=1)[:, :3]].mean(axis=1)
    yield votes[:count], votes[count:]


def _kernel_ridge(kernel: Floats, y: Floats, ridges: tuple[float, ...]) -> _Guesses:
    """Leaving a point out needs no new fit: its error is its coefficient over the diagonal."""
    count, mean = len(y), y.mean(axis=0)
    for ridge in ridges:
        inverse = np.linalg.inv(kernel[:count] + ridge * np.eye(count))
        coefficients = inverse @ (y - mean)
        yield y - coefficients / np.diag(inverse)[:, None], mean + kernel[count:] @ coefficients
