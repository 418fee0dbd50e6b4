"""From the teacher to the students to the report, through the window."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from perceptron_gui.core.recipe import Recipe
from perceptron_gui.files.experiment.archive import load_experiment
from tests.exercises import save_exercise
from tests.gui.answers import CELLS, accept_preview, answering, choose, filling, hand_in
from tests.gui.learner import Learner
from tests.gui.ledger import drafts_in_copies


def train_to_the_end(user):
    Learner(user).hurry()
    user.click(user.window.workspace.transport.buttons["play"])
    user.until(lambda: user.run.stopped)
    user.settle()


@pytest.fixture
def student(user, tmp_path):
    save_exercise(tmp_path / "task.perceptron", text="<b>Any</b> network")
    user.window.documents.open_path(tmp_path / "task.perceptron")
    user.settle()
    return user


def test_from_the_teacher_to_three_hand_ins_to_a_report(user, tmp_path):
    random = np.random.default_rng(0)
    points = random.uniform(-1, 1, (120, 2))
    lines = [f"{a},{b},{'in' if a * b > 0 else 'out'}" for a, b in points + 0.2 * np.sign(points)]
    (table := tmp_path / "own.csv").write_text("\n".join(["a,b,kind", *lines]))
    (folder := tmp_path / "class").mkdir()
    user.window.documents.open_path(table)
    accept_preview(user)
    user.until(lambda: user.run.dataset.title)
    user.train(5)

    def set_it(dialog):
        user.click(dialog.save_button)
        assert "title" in dialog.error.text()
        QTest.keyClicks(dialog.title, "Corners: 90 %")
        dialog.limits["neurons"].setValue(8)
        dialog.limits["epoch"].setValue(300)
        with answering(folder / "task"):
            user.click(dialog.save_button)

    with filling(set_it):
        choose(user.window, "Save as exercise")
    assert user.run.state.step == 5 and not user.controller.locks.challenge
    table.unlink()
    task = (folder / "task.perceptron").read_bytes()

    for name, hidden in (("Ann", [4]), ("Bo", [4, 4]), ("Cy", [])):
        user.window.documents.open_path(folder / "task.perceptron")
        user.settle()
        assert user.run.head.step == 0 and user.run.dataset.classes == ("in", "out")
        user.set("hidden", hidden)
        train_to_the_end(user)
        assert user.window.exercises.panel.goals.ticks == [bool(hidden), True, True]
        hand_in(user, folder / name, name, f"notes of {name}")
        assert not user.window.isWindowModified()
    assert (folder / "task.perceptron").read_bytes() == task

    with answering(folder):
        user.window.exercises.choose_folder()
    dialog = user.window.exercises.report
    assert [[dialog.table.text(r, c) for c in (1, 2)] for r in range(4)] == [
        ["Ann", "Goal met"],
        ["Bo", "Goal met"],
        ["Cy", "Goal not met"],
        ["", "The exercise itself"],
    ]
    with answering(tmp_path / "marks"):
        user.click(dialog.csv_button)
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as file:
        assert [row["neurons"] for row in csv.DictReader(file)] == ["4", "8", "0", "0"]
    QTest.keyClick(dialog.table, Qt.Key.Key_Down)
    assert "notes of Bo" in dialog.details.toPlainText()
    user.click(dialog.open_button)
    assert user.run.settings.hidden == (4, 4)
    assert user.controller.document.path is None  # so Save cannot change the hand-in
    header, neurons = dialog.table.horizontalHeader(), dialog.table.header.index("Hidden\nneurons")
    for _click in range(2):
        at = QPoint(header.sectionViewportPosition(neurons) + 12, 8)
        QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert [dialog.table.text(row, 1) for row in range(2)] == ["Bo", "Ann"]
    save_exercise(tmp_path / "other.perceptron")
    with answering(tmp_path / "other.perceptron"):
        user.click(dialog.original_button)
    assert "Goal met: 0" in user.window.exercises.report.summary.text()


def test_what_is_locked_stays_as_it_is_and_the_window_says_why(student):
    user, controller, given = student, student.controller, student.run
    panel = user.window.exercises.panel
    assert list(panel.form.fields) == ["optimizer", "lr"]
    assert "<b>Any</b> network" in [label.text() for label in panel.findChildren(QLabel)]
    user.click_at(2.5, -2.5)
    user.drag(given.dataset.points[0], (0, 2), (1, 2))
    user.set("bias", False)
    assert user.run.settings.bias and not controller.change_settings(bias=False)
    assert "“Bias” cannot be changed" in user.toast
    user.key(Qt.Key.Key_N)
    assert "“Initialisation number” cannot be changed" in user.toast
    assert not controller.clear_points()
    assert not controller.set_parameter(0, 5) and user.canvas.handles is None
    assert not controller.loader.load_recipe(Recipe.of(name="blobs"))
    assert not controller.comparing.apply_fix({"l2": 0.1})
    assert user.run.segments == given.segments and not controller.document.unsaved
    user.train(200)
    user.finish_jobs()
    assert not user.window.workspace.findings.apply_button.isVisible()
    assert user.window.workspace.findings.line.text() == "There are no findings in an exercise."


def test_a_click_on_the_line_of_findings_gives_nothing_away(student):
    bar = student.window.workspace.findings
    student.train(200)
    student.until(lambda: bar.diagnoser.findings)
    student.click(bar)
    assert not bar.details.isVisible()


def test_the_report_does_not_replace_the_open_table(user, tmp_path):
    save_exercise(tmp_path / "task.perceptron")
    (table := tmp_path / "mine.csv").write_text(CELLS)
    user.window.documents.open_path(table)
    accept_preview(user)
    user.window.exercises.show_report(tmp_path)
    with answering(table.with_suffix(""), "replace", "ok") as texts:
        user.click(user.window.exercises.report.csv_button)
    assert "being read" in texts[1] and table.read_text() == CELLS


def test_an_exercise_made_during_a_visit_does_not_replace_the_teachers_own_file(drawn, path):
    drawn.window.documents.save_to(path)
    drawn.controller.comparing.demonstrate("classic")

    def fill(dialog):
        QTest.keyClicks(dialog.title, "A")
        dialog.bound.setText("100")
        with answering(path.with_suffix(""), "replace"):
            drawn.click(dialog.save_button)
        assert "holds your own work" in dialog.error.text()

    with filling(fill):
        choose(drawn.window, "Save as exercise")
    assert len(load_experiment(path).run.dataset) == 201


def test_an_exercise_by_hand_does_not_train(user, tmp_path):
    save_exercise(tmp_path / "a.perceptron", free=("weights",))
    user.window.documents.open_path(tmp_path / "a.perceptron")
    for key in (Qt.Key.Key_Space, Qt.Key.Key_Right, Qt.Key.Key_E):
        user.key(key)
    assert user.run.head.step == 0 and "by hand" in user.toast
    assert not user.view("network").layer_controls.count.add_button.isEnabled()
    assert user.controller.set_parameter(0, 5)


def test_save_never_writes_over_the_teachers_file(student, tmp_path):
    student.train(3)
    assert student.controller.document.shown.stem == "Two moons - my work"
    with answering(tmp_path / "mine"):
        choose(student.window, "Save")
    assert load_experiment(tmp_path / "task.perceptron").run.head.step == 0
    assert load_experiment(tmp_path / "mine.perceptron").exercise.sheet.student == ""


def test_the_work_is_guarded_and_outlives_a_lesson_a_theme_and_leaving(student):
    user, exercises = student, student.window.exercises
    user.set("hidden", [3])
    user.window.tutor.start("1")
    assert exercises.panel is None and not user.controller.locks.challenge
    user.window.tutor.leave()
    user.switch("dark")
    assert exercises.panel.isVisible() and not user.window.workspace.sidebar.isVisible()
    assert user.controller.document.own_at_risk.exercise is exercises.panel.exercise
    with answering("cancel"):
        user.click(exercises.panel.leave_button)
    user.click(exercises.panel.again_button)
    assert user.run.settings.hidden == ()
    user.command("undo")
    with answering("discard"):
        user.click(exercises.panel.leave_button)
    assert "Ctrl+Z" in user.toast and user.window.workspace.sidebar.isVisible()
    user.command("undo")
    assert user.run.settings.hidden == (3,)
    assert exercises.panel.isVisible() and user.controller.locks.locked("l2")


def test_notes_are_kept_when_the_file_dialog_is_cancelled(student):
    def fill(dialog):
        QTest.keyClicks(dialog.notes, "long thoughts")
        student.click(dialog.save_button)
        assert "your name" in dialog.error.text()
        QTest.keyClicks(dialog.name, "Ann")
        with answering("escape"):
            student.click(dialog.save_button)
        assert dialog.isVisible()

    with filling(fill):
        student.click(student.window.exercises.panel.hand_in_button)
    student.until(lambda: drafts_in_copies() == [{"name": "Ann", "notes": "long thoughts"}])


@pytest.mark.parametrize(
    ("bound", "message"),
    [("0.9", "per cent"), ("101", "per cent"), ("x", "not a finite"), ("2", "before the students")],
)
def test_a_goal_that_makes_no_sense_is_refused(user, bound, message):
    def fill(dialog):
        QTest.keyClicks(dialog.title, "A")
        dialog.bound.setText(bound)
        user.click(dialog.save_button)
        assert message in dialog.error.text()

    with filling(fill):
        choose(user.window, "Save as exercise")


def test_after_the_last_epoch_a_change_begins_a_new_try(student):
    train_to_the_end(student)
    student.set_field(student.window.exercises.panel.form.fields["lr"], 1)
    assert (student.run.head.step, student.run.settings.lr) == (0, 1)


def test_enter_saves_and_escape_keeps_what_was_typed(student, tmp_path):
    def escape(dialog):
        QTest.keyClicks(dialog.focusWidget(), "Ann")
        QTest.keyClick(dialog.name, Qt.Key.Key_Escape)

    def enter(dialog):
        dialog.notes.setFocus()
        dialog.name.setFocus()
        with answering(tmp_path / "ann"):
            QTest.keyClick(dialog.name, Qt.Key.Key_Return)

    for fill in (escape, enter):
        with filling(fill):
            student.click(student.window.exercises.panel.hand_in_button)
    assert load_experiment(tmp_path / "ann.perceptron").exercise.sheet.student == "Ann"


def test_on_rare_classes_the_form_proposes_a_balanced_goal_and_frees_class_weights(user):
    user.set("name", "imbalanced")

    def fill(dialog):
        QTest.keyClicks(dialog.title, "Rare")
        sheet = dialog.exercise().sheet
        assert list(sheet.at_least) == ["validation_balanced_accuracy"]
        assert "class_weight" in sheet.free and "loss" not in sheet.free

    with filling(fill):
        choose(user.window, "Save as exercise")
