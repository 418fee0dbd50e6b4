import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.gui.cells import click_cell, column_of, numbers_of, pick, press, prose, type_in_cell
from tests.gui.driver import LEFT


def z_at(user, point):
    problem = user.run.problem
    inputs = problem.inputs_at(np.array([point], dtype=float))
    return problem.network.forward(user.run.state.parameters, inputs).z[0][0]


def test_a_typed_weight_trains_on_and_can_be_undone(user):
    panel = user.tab("weights")
    user.train(5)
    before = user.run.state.parameters
    type_in_cell(user, panel.table, 1, "Standardised units", "-2,5e-1")
    assert user.run.state.parameters.tolist() == [before[0], -0.25, before[2]]
    assert "− 0.25·u₂" in prose(panel.equation)
    assert user.run.state.step == 5
    user.train(1)
    assert user.run.state.parameters[1] == pytest.approx(-0.25, abs=0.1)
    user.key(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    user.settle()
    assert np.array_equal(user.run.state.parameters, before)


def test_a_line_typed_in_raw_units_is_that_line(user):
    panel = user.tab("weights")
    for row, value in enumerate(["2", "-1", "3"]):
        type_in_cell(user, panel.table, row, "Raw units", value)
    assert z_at(user, (5, 7)) == pytest.approx([6])
    assert "2·x₁ − 1·x₂ + 3 = 0\nx₂ = 2·x₁ + 3" in prose(panel.equation)
    shown = numbers_of(panel.table, "Standardised units")
    assert shown == pytest.approx(user.run.state.parameters, abs=1e-7)


@pytest.mark.parametrize("text", ["1x", "1e999", "1.7e308"])
def test_what_is_no_usable_number_changes_nothing(user, text):
    panel, before = user.tab("weights"), user.run
    type_in_cell(user, panel.table, 0, "Raw units", text)
    assert user.run is before
    assert "finite" in user.toast


def test_an_editor_left_untouched_changes_nothing_while_training_goes_on(user):
    panel = user.tab("weights")
    click_cell(panel.table, 0, "Raw units", double=True)
    assert panel.table.state() == panel.table.State.EditingState
    user.train(5)
    trained = user.run
    press(user, Qt.Key.Key_Return)
    assert panel.table.state() != panel.table.State.EditingState
    assert user.run is trained


def test_any_layer_of_a_network(user):
    user.controller.change_settings(hidden=(4, 2))
    panel, before = user.tab("weights"), user.run.state.parameters
    pick(panel.layer_box, "Hidden layer 2")
    assert column_of(panel.table, "Input") == ["a1[1]", "a1[2]", "a1[3]", "a1[4]", "bias"]
    type_in_cell(user, panel.table, 2, "Unit 2", "7")
    type_in_cell(user, panel.table, 4, "Unit 1", "8")
    network, after = user.run.problem.network, user.run.state.parameters
    changed = {network.parameter_name(k): after[k] for k in np.flatnonzero(after != before)}
    assert changed == {"W2[3,2]": 7, "b2[1]": 8}

    pick(panel.layer_box, "Hidden layer 1")
    QTest.mouseClick(panel.raw_box, LEFT, pos=QPoint(8, panel.raw_box.height() // 2))
    type_in_cell(user, panel.table, 2, "Unit 3", "4")
    assert z_at(user, (0, 0))[2] == pytest.approx(4)
    assert "Unit 3" in prose(panel.equation) and "+ 4 = 0" in prose(panel.equation)
    click_cell(panel.table, 0, "Unit 1")
    assert "Unit 1" in prose(panel.equation)


def test_without_a_bias_there_is_none_to_type(user):
    user.controller.change_settings(bias=False)
    panel = user.tab("weights")
    type_in_cell(user, panel.table, 0, "Raw units", "3")
    assert column_of(panel.table, "Parameter") == ["w₁", "w₂"]
    assert column_of(panel.table, "Raw units")[0] == "3"
