import numpy as np
import pytest

from perceptron_gui.core.generators import generate
from perceptron_gui.core.network import Network
from perceptron_gui.core.passes import outputs_on
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training import step


def started(**settings):
    given = Settings.of(hidden=(64, 64, 64), epochs=None, **settings)
    return Run.start(given, generate(Recipe.of(name="spirals"), 1))


def by_hand(problem, parameters, inputs):
    weights, biases = problem.network.unpack(parameters)
    for w, b in zip(weights[:-1], biases[:-1], strict=True):
        inputs = np.tanh(inputs @ w + b)
    return inputs @ weights[-1] + biases[-1]


@pytest.mark.parametrize("dropout", [0, 0.5])
def test_outputs_are_those_of_the_weights_and_the_points_that_are_asked_for(dropout):
    early = started(dropout=dropout).advance(1)
    late = early.advance(1)
    problem = early.problem
    for run in (late, early, early, late):
        step(problem, run.state)
        for sample in (problem.training, problem.validation, problem.training.take(slice(99))):
            z = outputs_on(problem, run.state.parameters, sample)[0]
            assert z == pytest.approx(by_hand(problem, run.state.parameters, sample.inputs))


def test_the_score_and_the_next_update_share_one_pass(monkeypatch):
    run = started().advance(1)
    monkeypatch.setattr(Network, "forward", None)
    _after, trace = step(run.problem, run.state)
    assert trace.outputs[0] is outputs_on(run.problem, run.state.parameters, trace.batch)[0]
