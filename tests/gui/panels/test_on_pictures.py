"""The Data, Loss surface, Activation and Compare views on digits."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from perceptron_gui.core.recipe import Recipe
from tests.gui.cells import click_cell, column_of, pick, press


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
        digits.key(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    digits.controller.loader.load_recipe(Recipe.of(name="xor"))
    digits.settle()
    assert column_of(table, "x₁") == ["0", "0", "1", "1"]


def test_the_loss_surface_opens_on_a_pixel_that_has_ink(digits):
    job = digits.view("landscape").surface_job
    digits.until(lambda: job.computed)
    pixel = job.computed.landscape.plane.pair[0] // 10
    assert digits.run.dataset.points[:, pixel].mean() > 0.3


def test_many_initialisations_are_few_and_open_as_they_were_scored(digits):
    digits.set("hidden", (32,))
    tab = digits.view("compare")
    digits.click(tab.options.modes.buttons["starts"])
    digits.type_into(tab.options.epochs, "2")
    digits.click(tab.options.run_button)
    digits.until(lambda: tab.model.drawable)
    result = tab.model.drawable.result
    assert len(result.records()) == 10
    assert not tab.table.has_thumbnails
    np.testing.assert_allclose(result.open(3).head.parameters, result.stack.parameters[3])
