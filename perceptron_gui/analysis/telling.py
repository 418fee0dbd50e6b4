"""Which inputs say most about the label."""

from functools import lru_cache

import numpy as np

from perceptron_gui.analysis.least_squares import linear_fit
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.magnitudes import standard_deviation

_MAX_ROWS = 2_000
_FEW_VALUES = 7
_ROUND_OFF = 1e-9
_BEYOND_CHANCE = 10  # points of each class, or more than there are columns
_MAX_SUMMED = 100


def explained(inputs: Floats, answers: Floats) -> Floats:
    """For each input, the share of the answers' variance that a line through it explains."""
    x, y = _standardised(inputs), _standardised(answers)
    shares: Floats = ((x.T @ y) ** 2).mean(axis=1)
    return shares


def telling_pair(dataset: Dataset) -> tuple[int, ...]:
    """The two inputs to plot, in their own order; or the only one.

    The second is the one that adds most to the first. Inputs of few values come last, since
    their points hide each other.
    """
    count = len(dataset.columns)
    rows = np.flatnonzero(~dataset.testing)
    if count <= 2 or not len(rows):
        return tuple(range(min(count, 2)))
    rows = rows[:: _odd_stride(len(rows))]
    x = _standardised(dataset.points[rows])
    answers = dataset.labels[rows]
    if not dataset.regression:
        answers = np.eye(len(dataset.classes))[answers]
    variety = 1 + np.count_nonzero(np.diff(np.sort(x, axis=0), axis=0), axis=0)
    coarse = np.digitize(-variety, (-_FEW_VALUES, -2, -1))
    first = int(np.argmax(explained(x, answers) - coarse))
    rest = x - np.outer(x[:, first], x[:, first] @ x)
    merit = explained(rest * (np.abs(rest).max(axis=0) > _ROUND_OFF), answers) - coarse
    merit[first] = -np.inf
    return tuple(sorted((first, int(np.argmax(merit)))))


def giveaway(dataset: Dataset) -> str | None:
    """The one input among many in which each class has a range of its own, if just one has.

    The label may have been made from it, as "up" and "down" are from the day's change.
    """
    counts = dataset.class_counts
    if len(dataset.source_names) <= 2 or len(counts) < 2 or min(counts) < _BEYOND_CHANCE:
        return None
    members = (dataset.points[dataset.labels == k] for k in range(len(counts)))
    ranges = [(points.min(axis=0), points.max(axis=0)) for points in members]
    lows, highs = np.sort(ranges, axis=0).swapaxes(0, 1)
    apart = np.flatnonzero((highs[:-1] < lows[1:]).all(axis=0))
    names = {(dataset.sources or dataset.columns)[k] for k in apart}
    return names.pop() if len(names) == 1 else None


@lru_cache(maxsize=4)
def exact_sum(dataset: Dataset) -> dict[str, float] | None:
    """Two inputs or more, with their factors, if they add up to the one target of a regression.

    It holds in every training point. The target may have been worked out from them.
    """
    columns = len(dataset.columns)
    if len(dataset.target_names) != 1 or not 2 <= columns <= _MAX_SUMMED:
        return None
    x, y = dataset.points[dataset.training], dataset.labels[dataset.training]
    if len(x) < columns + _BEYOND_CHANCE:
        return None
    rows = slice(None, None, _odd_stride(len(x)))
    if not (fit := linear_fit(x[rows], y[rows], bias=False)):
        return None
    factors = fit[0][:, 0]
    negligible = _ROUND_OFF * np.ptp(y)
    if np.abs(x @ factors - y[:, 0]).max() >= negligible:
        return None
    used = np.flatnonzero(np.abs(factors) * np.abs(x).max(axis=0) > negligible)
    return {dataset.columns[k]: float(factors[k]) for k in used} if len(used) > 1 else None


def _odd_stride(rows: int) -> int:
    """It leaves about _MAX_ROWS. It is odd, since two classes often take turns."""
    return rows // _MAX_ROWS | 1


def _standardised(columns: Floats) -> Floats:
    """Each with mean 0 and length 1; or all 0, if it is constant."""
    centred = (columns - columns.mean(axis=0)) * (np.ptp(columns, axis=0) > 0)
    lengths = standard_deviation(centred) * np.sqrt(len(centred))
    result: Floats = centred / np.where(lengths > 0, lengths, 1)
    return result
