"""What a pass over the points costs, and which points to take when all would cost too much."""

from functools import lru_cache

import numpy as np

from perceptron_gui.core.arrays import Ints
from perceptron_gui.core.network import Network
from perceptron_gui.core.problem import Sample

_WEIGHTS_PER_ACTIVATION = 64  # a matrix product does about this many in the time of one tanh
_OVERHEAD = 3  # the loss, the counts and the copies around the pass


def work_per_point(network: Network) -> int:
    """In evaluations of an activation, roughly ten nanoseconds each.

    Budgets are counted in these and not in seconds, so a picture is the same on any machine.
    """
    return network.neurons + network.size // _WEIGHTS_PER_ACTIVATION + _OVERHEAD


def at_most(sample: Sample, limit: int) -> Sample:
    """All of `sample`, or a random `limit` of its points: the same ones every time."""
    return sample if len(sample.rows) <= limit else sample.take(_chosen(len(sample.rows), limit))


@lru_cache(maxsize=8)
def _chosen(points: int, limit: int) -> Ints:
    return np.sort(np.random.default_rng(0).choice(points, limit, replace=False))
