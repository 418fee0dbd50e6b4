"""What is typed into a form is saved, recovered and asked about, and each copy says what it is."""

import os
import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from perceptron_gui.files.experiment.archive import load_experiment
from perceptron_gui.files.experiment.exercise import MAX_TEXT
from perceptron_gui.gui.state.opening import first_run
from tests.exercises import save_exercise
from tests.gui.answers import CELLS, accept_preview, answering, choose, filling
from tests.gui.driver import CTRL
from tests.gui.learner import Learner
from tests.gui.ledger import drafts_in_copies, leave_behind, points_in_copies, recovery_copies

SIGNED = {"name": "Ann", "notes": "More neurons help"}


@pytest.fixture
def student(user, tmp_path):
    """She has typed her name and notes, and has cancelled."""
    save_exercise(tmp_path / "task.perceptron")
    user.window.documents.open_path(tmp_path / "task.perceptron")

    def fill(dialog):
        QTest.keyClicks(dialog.name, SIGNED["name"])
        QTest.keyClicks(dialog.notes, SIGNED["notes"])
        QTest.keyClick(dialog.notes, Qt.Key.Key_Escape)

    in_hand_in(user, fill)
    return user


def in_hand_in(user, fill):
    with filling(fill):
        user.click(user.window.exercises.panel.hand_in_button)
    user.activate()


def in_exercise_form(user, fill):
    with filling(fill):
        choose(user.window, "Save as exercise")
    user.activate()


def is_signed(dialog):
    assert {"name": dialog.name.text(), "notes": dialog.notes.toPlainText()} == SIGNED


def crash():
    """The window's copies stay, as they are now, without its locks."""
    for copy in recovery_copies():
        shutil.copy2(copy, copy.with_name(f"crashed-{copy.name}"))


def test_a_cancelled_hand_in_is_saved_with_the_work(student, start, path):
    student.train(5)
    with answering(path):
        student.key(Qt.Key.Key_S, CTRL)
        assert student.window.close()
    again = start("en")
    again.window.documents.open_path(path)
    in_hand_in(again, is_signed)


def test_a_cancelled_hand_in_is_recovered(student, start):
    student.until(lambda: drafts_in_copies() == [SIGNED])
    crash()
    again = start("en")
    with answering("restore") as texts:
        again.window.documents.offer_recovery()
    assert "Two moons" in texts[0] and "typed into a form" in texts[0]
    in_hand_in(again, is_signed)


def test_typing_after_a_cancelled_file_dialog_is_copied_while_the_form_is_open(student):
    def fill(dialog):
        with answering("escape"):
            student.click(dialog.save_button)
        QTest.keyClick(dialog.name, Qt.Key.Key_End)
        QTest.keyClicks(dialog.name, "e")
        student.until(lambda: drafts_in_copies() == [SIGNED | {"name": "Anne"}], seconds=10)

    in_hand_in(student, fill)


def test_a_hand_in_ends_with_its_exercise_and_undo_brings_both_back(student, tmp_path):
    (table := tmp_path / "mine.csv").write_text(CELLS)
    with answering("discard"):
        student.window.documents.open_path(table)
        accept_preview(student)
    assert not student.controller.document.drafts and not student.window.isWindowModified()
    student.command("undo")
    in_hand_in(student, is_signed)


def test_too_long_a_text_costs_only_what_did_not_fit(student):
    def fill(dialog):
        QGuiApplication.clipboard().setText("x" * (MAX_TEXT - 2))
        dialog.notes.selectAll()
        dialog.notes.paste()
        QTest.keyClicks(dialog.notes, "abc")
        assert dialog.notes.toPlainText().endswith("xab") and "At most" in dialog.error.text()

    in_hand_in(student, fill)


def test_a_teachers_form_outlives_an_error_a_new_point_and_other_data(user, path):
    def write(dialog):
        QTest.keyClicks(dialog.text, "Find a line")
        user.type_into(dialog.limits["neurons"], "5")
        user.set_field(dialog.free["Learning rate"], False)
        user.set_field(dialog.free["Batch size"], True)
        user.type_into(dialog.bound, "99")
        user.click(dialog.save_button)
        assert "title" in dialog.error.text()

    def finish(dialog):
        QTest.keyClicks(dialog.title, "Moons")
        with answering(path):
            user.click(dialog.save_button)

    in_exercise_form(user, write)
    user.set("name", "moons")
    user.click_at(0.5, 0.25)
    user.command("undo")
    with answering("cancel") as texts:
        choose(user.window, "New")
    assert "typed into the form" in texts[0]
    in_exercise_form(user, finish)
    sheet = load_experiment(path).exercise.sheet
    assert (sheet.text, sheet.at_most) == ("Find a line", {"neurons": 5})
    assert sheet.at_least == {"validation_accuracy": 0.99}
    assert "batch_size" in sheet.free and "lr" not in sheet.free
    with answering():
        choose(user.window, "New")


def test_a_form_that_is_put_back_as_it_was_is_not_worth_a_question(user):
    def fill(dialog):
        for ticked in (False, True):
            user.set_field(dialog.training, ticked)
            assert user.window.isWindowModified() != ticked

    in_exercise_form(user, fill)


def test_after_a_crash_in_a_lesson_each_copy_says_what_it_holds(drawn, start):
    learner = Learner(drawn)
    learner.start("xor")
    learner.draw_many(60)
    drawn.until(lambda: points_in_copies() == [63, 201])
    crash()
    for copy in recovery_copies():
        os.utime(copy, (1e9, 2e9 if "lesson" in copy.name else 1e9))
    again = start("en")
    with answering("discard", "restore") as texts:
        again.window.documents.offer_recovery()
    assert "in a lesson" in texts[0] and "you drew 60" in texts[0] and "1 of 2" in texts[0]
    assert "Points: 201, of which you drew 1" in texts[1] and "2 of 2" in texts[1]
    assert len(again.run.dataset) == 201


def test_the_copy_of_a_demonstration_is_not_called_only_a_lesson(user, start):
    user.controller.comparing.demonstrate("classic")
    user.controller.clock.set_playing(False)
    Learner(user).draw_many(60)
    user.until(recovery_copies)
    crash()
    again = start("en")
    with answering("later") as texts:
        again.window.documents.offer_recovery()
    assert "a demonstration" in texts[0] and "you drew 60" in texts[0]


@pytest.mark.parametrize("lock", ["", "\0" * 40, "4242\nperceptron-gui\nanother-computer\n"])
def test_a_copy_is_offered_whatever_its_dead_lock_says(user, lock):
    leave_behind("a", first_run().advance(3)).write_text(lock)
    with answering("restore"):
        user.window.documents.offer_recovery()
    assert user.run.head.step == 3


def test_a_second_restored_copy_does_not_replace_the_first_unasked(user):
    leave_behind("a", first_run().advance(3))
    leave_behind("b", first_run().advance(4))
    with answering("restore", "restore", "cancel") as texts:
        user.window.documents.offer_recovery()
    assert "that you restored" in texts[2] and len(recovery_copies()) == 2
