"""Each example with a race shows what its remark says."""

import numpy as np
import pytest

from perceptron_gui.core.examples import EXAMPLES
from perceptron_gui.core.history import Logged

SURFACES = [name for name, example in EXAMPLES.items() if len(example.race) == 4]


def raced(name):
    return {run.settings.optimizer: run.complete() for run in EXAMPLES[name].runs()}


def path(run):
    return np.array([state.parameters for state in run.states_up_to(run.head, 1000)])


def steps_until_it_stays_under(run, loss):
    return np.flatnonzero(run.epochs[Logged.LOSS] >= loss)[-1] + 1


@pytest.mark.parametrize("name", SURFACES)
def test_a_race_has_two_parameters_one_start_and_short_paths(name):
    runs = list(raced(name).values())
    assert len(runs) == 4
    assert len({run.dataset for run in runs}) == 1
    for run in runs:
        assert run.settings.differences(runs[0].settings).keys() <= {"optimizer", "lr"}
        assert path(run).shape == (301, 2)
        assert np.abs(path(run)).max() < 6


def test_in_the_valley_descent_zigzags_and_momentum_is_twice_as_fast():
    runs = raced("valley")
    moves = np.diff(path(runs["sgd"])[:16], axis=0)
    assert (np.vecdot(moves[1:], moves[:-1]) < 0).all()
    steps = {name: steps_until_it_stays_under(run, 0.00635) for name, run in runs.items()}
    assert steps["sgd"] == 129
    assert steps["momentum"] == min(steps.values()) < 129 / 2
    for run in runs.values():
        assert run.state.parameters == pytest.approx([0.7, 1.25], abs=0.01)


def test_every_method_slows_at_the_saddle_and_then_turns():
    for run in raced("saddle").values():
        points = path(run)
        nearest = np.linalg.norm(points, axis=1).argmin()
        speeds = np.linalg.norm(np.diff(points, axis=0), axis=1)
        assert np.linalg.norm(points[nearest]) < 0.2
        assert speeds[nearest] < min(speeds[:nearest].max(), speeds[nearest:].max()) / 2
        assert points[-1] == pytest.approx([-1, -1], abs=0.02)


def test_descent_is_the_last_to_leave_the_plateau():
    runs = raced("plateau")
    half = runs["sgd"].epochs[Logged.LOSS][0] / 2
    assert steps_until_it_stays_under(runs.pop("sgd"), half) > 200
    assert max(steps_until_it_stays_under(run, half) for run in runs.values()) < 50


def test_two_methods_end_in_each_of_two_true_minima():
    x, y = np.ravel(EXAMPLES["two-minima"].points), np.array(EXAMPLES["two-minima"].labels)

    def loss(w, b):
        return np.mean((1 / (1 + np.exp(-(w * x + b))) - y) ** 2) / 2

    runs = raced("two-minima")
    local = (0.074, 0)
    lowest = (4.17, 0)
    for name, end in {"sgd": local, "rmsprop": local, "momentum": lowest, "adam": lowest}.items():
        assert runs[name].state.parameters == pytest.approx(end, abs=0.25)
    assert loss(*lowest) < 0.75 * loss(*local)
    for w, b in (local, lowest):
        around = [loss(w + 0.4 * np.cos(t), b + 0.4 * np.sin(t)) for t in np.linspace(0, 6.3, 60)]
        assert min(around) > loss(w, b)
