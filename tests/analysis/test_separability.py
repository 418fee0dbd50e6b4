from itertools import product

import numpy as np
import pytest

from perceptron_gui.analysis.boundary import separability
from perceptron_gui.analysis.boundary.separability import is_linear, linear_split
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.settings import Settings

SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]


def separable(x, y, **settings):
    problem = Problem(Settings.of(validation=0, **settings), Dataset.from_arrays(x, y))
    return linear_split(problem, problem.settings.bias).separable


@pytest.mark.parametrize(("inputs", "threshold_functions"), [(2, 14), (3, 104)])
def test_it_finds_the_known_number_of_threshold_functions(inputs, threshold_functions):
    corners = list(product((0, 1), repeat=inputs))
    tables = [t for t in product((0, 1), repeat=len(corners)) if len(set(t)) == 2]
    assert sum(separable(corners, table) for table in tables) == threshold_functions - 2


def test_it_is_decided_in_the_active_features():
    assert not separable(SQUARE, [0, 1, 1, 0])
    assert separable(SQUARE, [0, 1, 1, 0], features="x1,x2,x1*x2")
    assert not separable(SQUARE, [0, 0, 0, 1], features="x1")


def test_without_a_bias_the_line_is_stuck_on_the_origin():
    x, raw = [[1, 1], [2, 2]], {"standardize": False, "bias": False}
    assert not separable(x, [0, 1], **raw)
    assert separable(x, [0, 1], features="x1,x2,1", **raw)
    # The origin itself has z = 0, which is class 1.
    assert separable(SQUARE, [1, 0, 0, 0], **raw)
    assert not separable(SQUARE, [0, 1, 1, 1], **raw)
    # A ReLU cuts at z = 0.5, which leaves the origin on the side of class 0.
    assert separable(x, [0, 1], output="relu", **raw)
    assert not separable(x, [1, 0], output="relu", **raw)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e12])
def test_one_point_among_many_decides_however_thin_the_gap(scale):
    x = np.random.default_rng(0).normal(size=(20_000, 2))
    y = x @ [1, -2] > 0.3
    assert separable(x * scale + 5 * scale, y, standardize=False)
    y[np.abs(x - [0.5, -0.5]).sum(axis=1).argmin()] = False
    assert not separable(x * scale + 5 * scale, y, standardize=False)


def test_more_classes_need_not_each_be_cut_off_by_one_line():
    x = np.arange(6.0)[:, None]
    assert separable(x, [0, 0, 1, 1, 2, 2])
    assert not separable(x, [0, 1, 1, 2, 2, 0])


def test_one_place_with_two_classes_cannot_be_split():
    assert not separable([[0, 0], [0, 0], [1, 1]], [0, 1, 1])


def test_out_of_time_it_gives_no_verdict(monkeypatch):
    monkeypatch.setattr(separability, "_PATIENCE_SECONDS", 0)
    random = np.random.default_rng(0)
    data = Dataset.from_arrays(random.normal(size=(300, 20)), random.integers(3, size=300))
    assert linear_split(Problem(Settings.of(), data), bias=True) is None


def test_identity_layers_are_linear():
    def linear(activation):
        settings = Settings.of(hidden=(3, 3), activation=activation)
        return is_linear(Problem(settings, Dataset.from_arrays(SQUARE, [0, 1, 1, 0])))

    assert linear("identity")
    assert not linear("identity,tanh")
