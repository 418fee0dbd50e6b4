import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from perceptron_gui.core.recipe import Recipe
from perceptron_gui.formatting import percent
from perceptron_gui.gui.findings import diagnoser
from perceptron_gui.gui.findings.diagnoser import FixState
from tests.gui.driver import CTRL


@pytest.fixture
def bar(user):
    user.window.workspace.findings.diagnoser.diagnosis.shortest_rest = 0.02
    return user.window.workspace.findings


@pytest.fixture
def searches(monkeypatch):
    """The run of each search that began."""
    runs, find_fix = [], diagnoser.SearchProcess.find_fix

    def counted(process, run, progress):
        runs.append(run)
        return find_fix(process, run, progress)

    monkeypatch.setattr(diagnoser.SearchProcess, "find_fix", counted)
    return runs


def diagnosed(user, bar):
    user.settle()
    state = bar.diagnoser
    user.until(lambda: state._up_to_date and not state._trying)
    return [finding.code for finding in bar.diagnoser.findings]


def load(user, bar, name, **recipe):
    user.controller.loader.load_recipe(Recipe.of(name=name, **recipe))
    return diagnosed(user, bar)


def test_a_finding_does_not_outlive_its_data(user, bar):
    load(user, bar, "xor")
    user.train(100)
    assert "not-separable" in diagnosed(user, bar)
    user.controller.loader.load_recipe(Recipe.of(name="blobs"))
    assert not bar.diagnoser.findings and not bar.title.text()


def test_other_data_does_not_wait_for_a_slow_diagnosis_of_the_old(user, bar, monkeypatch):
    began, released = threading.Event(), threading.Event()
    diagnose = diagnoser.diagnose

    def slow_at_first(*arguments):
        if not began.is_set():
            began.set()
            released.wait()
        return diagnose(*arguments)

    diagnosed(user, bar)
    monkeypatch.setattr(diagnoser, "diagnose", slow_at_first)
    try:
        user.set("name", "moons")
        user.until(began.is_set)
        assert load(user, bar, "xor") == ["not-separable"]
    finally:
        released.set()


def test_the_first_launch_shows_no_fault_on_its_way(user, bar):
    seen = []
    bar.diagnoser.changed.connect(lambda: seen.extend(bar.diagnoser.findings))
    user.controller.clock.speed *= 4
    user.controller.clock.set_playing(True)
    user.until(lambda: user.run.state.epoch > 200)
    user.controller.clock.set_playing(False)
    assert diagnosed(user, bar) == []
    assert not any(finding.fault for finding in seen)
    assert bar.line.text() == "No fault found."
    assert not bar.apply_button.isVisible()


def test_apply_solves_xor_pins_the_failure_and_is_one_undo(user, bar, searches):
    assert load(user, bar, "xor") == ["not-separable"]
    user.train(30)
    diagnosed(user, bar)
    failed = user.run
    assert "Add a hidden layer of 4 neurons" in bar.line.text()
    user.click(bar.apply_button)
    assert not bar.apply_button.isVisible()
    assert [pin.settings for pin in user.controller.clock.lineup.others] == [failed.settings]
    user.controller.clock.go_to(1000)
    assert diagnosed(user, bar) == []
    assert user.run.score.metric == 1

    user.key(Qt.Key.Key_Z, CTRL)
    assert diagnosed(user, bar) == ["not-separable"]
    assert (user.run.settings, user.controller.clock.lineup.others) == (failed.settings, ())
    assert bar.apply_button.isVisible()
    assert len(searches) == 1


def test_a_slow_run_is_not_solved_yet_and_a_held_back_one_gets_its_cause(user, bar):
    load(user, bar, "circles")
    user.controller.change_settings(hidden=(8,), lr=0.1)
    user.train(10)
    assert diagnosed(user, bar) == ["not-solved-yet"]
    user.train(50)
    assert diagnosed(user, bar) == ["plateau"]
    assert "Keep training" in bar.line.text() and not bar.apply_button.isVisible()

    user.controller.change_settings(l2=0.1)
    user.train(50)
    diagnosed(user, bar)
    assert bar.title.text() == "The regularisation is too strong"
    user.click(bar.apply_button)
    assert user.run.settings.l2 == 0


def test_trials_wait_until_they_are_due_and_a_fix_never_precedes_its_cause(user, bar, searches):
    load(user, bar, "circles")
    searches.clear()
    user.controller.change_settings(hidden=(8,), l2=0.1)
    assert diagnosed(user, bar) == []
    user.train(1)
    assert diagnosed(user, bar) == ["not-solved-yet"] and searches == []
    assert bar.diagnoser.fix_state is FixState.NONE

    titles = set()  # that stood beside Apply

    def note_title():
        if bar.diagnoser.search:
            titles.add(bar.title.text())

    bar.diagnoser.changed.connect(note_title)
    user.controller.clock.set_playing(True)
    user.until(bar.apply_button.isVisible)
    assert titles == {"The regularisation is too strong"}
    assert len(searches) == 1


