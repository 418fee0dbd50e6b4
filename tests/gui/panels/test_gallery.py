from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from sklearn.metrics import confusion_matrix

from perceptron_gui.core.recipe import Recipe
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.panel_names import VIEWS
from tests.gui.driver import SHIFT
from tests.gui.panels.on_pad import (
    hidden_outputs,
    ink,
    oblong_pictures,
    pixels,
    placed,
    rgb,
    softmax,
    sums,
    written,
)


def read(user, among):
    """The rows, their true classes, and their z."""
    dataset, rows = user.run.dataset, np.flatnonzero(among)
    return rows, dataset.labels[rows], sums(user.run, pixels(dataset, rows))


def test_the_mistakes_are_of_the_validation_pictures_and_the_worst_is_first(user, pad):
    assert "Play" in pad.gallery.summary.text()
    user.train(30)
    rows, labels, z = read(user, user.run.dataset.validating)
    behind = z.max(axis=1) - z[np.arange(len(rows)), labels]
    worst = np.argsort(-behind)[: np.count_nonzero(behind)]
    assert pad.listed.tolist() == rows[worst].tolist()
    assert list(pad.gallery.grid.boxes())[:3] == rows[worst[:3]].tolist()
    assert pad.gallery.summary.text().startswith(f"{len(worst)} of {len(rows):,} are wrong")
    assert (
        pad.gallery.grid.caption(rows[worst[0]]) == f"{labels[worst[0]]} → {z[worst[0]].argmax()}"
    )


def test_a_single_neuron_s_worst_mistake_is_the_farthest_on_the_wrong_side(user, pad):
    user.controller.loader.load_recipe(Recipe.of(name="digits", digits=(1, 7)))
    user.train(3)
    rows, labels, z = read(user, user.run.dataset.validating)
    behind = np.where(labels == 1, -z[:, 0], z[:, 0])
    assert (behind > 0).sum() > 1
    assert pad.listed.tolist() == rows[np.argsort(-behind)[: (behind > 0).sum()]].tolist()


def test_the_matrix_is_scikit_learn_s_and_its_cells_filter_the_gallery(user, pad):
    user.train(10)
    pad.page("matrix")
    for title, among in (("Validation", "validating"), ("Training", "training")):
        assert pad.gallery.set_button.text().startswith(title)
        rows, labels, z = read(user, getattr(user.run.dataset, among))
        expected = confusion_matrix(labels, z.argmax(axis=1))
        assert (pad.gallery.matrix.counts == expected).all()
        true, taken = np.unravel_index((expected - expected.T).argmax(), expected.shape)
        pad.choose_cell(true, taken)
        assert pad.gallery.grid.isVisible()
        assert sorted(pad.listed) == rows[(labels == true) & (z.argmax(axis=1) == taken)].tolist()
        pad.click(pad.gallery.all_button)
        assert pad.gallery.matrix.isVisible()
        user.pick(pad.gallery.set_button, "Training pictures")


def test_an_empty_cell_says_so(user, pad):
    user.train(30)
    pad.page("matrix")
    pad.choose_cell(*np.argwhere(pad.gallery.matrix.counts == 0)[0])
    assert len(pad.listed) == 0 and pad.gallery.summary.text().endswith(": 0")


def test_hidden_validation_pictures_stay_out_of_the_gallery(user, pad):
    user.train(3)
    user.command("validation")
    assert len(pad.listed) > 0 and user.run.dataset.training[pad.listed].all()


def test_a_clicked_picture_is_followed_in_every_view(user, pad):
    user.set("hidden", (16,))
    user.train(20)
    row = pad.choose(2)
    picture = pixels(user.run.dataset, row)
    for name in VIEWS:
        user.view(name)
        assert user.controller.selection.row == row
    assert pad.reading.shares == pytest.approx(softmax(sums(user.run, picture)), abs=6e-4)
    assert pad.reading.wrong and f"{row + 1:,}" in pad.panel.title.text()
    scene = user.view("network").diagram.scene
    for image in (pad.panel.pad.picture, pad.panel.input.image, scene.pictures.input):
        assert ink(image).ravel() == pytest.approx(picture / picture.max(), abs=0.02)
    assert scene.point.a[1] == pytest.approx(hidden_outputs(user.run, picture))


