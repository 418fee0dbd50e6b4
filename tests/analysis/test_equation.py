import numpy as np
import pytest
from sklearn.metrics import confusion_matrix as sklearn_confusion_matrix

from perceptron_gui.analysis.boundary.confusion import confusion_matrix, predictions
from perceptron_gui.analysis.explain.equation import equation
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.settings import Settings

# The means are 3 and −10, and the standard deviations 2 and 5.
DATA = Dataset.from_arrays([[1, -15], [5, -5]], [0, 1])


def written(parameters, **settings):
    return equation(Problem(Settings.of(**settings), DATA), np.array(parameters, dtype=float))


def test_the_line_in_both_units():
    line = written([4, 5, 1])
    assert line.standardised == "4·u₁ + 5·u₂ + 1 = 0"
    assert line.raw == "2·x₁ + 1·x₂ + 5 = 0"
    assert line.solved == "x₂ = −2·x₁ − 5"
    assert line.scaling == ["u₁ = (x₁ − 3) / 2", "u₂ = (x₂ + 10) / 5"]


def test_standardising_gives_a_line_without_bias_a_constant():
    line = written([4, 5], bias=False)
    assert (line.standardised, line.raw) == ("4·u₁ + 5·u₂ = 0", "2·x₁ + 1·x₂ + 4 = 0")


def test_upright_lines_and_no_line():
    assert written([2, 0, -3], standardize=False).solved == "x₁ = 1.5"
    assert written([0, 0, 1]).solved is None
    assert written([1, 1, 1], features="x1^2,x2").solved is None


@pytest.mark.parametrize("output", ["sigmoid", "tanh", "relu", "identity"])
def test_the_prediction_changes_on_the_solved_line(output):
    problem, parameters = Problem(Settings.of(output=output), DATA), np.array([0.7, 1.3, -0.4])
    right = equation(problem, parameters).solved.split("=")[1]
    x2 = eval(right.replace("−", "-").replace("·x₁", "*2"))
    points = np.array([[2, x2 - 1e-5], [2, x2 + 1e-5]])
    assert predictions(problem, parameters, points).tolist() == [0, 1]


def test_the_confusion_matrix_is_scikit_learns():
    true, predicted = np.random.default_rng(0).integers(10, size=(2, 500)).astype(np.int8)
    expected = sklearn_confusion_matrix(true, predicted)
    assert np.array_equal(confusion_matrix(true, predicted, 10), expected)
