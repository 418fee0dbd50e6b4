import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from perceptron_gui.core import lineup as lineup_module
from perceptron_gui.core import run as run_module
from perceptron_gui.core.generators import generate
from perceptron_gui.core.lineup import Lineup, Replay, step_at
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings

DATA = generate(Recipe(name="blobs", points=12), 42)
COMPARED = frozenset({"lr"})
DIVERGES = {"output": "identity", "loss": "squared-error", "lr": 1e9}
CONVERGES = {"optimizer": "perceptron", "init": "large"}
KINDS = [
    {},
    {"batch_size": 1},
    {"batch_size": 5, "optimizer": "nesterov"},
    {"batch_size": 7, "optimizer": "adam", "hidden": (3,), "dropout": 0.3},
    {"batch_size": 4, "epochs": 6},
    {"target_loss": 0.3},
    DIVERGES,
    {**DIVERGES, "batch_size": 5},
    CONVERGES,
]


def start(**settings):
    return Run.start(Settings.of(**{"epochs": None, "validation": 0, **settings}), DATA)


def race(*kinds, chosen=0, varied=COMPARED):
    return Lineup(tuple(start(**kind) for kind in kinds), chosen, varied)


def steps(lineup):
    return [run.state.step for run in lineup.runs]


def heads(lineup):
    return [run.head.step for run in lineup.runs]


def assert_same_state(one, other):
    assert (one.step, one.epoch, one.cursor) == (other.step, other.epoch, other.cursor)
    assert one.parameters.tobytes() == other.parameters.tobytes()
    assert [m.tobytes() for m in one.moments] == [m.tobytes() for m in other.moments]


def trained_alone(run):
    """With the same edits at the same steps, and in one go between them."""
    first, *later = run.segments
    alone = Run.start(first.settings, first.dataset)
    for segment in later:
        alone = alone.advance(segment.state.step - alone.state.step)
        alone = alone.edited(segment.settings, segment.dataset)
    return alone.advance(run.head.step - alone.state.step)


def assert_as_if_alone(run):
    alone = trained_alone(run)
    assert_same_state(run.head, alone.head)
    assert_same_state(run.state, alone.seek(run.state.step).state)
    if run.head.step:
        np.testing.assert_array_equal(run.epochs.rows, alone.epochs.rows)
        np.testing.assert_array_equal(run.gradients.rows, alone.gradients.rows)


@pytest.fixture
def clock(monkeypatch):
    """Each look at it takes one unit of time, so a deadline cuts work at a repeatable place."""
    now = itertools.count().__next__
    for module in (lineup_module, run_module):
        monkeypatch.setattr(module, "perf_counter", now)
    return now


@pytest.mark.parametrize("seed", range(40))
def test_whatever_is_done_each_run_is_the_run_trained_alone(seed, clock):
    rng = random.Random(seed)
    varied = rng.choice([COMPARED, COMPARED, None])
    lineup = race(*rng.sample(KINDS, rng.randint(2, 4)), varied=varied)
    earlier = [lineup]
    for _action in range(14):
        action = rng.choice(["play", "play", "step", "rewind", "hurry", "edit", "choose", "undo"])
        if action == "play":
            before = lineup
            asked = rng.randint(2, 25)
            lineup = lineup.advanced(asked)
            assert lineup.step == before.step + asked or lineup.blocked or lineup.run.stopped
        elif action == "step":
            lineup = lineup.advanced(1)
        elif action == "rewind":
            before = lineup
            asked = rng.randint(1, 20)
            lineup = lineup.advanced(-asked)
            assert lineup.step == max(0, before.step - asked) and heads(lineup) == heads(before)
        elif action == "hurry":
            lineup = lineup.advanced(rng.randint(-30, 60), clock() + rng.randint(0, 30))
        elif action == "edit" and (run := lineup.run).settings.rule.descends:
            points = run.dataset.added([rng.random(), rng.random()], rng.randint(0, 1))
            edit = (run.settings.changed(l2=rng.random() / 10), run.dataset), (run.settings, points)
            lineup = lineup.with_run(run.edited(*rng.choice(edit)))
        elif action == "choose":
            lineup = Lineup.of(lineup.runs, rng.randrange(len(lineup.runs)), varied)
        elif action == "undo":
            lineup = rng.choice(earlier)
        earlier.append(lineup)
        rested = lineup.advanced(0)
        assert rested.level and 0 <= rested.step <= rested.last
        for run in rested.others:  # each is at its last step that is not after the position
            assert run.epoch_of(run.state) <= rested.epoch + 1e-12
            if not run.at_head:
                assert run.epoch_of(run.seek(run.state.step + 1).state) > rested.epoch
    for each in (lineup, rng.choice(earlier)):
        for run in each.runs:
            assert_as_if_alone(run)


