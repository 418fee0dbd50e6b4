"""Regression in the window: what is drawn, and what the mouse and the keys do to the points."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu
from sklearn.metrics import r2_score, root_mean_squared_error

from perceptron_gui.core.features import POWERS
from tests.gui.cells import column_of, numbers_of, pick, press, type_in_cell
from tests.gui.driver import RIGHT, click_entry
from tests.shapes import built_in, predicted_at, quantities, show


def pairs(user):
    return np.column_stack([user.run.dataset.points, user.run.dataset.labels])


def test_points_are_clicked_dragged_sprayed_and_erased_on_an_empty_canvas(user):
    pictures = user.window.workspace.sidebar.pictures
    user.click(pictures.tasks.buttons["regression"])
    assert user.run.dataset.recipe.name == "line"
    user.click(pictures.draw_button)
    user.settle()
    for place in ((-2, -1), (0, 0.5), (2, 1)):
        user.click_at(*place)
    user.drag((0, 0.5), (0.5, 1), (1, 2))
    assert pairs(user) == pytest.approx(np.array([(-2, -1), (1, 2), (2, 1)]), abs=0.03)
    user.command("spray")
    user.drag((-1, 2), (-1, 2))
    sprayed = (pairs(user)[3:] - (-1, 2)) / user.canvas.pixel
    assert len(sprayed) >= 3 and np.hypot(*sprayed.T).max() < user.options.radius + 2
    user.command("erase")
    user.drag((2, 1), (2, 1))
    assert len(pairs(user)) == 2 + len(sprayed) and pairs(user)[:, 0].max() < 1.1
    user.command("undo")
    assert len(pairs(user)) == 3 + len(sprayed)


def test_the_curve_its_residuals_and_least_squares_follow_a_new_point(user):
    panel = show(user, built_in("line"), 3)
    user.click_at(0, user.canvas.extent.top * 0.9)
    user.train(2)
    view, points = panel.shown[1], pairs(user)[~user.run.dataset.validating]
    [curve], best = view.boundary, view.curve.least_squares
    assert len(user.run.dataset) == 41
    assert best[:, 1] == pytest.approx(np.polyval(np.polyfit(*points.T, 1), best[:, 0]))
    assert np.array_equal(view.curve.residuals[:, 0], points)
    feet = view.curve.residuals[:, 1]
    assert feet == pytest.approx(np.column_stack([points[:, 0], np.interp(points[:, 0], *curve.T)]))


def test_the_inputs_menu_offers_powers_up_to_nine(user):
    panel = show(user, built_in("sine"))
    menu = user.layers().inputs.menu()
    menu.popup(user.window.pos())
    powers = menu.findChild(QMenu)
    powers.popup(user.window.pos())
    click_entry(powers, "9")
    menu.close()
    user.train(5)
    [curve] = panel.shown[1].boundary
    assert user.run.settings.features == POWERS
    assert curve[:, 1:] == pytest.approx(predicted_at(user.run, curve[:, :1]))


def test_one_column_of_a_table_gives_a_curve_with_powers(user):
    off = ["size 0", "size 1"]
    panel = show(user, quantities(3), 9, columns_off=off, features=POWERS[:3])
    view, dataset = panel.shown[1], user.run.dataset
    [curve], best, rows = view.boundary, view.curve.least_squares, ~dataset.validating
    assert user.canvas.bottom_axis.labelText == "size 2"
    assert curve[:, 1:] == pytest.approx(predicted_at(user.run, curve[:, [1, 1, 0]]))
    cubic = np.polyfit(dataset.points[rows, 2], dataset.labels[rows, 0], 3)
    assert best[:, 1] == pytest.approx(np.polyval(cubic, best[:, 0]))


def test_a_point_over_two_columns_gets_the_typed_value(user):
    panel = show(user, built_in("plane").without(slice(3, None)))
    user.type_into(panel.tools.value, "2.5")
    left, right, bottom, top = user.canvas.extent
    user.click_at(0.95 * left + 0.05 * right, 0.95 * bottom + 0.05 * top)
    user.click_at(0.95 * left + 0.05 * right, 0.05 * bottom + 0.95 * top, RIGHT)
    assert user.run.dataset.labels[3:, 0].tolist() == [2.5, -2.5]


def test_the_value_map_has_the_colours_of_its_scale(user):
    panel = show(user, built_in("plane"), 60)
    view, true = panel.shown[1], user.run.dataset.labels
    low, high = (float(text.replace("−", "-")) for text in panel.scale.texts)
    assert (low, high) == pytest.approx((true.min(), true.max()), abs=0.006)
    size, bar = view.image.width(), panel.scale._image
    values = predicted_at(user.run, view.extent.centres(size)).reshape(size, size)
    for row, column in np.random.default_rng(0).integers(size, size=(40, 2)).tolist():
        place = round(np.interp(values[row, column], (low, high), (0, bar.width() - 1)))
        colour = view.image.pixelColor(column, size - 1 - row).getRgb()
        assert colour == pytest.approx(bar.pixelColor(place, 0).getRgb(), abs=8)
    user.hover(1, -1)
    said = float(panel.readout.text().split()[-1].replace("−", "-"))
    assert said == pytest.approx(predicted_at(user.run, [user.canvas.pointer])[0, 0], abs=1e-3)


def test_predicted_against_true_shows_the_chosen_target(user):
    panel = show(user, quantities(4, 2), 20)
    pick(panel.axes.target, "rent")
    user.settle()
    dataset = user.run.dataset
    places = np.column_stack([dataset.labels[:, 1], predicted_at(user.run, dataset.points)[:, 1]])
    assert user.canvas.places(dataset) == pytest.approx(places)
    assert user.canvas.left_axis.labelText == "predicted rent"
    user.click_at(*places[(row := places[:, 0].argmax())])
    assert user.controller.selection.row == row and user.run.dataset is dataset


def test_each_targets_errors_are_scikit_learns(user):
    show(user, quantities(3, 2), 8)
    panel, dataset = user.view("points"), user.run.dataset
    predicted = predicted_at(user.run, dataset.points)
    assert numbers_of(panel.table, "Predicted rent") == pytest.approx(predicted[:, 1])
    user.click(panel.pages.buttons["statistics"])
    groups = {"Training points": ~dataset.validating, "Validation points": dataset.validating}
    for title, rows in groups.items():
        pick(panel.statistics.group_box, title)
        pair = dataset.labels[rows], predicted[rows]
        for name, score in (("RMSE", root_mean_squared_error), ("R²", r2_score)):
            true = pytest.approx(score(*pair, multioutput="raw_values"), rel=5e-4, abs=5e-4)
            assert numbers_of(panel.statistics.errors, name) == true


def test_a_group_without_points_has_no_errors(user):
    show(user, built_in("outlier"))
    panel = user.view("points")
    user.click(panel.pages.buttons["statistics"])
    pick(panel.statistics.group_box, "Validation points")
    assert [column_of(panel.statistics.errors, name) for name in ("RMSE", "R²")] == [["–"]] * 2


def test_points_and_targets_are_typed(user):
    show(user, quantities(1, 2))
    panel = user.view("points")
    user.until(panel.entry.fields[0].isVisible)
    panel.entry.fields[0].setFocus()
    press(user, *"1.5", Qt.Key.Key_Tab, *"-2", Qt.Key.Key_Tab, "3", Qt.Key.Key_Return)
    user.settle()
    type_in_cell(user, panel.table, 60, "rent", "7")
    assert pairs(user)[60:].tolist() == [[1.5, -2, 7]]


@pytest.mark.parametrize("hidden", [(), (2,)])
def test_raw_weights_are_read_and_typed(user, hidden):
    show(user, quantities(3), 10, hidden=hidden, activation="tanh")
    user.controller.view.choose(details="table", raw_units=True, all_digits=True)
    panel = user.phase(None).details("weights")

    def layer(k):
        user.controller.view.choose(part=user.run.problem.network.layers[k].weights.start)
        user.settle()
        titles = panel.table.header[1:] if hidden else ["Raw units"]
        return np.column_stack([numbers_of(panel.table, title) for title in titles])

    for k in range(1 + len(hidden)):
        before = layer(k)
        type_in_cell(user, panel.table, 1, "Neuron 1" if hidden else "Raw units", "0.25")
        before[1, 0] = 0.25
        assert layer(k) == pytest.approx(before, abs=2e-7)
    a = user.run.dataset.points
    for k in range(1 + len(hidden)):
        a = np.tanh(z := a @ layer(k)[:-1] + layer(k)[-1])
    assert z == pytest.approx(predicted_at(user.run, user.run.dataset.points), rel=1e-5)
