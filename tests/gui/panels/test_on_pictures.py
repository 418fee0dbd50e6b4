"""The views, exercises and recovery on digits."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from perceptron_gui.core.recipe import Recipe
from perceptron_gui.files.experiment.archive import load_experiment
from perceptron_gui.lessons.report import report_on
from tests.gui.answers import answering, choose, filling, hand_in
from tests.gui.cells import click_cell, column_of, pick, press, prose
from tests.gui.driver import CTRL
from tests.gui.ledger import points_in_copies, recovery_copies
from tests.gui.panels.test_check import checked


@pytest.fixture
def digits(user):
    user.controller.loader.load_recipe(Recipe.of(name="digits", points=400))
    user.train(6)
    return user


def test_a_row_shows_its_picture_and_is_relabelled_and_removed(digits):
    panel, before = digits.view("points"), digits.run.dataset
    table = panel.table
    assert table.header == ["Point", "Picture", "Class", "Predicted", "Used for"]
    cell = table.visualRect(table.model().index(0, 1))
    image = table.viewport().grab(cell).toImage()
    shades = [image.pixelColor(x, image.height() // 2).lightness() for x in range(image.width())]
    assert min(shades) < 100 < max(shades)

    other = str((before.labels[0] + 1) % 10)
    click_cell(table, 0, "Class", double=True)
    pick(table.findChild(QComboBox), other)
    digits.settle()
    assert column_of(table, "Class")[0] == other
    click_cell(table, 1, "Point")
    press(digits, Qt.Key.Key_Delete)
    assert np.array_equal(digits.run.dataset.pictures_at([0, 1]), before.pictures_at([0, 2]))
    assert digits.run.state.step == 6

    for _edit in range(2):
        digits.key(Qt.Key.Key_Z, CTRL)
    digits.controller.loader.load_recipe(Recipe.of(name="xor"))
    digits.settle()
    assert column_of(table, "x₁") == ["0", "0", "1", "1"]


def test_a_slice_of_the_loss_surface_opens_on_a_pixel_that_has_ink(digits):
    panel = digits.view("landscape")
    digits.pick(panel.more, panel.two_weights.text())
    pixel = panel.scene.plane.pair[0] // 10
    assert digits.run.dataset.points[:, pixel].mean() > 0.3


def test_many_initialisations_are_few_and_open_as_they_were_scored(digits):
    digits.set("hidden", (32,))
    tab = digits.view("compare")
    digits.click(tab.pages.buttons["starts"])
    digits.type_into(tab.study.epochs.field, "2")
    digits.click(tab.study.run_button)
    digits.until(lambda: tab.study.studies.get("starts"))
    result, pictures = tab.study.studies.get("starts")[2:]
    assert len(result.records()) == 10
    assert all(picture.of_weights for picture in pictures)
    np.testing.assert_allclose(result.open(3).head.parameters, result.stack.parameters[3])


def test_the_gradient_check_passes(digits):
    assert prose(checked(digits).verdict).startswith("Passed")


def test_an_exercise_on_digits_is_set_solved_and_handed_in(digits, tmp_path):
    def set_it(dialog):
        QTest.keyClicks(dialog.title, "Digits")
        dialog.bound.setText("80")
        dialog.limits["epoch"].setValue(20)
        with answering(tmp_path / "task"):
            digits.click(dialog.save_button)

    with filling(set_it):
        choose(digits.window, "Save as exercise")
    assert (tmp_path / "task.perceptron").stat().st_size < 50_000
    digits.window.documents.open_path(tmp_path / "task.perceptron")
    digits.until(lambda: digits.controller.locks.challenge)
    digits.train(40)
    hand_in(digits, tmp_path / "Ann", "Ann")
    assert [row.goal_met for row in report_on(tmp_path).rows if row.name] == [True]


def test_a_drawing_reaches_a_small_recovery_copy(digits):
    drawing = np.linspace(0, 1, 400)
    digits.controller.edit_points(digits.run.dataset.added(drawing, 3))
    digits.until(lambda: points_in_copies() == [401])
    (copy,) = recovery_copies()
    assert copy.stat().st_size < 700_000
    np.testing.assert_allclose(load_experiment(copy).run.dataset.points[400], drawing, atol=0.002)