def test_runs_with_other_batch_sizes_keep_level_in_epochs():
    lineup = race({"batch_size": 4}, {"batch_size": 1}, {"batch_size": 5}, {}).advanced(8)
    assert lineup.epoch == Fraction(32, 12)
    assert steps(lineup) == [8, 32, 2 * 3 + 1, 2]
    assert steps(lineup.advanced(1)) == [9, 36, 9, 3]
    assert steps(lineup.advanced(-5)) == [3, 12, 3, 1]
    assert Lineup.of(lineup.runs, 1, COMPARED).step == 32


def test_the_step_of_an_epoch_follows_edits_of_the_batch_size_and_the_points():
    run = start(batch_size=5).advance(4)
    run = run.edited(run.settings.changed(batch_size=2), run.dataset).advance(7)
    run = run.edited(run.settings, run.dataset.added([0, 0], 1))
    ahead = run.advance(30)
    for step in range(11, 42):
        state = ahead.seek(step).state
        epoch = state.epoch + Fraction(state.cursor, 13)
        assert step_at(run, epoch) == step
        assert step == 11 or step_at(run, epoch - Fraction(1, 1000)) == step - 1


@pytest.mark.parametrize(("kind", "reason"), [(DIVERGES, "diverged"), (CONVERGES, "converged")])
def test_the_others_go_on_after_the_chosen_run_has_stopped(kind, reason):
    lineup = race(kind, {}, {"epochs": 40})
    per_epoch = lineup.run.problem.steps_per_epoch
    end = lineup.run.advance(10_000)
    assert end.stop_reason == reason and end.head.epoch < 30
    lineup = lineup.advanced(50 * per_epoch)
    assert steps(lineup) == [end.head.step, 50, 40] and not lineup.blocked
    assert lineup.epoch == 50 and lineup.last == lineup.step
    assert steps(lineup.advanced(-15 * per_epoch)) == [end.head.step, 35, 35]
    assert steps(lineup.advanced(-50 * per_epoch)) == [0, 0, 0]
    other = Lineup.of(lineup.runs, 1, COMPARED)
    assert other.step == 50 and Lineup.of(other.runs, 0, COMPARED).step == lineup.step


def test_the_timeline_ends_with_its_last_run():
    lineup = race({"epochs": 5}, {"epochs": 20, "batch_size": 3}, DIVERGES).advanced(1000)
    assert lineup.blocked and (lineup.step, lineup.last) == (20, 20)
    assert steps(lineup)[:2] == [5, 80]
    assert lineup.advanced(3).step == 20 and not lineup.advanced(-1).blocked


def test_kept_runs_stop_with_the_chosen_one():
    lineup = race({"epochs": 5}, {}, varied=None).advanced(30)
    assert lineup.blocked and steps(lineup) == [5, 5]


def test_looking_trains_nothing_and_going_on_does():
    lineup = Lineup.of((start(lr=1).advance(3), start().advance(10)), 1, None)
    assert lineup.level and heads(lineup.advanced(0)) == [3, 10]
    assert steps(lineup.advanced(-2)) == [3, 8] and steps(lineup.advanced(-9)) == [1, 1]
    assert heads(lineup.advanced(1)) == [11, 11]


def test_a_run_without_points_holds_nobody_back():
    empty = Run.start(Settings.of(), DATA.without(slice(None)))
    assert steps(Lineup((start(), empty)).advanced(4)) == [4, 0]
    assert Lineup((empty, start())).advanced(4).blocked


@pytest.mark.parametrize("time", [0, 3, 40])
def test_work_that_is_cut_short_arrives_in_the_end(clock, time):
    kinds = {}, {"batch_size": 1}, DIVERGES
    lineup = race(*kinds)
    requests = 0
    while lineup.step < 25 or not lineup.level:
        lineup = lineup.advanced(25 - lineup.step, clock() + time)
        requests = requests + 1
        assert requests < 1000
    assert requests > 1
    for run, whole in zip(lineup.runs, race(*kinds).advanced(25).runs, strict=True):
        assert_same_state(run.state, whole.state)


@pytest.mark.parametrize("time", [0, 3, 40, math.inf])
@pytest.mark.parametrize("chosen", [0, 2])
def test_a_replay_trains_to_the_end_and_returns_to_the_position(clock, time, chosen):
    lineup = race({}, {"batch_size": 4}, DIVERGES, chosen=chosen)
    done = False
    requests = 0
    while not done:
        lineup, done = lineup.replayed(Replay(7, 40), clock() + time)
        requests += 1
        assert requests < 1000
    assert steps(lineup) == [7, 21, 7] and heads(lineup)[:2] == [40, 120]
    for run in lineup.runs:
        assert_as_if_alone(run)


def test_a_replay_is_done_when_every_run_has_stopped():
    lineup, done = race({"epochs": 5}, {"epochs": 9}).replayed(Replay(20, 300))
    assert done and steps(lineup) == [5, 9] and lineup.step == 9


def test_one_run_is_no_comparison():
    lineup = Lineup.of((start(epochs=3),), 0, COMPARED).advanced(10)
    assert lineup.varied is None and lineup.blocked and (lineup.step, lineup.last) == (3, 3)
