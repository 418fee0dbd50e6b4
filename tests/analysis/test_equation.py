import numpy as np
import pytest
from sklearn.metrics import confusion_matrix as sklearn_confusion_matrix

from perceptron_gui.analysis.boundary.confusion import confusion_matrix, predictions
from perceptron_gui.analysis.explain.equation import equation, why_no_line
from perceptron_gui.analysis.explain.notation import Notation
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings

# The means are 3 and −10, and the standard deviations 2 and 5.
DATA = Dataset.from_arrays([[1, -15], [5, -5]], [0, 1])
ALL_DIGITS = Notation(all_digits=True)


def written(parameters, **settings):
    problem = Problem(Settings.of(**settings), DATA)
    return equation(problem, np.array(parameters, dtype=float), 0, ALL_DIGITS)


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
    right = equation(problem, parameters, 0, ALL_DIGITS).solved.split("=")[1]
    x2 = eval(right.replace("−", "-").replace("·x₁", "*2"))
    points = np.array([[2, x2 - 1e-5], [2, x2 + 1e-5]])
    assert predictions(problem, parameters, points).tolist() == [0, 1]


def test_a_hidden_neurons_line_is_where_its_own_z_is_0():
    problem = Problem(Settings.of(hidden=2, output="identity"), DATA)
    parameters = np.array([9.0, 4, 9, 5, 9, 1, 9, 9, 9])
    assert equation(problem, parameters, 1, ALL_DIGITS).raw == "2·x₁ + 1·x₂ + 5 = 0"


def test_round_off_is_no_line():
    xor = generate(Recipe.of(name="xor"), 0)
    run = Run.start(Settings.of(lr=1, epochs=None), xor)
    assert why_no_line(run.problem, run.state.parameters, 0) is None
    parameters = run.advance(100).state.parameters
    assert 0 < np.abs(parameters[:2]).max() < 1e-9
    assert "undecided" in why_no_line(run.problem, parameters, 0)
    assert "Every weight is 0" in why_no_line(run.problem, np.array([0.0, 0, 1]), 0)


def test_a_hidden_neuron_keeps_its_line_in_an_undecided_model():
    problem = Problem(Settings.of(hidden=1), DATA)
    assert why_no_line(problem, np.array([1.0, 2, 3, 0, 0]), 0) is None


def test_the_confusion_matrix_is_scikit_learns():
    true, predicted = np.random.default_rng(0).integers(10, size=(2, 500)).astype(np.int8)
    expected = sklearn_confusion_matrix(true, predicted)
    assert np.array_equal(confusion_matrix(true, predicted, 10), expected)
