"""One update, followed through the Network view."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.analysis.neurons.maps import all_neurons
from perceptron_gui.analysis.neurons.response import Neuron
from tests.gui.cells import add_point, click_cell, column_of, numbers_of, prose
from tests.gui.driver import CTRL, NO_MODIFIER, SHIFT
from tests.gui.panels.on_diagram import OnDiagram, number
from tests.gui.panels.scenes import BY_HAND, by_hand, load
from tests.textbook import parameter_names, point_values, update_values

Key = Qt.Key


def test_the_by_hand_example_entered_through_the_window(user):
    user.set("name", "empty")
    user.set("standardize", False)
    user.set("lr", 0.1)
    points = user.view("points")
    add_point(user, points, "1", "2", "1")
    add_point(user, points, "-1", "0.5", "0")
    net = OnDiagram(user)
    for index, value in enumerate("110"):
        net.click(index)
        net.keys(value, Key.Key_Return)
    net.keys(Key.Key_Escape, Key.Key_W)
    net.more("digits")
    table = net.details("table").table
    click_cell(table, 0, "z")
    user.settle()
    assert net.formula.startswith("z = w₁·x₁ + w₂·x₂ + b = 1 × 1 + 1 × 2 + 0 = 3")
    assert column_of(table, "a") == ["0.9525741", "0.3775407"]
    user.click(net.panel.foot.next_button)
    user.settle()
    assert net.formula.endswith("(0.0485874 + 0.474077) / 2 = 0.2613322")
    user.phase("backward")
    assert net.formula.startswith("δ = a − y = 0.9525741 − 1 = −0.0474259")
    assert "◀ δ = −0.0474" in net.texts and "∂L/∂w₁ = −0.212" in net.texts
    assert column_of(table, "δ") == ["−0.0474259", "0.3775407"]
    user.phase("update")
    assert "1 − 0.1 × (−0.2124833) = 1.0212483" in net.formula
    new = ["1.0212483", "0.9953041", "−0.0165057"]
    assert column_of(table, "new value") == new
    user.train(1)
    assert column_of(table, "old value") == new


def test_a_small_update_is_seen_in_the_formula_and_in_the_list(user):
    load(user, by_hand(), lr=1e-3, **BY_HAND)
    net, expected = OnDiagram(user, "update"), "1.0000 − 0.001 × (−0.212) = 1.0002"
    assert expected in net.formula
    assert expected in " ".join(prose(net.details("formulas").prose).split())


def test_one_key_walks_through_the_phases_and_into_the_next_step(user):
    net, places = OnDiagram(user), []
    for modifier in [NO_MODIFIER] * 6 + [SHIFT] * 6:
        net.keys(Key.Key_W, modifier=modifier)
        places.append((net.diagram.scene.frame.run.state.step, net.diagram.scene.phase))
    onward = [(step, phase) for step in (0, 1) for phase in PHASES][:6]
    assert places == [*onward, *onward[-2::-1], onward[0]]


@pytest.mark.parametrize(
    ("data", "model"),
    [
        ("moons", {"batch_size": 8, "l2": 0.1}),
        ("moons", {"hidden": 2, "optimizer": "adam"}),
        ("three-classes", {"hidden": (3, 2)}),
    ],
)
def test_every_number_on_the_diagram_is_true(user, data, model):
    load(user, data, 3, **model)
    problem, network = user.run.problem, user.run.problem.network
    row, names = int(problem.training.rows[7]), parameter_names(network)
    user.controller.selection.choose(row)
    values = update_values(user.run) | point_values(user.run, row)
    for phase in (None, *PHASES):
        net = OnDiagram(user, phase)
        for part in (None, *all_neurons(network)[::2], *range(0, network.size, 4)):
            user.controller.view.choose(part=part)
            user.settle()
            for label in net.diagram.labels:
                if " → " in label.text:  # z and then a
                    z, a = (_symbol_by(net, label, letter, values) for letter in "za")
                    shown = [number(each) for each in label.text.split(" → ")]
                    assert shown == pytest.approx([values[z], values[a]], rel=5e-3), label.text
                    continue
                name = label.text.removeprefix("◀ ").split(" = ")[0]
                if label.parameter is not None:
                    prefix = {"backward": "∂L/∂", "update": "Δ", "name": ""}[label.tone]
                    name = prefix + names[label.parameter]
                elif " = " not in label.text or label.text.startswith("z = w"):  # in symbols
                    continue
                elif name in "zaδy" and not network.single_neuron:
                    name = _symbol_by(net, label, name, values)
                shown = number(label.text.removesuffix(" →"))
                assert shown == pytest.approx(values[name], rel=5e-3, abs=1e-8), label.text


def _symbol_by(net, label, letter, values):
    """Of the neuron that the label stands nearest to. One under a neuron belongs to that."""
    network = net.diagram.scene.network
    neurons = all_neurons(network)[network.sizes[0] :]
    at = label.box.center() - QPointF(0, label.box.height() / 2)
    gaps = [net.tile(each).center() - at for each in neurons]
    k = int(np.argmin([np.hypot(*gap.toTuple()) for gap in gaps]))
    symbols = [name for name in values if name[0] == letter and " " not in name]
    return symbols[k - len(neurons)]


def test_a_point_is_chosen_on_the_plot_with_the_arrows_or_in_the_table(user):
    load(user, "moons", points=20)
    net, problem = OnDiagram(user, "forward"), user.run.problem
    bar, rows, table = net.panel.formulas, problem.training.rows, net.details("table").table

    def check(place):
        user.settle()
        assert user.controller.selection.row == rows[place] and table.currentIndex().row() == place
        assert bar.point.text().startswith(f"Point {rows[place] + 1}")
        assert net.formula.endswith(column_of(table, "a")[place])

    user.click_at(*problem.dataset.points[rows[5]])
    check(5)
    user.click(bar.next_point)
    check(6)
    click_cell(table, 0, "z")
    check(0)
    user.click(bar.previous_point)
    check(len(rows) - 1)
    raw = [numbers_of(table, name) for name in ("x₁", "x₂")]
    assert np.transpose(raw) == pytest.approx(problem.dataset.points[rows], rel=5e-3)

    user.click_at(*problem.dataset.points[problem.validation.rows[0]])
    user.phase("backward")
    net.click(0)
    assert "is not in this batch" in net.formula and not table.selectionModel().hasSelection()


def test_a_chosen_weight_gets_its_share_and_its_chain_rule(user):
    load(user, "moons", hidden=(4, 2))
    net = OnDiagram(user, "backward")
    net.more("digits")
    net.click(17)
    assert net.formula.startswith("this point's share of ∂L/∂w₃₂⁽²⁾ = δ₂⁽²⁾·a₃⁽¹⁾ / n")
    chain = "∂loss/∂w32(2) = ∂loss/∂a2(2) · ∂a2(2)/∂z2(2) · ∂z2(2)/∂w32(2)"
    assert chain in prose(net.details("formulas").prose)
    table, gradient = net.details("table").table, number(net.formula)
    assert sum(numbers_of(table, "share of w₃₂⁽²⁾")) == pytest.approx(gradient, abs=1e-6)
    assert gradient == pytest.approx(update_values(user.run)["∂L/∂w₃₂⁽²⁾"], abs=1e-7)

    user.phase("update")
    click_cell(table, 24, "gradient")
    user.settle()
    assert net.formula.startswith("new b⁽³⁾")
    user.controller.change_settings(hidden=())  # the chosen parameter is gone
    user.settle()
    assert column_of(table, "Parameter") == ["w₁", "w₂", "b"]


def test_the_table_follows_the_timeline_back_and_forth(user):
    load(user, "moons", 20, optimizer="adam", batch_size=10)
    panel = OnDiagram(user, "update").details("table")
    shown = {title: column_of(panel.table, title) for title in panel.table.header}
    user.train(1)
    assert column_of(panel.table, "old m") == shown["new m"]
    user.train(-1)
    assert {title: column_of(panel.table, title) for title in panel.table.header} == shown
    assert panel.summary.text().startswith("From step 20 to step 21")


def test_the_perceptron_rule_shows_one_point_right_or_wrong(user):
    load(user, "overlapping", optimizer="perceptron")
    net, answers = OnDiagram(user, "loss"), set()
    assert net.panel.foot.phases.buttons["loss"].accessibleName() == "2 Right or wrong"
    net.more("digits")
    table = net.details("table").table
    for _step in range(12):
        [answer], before = column_of(table, "Answer"), net.parameters
        assert answer.capitalize() in net.formula and answer in net.texts
        correction = [numbers_of(table, f"Δ{name}")[0] for name in ("w₁", "w₂", "b")]
        user.train(1)
        assert net.parameters - before == pytest.approx(correction, abs=1e-7)
        answers.add(answer)
    assert answers == {"right", "wrong"}


def test_the_perceptron_rule_offers_no_other_point_than_its_own(user):
    load(user, "overlapping", optimizer="perceptron")
    panel = user.phase("loss")
    assert not panel.formulas.next_point.isEnabled()
    assert "Click a point" not in panel.legend.text()


@pytest.mark.parametrize("points", [20, 3000])
def test_the_table_copies_as_numbers(user, points):
    load(user, "blobs", points=points)
    net = OnDiagram(user, "forward")
    net.more("digits")
    table = net.details("table").table
    click_cell(table, 0, "z")
    net.keys(Key.Key_C, modifier=CTRL)
    user.finish_jobs()
    header, *rows = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    assert header == table.header
    z = np.array(rows, dtype=float)[:, header.index("z")]
    assert z == pytest.approx(user.controller.clock.frame.trace.forward.z[0][:, 0], abs=1e-7)


def test_without_points_it_says_why_there_is_no_step(user):
    net = OnDiagram(user, "backward")
    table = net.details("table").table
    load(user, "empty")
    assert "no points" in net.formula and table.model().rowCount() == 0


def test_hidden_the_table_holds_no_trace(user):
    table = OnDiagram(user, "forward").details("table").table
    user.view("points")
    user.train(3)
    assert table.model().rowCount() == 0


def test_each_phase_brings_its_columns_into_view_with_no_number_cut(user):
    load(user, "blobs", loss="squared-error")
    net = OnDiagram(user, "forward")
    net.more("digits")
    table = net.details("table").table
    for phase, title in zip(PHASES, ["x₁", "loss", "f′(z)", "old value"], strict=True):
        user.phase(phase)
        assert 0 <= table.columnViewportPosition(table.header.index(title)) < table.width()
        table.horizontalScrollBar().setValue(table.horizontalScrollBar().maximum())
        assert table.columnViewportPosition(table.columnAt(0)) == 0


def test_a_hidden_neurons_delta_comes_back_along_its_weights(user):
    load(user, "xor", hidden=2)
    net = OnDiagram(user, "backward")
    net.click(Neuron(0, 1))
    net.keys(Key.Key_Up, Key.Key_Down, modifier=SHIFT)  # selected, and no longer opened
    assert net.formula.startswith("δ₂⁽¹⁾ = δ⁽²⁾·w₂⁽²⁾·f′(z₂⁽¹⁾)")
    assert number(net.label(7).text) == pytest.approx(net.parameters[7], rel=5e-3)


def test_an_input_has_no_delta_so_its_lines_show_the_gradient(user):
    load(user, "xor", hidden=2)
    net = OnDiagram(user, "backward")
    net.click(Neuron(-1, 0))
    assert number(net.label(0).text) == number(net.formula)
