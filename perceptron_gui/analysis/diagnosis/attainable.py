"""What the points allow: the score of the best of a few quick models, by leave-one-out."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.dataset import MIN_POINTS_TO_SPLIT, Dataset
from perceptron_gui.core.features import Scaler
from perceptron_gui.core.inputs import pixel_scaler
from perceptron_gui.core.tasks import r2_score
from perceptron_gui.i18n import N_

FEWEST_TO_COMPARE = 4  # training points, for other models to be tried
_MOST_POINTS = 500  # the work grows with the cube of this
_MOST_VALIDATED = 2_000
_LOPSIDED = 7 / 3  # the points of the largest class, over those of the smallest
_FEWEST_LOPSIDED = 10  # AND's three to one is a truth table, not a sample
_POINTS_PER_STRAY = 6
_MOST_STRAYS = 2
_WIDTHS = (0.3, 2, 10)  # γ of exp(−γ·distance²), times the number of columns
_RIDGES = (1, 0.1)
_WORTH_A_BEND = 0.01  # what a more flexible model has to gain, since the best of many is lucky


class Attainable(NamedTuple):
    """Scores are accuracies, balanced accuracies or R²."""

    training: float  # with each point left out of the fit in turn
    validation: float  # NaN without validation points
    balanced: bool  # a class is rare, so every class counts the same
    model: str | None = None  # that gets these scores; None for ignoring the inputs, or a table
    training_points: int = 0  # on which they were measured
    validation_points: int = 0
    table: bool = False  # the points are too few to be a sample, so all are there to be learned
    strays: float = 0.0  # the share of a table's points that may lie outside its pattern
    unit: float = 1.0  # in which a lag behind these scores is counted


class _Guesses(NamedTuple):
    model: str
    left_out: Floats  # for each training point, from the others
    others: Floats


def score_of(predicted: NDArray[Any], labels: NDArray[Any], balanced: bool) -> float:
    if not len(labels):
        return np.nan
    if labels.ndim > 1:
        return float(r2_score(predicted, labels))
    if not balanced:
        return float(np.mean(predicted == labels))
    counts = np.bincount(labels)
    found = np.bincount(labels, predicted == labels)
    return float(np.mean(found[counts > 0] / counts[counts > 0]))


def chance_on(labels: NDArray[Any], balanced: bool) -> float:
    """The best score of giving every point the same answer."""
    if labels.ndim > 1:
        return 0.0
    return score_of(np.full(len(labels), np.bincount(labels).argmax()), labels, balanced)


def _lopsided(labels: NDArray[Any]) -> bool:
    if labels.ndim > 1 or len(labels) < _FEWEST_LOPSIDED:
        return False
    counts = np.unique(labels, return_counts=True)[1]
    return bool(counts.max() / counts.min() >= _LOPSIDED)


@lru_cache(maxsize=4)
@np.errstate(all="ignore")
def attainable(dataset: Dataset) -> Attainable:
    """`dataset` is split. All of its columns count, whichever the network is given."""
    balanced = _lopsided(dataset.labels[dataset.training])
    rows = _some(np.flatnonzero(dataset.training), _MOST_POINTS)
    held = _some(np.flatnonzero(dataset.validating), _MOST_VALIDATED)
    scaler = Scaler.fit(dataset.points[rows], standardize=True)
    if dataset.picture:
        scaler = pixel_scaler(dataset.pixels.only(rows), standardize=True)
    x, others = scaler.apply(dataset.points[rows]), scaler.apply(dataset.points[held])
    labels = dataset.labels[rows]
    y = labels if dataset.regression else np.eye(labels.max() + 1)[labels]

    def score(guesses: Floats, true: NDArray[Any]) -> float:
        if dataset.regression:
            return score_of(guesses, true, balanced)
        shares = np.where(y.any(axis=0), y.mean(axis=0), np.inf) if balanced else 1
        return score_of((guesses / shares).argmax(axis=1), true, balanced)

    best = Attainable(chance_on(dataset.labels[dataset.training], balanced), np.nan, balanced)
    models = _models(x, y, others) if len(rows) >= FEWEST_TO_COMPARE else ()
    for guesses in models:
        found = score(guesses.left_out, labels)
        if found > best.training + _WORTH_A_BEND:
            validated = score(guesses.others, dataset.labels[held])
            best = Attainable(found, validated, balanced, guesses.model, len(rows), len(held))
    if dataset.regression or len(rows) >= MIN_POINTS_TO_SPLIT or len(held):
        return best
    # Only points in the same place can contradict each other.
    possible = score((x[:, None] == x).all(axis=2) @ y, labels)
    most_strays = min(len(rows) // _POINTS_PER_STRAY, _MOST_STRAYS) / len(rows)
    strays = min(possible - best.training, most_strays)
    return Attainable(possible, np.nan, balanced, table=True, strays=strays)


def _some(rows: Ints, limit: int) -> Ints:
    if len(rows) <= limit:
        return rows
    return np.random.default_rng(0).choice(rows, limit, replace=False)


def _models(x: Floats, y: Floats, others: Floats) -> Iterator[_Guesses]:
    """The simplest first: a line, polynomials, curves of ever finer detail, nearest neighbours."""
    both = np.vstack([x, others])
    count = len(x)
    columns = x.shape[1]
    products = both @ x.T
    distances = np.square(both).sum(axis=1)[:, None] + np.square(x).sum(axis=1) - 2 * products
    yield _kernel_ridge(N_("a linear model"), products + 1, y, ridge=0.1)
    yield _kernel_ridge(N_("a polynomial of degree 2"), (products / columns + 1) ** 2, y, ridge=1)
    yield _kernel_ridge(N_("a polynomial of degree 3"), (products / columns + 1) ** 3, y, ridge=0.1)
    for width in _WIDTHS:
        kernel = np.exp(-width / columns * distances)
        for ridge in _RIDGES:
            yield _kernel_ridge(N_("kernel ridge regression"), kernel, y, ridge)
    np.fill_diagonal(distances, np.inf)
    votes = y[np.argpartition(distances, 2, axis=1)[:, :3]].mean(axis=1)
    yield _Guesses(N_("the method of 3 nearest neighbours"), votes[:count], votes[count:])


def _kernel_ridge(model: str, kernel: Floats, y: Floats, ridge: float) -> _Guesses:
    """Leaving a point out needs no new fit: its error is its coefficient over the diagonal."""
    count = len(y)
    mean = y.mean(axis=0)
    inverse = np.linalg.inv(kernel[:count] + ridge * np.eye(count))
    coefficients = inverse @ (y - mean)
    left_out = y - coefficients / np.diag(inverse)[:, None]
    return _Guesses(model, left_out, mean + kernel[count:] @ coefficients)
