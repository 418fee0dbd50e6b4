"""The diagram has dropout while it steps through an update, and never otherwise."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from perceptron_gui.analysis.neurons.response import Neuron
from tests.gui.panels.on_diagram import OnDiagram, pixels_of
from tests.gui.panels.scenes import load


def test_only_the_phases_of_an_update_drop_neurons(user):
    load(user, "moons", 3, hidden=(4, 3), dropout=0.5)
    problem, parameters = user.run.problem, user.run.state.parameters
    point = OnDiagram(user, "forward").diagram.scene.point
    assert [(a != 0).tolist() for a in point.a[1:3]] == [mask.tolist() for mask in point.masks]
    assert not np.concatenate(point.masks).all()
    point = OnDiagram(user, None).diagram.scene.point
    predicted = problem.network.outputs(parameters, problem.training.inputs[:1])[1]
    assert point.masks == () and point.a[-1] == pytest.approx(predicted[0])


def test_an_opened_neuron_marks_f_of_z_on_its_curve_although_its_a_is_another(user):
    # Every z is 3, so f(z) is nearly 1, while a is 0 or nearly 2.
    start = {"weights": [np.zeros((2, 6)), np.ones((6, 1))], "biases": [[3] * 6, [0]]}
    load(user, "moons", hidden=6, activation="tanh", dropout=0.5, **start)
    net = OnDiagram(user, "backward")
    [kept] = net.diagram.scene.point.masks
    curves = []
    for number in (kept.argmax(), kept.argmin()):
        net.click(Neuron(0, int(number)))
        net.diagram._pulse.stop()
        curves.append(pixels_of(net.diagram.grab(QRectF(*net.diagram.neuron.curve).toRect())))
    assert kept.any() and not kept.all()
    assert np.array_equal(*curves)
