"""The challenges with one neuron: lazy attempts fail, and several different solutions count."""

import numpy as np
import pytest

from perceptron_gui.core.run import Run
from perceptron_gui.lessons.catalogue import built_in
from perceptron_gui.lessons.figures import LessonState, value_of


def start(name, index=-1, **changes):
    setup = built_in()[name].stages[index].setup
    return Run.start(setup.settings.changed(**changes), setup.dataset)


def meets(name, run):
    return all(each.holds(LessonState(run, run)) for each in built_in()[name].stages[-1].goal)


@pytest.mark.parametrize(
    ("name", "solutions", "failures"),
    [
        ("z-and-a", [(2, -4, 4), (5, -9, 8)], [(0.5, -1, 1), (-2, 4, -4), (20, -40, 0)]),
        ("bias", [(-2, -2, 3), (-3, -5, 6)], [(-1, -1, -1.5), (-2, -2, 1), (0, 0, 0)]),
        ("one-step", [(0.6, 0.25, 0), (1, 0, 0.5)], [(0, 0, 0), (1, -1, 0), (10, 10, 0)]),
    ],
)
def test_by_hand(name, solutions, failures):
    def solved(weights):
        return meets(name, start(name).with_parameters(np.array(weights, dtype=float)))

    assert all(map(solved, solutions))
    assert not any(map(solved, failures))


@pytest.mark.parametrize(
    ("name", "changes", "solved"),
    [
        *(("perceptron-rule", {"lr": lr}, True) for lr in (2.67, 3, 3.66)),
        *(("perceptron-rule", {"lr": lr}, False) for lr in (0.5, 1, 2.66, 3.67, 10)),
        ("step-function", {}, False),
        ("step-function", {"lr": 1000}, False),
        ("step-function", {"output": "sigmoid"}, False),
        ("step-function", {"output": "sigmoid", "lr": 1}, False),
        ("step-function", {"output": "sigmoid", "lr": 50}, True),
        ("step-function", {"output": "tanh", "lr": 30}, True),
        ("step-function", {"output": "identity", "lr": 10}, False),
        ("fitting-a-line", {}, False),
        ("fitting-a-line", {"features": ["x1", "x1^2"]}, False),
        ("fitting-a-line", {"features": ["x1", "x1^2", "x1^3"]}, False),
        ("fitting-a-line", {"features": ["x1", "x1^5"]}, True),
        ("fitting-a-line", {"features": ["sin(x1)", "x1^3"]}, True),
        ("fitting-a-line", {"features": ["x1", "sin(x1)"]}, True),
    ],
)
def test_by_training(name, changes, solved):
    assert meets(name, start(name, **changes).complete()) is solved


def test_the_best_straight_line_through_the_sine_is_as_quoted():
    run = start("fitting-a-line", -2).complete()
    correlation = np.corrcoef(run.dataset.points[:, 0], run.dataset.labels[:, 0])[0, 1]
    assert value_of("r2", LessonState(run, run)) == pytest.approx(correlation**2)
    assert round(correlation**2, 2) == 0.41
