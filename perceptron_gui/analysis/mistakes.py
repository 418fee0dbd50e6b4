"""Which pictures a network gets wrong, and how badly."""

import numpy as np

from perceptron_gui.core.arrays import Floats, Ints


@np.errstate(all="ignore")
def margins(z: Floats, labels: Ints, threshold: float) -> Floats:
    """How far the true class's z is ahead of the best other. It is negative for a mistake."""
    if z.shape[1] == 1:
        z = np.column_stack([np.full(len(z), threshold), z])
    is_true = np.arange(z.shape[1]) == labels[:, None]
    lead: Floats = z[is_true] - np.where(is_true, -np.inf, z).max(axis=1)
    return lead


def worst_first(rows: Ints, z: Floats, labels: Ints, threshold: float) -> Ints:
    """`z` and `labels` are those of all points."""
    return rows[np.argsort(margins(z[rows], labels[rows], threshold), kind="stable")]
