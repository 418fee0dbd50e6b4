"""After a cut, what is left is true, and new records are as fine as those of a fresh run."""

import numpy as np
import pytest

from perceptron_gui.core import history
from perceptron_gui.core import run as timeline
from perceptron_gui.core.generators import generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.experiment.archive import Experiment, load_experiment, save_experiment
from tests.files.archives import members


def start(**chosen):
    data = generate(Recipe.of(name="moons", points=30), 1)
    return Run.start(Settings.of(epochs=None, **chosen), data)


def with_point(run):
    return run.edited(run.settings, run.dataset.added([1, 2], 0))


def records(run):
    return [(s.rows, s.stride) for s in (run.epochs, run.gradients)], run.checkpoints.states


@pytest.fixture
def small_records(monkeypatch):
    monkeypatch.setattr(history, "CHECKPOINTS", 40)
    monkeypatch.setattr(timeline, "GRADIENT_ROWS", 50)


def steps_of(states):
    return [state.step for state in states]


def assert_part_of(cut, fresh, since):
    """Every record is also the fresh run's, and none is missing after the step `since`."""
    for found, whole in ((cut.epochs, fresh.epochs), (cut.gradients, fresh.gradients)):
        assert found.stride == whole.stride
        kept = np.isin(whole[Logged.STEP], found[Logged.STEP]) | (whole[Logged.STEP] > since)
        np.testing.assert_equal(found.rows, whole.rows[kept])
    stored = steps_of(cut.checkpoints.states)
    expected = [s for s in fresh.checkpoints.states if s.step in stored or s.step > since]
    np.testing.assert_equal(cut.checkpoints.states, expected)
    for step in range(0, fresh.head.step, 4):
        np.testing.assert_equal(cut.seek(step).state, fresh.seek(step).state)


def test_a_long_run_rewound_to_step_10():
    run = start().advance(history.EPOCH_ROWS + 1)
    assert (run.epochs.stride, run.gradients.stride, run.checkpoints.stride) == (3, 9, 9)
    run = with_point(run.seek(10))
    for _ in range(15):
        run = run.advance(1)
    assert steps_of(run.states_up_to(run.head, 100)) == [0, 9, *range(11, 26)]
    assert_part_of(run, with_point(start().advance(10)).advance(15), since=10)


@pytest.mark.parametrize("at", [9, 10, 41, 51, 170])
def test_what_is_left_of_earlier_edits_is_true(small_records, at):
    run = start(hidden=2, optimizer="adam", batch_size=8).advance(4)
    run = run.with_parameters(run.state.parameters + 0.1).advance(5)
    run = with_point(run)
    cut = with_point(run.advance(1500, rows=60).seek(at)).advance(5)
    assert_part_of(cut, with_point(run.advance(at - 9)).advance(5), since=at)


def test_records_with_gaps_are_saved_and_stay_bounded(small_records, tmp_path):
    run = with_point(start().advance(1000, rows=60).seek(30)).advance(5)
    assert run.gradients[Logged.STEP].tolist() == [0, 27, 30, 31, 32, 33, 34]
    assert run.epochs[Logged.EPOCH].tolist() == [0, 27, 31, 32, 33, 34, 35]
    assert steps_of(run.checkpoints.states) == [27, 31, 32, 33, 34, 35]
    save_experiment(tmp_path / "run", Experiment(run))
    assert members(tmp_path / "run")[0]["version"] == 3  # version 2 allows no gap in checkpoints
    np.testing.assert_equal(records(load_experiment(tmp_path / "run").run), records(run))
    fresh = with_point(start().advance(30)).advance(1000, rows=60)
    np.testing.assert_equal(records(run.advance(995, rows=60)), records(fresh))


def test_a_run_that_was_never_cut_is_thinned_by_threes(small_records):
    run = start()
    for _ in range(500):
        run = run.advance(1, rows=20)
    assert (run.epochs.stride, run.gradients.stride, run.checkpoints.stride) == (27, 27, 27)
