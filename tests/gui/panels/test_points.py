import statistics

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox
from sklearn.metrics import confusion_matrix

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from tests.gui.cells import add_point, click_cell, column_of, numbers_of, pick, press, type_in_cell
from tests.gui.driver import CTRL


@pytest.mark.parametrize("key", [Qt.Key.Key_Delete, Qt.Key.Key_Backspace])
def test_points_are_typed_moved_relabelled_and_removed(user, key):
    user.controller.loader.load_recipe(Recipe.of(name="xor"))
    panel = user.view("points")
    add_point(user, panel, "2,5", "-1e-3", "1")
    assert user.run.dataset.points[4].tolist() == [2.5, -0.001]
    assert (user.run.dataset.labels[4], user.controller.selection.row) == (1, 4)

    type_in_cell(user, panel.table, 1, "x₂", "0.123456789")
    assert user.run.dataset.points[1].tolist() == [0, 0.123456789]
    assert column_of(panel.table, "x₂")[1] == "0.123456789"

    click_cell(panel.table, 0, "Class", double=True)
    editor = panel.table.findChild(QComboBox)
    pick(editor, "1")
    user.settle()
    assert user.run.dataset.labels.tolist() == [1, 1, 1, 0, 1]

    click_cell(panel.table, 0, "Point")
    click_cell(panel.table, 2, "Point", CTRL)
    press(user, key)
    assert column_of(panel.table, "x₁") == ["0", "1", "2.5"]  # before the next frame
    assert not panel.remove_button.isEnabled()
    for _edit in range(4):
        user.key(Qt.Key.Key_Z, CTRL)
    user.settle()
    assert column_of(panel.table, "Class") == ["0", "1", "1", "0"]


@pytest.mark.parametrize(("text", "cause"), [("1abc", "not a finite number"), ("1e40", "within")])
def test_a_bad_number_is_refused_and_stays_to_be_mended(user, text, cause):
    panel, before = user.view("points"), user.run.dataset
    type_in_cell(user, panel.table, 0, "x₁", text)
    assert cause in user.toast
    add_point(user, panel, "1", text, "0")
    assert user.run.dataset is before
    assert [field.text() for field in panel.entry.fields] == ["1", text]


def test_statistics_and_confusion_matrix_of_each_group(user):
    user.controller.loader.load_recipe(Recipe.of(name="three-classes", noise=1.5))
    panel = user.view("points")
    user.train(10)
    problem = user.run.problem
    for name, rows in (
        ("Training points", problem.training.rows),
        ("Validation points", problem.validation.rows),
        ("All points", range(210)),
    ):
        pick(panel.statistics.group_box, name)
        values, labels = problem.dataset.points[rows, 1], problem.dataset.labels[rows]
        shown = [panel.statistics.spreads.text(1, k).replace("−", "-") for k in (1, 2)]
        expected = [statistics.fmean(values), statistics.pstdev(values)]
        assert list(map(float, shown)) == pytest.approx(expected, abs=1e-7)
        assert f"2: {len(rows) // 3}" in panel.statistics.counts.text()
        matrix = confusion_matrix(labels, user.controller.clock.frame.predicted[rows])
        assert [numbers_of(panel.statistics.confusion, name) for name in "012"] == matrix.T.tolist()


def test_after_a_rewind_it_still_lists_and_edits_the_newest_points(user):
    panel = user.view("points")
    user.train(5)
    add_point(user, panel, "-9", "9", "0")
    user.train(-3)
    assert len(user.run.problem.dataset) == 200
    assert column_of(panel.table, "Predicted")[200] == "1"  # the poor starting line
    type_in_cell(user, panel.table, 200, "x₁", "4")
    assert user.run.dataset.points[200].tolist() == [4, 9]


def test_selection_goes_both_ways(user):
    panel = user.view("points")
    click_cell(panel.table, 3, "Point")
    assert user.controller.selection.row == 3
    user.controller.selection.choose(150)
    assert panel.table.currentIndex().row() == 150


def test_names_stay_text_and_an_empty_group_is_said_to_be_empty(user):
    data = Dataset.from_arrays([[0, 1], [1, 0]], ["<b>{a}", "猫"], columns=("{0}", "<i>"))
    user.controller.loader.load_data(data)
    panel = user.view("points")
    assert column_of(panel.table, "Class") == ["<b>{a}", "猫"]
    pick(panel.statistics.group_box, "Validation points")
    assert [panel.statistics.spreads.text(0, k) for k in range(3)] == ["{0}", "–", "–"]


def test_the_test_points_are_a_group_of_their_own(user):
    x = [[k, k % 3] for k in range(30)]
    data = Dataset.from_arrays(x, [k % 2 for k in range(30)])
    data = data.with_test_points([[100, 0], [300, 0]], [0, 1], "test.csv")
    user.controller.loader.load_run(Run.start(Settings.of(validation=0.2), data))
    panel = user.view("points")
    uses = column_of(panel.table, "Used for")
    assert [uses.count(name) for name in ("training", "validation", "test")] == [24, 6, 2]
    for name, each in (("Training points", 12), ("Validation points", 3), ("Test points", 1)):
        pick(panel.statistics.group_box, name)
        assert f"1: {each}" in panel.statistics.counts.text()
    assert panel.statistics.spreads.text(0, 1) == "200"
    panel.statistics.show_points(Dataset.from_arrays(x, [0, 1] * 15), None)
    assert panel.statistics.group_box.currentText() == "All points"


def test_the_view_never_comes_back_with_the_data_before(user):
    panel = user.view("points")
    user.view("network")
    user.controller.loader.load_recipe(Recipe.of(name="plane"))
    user.click(user.area.views.tabs.buttons["points"])  # and no frame has come yet
    assert [field.placeholderText() for field in panel.entry.fields] == ["x₁", "x₂", "y"]
