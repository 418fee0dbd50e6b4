import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from perceptron_gui.analysis.neurons.maps import all_neurons
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.network import Network
from perceptron_gui.gui.kit.keys import ARROWS
from perceptron_gui.gui.panels.network.part_order import neighbour
from tests.gui.driver import CTRL, SHIFT, turn_wheel
from tests.gui.panels.on_diagram import OnDiagram, number
from tests.gui.panels.scenes import load

Key = Qt.Key
# A weight and the bias of one neuron; crossing lines and a bias in 2-2-1; a line with no number.
PARAMETERS = [((), 1), ((), 2), ((2,), 1), ((2,), 2), ((2,), 5), ((6, 3), 19)]


def opened(user, hidden, steps=3):
    load(user, "moons", steps, hidden=hidden)
    return OnDiagram(user)


def assert_one_edit(net, before, index, value):
    expected = before.copy()
    expected[index] = value
    assert net.parameters == pytest.approx(expected, abs=1e-12)
    assert np.array_equal(net.user.controller.clock.frame.run.state.parameters, net.parameters)
    assert number(net.label(index).text) == pytest.approx(value, rel=5e-3)
    net.undo()
    assert np.array_equal(net.parameters, before)
    assert net.user.controller.editor.history.past[-1].label == "change of data"


@pytest.mark.parametrize(("hidden", "index"), PARAMETERS)
def test_pointing_reads_a_parameter_and_dragging_changes_it(user, hidden, index):
    net = opened(user, hidden)
    before, at = net.parameters, net.place(index)
    net.mouse("Move", at)
    assert number(net.label(index).text) == pytest.approx(before[index], rel=5e-3)
    net.mouse("Press", at)
    for up in (20, 70, 50):
        net.mouse("Move", at - QPoint(0, up))
        assert net.parameters[index] == pytest.approx(before[index] + up / 50, abs=0.005)
    net.mouse("Release", at - QPoint(0, 50))
    assert not net.diagram.field.isVisible()
    assert_one_edit(net, before, index, round(before[index] + 1, 2))


def test_shift_slows_a_drag_from_where_it_is(user):
    net = opened(user, ())
    start, at = net.parameters[0], net.place(0)
    net.mouse("Press", at)
    net.mouse("Move", at + QPoint(50, 0))
    net.mouse("Move", at + QPoint(60, 0), SHIFT)
    net.mouse("Release", at + QPoint(60, 0))
    assert net.parameters[0] == pytest.approx(start + 1.02, abs=0.006)


@pytest.mark.parametrize(("hidden", "index"), PARAMETERS)
def test_the_wheel_keeps_to_its_parameter(user, hidden, index):
    net = opened(user, hidden)
    net.click(index)
    before, at = net.parameters, net.place(index)
    net.diagram._pause.setInterval(60_000)  # a slow machine must not split the undo step
    net.mouse("Move", at)
    for turn in ((1,), (2,), (-1, SHIFT)):
        turn_wheel(net.diagram, at, *turn)
        user.settle()
    assert_one_edit(net, before, index, round(before[index] + 0.29, 4))


def test_fingers_that_only_touch_the_pad_change_nothing(user):
    net = opened(user, ())
    net.click(0)
    before = net.parameters
    turn_wheel(net.diagram, net.place(0), 0)
    user.settle()
    assert net.parameters is before


@pytest.mark.parametrize(("hidden", "index"), PARAMETERS[:-1])
def test_a_click_on_a_number_lets_another_be_typed(user, hidden, index):
    net = opened(user, hidden)
    before = net.parameters
    net.click(index)
    assert net.diagram.field.hasFocus()
    assert net.diagram.rect().contains(net.diagram.field.geometry())
    net.keys(*"-2,5e-1", Key.Key_Return)
    assert user.run.state.step == 3
    assert_one_edit(net, before, index, -0.25)


@pytest.mark.parametrize("phase", [None, "backward"])
def test_a_double_click_on_a_line_types_its_weight(user, phase):
    load(user, "moons", hidden=(6, 3))
    net = OnDiagram(user, phase)
    net.mouse("DClick", net.place(19))
    net.keys(*"7", Key.Key_Return)
    assert net.parameters[19] == 7


@pytest.mark.parametrize(
    "keys",
    [[Key.Key_Return], ["5", Key.Key_Escape], [*"1x", Key.Key_Return], [*"1e999", Key.Key_Tab]],
)
def test_typing_that_is_given_up_or_is_no_number_changes_nothing(user, keys):
    net = opened(user, ())
    before = net.parameters
    net.click(0)
    net.keys(*keys)
    assert net.parameters is before and not net.diagram.field.isVisible()
    assert ("finite" in user.toast) == (len(keys) > 2)


def test_a_click_elsewhere_keeps_what_was_typed(user):
    net = opened(user, ())
    net.click(0)
    net.keys("4")
    net.click(1)
    net.keys("5", Key.Key_Return)
    assert net.parameters[:2].tolist() == [4, 5]


