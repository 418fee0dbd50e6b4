"""After a cut, the records are as fine as those of a run that never went further."""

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


def test_70000_steps_rewound_to_step_10():
    run = with_point(start().advance(70_000).seek(10))
    assert len(run.gradients) == 10
    for _ in range(15):
        run = run.advance(1)
    assert (len(run.gradients), len(run.epochs), len(run.checkpoints.states)) == (25, 26, 25)
    np.testing.assert_equal(records(run), records(with_point(start().advance(10)).advance(15)))


@pytest.mark.parametrize("at", [9, 10, 41, 50, 51, 170])
@pytest.mark.parametrize("edit_seconds", [0, 1])
def test_earlier_edits_are_replayed_too(small_records, monkeypatch, at, edit_seconds):
    monkeypatch.setattr(timeline, "_EDIT_REPLAY_SECONDS", edit_seconds)
    run = start(hidden=2, optimizer="adam", batch_size=8).advance(4)
    run = run.with_parameters(run.state.parameters + 0.1).advance(5)
    run = with_point(run)
    cut = with_point(run.advance(1500, rows=60).seek(at)).advance(5)
    np.testing.assert_equal(records(cut), records(with_point(run.advance(at - 9)).advance(5)))


def test_where_a_replay_costs_too_much_the_new_rows_are_fine(small_records, monkeypatch, tmp_path):
    monkeypatch.setattr(Run, "_replay_seconds", lambda run: 60)
    run = with_point(start().advance(1000, rows=60).seek(30)).advance(5)
    assert run.gradients[Logged.STEP].tolist() == [0, 27, 30, 31, 32, 33, 34]
    assert run.epochs[Logged.EPOCH].tolist() == [0, 27, 31, 32, 33, 34, 35]
    save_experiment(tmp_path / "run", Experiment(run))
    np.testing.assert_equal(records(load_experiment(tmp_path / "run").run), records(run))


def test_a_run_that_was_never_cut_is_never_replayed(small_records, monkeypatch):
    monkeypatch.setattr(Run, "_replay_seconds", None)
    run = start()
    for _ in range(500):
        run = run.advance(1, rows=20)
    assert (run.epochs.stride, run.gradients.stride, run.checkpoints.stride) == (27, 27, 27)
