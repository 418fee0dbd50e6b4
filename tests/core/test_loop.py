import math

import numpy as np
import pytest

from perceptron_gui.core.generators import generate
from perceptron_gui.core.loop import Loop, StackLoop
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training import initial_state, measure, score, step


def loop_for(**settings):
    problem = Problem(Settings.of(**settings), generate(Recipe.of(name="blobs", points=30), 1))
    return Loop(problem, initial_state(problem))


def test_it_makes_the_same_updates_however_it_is_paused():
    loop = loop_for(batch_size=8, optimizer="adam", epochs=4)
    seen = []

    def pause_after_two(before, trace):
        seen.append((before.step, loop.state.step))
        return len(seen) == 2

    state = loop.state
    loop.run(to_step=2)
    loop.run(to_epoch=1)
    assert (loop.state.step, loop.state.cursor) == (3, 0)
    loop.run(pause_after_two)
    assert (seen, loop.stop) == ([(3, 4), (4, 5)], None)
    loop.run()
    for _ in range(12):
        state = step(loop.problem, state)[0]
    np.testing.assert_equal(loop.state, state)
    assert loop.stop == "finished"
    np.testing.assert_equal(loop.measure(), score(loop.problem, state.parameters))


@pytest.mark.parametrize("settings", [{"target_loss": 0.3}, {"optimizer": "perceptron"}])
def test_converging_in_the_last_epoch_counts_as_converging(settings):
    loop = loop_for(**settings)
    loop.run()
    again = loop_for(epochs=loop.state.epoch, **settings)
    again.run()
    assert (loop.stop, again.stop) == ("converged", "converged")


def test_the_update_that_overflows_is_dropped():
    loop = loop_for(output="identity", lr=1e30, batch_size=1)
    loop.run()
    assert (loop.stop, loop.state.epoch) == ("diverged", 0)
    assert math.hypot(*loop.state.parameters) < 2**512
    assert math.hypot(*step(loop.problem, loop.state)[0].parameters) > 2**512


def test_a_measured_loss_that_overflows_stops_it():
    loop = loop_for(output="identity", weights=[[[1e154], [0]]])
    assert (loop.measure().loss, loop.stop) == (math.inf, "diverged")


def test_a_stack_trains_on_beside_a_member_that_diverged():
    alone = loop_for(output="identity", epochs=20)
    problem = alone.problem
    starts = np.array([alone.state.parameters] * 2)
    stack = StackLoop(problem, initial_state(problem, starts), np.array([[0.1], [1e30]]))
    stack.run(to_epoch=20)
    alone.run()
    losses = measure(problem, stack.state.parameters, problem.training)[0]
    assert stack.diverged(losses).tolist() == [False, True]
    assert stack.state.parameters[0] == pytest.approx(alone.state.parameters, rel=1e-12)
