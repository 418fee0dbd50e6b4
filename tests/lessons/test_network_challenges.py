"""The challenges of the lessons on networks have several solutions, and lazy tries fail."""

import numpy as np
import pytest

from perceptron_gui.core.history import Logged
from perceptron_gui.core.run import Run
from perceptron_gui.lessons.catalogue import built_in
from perceptron_gui.lessons.challenge import Challenge


def attempt(name, weights=None, **changes):
    stage = built_in()[name].stages[-1]
    given = Run.start(stage.setup.settings, stage.setup.dataset)
    run = Run.start(given.settings.changed(**changes), given.dataset)
    if weights:
        run = run.with_parameters(np.array(weights, dtype=float))
    return Challenge(given, stage.goal, stage.free), run.complete()


@pytest.mark.parametrize(
    ("name", "tried", "solves"),
    [
        ("xor", {}, False),
        ("xor", {"weights": [1, 1, 1, 1, -0.5, -1.5, 1, 1, -0.5]}, False),  # only OR
        ("xor", {"weights": [1, -1, -1, 1, -0.5, -0.5, 1, 1, -0.5]}, True),  # one for each corner
        ("xor", {"weights": [1, -1, 1, -1, -0.5, 1.5, 1, 1, -1.5]}, True),  # OR and NAND
        ("softmax", {}, False),
        ("softmax", {"weights": [-1, 0, 1, 0, 0, 0, 0, 0, 0]}, False),  # no biases
        ("softmax", {"weights": [0, 1, 2, 0, 0, 0, 0, -2, -6]}, True),
        ("accuracy", {}, False),
        ("accuracy", {"l2": 0.03}, False),  # the value of an earlier stage
        ("accuracy", {"hidden": []}, False),
        ("accuracy", {"l2": 0.02}, True),
        ("accuracy", {"hidden": [3], "l2": 0.003}, True),
        ("accuracy", {"lr": 0.001}, True),
        ("backpropagation", {}, False),
        ("backpropagation", {"weights": [0.5, 1, 1, 0.5, 0, 0, 0.4, 0.4, 0]}, False),  # one side
        ("backpropagation", {"weights": [0.5, -3, 1, 0.5, 0, -4, 0.4, 0.4, 0]}, True),
        ("backpropagation", {"weights": [-1, 1, -1, 1, -1, -1, 0.4, 0.4, 0]}, True),
    ],
)
def test_a_try_is_judged(name, tried, solves):
    challenge, run = attempt(name, **tried)
    assert challenge.is_met(run) is solves


@pytest.mark.parametrize(("hidden", "solves"), [([2, 10], False), ([12], True), ([8, 4], True)])
def test_the_spirals_need_a_wider_first_layer(hidden, solves):
    run = attempt("hidden-space", hidden=hidden)[1]
    assert (run.epochs[Logged.VALIDATION_METRIC].max() >= 0.95) == solves


def test_two_neurons_fail_on_the_circles_from_other_starts_too():
    setup = built_in()["hidden-space"].stages[4].setup
    for start in range(1, 5):
        run = Run.start(setup.settings.changed(start=start), setup.dataset).complete()
        assert run.score.metric < 0.9
