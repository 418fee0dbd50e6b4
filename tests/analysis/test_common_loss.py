import numpy as np
import pytest
from sklearn.metrics import log_loss as sklearn_log_loss

import perceptron_gui
from perceptron_gui.analysis.compare.common_loss import common_loss
from perceptron_gui.analysis.compare.entry import measure_run
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings


def two_points(output):
    """Class 0 at x = −1 and class 1 at x = 1."""
    dataset = Dataset.from_arrays([[-1.0, 0.0], [1.0, 0.0]], [0, 1])
    return Problem(Settings.of(output=output, standardize=False), dataset)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("overlapping", {}),
        ("overlapping", {"loss": "squared-error"}),
        ("overlapping", {"output": "tanh"}),
        ("overlapping", {"output": "relu"}),
        ("moons", {"output": "identity", "hidden": 3}),
        ("three-classes", {}),
        ("three-classes", {"output": "sigmoid"}),
        ("three-classes", {"output": "sigmoid", "loss": "squared-error"}),
    ],
)
def test_agrees_with_scikit_learn(data, options):
    dataset = generate(Recipe(name=data), 42)
    options = {"epochs": 20, "validation": 0, **options}
    shares = perceptron_gui.train(data, **options).predict_proba(dataset.points)
    run = Run.start(Settings.of(**options), dataset).complete()
    expected = sklearn_log_loss(dataset.labels, np.clip(shares, 1e-7, 1 - 1e-7))
    found = common_loss(run.problem, run.head.parameters, run.problem.training)
    assert found == pytest.approx(expected, rel=1e-5)
    assert measure_run("", run).common_losses[-1] == pytest.approx(found)


@pytest.mark.parametrize(("output", "expected"), [("sigmoid", 500), ("tanh", 1000)])
def test_is_exact_when_confidently_wrong(output, expected):
    problem = two_points(output)
    assert common_loss(problem, np.array([-500.0, 0, 0]), problem.training) == expected


def test_overflowed_and_runaway_members_are_infinite_and_spoil_no_other():
    problem = two_points("identity")
    stack = np.array([[0.25, 0, 0.5], [np.nan, 0, 0], [1e200, 0, 0], [1e6, 0, 0]])
    found = common_loss(problem, stack, problem.training)
    assert found.tolist() == pytest.approx([-np.log(0.75), np.inf, np.inf, np.inf])


def test_an_empty_sample_has_no_log_loss():
    problem = two_points("sigmoid")
    assert (
        np.isnan(common_loss(problem, np.zeros((2, 3)), problem.validation)).tolist() == [True] * 2
    )
