"""Classes with one column, or with many, in the window."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, precision_score, recall_score

from perceptron_gui.analysis.boundary import line
from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.core.dataset import Dataset
from tests.gui.cells import column_of, numbers_of, pick
from tests.gui.driver import RIGHT
from tests.gui.panels.scenes import keep, load, race
from tests.shapes import (
    built_in,
    iris,
    one_column_classes,
    predicted_at,
    quantities,
    show,
    words,
)


def test_the_slice_follows_the_selected_point_and_the_rings_do_not(user):
    panel = show(user, iris(), 5)
    pick(panel.axes.across, "petal width")
    pick(panel.axes.up, "sepal length")
    user.settle()
    dataset = user.run.dataset
    wrong = dataset.points[predicted_at(user.run, dataset.points) != dataset.labels][:, [3, 0]]
    assert len(wrong) and np.array_equal(panel.shown[1].wrong, wrong)
    assert "means" in panel.slice_note.text()
    user.click_at(*dataset.points[131, [3, 0]])
    user.settle()
    assert user.run.dataset is dataset and "point 132" in panel.slice_note.text()
    assert np.array_equal(panel.shown[1].wrong, wrong)
    for place in ((0.2, 4.6), (2, 7)):
        user.hover(*place)
        point = dataset.points[131].copy()
        point[[3, 0]] = user.canvas.pointer
        name = dataset.class_names[predicted_at(user.run, [point])[0]]
        assert panel.readout._versions[0][0][1].endswith(f"predicts {name}")


def test_a_regression_table_can_plot_its_target_against_one_column(user):
    points = np.random.default_rng(0).uniform(1, 9, (30, 2))
    panel = show(user, Dataset.from_arrays(points, points @ (2, -1), columns=("size", "age")), 20)
    pick(panel.axes.up, "y")
    user.settle()
    (curve,) = panel.shown[1].boundary
    mean_age = points[user.run.problem.training.rows, 1].mean()
    on_slice = np.column_stack([curve[:, 0], np.full(len(curve), mean_age)])
    assert curve[:, 1] == pytest.approx(np.ravel(predicted_at(user.run, on_slice)))
    user.click_at(5, 12)
    assert len(user.run.dataset) == 30 and "means" in panel.slice_note.text()


def test_choosing_the_other_axis_swaps_the_two(user):
    panel = show(user, iris())
    across, up = panel.axes.across.currentText(), panel.axes.up.currentText()
    pick(panel.axes.across, up)
    user.settle()
    assert panel.axes.up.currentText() == user.canvas.left_axis.labelText == across != up


def test_inputs_are_switched_without_importing_again(user):
    panel = show(user, words(), 3)
    user.pick(user.layers().inputs, "sky")
    assert user.run.problem.input_names == ["wind=strong"] and panel.axes.isHidden()
    user.pick(user.layers().inputs, "wind")
    assert user.toast == "At least one column must stay switched on."
    user.pick(user.layers().inputs, "sky")
    assert len(user.run.problem.input_names) == 4 and panel.axes.isVisible()


def test_the_line_over_two_columns_of_a_table_is_dragged(user):
    two = iris().without_class(2)
    panel = show(user, two, 30, columns_off=["sepal length", "petal length"])
    kept, grabbed = user.canvas.handles
    to = grabbed + 30 * user.canvas.pixel * (1, -1)
    user.drag(grabbed, (grabbed + to) / 2, to)
    user.settle()
    w, b = line.raw_form(user.run.problem, user.run.state.parameters)
    assert (np.array([kept, to]) @ w + b) / np.hypot(*w) == pytest.approx(0, abs=0.02)
    assert len(user.run.dataset) == 100 and panel.shown[1].cut.columns == (1, 3)


def test_classes_over_one_column_are_drawn_and_split_at_one_value(user):
    panel = show(user, one_column_classes(), 50)
    [boundary] = panel.shown[1].boundary
    x = boundary[0, 0]
    assert boundary[:, 0] == pytest.approx(x, abs=1e-4)
    assert predicted_at(user.run, [[x - 0.01], [x + 0.01]]).tolist() == [0, 1]
    user.click_at(2, 0.5)
    user.click_at(8, 0.5, RIGHT)
    assert user.run.dataset.points[30:, 0] == pytest.approx([2, 8], abs=0.05)
    assert user.run.dataset.labels[30:].tolist() == [0, 1]


def test_a_test_files_precision_and_recall_are_scikit_learns(user):
    whole = iris()
    points, true = whole.points[::3], whole.labels[::3]
    show(user, whole.without(slice(None, None, 3)).with_test_points(points, true, "test.csv"), 4)
    panel, predicted = user.view("points"), predicted_at(user.run, points)
    uses = column_of(panel.table, "Used for")
    assert (set(uses[:100]), uses[100:]) == ({"training", "validation"}, ["test"] * 50)
    user.click(panel.pages.buttons["statistics"])
    pick(panel.statistics.group_box, "Test points")
    table = panel.statistics.confusion
    counts = np.column_stack([numbers_of(table, name) for name in whole.class_names])
    assert np.array_equal(counts, confusion_matrix(true, predicted)) and counts.trace() < 50
    for title, score in (("Precision", precision_score), ("Recall", recall_score)):
        shown = [float(text.removesuffix(" %")) for text in column_of(table, title)]
        assert shown == pytest.approx(100 * score(true, predicted, average=None), abs=0.051)


@pytest.mark.parametrize(
    ("kept", "shown", "shared"),
    [
        (iris, iris, True),
        (lambda: built_in("line"), lambda: built_in("sine"), True),
        (lambda: built_in("blobs"), lambda: built_in("moons"), True),
        (iris, lambda: built_in("blobs"), False),
        (lambda: quantities(1), lambda: built_in("line"), False),
        (lambda: built_in("line"), lambda: replace(one_column_classes(), columns=("x₁",)), False),
    ],
)
def test_a_kept_run_shares_the_plots_range_only_if_it_has_its_columns(user, kept, shown, shared):
    show(user, kept(), 20)
    run = user.run
    show(user, shown())
    user.controller.view.choose(side_by_side=True, extent=(far := Extent(500, 600, 500, 600)))
    keep(user, run)
    assert (user.area.tiles.tiles[0].picture.extent == far) == shared


def test_runs_with_different_columns_switched_off_each_show_all_their_points(user):
    x = np.random.default_rng(0).normal(loc=(0, 50), size=(40, 2))
    load(user, Dataset.from_arrays(x, (x[:, 0] > 0).astype(int)))
    race(user, "columns_off", "none; x₁; x₂")
    assert len(user.area.tiles.tiles) == 3
    for tile in user.area.tiles.tiles:
        low, high = tile.picture.extent.corners
        places = np.vstack([group[0] for group in tile.picture.dots.groups])
        assert ((low < places) & (places < high)).all(), tile.name.full