def test_an_untouched_field_closes_when_the_focus_leaves(user):
    net = opened(user, (2,))
    net.click(0)
    net.click(Neuron(0, 1))
    assert not net.diagram.field.isVisible()


def test_with_all_digits_the_field_starts_from_them(user):
    net = opened(user, ())
    net.more("digits")
    net.click(0)
    assert number(net.diagram.field.text()) == pytest.approx(net.parameters[0], abs=1e-7)


def test_the_keyboard_alone_edits_a_weight_and_a_bias(user):
    net = opened(user, (2,))
    before = net.parameters
    net.diagram._pause.setInterval(60_000)
    for _tab in range(150):
        if not net.diagram.hasFocus():
            net.keys(Key.Key_Tab)
    assert net.diagram.hasFocus() and user.options.part == Neuron(0, 0)
    net.keys(Key.Key_Down, Key.Key_Left, Key.Key_Down)
    assert user.options.part == 3 and user.run.state.step == 3
    net.keys(*"-1.5", Key.Key_Return)
    assert_one_edit(net, before, 3, -1.5)
    net.keys(Key.Key_Down)
    net.keys(Key.Key_Up, Key.Key_Right, Key.Key_Up, modifier=CTRL)
    net.keys(Key.Key_Down, modifier=CTRL | SHIFT)
    assert_one_edit(net, before, 5, round(before[5] + 0.29, 4))
    for opener in (Key.Key_F2, Key.Key_Return):
        net.keys(opener)
        assert net.diagram.field.hasFocus()
        net.keys("8", Key.Key_Return)
        assert_one_edit(net, before, 5, 8)
    net.keys(Key.Key_Escape)
    assert user.options.part is None


def test_after_a_click_plain_arrows_still_move_the_timeline(user):
    net = opened(user, (2,))
    net.click(Neuron(0, 0))
    net.keys(Key.Key_Right)
    net.keys(Key.Key_Down, modifier=SHIFT)
    assert (user.run.state.step, user.options.part) == (4, Neuron(0, 1))


def test_a_nudge_after_a_step_starts_from_the_trained_value(user):
    net = opened(user, ())
    net.diagram._pause.setInterval(60_000)
    net.click(0)
    turn_wheel(net.diagram, net.place(0), 1)
    user.settle()
    net.keys(Key.Key_Right)
    trained = net.parameters
    turn_wheel(net.diagram, net.place(0), 1)
    user.settle()
    assert net.parameters[0] == pytest.approx(trained[0] + 0.1, abs=1e-4)
    net.undo()
    assert np.array_equal(net.parameters, trained)


@pytest.mark.parametrize(
    ("sizes", "bias"), [((2, 1), True), ((3, 4, 1, 3), True), ((1, 2, 1), False)]
)
def test_the_arrows_reach_every_part_and_no_other(sizes, bias):
    network, reached = Network(sizes, ["tanh"] * (len(sizes) - 1), bias), {Neuron(0, 0)}
    for _move in range(30):
        reached |= {neighbour(network, part, *way) for part in reached for way in ARROWS.values()}
    assert reached == {*all_neurons(network), *range(network.size)}


def test_layers_and_neurons_are_added_and_removed_one_undo_each(user):
    net = opened(user, (), 0)
    count, layers, shapes = net.panel.layer_controls.count, net.panel.layer_controls.layers, [()]

    def check(*hidden):
        user.settle()
        assert user.run.settings.hidden == net.diagram.scene.network.sizes[1:-1] == hidden
        shapes.append(hidden)

    user.click(count.add_button)
    check(first := user.controller.first_width)
    user.type_into(layers[0].count, "2")
    check(2)
    user.click(count.add_button)
    check(2, 2)
    user.click(layers[1].more)
    check(2, 3)
    user.click(layers[0].fewer)
    check(1, 3)
    assert first > 2 and not layers[0].fewer.isEnabled()
    user.pick(layers[0].activation, "Add a layer after this one")
    check(1, 1, 3)
    user.pick(layers[1].activation, "Remove this layer")
    check(1, 3)
    user.click(count.remove_button)
    check(1)
    net.diagram.setFocus()
    for hidden in shapes[-2::-1]:
        net.undo()
        assert user.run.settings.hidden == hidden
    assert not count.remove_button.isVisible()


def test_inputs_and_activations_are_chosen_on_the_diagram(user):
    net = opened(user, (2, 2, 2), 0)
    controls = net.panel.layer_controls
    net.click(Neuron(2, 1))
    user.click(net.diagram.close_button)
    user.set("features", ("x2", "x1*x2"))
    assert [text.split(" ")[0] for text in net.texts[:2]] == user.run.problem.input_names
    assert user.run.settings.features == ("x2", "x1*x2")
    user.set("bias", False)
    assert net.diagram.scene.network.size == 14
    user.pick(controls.layers[1].activation, "ReLU")
    user.set("output", "identity")
    assert net.diagram.scene.network.activations == ("tanh", "relu", "relu", "identity")
    assert controls.layers[2].activation.text().startswith("ReLU")
