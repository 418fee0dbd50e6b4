"""What goes with a regression's curve over one column: its parts, and the best linear fit."""

import numpy as np

from perceptron_gui.analysis.boundary.slices import Slice
from perceptron_gui.analysis.boundary.surfaces import Extent, along_the_width
from perceptron_gui.analysis.least_squares import least_squares_at
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import truth_of
from perceptron_gui.core.problem import Problem


def least_squares_curve(problem: Problem, extent: Extent, cut: Slice) -> Floats | None:
    """(points, 2): a line, or with powers of x a polynomial."""
    places = along_the_width(extent)
    fitted = least_squares_at(problem, cut.points_at(places))
    return None if fitted is None else np.column_stack([places[:, 0], fitted[:, cut.target]])


def true_curve(dataset: Dataset, extent: Extent) -> Floats | None:
    """(points, 2): the function behind built-in data with one column."""
    truth = truth_of(dataset)
    if truth is None or len(dataset.columns) > 1:
        return None
    x = along_the_width(extent)[:, :1]
    return np.column_stack([x, truth(x)])


def has_contributions(problem: Problem) -> bool:
    """Only a linear output is the plain sum of its parts."""
    return bool(problem.settings.hidden) and problem.network.output.linear


@np.errstate(all="ignore")
def contributions(
    problem: Problem, parameters: Floats, extent: Extent, cut: Slice
) -> tuple[float, list[Floats]]:
    """The output's bias b, and b + w·a for each neuron of the last hidden layer, in raw units.

    Their heights above b add up to the height of the curve above b.
    """
    places = along_the_width(extent)
    outputs = problem.network.forward(parameters, problem.inputs_at(cut.points_at(places))).a[-2]
    weights, biases = problem.raw_layers(parameters)
    bias = float(biases[-1][cut.target])
    parts = bias + outputs * weights[-1][:, cut.target]
    return bias, [np.column_stack([places[:, 0], part]) for part in parts.T]
