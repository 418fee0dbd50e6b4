import numpy as np

from perceptron_gui.analysis.neurons.health_history import (
    MOST_MOMENTS,
    HealthHistory,
    health_history,
)
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings


def dying_relu(steps):
    settings = Settings.of(output="relu", init="small", validation=0, epochs=None)
    return Run.start(settings, generate(Recipe(), 42)).advance(steps)


def test_the_reference_relu_is_nearly_dead_from_the_right_step():
    run = dying_relu(90)
    history = health_history(run, HealthHistory())
    assert [moment.epoch for moment in history.moments] == list(range(91))
    x = run.problem.training.inputs
    for k, moment in enumerate(history.moments):
        p = run.seek(k).state.parameters
        assert moment.nearly_dead[0] == (np.mean(x @ p[:2] + p[2] <= 0) >= 0.95)
        assert moment.dead[0] == 0  # a few points keep it just alive
    assert (history.moments[0].nearly_dead[0], history.moments[-1].nearly_dead[0]) == (0, 1)


def test_a_long_run_is_bounded_and_reuses_what_is_known():
    run = dying_relu(1000)
    first = health_history(run, HealthHistory())
    second = health_history(run.advance(9), first)
    assert len(second.moments) <= MOST_MOMENTS + 2
    assert second.moments[-1].epoch == 1009
    assert all(a is b for a, b in zip(first.moments, second.moments, strict=False))


def test_an_edit_replaces_what_followed_it():
    run = dying_relu(90)
    known = health_history(run, HealthHistory())
    killed = run.seek(55).with_parameters(np.array([0.3, 0.3, -5])).advance(5)
    dead = [moment.dead[0] for moment in health_history(killed, known).moments]
    assert dead[54:] == [0] + [1] * 6


def test_past_its_deadline_it_still_gains_a_moment_a_call():
    run, history = dying_relu(4), HealthHistory()
    for count in range(1, 6):
        assert not history.complete
        history = health_history(run, history, deadline=0)
        assert len(history.moments) == count
    assert history.complete
