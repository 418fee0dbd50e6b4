import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.core.recipe import Recipe
from tests.gui.cells import add_point, click_cell, column_of, numbers_of, pick, prose, type_in_cell
from tests.gui.driver import LEFT

CONTROL = Qt.KeyboardModifier.ControlModifier


def stage(panel, index):
    QTest.mouseClick(panel.stages, LEFT, pos=panel.stages.tabRect(index).center())
    return prose(panel.formulas)


def test_the_by_hand_example_entered_through_the_window(user):
    user.choose(user.fields["name"], "empty")
    user.set("standardize", False)
    points = user.tab("points")
    add_point(user, points, "1", "2", "1")
    add_point(user, points, "-1", "0.5", "0")
    weights = user.tab("weights")
    for row, value in enumerate("110"):
        type_in_cell(user, weights.table, row, "Value", value)

    panel = user.tab("step")
    click_cell(panel.table, 0, "z")
    assert "z = w₁·x₁ + w₂·x₂ + b = 1 × 1 + 1 × 2 + 0 = 3" in stage(panel, 0)
    assert column_of(panel.table, "a") == ["0.9525741", "0.3775407"]
    assert "(0.0485874 + 0.474077) / 2 = 0.2613322" in stage(panel, 1)
    assert "δ = a − y = 0.9525741 − 1 = −0.0474259" in stage(panel, 2)
    assert column_of(panel.table, "δ") == ["−0.0474259", "0.3775407"]
    assert "1 − 0.1 × (−0.2124833) = 1.0212483" in stage(panel, 3)
    new = ["1.0212483", "0.9953041", "−0.0165057"]
    assert column_of(panel.table, "new value") == new

    user.train(1)
    assert column_of(panel.table, "old value") == new


def test_it_follows_the_timeline_back_and_forth(user):
    user.controller.change_settings(optimizer="adam", batch_size=10)
    panel = user.tab("step")
    stage(panel, 3)
    user.train(20)
    shown = {title: column_of(panel.table, title) for title in panel.table.header}
    user.train(1)
    assert column_of(panel.table, "old m") == shown["new m"]
    assert numbers_of(panel.table, "old value") == pytest.approx(
        user.run.state.parameters, abs=1e-7
    )
    user.train(-1)
    assert {title: column_of(panel.table, title) for title in panel.table.header} == shown
    assert panel.summary.text().startswith("Step 20 → 21")


def test_a_row_selects_its_point_and_the_reverse(user):
    panel, training = user.tab("step"), user.run.problem.training.rows
    click_cell(panel.table, 4, "z")
    assert user.controller.selected == training[4]
    user.controller.select(int(training[100]))
    assert panel.table.currentIndex().row() == 100
    assert prose(panel.formulas).endswith(column_of(panel.table, "a")[100].rstrip("0"))

    user.controller.select(int(user.run.problem.validation.rows[0]))
    assert "is not in this batch" in prose(panel.formulas)
    assert not panel.table.selectionModel().hasSelection()


def test_a_chosen_weight_gets_its_chain_rule(user):
    user.controller.change_settings(hidden=(4, 2))
    panel = user.tab("step")
    pick(panel.chooser.layer, "Hidden layer 2")
    pick(panel.chooser.source, "a1[3]")
    pick(panel.chooser.unit, "z2[2]")
    chain = "∂loss/∂W2[3,2] = ∂loss/∂a2[2] · ∂a2[2]/∂z2[2] · ∂z2[2]/∂W2[3,2]"
    assert chain in stage(panel, 2)
    gradient = user.controller.frame.trace.gradient[panel.parameter]
    assert sum(numbers_of(panel.table, "share of W2[3,2]")) == pytest.approx(gradient, abs=1e-6)

    stage(panel, 3)
    click_cell(panel.table, 24, "gradient")
    assert panel.chooser.source.currentText() == "bias"
    user.controller.change_settings(hidden=())  # the chosen weight is gone
    user.settle()
    assert column_of(panel.table, "Parameter") == ["w₁", "w₂", "b"]
    assert not panel.chooser.isVisible()


def test_the_perceptron_rule_shows_one_point_right_or_wrong(user):
    user.controller.change_settings(optimizer="perceptron")
    panel, answers = user.tab("step"), set()
    assert panel.stages.tabText(1) == "2 Right or wrong"
    for _step in range(12):
        [answer], before = column_of(panel.table, "Answer"), user.run.state.parameters
        assert answer.capitalize() in stage(panel, 1)
        correction = [numbers_of(panel.table, f"Δ{name}")[0] for name in ("w₁", "w₂", "b")]
        user.train(1)
        assert user.run.state.parameters - before == pytest.approx(correction, abs=1e-7)
        answers.add(answer)
    assert "wrong" in answers


@pytest.mark.parametrize("points", [20, 3000])
def test_the_table_copies_as_numbers(user, points):
    user.controller.load_recipe(Recipe.of(points=points))
    panel = user.tab("step")
    click_cell(panel.table, 0, "z")
    user.key(Qt.Key.Key_C, CONTROL)
    user.finish_jobs()
    header, *rows = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    assert header == panel.table.header
    z = np.array(rows, dtype=float)[:, header.index("z")]
    assert z == pytest.approx(user.controller.frame.trace.forward.z[0][:, 0], abs=1e-7)


def test_without_points_it_says_why_there_is_no_step(user):
    panel = user.tab("step")
    user.controller.load_recipe(Recipe.of(name="empty"))
    user.settle()
    assert "no points" in stage(panel, 2)
    assert panel.table.model().rowCount() == 0


def test_hidden_it_holds_no_trace(user):
    panel = user.tab("step")
    user.tab("weights")
    user.train(3)
    assert panel.explanation is None


def test_each_stage_brings_its_columns_into_view_with_no_number_cut(user):
    user.controller.change_settings(loss="squared-error")
    panel = user.tab("step")
    table = panel.table
    for index, title in enumerate(["x₁", "loss", "f′(z)", "old value"]):
        stage(panel, index)
        assert 0 <= table.columnViewportPosition(table.header.index(title)) < table.width()
        table.horizontalScrollBar().setValue(table.horizontalScrollBar().maximum())
        assert table.columnViewportPosition(table.columnAt(0)) == 0
