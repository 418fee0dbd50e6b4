"""Round-off draws no boundary and decides no accuracy."""

import numpy as np
import pytest

from perceptron_gui import train
from perceptron_gui.analysis.boundary.surfaces import Extent, surface, undecided
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training import measure

CORNERS = [[0, 0], [1, 1], [0, 1], [1, 0]]


def trained(points=CORNERS, labels=(0, 0, 1, 1), **settings):
    chosen = Settings.of(**{"lr": 0.5, "epochs": 120, **settings})
    return Run.start(chosen, Dataset.from_arrays(points, labels)).complete()


def picture(run):
    return surface(run.problem, run.state.parameters, Extent.around(run.dataset.points), 60)


def assert_undecided(run, accuracy):
    found = picture(run)
    assert undecided(run.problem, run.state.parameters) and found.undecided
    assert (found.boundary, np.ptp(found.classes), found.confidence.max()) == ([], 0, 0)
    assert run.score.metric == accuracy


@pytest.mark.parametrize("start", range(6))
@pytest.mark.parametrize(
    "settings",
    [
        {"hidden": 4, "activation": "identity"},
        {"weights": [[[4], [2]]], "biases": [[3]]},
        {"output": "identity"},
        {"output": "tanh"},
    ],
    ids=str,
)
def test_a_linear_model_gives_up_on_xor(settings, start):
    assert_undecided(trained(start=start, **settings), 0.5)


def test_softmax_gives_up_too():
    angles = np.arange(6) * np.pi / 3  # opposite points share a class
    points = np.column_stack([np.cos(angles), np.sin(angles)])
    run = trained(points, [0, 1, 2] * 2, hidden=4, activation="identity", epochs=400)
    assert_undecided(run, 1 / 3)


def test_two_tied_classes_have_no_boundary_between_them():
    weights = [[[1e-13, -1e-13, 5.0], [-1e-13, 1e-13, 0.0]]]
    points = [[-1, -1], [-1, 1], [-2, 0.5], [1, 0]]
    run = trained(points, [0, 1, 1, 2], weights=weights, standardize=False, epochs=0)
    found = picture(run)
    assert (found.undecided, set(found.classes.flat), run.score.metric) == (False, {0, 2}, 0.5)
    assert np.abs(np.concatenate(found.boundary)[:, 0]).max() < 0.01


def test_the_perceptron_rule_cycles_through_round_off():
    points = [[0.3, 0.1], [0.9, 0.7], [0.3, 0.7], [0.9, 0.1]]
    run = trained(points, optimizer="perceptron", lr=0.3)
    steps = [s.step for s in run.checkpoints.states if 0 < np.abs(s.parameters).max() < 1e-14]
    assert steps
    for step in steps:
        assert_undecided(run.seek(step), 0.5)


def test_the_perceptron_rule_decides_at_any_learning_rate():
    run = train("blobs", optimizer="perceptron", lr=1e-20)
    assert (run.stop_reason, run.accuracy) == ("converged", 1)


def test_a_faint_boundary_is_still_straight():
    weights = [[[30.0, 30.0], [20.0, 20.00005]], [[1.0], [-1.0]]]
    run = trained(hidden=2, activation="identity", weights=weights, epochs=0)
    (line,) = picture(run).boundary
    np.testing.assert_allclose(line[:, 1], 0.5, atol=1e-6)


def test_a_point_next_to_a_real_boundary_is_no_tie():
    run = train([[-1, 0], [1, 0]], [0, 1], weights=[[[1], [0]]], epochs=0)
    assert run.predict([[-1e-9, 0]]).tolist() == [0]


def test_each_member_of_a_stack_has_its_own_ties():
    problem = trained().problem
    stack = np.array([[1e-9, 1e-9, 1e-9], [1.0, 1.0, 1.0]])
    assert measure(problem, stack, problem.training)[1].tolist() == [0.5, 0.75]
