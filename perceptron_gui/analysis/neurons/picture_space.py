"""Pictures as points in a hidden layer's space. They have no plane whose grid could be bent."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.workload import at_most
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.problem import Problem

_MOST_POINTS = 600
_ROUNDS = 12  # of the power method


class PictureSpace(NamedTuple):
    layer: int
    basis: Floats  # (neurons, 2)
    rows: Ints  # of the dataset
    points: Floats
    extent: Extent


@np.errstate(all="ignore")
def picture_space(
    problem: Problem, parameters: Floats, layer: int, first_neuron: int | None
) -> PictureSpace:
    """The axes are two neurons' outputs, or else the directions of the widest spread."""
    sample = at_most(problem.training, _MOST_POINTS)
    outputs = np.nan_to_num(problem.network.forward(parameters, sample.inputs).a[layer + 1])
    basis: Floats = np.roll(np.eye(outputs.shape[1], 2), first_neuron or 0, axis=0)
    if first_neuron is None and outputs.shape[1] > 2 and len(outputs) > 2:
        basis = _widest(outputs - outputs.mean(axis=0), sample.labels)
    points = outputs @ basis
    return PictureSpace(layer, basis, sample.rows, points, _round_extent(points))


def _widest(centred: Floats, labels: Ints) -> Floats:
    """Exact principal axes would flip and swap from step to step.

    The power method, started from two fixed patterns over the classes, turns them smoothly.
    """
    centred = centred / (np.abs(centred).max() or 1.0)
    scatter = centred.T @ centred
    axes = centred.T @ np.column_stack([np.cos(2.0 * labels), np.sin(2.0 * labels)])
    for _round in range(_ROUNDS):
        axes, triangle = np.linalg.qr(scatter @ axes)
        axes = axes * np.where(triangle.diagonal() < 0, -1, 1)
    return np.asarray(axes)


def _round_extent(points: Floats) -> Extent:
    """Its edges move in steps, since a new range is slow to paint."""
    low, high = Extent.around(points).corners
    unit = 2.0 ** np.floor(np.log2((high - low) / 6))
    return Extent.between(np.floor(low / unit) * unit, np.ceil(high / unit) * unit)
