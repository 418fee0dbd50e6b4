import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from perceptron_gui.analysis.neurons.response import Neuron
from tests.gui.cells import pick
from tests.gui.driver import LEFT
from tests.gui.panels.on_diagram import OnDiagram
from tests.gui.panels.scenes import load


def outputs(user, layer):
    problem = user.run.problem
    inputs = problem.inputs_at(problem.dataset.points)
    return problem.network.forward(user.run.state.parameters, inputs).a[layer + 1]


def test_one_neuron_is_offered_a_hidden_layer(user):
    panel = user.view("hidden")
    assert not panel.plot.isVisible()
    user.click(panel.add_button)
    user.settle()
    assert user.run.settings.hidden and panel.plot.isVisible() and not panel.add_button.isVisible()


def test_a_boundary_that_is_straight_everywhere_is_not_called_straight_here(user):
    load(user, "circles", 100, hidden=2, activation="identity")
    panel = user.view("hidden")
    assert "decision boundary" in panel.note.text() and "straight" not in panel.note.text()


def test_it_follows_training_and_the_colours_change_at_one_upright_line(user):
    load(user, "circles", 100, hidden=5, optimizer="adam", lr=0.03)
    panel = user.view("hidden")
    user.train(50)
    made, (*w, b) = panel.plot.morph, user.run.state.parameters[-6:]
    assert made.points[:, 0] == pytest.approx(outputs(user, 0) @ w / np.linalg.norm(w), abs=1e-7)
    assert "exactly straight" in panel.note.text()
    image, (left, right, bottom, top) = panel.plot.viewport().grab().toImage(), made.extent
    for side in (-1, 1):
        x = -b / np.linalg.norm(w) + side * 0.08 * (right - left)
        pixels = [user.pixel(x, y, panel.plot) for y in np.linspace(bottom, top, 30)[1:-1]]
        orange = [image.pixelColor(p).red() > image.pixelColor(p).blue() for p in pixels]
        assert np.mean(orange) == pytest.approx(float(side > 0), abs=0.15)


def test_the_slider_and_the_button_morph_from_input_space(user):
    load(user, "xor", 20, hidden=2)
    panel = user.view("hidden")
    slider, end = panel.slider, panel.plot.morph.points
    QTest.mouseClick(slider, LEFT, pos=slider.rect().center())
    user.settle()
    assert panel.plot.morph.share == pytest.approx(0.5, abs=0.02)
    assert not panel.plot.bottom_axis.style["showValues"]  # they would mean nothing
    QTest.keyClick(slider, Qt.Key.Key_Home)
    user.settle()
    assert np.array_equal(panel.plot.morph.points, user.run.dataset.points)
    assert panel.plot.bottom_axis.style["showValues"]
    user.click(panel.play_button)
    user.until(lambda: panel.plot.morph.share == 1)
    assert np.array_equal(panel.plot.morph.points, end)


def test_any_layer_and_any_two_neurons(user):
    load(user, "moons", 5, hidden=(4, 3))
    OnDiagram(user).click(Neuron(0, 2))
    panel = user.view("hidden")
    pick(panel.layer_box, "Hidden layer 1")
    QTest.mouseClick(panel.neuron_axes, LEFT, pos=QPoint(8, panel.neuron_axes.height() // 2))
    user.settle()
    assert panel.plot.morph.points == pytest.approx(outputs(user, 0)[:, 2:], abs=1e-7)
    assert "straight" not in panel.note.text() and not panel.plot.morph.boundary
    load(user, "moons", hidden=1)
    assert panel.plot.morph.points[:, :1] == pytest.approx(outputs(user, 0), abs=1e-7)


def test_a_click_selects_a_point_and_validation_points_can_be_hidden(user):
    load(user, "moons", points=20, hidden=3)
    panel = user.view("hidden")
    user.click_at(*panel.plot.morph.points[7], plot=panel.plot)
    assert user.controller.selection.row == 7
    user.controller.view.choose(validation=False)
    user.settle()
    assert np.array_equal(panel.plot.morph.rows, user.run.problem.training.rows)


def test_an_undecided_model_is_called_so(user):
    load(user, "xor", 2000, hidden=3, activation="identity", lr=0.5)
    assert "undecided" in user.view("hidden").note.text()


def test_empty_and_overflowing_runs_are_painted(user):
    panel, linear = user.view("hidden"), {"activation": "identity", "output": "identity"}
    for data, settings in (("empty", {}), ("blobs", {"lr": 1e3, **linear})):
        load(user, data, steps=400, hidden=3, **settings)
        panel.grab()  # an exception in a paint function fails the test
        assert panel.plot.isVisible() and len(panel.plot.morph.rows) == len(user.run.dataset)
    assert user.run.stop_reason == "diverged"
