"""No way of replacing the user's work loses any of it without a question."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from perceptron_gui.core.lineup import MAX_RUNS
from perceptron_gui.files.experiment.archive import Experiment, load_experiment, save_experiment
from perceptron_gui.gui.app import begin
from perceptron_gui.gui.state.opening import first_run
from tests.gui.answers import CELLS, accept_preview, answering, choose
from tests.gui.driver import CTRL, LEFT
from tests.gui.ledger import leave_behind, points_in_copies, recovery_copies


@pytest.fixture
def left_behind():
    """A recovery copy with 201 points, whose window is gone."""
    run = first_run()
    leave_behind("a", run.edited(run.settings, run.dataset.added([7, 8], 1)))


def points_in(file):
    return len(load_experiment(file).run.dataset)


def click_pinned_row(user):
    page = user.view("compare").runs
    page.pages.buttons["table"].click()
    user.settle()
    user.finish_jobs()
    cell = page.table.visualRect(page.table.model().index(0, 1))
    QTest.mouseClick(page.table.viewport(), LEFT, pos=cell.center())
    user.finish_jobs()
    return page


def points_of_runs(file):
    return [len(run.dataset) for run in load_experiment(file).lineup.runs]


def test_ending_a_comparison_asks_about_points_that_only_another_run_has(user, path):
    user.key(Qt.Key.Key_P, CTRL)
    user.window.documents.save_to(path)
    user.click_at(2.5, -2.5)
    with answering():
        click_pinned_row(user)
    with answering("cancel"):
        user.click(user.area.run_bar.end_button)
    user.until(lambda: [points_of_runs(copy) for copy in recovery_copies()] == [[200, 201]])
    assert [len(run.dataset) for run in user.controller.clock.lineup.runs] == [200, 201]
    with answering("discard"):
        user.click(user.area.run_bar.end_button)
    assert len(user.run.dataset) == 200 and user.window.windowTitle().startswith(path.name)
    assert not user.controller.clock.lineup.several


def test_a_compare_row_with_the_same_points_asks_nothing_and_they_stay_unsaved(drawn):
    drawn.key(Qt.Key.Key_P, CTRL)
    drawn.train(3)
    with answering():
        click_pinned_row(drawn)
    assert drawn.controller.clock.lineup.chosen == 0 and drawn.window.isWindowModified()


def test_saving_with_an_older_row_chosen_keeps_the_points_drawn_since(user, path):
    user.key(Qt.Key.Key_P, CTRL)
    user.click_at(2.5, -2.5)
    with answering(path):
        click_pinned_row(user)
        choose(user.window, "Save")
    assert (len(user.run.dataset), points_of_runs(path)) == (200, [200, 201])


def test_a_drawing_in_a_lesson_is_guarded_and_cancel_keeps_the_lesson(drawn, learner):
    learner.start("xor")
    assert not drawn.window.isWindowModified()
    learner.draw_many(60)
    assert drawn.window.isWindowModified()
    drawn.until(lambda: points_in_copies() == [63, 201])
    with answering("cancel", "discard", "cancel", "cancel", "cancel", "cancel", "cancel"):
        assert not drawn.window.close()
        assert not drawn.window.close()  # the second question is about the work set aside
        drawn.click(learner.panel.skip_button)
        drawn.click(learner.panel.leave_button)
        drawn.set("name", "moons")
        choose(drawn.window, "New")
    assert (learner.place.index, len(drawn.run.dataset)) == (0, 63)
    with answering("discard"):
        drawn.click(learner.panel.leave_button)
    drawn.until(lambda: points_in_copies() == [201])
    assert len(drawn.run.dataset) == 201


def test_quitting_a_lesson_can_save_both_its_points_and_the_work_set_aside(drawn, learner, path):
    learner.start("xor")
    learner.draw_many(60)
    with answering("save", path, "save", mine := path.with_stem("mine")):
        assert drawn.window.close()
    assert (points_in(path), points_in(mine), recovery_copies()) == (63, 201, [])


@pytest.mark.parametrize(("extra", "answers"), [(50, []), (51, ["discard"])])
def test_next_asks_only_about_far_more_points_than_the_task_wanted(user, learner, extra, answers):
    learner.start("xor")
    learner.predict()
    learner.do(learner.place.stage.task)
    learner.draw_many(extra)
    assert user.window.isWindowModified() == bool(answers)
    with answering(*answers):
        user.click(learner.panel.next_button)
    assert learner.place.index == 1


def test_points_that_show_me_drew_are_not_the_users(user, learner):
    learner.tutor.demonstration.timer.setInterval(1)
    learner.start("xor")
    learner.predict()
    user.click(learner.panel.show_button)
    user.until(lambda: learner.place.result)
    with answering():
        assert user.window.close()


@pytest.mark.usefixtures("left_behind")
def test_undo_does_not_take_restored_work_away(user):
    with answering("restore"):
        begin(user.window, None, None)
    user.key(Qt.Key.Key_Z, CTRL)
    assert len(user.run.dataset) == 201 and points_in_copies() == [201]


@pytest.mark.usefixtures("left_behind")
@pytest.mark.parametrize(("answer", "points"), [("restore", 201), ("later", 200)])
def test_recovery_is_offered_when_starting_with_a_file(user, path, answer, points):
    save_experiment(path, Experiment(first_run()))
    with answering(answer):
        begin(user.window, path, None)
    assert len(user.run.dataset) == points and points_in_copies() == [201]
    assert (path.name in user.window.windowTitle()) == (answer == "later")


@pytest.mark.usefixtures("left_behind")
def test_recovery_is_offered_when_starting_with_a_lesson(user, learner):
    with answering("restore"):
        begin(user.window, None, "bias")
    user.click(learner.panel.leave_button)
    assert len(user.run.dataset) == 201


def test_undo_and_redo_ask_before_they_take_unsaved_points_away(user):
    QGuiApplication.clipboard().setText(CELLS)
    user.key(Qt.Key.Key_V, CTRL)
    accept_preview(user)
    with answering("cancel", "discard", "cancel"):
        user.key(Qt.Key.Key_Z, CTRL)
        user.set("name", "xor")
        user.canvas.setFocus()
        user.key(Qt.Key.Key_Z, CTRL)
        user.key(Qt.Key.Key_Y, CTRL)
    assert len(user.run.dataset) == 3 and user.window.isWindowModified()


def test_undoing_other_data_returns_to_the_file(drawn, path):
    drawn.window.documents.save_to(path)
    with answering():
        drawn.set("name", "xor")
        drawn.canvas.setFocus()
        drawn.key(Qt.Key.Key_Z, CTRL)
    assert path.name in drawn.window.windowTitle() and not drawn.window.isWindowModified()


def test_a_pin_that_alone_has_points_is_not_dropped_unasked(drawn):
    clock, comparing = drawn.controller.clock, drawn.controller.comparing
    drawn.key(Qt.Key.Key_P, CTRL)
    first = clock.lineup.others[0]
    drawn.controller.edit_points(drawn.run.dataset.without(slice(200, None)))
    for _pin in range(MAX_RUNS - 1):
        drawn.key(Qt.Key.Key_P, CTRL)
    assert "Remove one first" in drawn.toast and not comparing.apply_fix({"lr": 1})
    with answering("cancel", "cancel"):
        comparing.remove(0)
        drawn.set("name", "xor")
    assert clock.lineup.runs[0].segments is first.segments and len(clock.lineup.runs) == MAX_RUNS


def test_typed_weights_are_worth_a_question_and_a_dragged_line_is_not(user):
    user.drag(user.canvas.handles[0], (0.5, 0.5), (1, 2))
    assert user.run.settings.weights and not user.window.isWindowModified()
    user.controller.set_parameters(np.array([1.0, 2, 3]))
    with answering("cancel") as texts:
        user.set("name", "xor")
    assert "weights" in texts[0] and user.run.state.parameters.tolist() == [1, 2, 3]
    user.controller.new_start()
    assert "Ctrl+Z" in user.toast and not user.window.isWindowModified()


def test_two_windows_on_one_file(drawn, second_window, path):
    drawn.window.documents.save_to(path)
    second_window.documents.open_path(path)
    other = second_window.controller
    other.edit_points(other.run.dataset.without(slice(100, None)))
    with answering():
        choose(second_window, "Save")
    with answering("cancel", "cancel", "copy", copy := path.with_stem("copy")) as texts:
        assert not drawn.window.close()  # its point is no longer in the file
        choose(drawn.window, "Save")
        choose(drawn.window, "Save")
    assert "Another window" in texts[1] and (points_in(path), points_in(copy)) == (100, 201)


def test_no_output_replaces_the_open_table(user, tmp_path, monkeypatch):
    (table := tmp_path / "mine.csv").write_text(CELLS)
    user.window.documents.open_path(table)
    accept_preview(user)
    user.train(2)
    user.key(Qt.Key.Key_P, CTRL)
    page = click_pinned_row(user)
    monkeypatch.setattr("perceptron_gui.gui.kit.dialogs._chosen", lambda dialog: table)
    with answering("ok", "ok", "ok", "ok") as texts:
        choose(user.window, "Export", "Points")
        choose(user.window, "Export", "Training history")
        user.window.documents.save_to(table)
        user.click(page.export_button)
    assert all("would overwrite" in text for text in texts)
    assert table.read_text() == CELLS


def test_an_experiment_opens_without_its_ending(drawn, path):
    drawn.window.documents.save_to(path)
    choose(drawn.window, "New")
    drawn.window.documents.open_path(path.rename(path.with_suffix("")))
    assert len(drawn.run.dataset) == 201