def has_accent_at(user, plot, place):
    at = user.pixel(*place, plot)
    image = plot.viewport().grab().toImage()
    return image.pixelColor(at) == QColor(theme().accent)


@pytest.mark.parametrize("width", [1, 2, 16])
def test_hidden_space_shows_the_picture_on_its_point(user, pad, width):
    user.set("hidden", (width,))
    user.train(20)
    plot = user.view("hidden").plot
    space, dataset = plot.morph, user.run.dataset
    outputs = hidden_outputs(user.run, pixels(dataset, space.rows))
    assert space.points == pytest.approx(outputs @ space.basis, abs=1e-5)
    place = hidden_outputs(user.run, pixels(dataset, pad.listed[1])) @ space.basis
    assert not has_accent_at(user, plot, place)
    pad.choose(1)
    assert has_accent_at(user, plot, place)
    pad.draw(placed(written(2)))
    given = user.view("network").diagram.scene.point.a[0]
    user.view("hidden")
    assert has_accent_at(user, plot, hidden_outputs(user.run, given) @ space.basis)


def test_a_click_in_hidden_space_puts_that_picture_on_the_pad(user, pad):
    user.set("hidden", (16,))
    user.train(20)
    plot = user.view("hidden").plot
    points = plot.morph.points
    gaps = np.sort(np.linalg.norm(points[:, None] - points, axis=2), axis=1)[:, 1]
    user.click_at(*points[gaps.argmax()], plot=plot)
    user.settle()
    picture = pixels(user.run.dataset, plot.morph.rows[gaps.argmax()])
    assert ink(pad.panel.pad.picture).ravel() == pytest.approx(picture / picture.max(), abs=0.02)


def test_hidden_space_waits_for_the_first_drawings(user, pad):
    user.set("hidden", (16,))
    pad.click(user.window.workspace.sidebar.pictures.draw_button)
    plot = user.view("hidden").plot
    for count in range(4):
        pad.draw(placed(written(count)))
        assert len(plot.morph.rows) == count and not plot.grab().isNull()
        pad.add_as(count % 2)


def test_keys_move_through_the_gallery_and_delete_removes_a_picture(user, pad):
    user.train(10)
    pad.choose(0)
    user.key(Qt.Key.Key_Right, SHIFT)
    user.settle()
    row, count = pad.listed[1], len(user.run.dataset)
    assert (user.controller.selection.row, user.run.state.step) == (row, 10)
    following = pixels(user.run.dataset, row + 1)
    user.key(Qt.Key.Key_Delete)
    user.settle()
    assert len(user.run.dataset) == count - 1
    assert (pixels(user.run.dataset, row) == following).all()


def test_a_class_called_by_an_arrow_is_not_marked_as_a_mistake(user, pad):
    user.controller.loader.load_data(oblong_pictures(classes=("→", "←", "↑")))
    user.train(40)
    assert len(pad.listed) == 0
    pad.page("all")
    colours = rgb(pad.gallery.grid.viewport().grab().toImage())
    assert (colours[..., 0] - colours[..., 1]).max() < 90


@pytest.mark.parametrize("dark", [False, True])
def test_a_photograph_is_never_shown_as_a_negative(user, pad, dark):
    marks = oblong_pictures()
    user.controller.loader.load_data(replace(marks, picture=marks.picture._replace(fill=None)))
    if dark:
        user.command("dark")
    user.controller.selection.choose(0)  # its top left corner is bright
    image = rgb(user.view("network").diagram.scene.pictures.input)
    assert image[0, 0].min() > 200 and image[-1, -1].max() < 100