@pytest.mark.parametrize("points", [[[0, 1]], [[0, 1], [2, 1], [1, -1]]])
def test_one_drawn_class_is_never_called_faultless(user, bar, points):
    load(user, bar, "empty")
    user.controller.edit_points(user.run.dataset.added(points, 1))
    user.train(50)
    assert diagnosed(user, bar) == ([] if len(points) == 1 else ["one-answer"])
    assert "No fault" not in bar.line.text()


def test_hidden_validation_is_not_quoted(user, bar):
    load(user, bar, "circles")
    user.controller.change_settings(hidden=(8,), l2=0.1)
    user.train(50)
    diagnosed(user, bar)
    assert "validation accuracy" in bar.line.text()
    user.controller.view.choose(validation=False)
    diagnosed(user, bar)
    assert (
        f"training accuracy is {percent(user.run.score.metric)}"
        in bar.diagnoser.findings[0].evidence
    )
    assert "training accuracy was" in bar.line.text() and "validation" not in bar.line.text()


def test_class_weights_are_offered_and_have_a_switch(user, bar):
    load(user, bar, "imbalanced")
    user.train(100)
    assert diagnosed(user, bar) == ["imbalanced"]
    user.click(bar.apply_button)
    user.controller.clock.set_playing(False)
    assert user.field("class_weight").isChecked()
    user.settle()  # More has only just been unfolded
    user.qtbot.mouseClick(user.field("class_weight"), Qt.MouseButton.LeftButton, pos=QPoint(8, 10))
    assert user.run.settings.class_weight is None


def test_findings_and_details_move_nothing_and_findings_take_no_focus(user, bar):
    def layout():
        return user.window.size(), user.canvas.geometry(), bar.geometry()

    before, focus = layout(), QApplication.focusWidget()
    user.controller.change_settings(hidden=(3,), activation="step")
    assert diagnosed(user, bar) == ["step-no-gradient"]
    assert (layout(), QApplication.focusWidget()) == (before, focus)
    user.click(bar.details_button)
    assert bar.details.isVisible()
    assert bar.diagnoser.findings[0].explanation in bar.details.prose.toPlainText()
    assert bar.details.prose.verticalScrollBar().maximum() == 0
    assert layout() == before
    user.qtbot.keyClick(bar.details.prose, Qt.Key.Key_Escape)
    assert not bar.details.isVisible()


def test_the_fix_can_be_applied_from_the_details_by_keyboard(user, bar):
    load(user, bar, "xor")
    user.click(bar.details_button)
    user.qtbot.keyClick(bar.details.prose, Qt.Key.Key_Tab)
    user.qtbot.keyClick(bar.details.focusWidget(), Qt.Key.Key_Return)
    assert user.run.settings.hidden
    assert not bar.details.isVisible()


def test_an_edit_withdraws_the_fix_at_once(user, bar):
    load(user, bar, "xor")
    assert bar.apply_button.isVisible()
    user.controller.change_settings(features=("x1", "x2", "x1*x2"))
    assert not bar.apply_button.isVisible()
    assert diagnosed(user, bar) == []


def test_no_fix_is_offered_for_points_that_apply_would_not_use(user, bar):
    load(user, bar, "xor")
    user.train(10)
    user.controller.edit_points(user.run.dataset.without([0]))
    user.controller.clock.go_to(5)
    assert diagnosed(user, bar) == ["not-separable"]
    assert not bar.apply_button.isVisible()
    assert "edited later" in bar.line.text()


def test_a_large_run_is_tried_only_on_request_and_can_be_cancelled(user, bar, searches):
    assert load(user, bar, "circles", points=30_000) == ["not-separable"]
    assert searches == []
    user.click(bar.try_button)
    assert bar.job_bar.isVisible()
    user.click(bar.job_bar.cancel_button)
    user.finish_jobs()
    assert bar.try_button.isVisible()
    assert bar.diagnoser.search is None

    user.click(bar.try_button)
    load(user, bar, "blobs")
    user.finish_jobs()
    assert not bar.job_bar.isVisible()
    assert not bar.apply_button.isVisible()


def test_a_columns_name_stays_text(user, bar):
    data = user.run.dataset
    columns = ("a", "<b>year</b>")
    user.controller.loader.load_data(
        data.of(data.points * [1, 0], data.labels, (0, 1), columns=columns)
    )
    assert "constant-column" in diagnosed(user, bar)
    user.click(bar.details_button)
    assert "<b>year</b> is " in bar.details.prose.toPlainText()
    bar.details.hide()


def test_findings_can_be_hidden_and_revealed_and_nothing_moves(user, bar):
    before = user.canvas.geometry()
    user.command("findings")
    user.set("name", "xor")
    user.settle()
    assert not bar.isVisible() and user.canvas.geometry() == before
    user.command("findings")
    assert diagnosed(user, bar) == ["not-separable"]
    assert bar.apply_button.isVisible() and user.canvas.geometry() == before
