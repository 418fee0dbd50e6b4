"""The opening screen's poor weights belong to the opening run alone."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from perceptron_gui.core.run import Run
from perceptron_gui.files.experiment.archive import load_experiment
from perceptron_gui.gui.state.opening import first_run
from tests.gui.driver import CTRL

OPENING = first_run().state.parameters.tolist()


def start_of(run):
    return run.seek(0).state.parameters.tolist()


@pytest.mark.parametrize(
    ("name", "value"),
    [("output", "relu"), ("optimizer", "perceptron"), ("name", "xor"), ("noise", 1)],
)
def test_a_change_starts_from_small_weights_and_undo_brings_the_opening_back(user, name, value):
    assert np.abs(OPENING).max() > 0.1
    user.set(name, value)
    assert np.abs(start_of(user.run)).max() < 0.1
    user.canvas.setFocus()
    user.key(Qt.Key.Key_Z, CTRL)
    assert start_of(user.run) == OPENING


def test_another_learning_rate_is_tried_from_the_same_line(user):
    user.set("lr", 0.3)
    assert (user.run.settings.lr, start_of(user.run)) == (0.3, OPENING)


def test_compare_and_a_fix_start_from_small_weights(user):
    tab = user.view("compare")
    user.click(tab.runs.cards.cards["classic"])
    user.click(user.window.workspace.visit_bar.try_button)
    user.controller.clock.go_to(200)
    user.settle()
    runs = user.controller.clock.lineup.runs
    assert len(runs) == 4 and all(np.abs(start_of(run)).max() < 0.1 for run in runs)
    assert all(run.score.validation_metric > 0.95 for run in runs)
    user.controller.comparing.apply_fix({"lr": 1})
    assert np.abs(start_of(user.run)).max() < 0.1


def test_the_run_itself_keeps_them_through_drawing_reset_and_saving(user, tmp_path):
    user.click_at(2.5, -2.5)
    user.drag((2.5, -2.5), (2, -2), (2, -1.5))
    user.train(20)
    trained = user.run.state.parameters.tolist()
    user.key(Qt.Key.Key_R)
    assert user.run.state.parameters.tolist() == OPENING
    user.train(20)
    assert user.run.state.parameters.tolist() == trained
    user.window.documents.save_to(tmp_path / "a.perceptron")
    assert start_of(load_experiment(tmp_path / "a.perceptron").run) == OPENING


def test_a_long_opening_run_that_is_cut_keeps_its_own_curves():
    opening = first_run()
    cut = opening.advance(7000).seek(10)
    edited = cut.edited(cut.settings.changed(lr=0.2), cut.dataset)
    assert np.array_equal(edited.gradients.rows, opening.advance(10).gradients.rows[::3])
    assert start_of(edited) == OPENING != start_of(Run.start(cut.settings, cut.dataset))
