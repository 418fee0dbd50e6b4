"""What the lessons on training say beyond the one run that each stage plays."""

import numpy as np
import pytest

from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.run import Run
from perceptron_gui.lessons.catalogue import built_in
from perceptron_gui.lessons.figures import LessonState

# Changes that solve each lesson's challenge, and changes that do not.
ATTEMPTS = {
    "cross-entropy": (
        [{"output": "identity"}, {"optimizer": "rmsprop", "lr": 1}, {"optimizer": "adam", "lr": 3}],
        [{"lr": 100}, {"output": "tanh"}, {"output": "relu", "lr": 100}, {"optimizer": "adam"}],
    ),
    "learning-rate": (
        [{"lr": 20}, {"lr": 100, "decay": 0.9, "decay_every": 1}],
        [{"lr": 1}, {"lr": 10}, {"lr": 40}, {"lr": 100}, {"decay": 0.5}],
    ),
    "standardising": (
        [{"features": ["x2"], "lr": 10}, {"optimizer": "adam", "lr": 1}],
        [{"features": ["x2"]}, {"lr": 0.0001}, {"lr": 10}, {"optimizer": "momentum"}],
    ),
    "dying-relu": (
        [{"init": "auto", "lr": 1}, {"biases": [[0.5]], "lr": 0.3}, {"start": 1, "lr": 0.5}],
        [{"lr": 0.5}, {"init": "auto"}, {"init": "auto", "lr": 0.1}],
    ),
    "vanishing-gradients": (
        [{"init": "auto", "lr": 1}, {"init": "auto", "activation": "relu", "optimizer": "adam"}],
        [{"init": "auto"}, {"lr": 1}, {"activation": "relu"}, {"optimizer": "adam"}],
    ),
    "mini-batches": (
        [{"batch_size": 20, "lr": 1}, {"batch_size": 50, "lr": 5}],
        [{"batch_size": 1}, {"batch_size": 20}, {"lr": 1}, {"lr": 3}, {"lr": 10}],
    ),
    "momentum": (
        [{"lr": 0.3, "momentum": 0.7}, {"lr": 0.22, "momentum": 0.8}],
        [
            {"momentum": 0.9},
            {"lr": 0.22, "momentum": 0.9},
            *({"lr": k / 100} for k in range(1, 30)),
        ],
    ),
    "overfitting": (
        [{"l2": 0.03}, {"dropout": 0.5}, {"hidden": [4]}],
        [{"l2": 0.001}, {"l2": 0.3}, {"dropout": 0.1}, {"hidden": [16, 16]}],
    ),
    "initialisation": (
        [{"init_scale": 25}, {"init_scale": 40}],
        [{"init_scale": 10}, {"init_scale": 100}],
    ),
}


def start(stage, changes):
    return Run.start(with_changes(stage.setup.settings, changes, 2, 2), stage.setup.dataset)


def path_of(run):
    run = run.complete()
    return np.array([run.seek(k).state.parameters for k in range(run.head.step + 1)])


def solves(stage, changes):
    run = given = start(stage, changes)
    while not all(each.holds(LessonState(run, given)) for each in stage.goal):
        if run.stopped or run.state.step > 300:
            return False
        run = run.advance(1)
    return True


@pytest.mark.parametrize("name", ATTEMPTS)
def test_a_challenge_has_several_solutions_and_lazy_attempts_fail(name):
    stage, (good, bad) = built_in()[name].stages[-1], ATTEMPTS[name]
    assert [changes for changes in [*good, {}, *bad] if solves(stage, changes)] == good


def test_positive_inputs_move_both_weights_the_same_way_and_standardised_ones_do_not():
    raw, centred = (
        np.sign(np.diff(path_of(start(stage, stage.task.set)), axis=0))
        for stage in built_in()["standardising"].stages[4:6]
    )
    assert raw.tolist() == [[1, 1], [-1, -1]] * 9
    assert centred.tolist() == [[1, -1]] * 18


def test_about_one_relu_in_four_fails_and_it_began_with_class_1_switched_off():
    stage = built_in()["dying-relu"].stages[3]
    failed = 0
    for number in range(60):
        run = start(stage, {"start": number})
        if run.complete().score.metric < 0.9:
            failed += 1
            points = run.problem.training
            z = points.inputs[points.labels == 1] @ run.state.parameters[:2]
            assert np.mean(z < 0) > 0.9
    assert 10 <= failed <= 20


def test_the_path_with_batches_of_4_stays_in_a_smaller_region():
    one, four, _full = built_in()["mini-batches"].stages[2].opening(lambda share: None).race
    spreads = [path_of(run)[-100:].std(axis=0).sum() for run in (one, four)]
    assert spreads[1] < 0.6 * spreads[0]


def test_momentum_does_not_find_the_lower_minimum_from_every_start():
    stage = built_in()["momentum"].stages[4]
    run = start(stage, {"momentum": 0.9, "weights": [[[0]]], "biases": [[0]]}).complete()
    assert run.score.loss == pytest.approx(0.0585, abs=0.001)
