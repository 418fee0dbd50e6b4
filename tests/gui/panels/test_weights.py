import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.gui.cells import click_cell, column_of, numbers_of, pick, press, prose, type_in_cell
from tests.gui.driver import CTRL, LEFT
from tests.gui.panels.on_diagram import OnDiagram
from tests.gui.panels.scenes import load


@pytest.fixture(autouse=True)
def _standardised(user):
    """Only then does the table have two kinds of units."""
    user.controller.change_settings(standardize=True)
    user.settle()


def opened(user):
    net = OnDiagram(user)
    net.more("digits")
    return net.details("weights")


def equation(user):
    """It takes the table's place for a moment."""
    net = OnDiagram(user)
    text = prose(net.details("formulas").prose)
    net.details("weights")
    return text


def z_at(user, point):
    problem = user.run.problem
    inputs = problem.inputs_at(np.array([point], dtype=float))
    return problem.network.forward(user.run.state.parameters, inputs).z[0][0]


def test_a_typed_weight_trains_on_and_can_be_undone(user):
    panel = opened(user)
    user.train(5)
    before = user.run.state.parameters
    type_in_cell(user, panel.table, 1, "Standardised units", "-2,5e-1")
    assert user.run.state.parameters.tolist() == [before[0], -0.25, before[2]]
    assert "− 0.25·u₂" in equation(user)
    assert user.run.state.step == 5
    user.train(1)
    assert user.run.state.parameters[1] == pytest.approx(-0.25, abs=0.1)
    user.key(Qt.Key.Key_Z, CTRL)
    user.settle()
    assert np.array_equal(user.run.state.parameters, before)


def test_a_line_typed_in_raw_units_is_that_line(user):
    panel = opened(user)
    for row, value in enumerate(["2", "-1", "3"]):
        type_in_cell(user, panel.table, row, "Raw units", value)
    assert z_at(user, (5, 7)) == pytest.approx([6])
    assert "2·x₁ − 1·x₂ + 3 = 0\nx₂ = 2·x₁ + 3" in equation(user)
    shown = numbers_of(panel.table, "Standardised units")
    assert shown == pytest.approx(user.run.state.parameters, abs=1e-7)


@pytest.mark.parametrize("text", ["1x", "1e999", "1.7e308"])
def test_what_is_no_usable_number_changes_nothing(user, text):
    panel, before = opened(user), user.run.state
    type_in_cell(user, panel.table, 0, "Raw units", text)
    assert user.run.state is before
    assert "finite" in user.toast


def test_an_editor_left_untouched_changes_nothing_while_training_goes_on(user):
    panel = opened(user)
    click_cell(panel.table, 0, "Raw units", double=True)
    assert panel.table.state() == panel.table.State.EditingState
    user.train(5)
    trained = user.run.state
    press(user, Qt.Key.Key_Return)
    assert panel.table.state() != panel.table.State.EditingState
    assert user.run.state is trained


def test_any_layer_of_a_network(user):
    user.controller.change_settings(hidden=(4, 2))
    panel, before = opened(user), user.run.state.parameters
    pick(panel.layer_box, "Hidden layer 2")
    user.settle()
    assert column_of(panel.table, "Input") == ["a₁⁽¹⁾", "a₂⁽¹⁾", "a₃⁽¹⁾", "a₄⁽¹⁾", "bias"]
    type_in_cell(user, panel.table, 2, "Neuron 2", "7")
    type_in_cell(user, panel.table, 4, "Neuron 1", "8")
    network, after = user.run.problem.network, user.run.state.parameters
    changed = {network.parameter_name(k): after[k] for k in np.flatnonzero(after != before)}
    assert changed == {"W2[3,2]": 7, "b2[1]": 8}

    pick(panel.layer_box, "Hidden layer 1")
    user.settle()
    QTest.mouseClick(panel.raw_box, LEFT, pos=QPoint(8, panel.raw_box.height() // 2))
    user.settle()
    type_in_cell(user, panel.table, 2, "Neuron 3", "4")
    assert z_at(user, (0, 0))[2] == pytest.approx(4)
    assert "neuron 3" in equation(user) and "+ 4 = 0" in equation(user)
    click_cell(panel.table, 0, "Neuron 1")
    assert "neuron 1" in equation(user)


def test_typing_a_rounded_number_as_it_is_shown_makes_it_exact(user):
    load(user, "moons", weights=[[[0.28341], [1]]])
    table = OnDiagram(user).details("weights").table
    assert column_of(table, "Standardised units")[0] == "0.283"
    type_in_cell(user, table, 0, "Standardised units", "0.283")
    assert user.run.state.parameters[0] == 0.283


def test_round_off_gets_no_equation(user):
    load(user, "xor", 100, lr=1)
    opened(user)
    assert "undecided" in equation(user) and "=" not in equation(user)


def test_the_table_marks_the_weight_that_is_selected_on_the_diagram(user):
    load(user, "moons", hidden=2)
    table = opened(user).table
    for parameter, cell in ((1, (0, 2)), (7, (1, 1))):
        OnDiagram(user).click(parameter)
        assert (table.currentIndex().row(), table.currentIndex().column()) == cell


def test_without_a_bias_there_is_none_to_type(user):
    user.controller.change_settings(bias=False)
    panel = opened(user)
    type_in_cell(user, panel.table, 0, "Raw units", "3")
    assert column_of(panel.table, "Parameter") == ["w₁", "w₂", "constant from standardising"]
    assert column_of(panel.table, "Raw units")[0] == "3"
