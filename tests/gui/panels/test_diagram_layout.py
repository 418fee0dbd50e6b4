import numpy as np
import pytest
from PySide6.QtCore import QRectF

from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.network import Network
from perceptron_gui.gui.panels.network.geometry import Box
from perceptron_gui.gui.panels.network.network_layout import lay_out
from tests.gui.panels.on_diagram import faults_of
from tests.gui.panels.scenes import load

USUAL = {
    "one neuron": ("blobs", {}),
    "perceptron": ("and", {"optimizer": "perceptron", "standardize": False}),
    "five inputs": ("circles", {"features": "x1,x2,x1^2,x2^2,x1*x2"}),
    "2-2-1": ("xor", {"hidden": 2}),
    "2-8-1": ("circles", {"hidden": 8}),
    "2-4-2-1": ("moons", {"hidden": (4, 2)}),
    "softmax": ("three-classes", {}),
    "2-4-3": ("three-classes", {"hidden": 4}),
    "six layers of 8": ("spirals", {"hidden": (8,) * 6}),
}


@pytest.mark.parametrize("box", [(2, 20, 990, 220), (2, 20, 1500, 700), (2, 20, 600, 150)])
@pytest.mark.parametrize("sizes", [(1, 1), (2, 4, 2, 1), (8, 64, 3, 13, 10), (2, *[64] * 8, 1)])
def test_tiles_stay_in_the_box_and_never_overlap(sizes, box):
    network = Network(sizes, ["tanh"] * (len(sizes) - 1), bias=True)
    x, y, side = lay_out(network, Box(*box), 1, with_values=True).tiles.T
    left, top, width, height = box
    assert len(x) == sum(sizes) and side.min() >= (10 if height > 200 else 7)
    assert (x >= left).all() and (x + side <= left + width).all()
    assert (y >= top).all() and (y + side <= top + height).all()
    apart = (x[:, None] >= x + side) | (y[:, None] >= y + side)
    assert np.array_equal(apart | apart.T, ~np.eye(len(x), dtype=bool))


@pytest.mark.parametrize("size", [(1024, 600), (1366, 768), (1920, 1080)], ids=str)
def test_labels_neither_overlap_nor_leave_the_diagram(user, size):
    user.window.resize(*size)
    diagram, faults = user.view("network").diagram, []
    for name, (data, model) in USUAL.items():
        load(user, data, 5, **model)
        for phase in (None, *PHASES):
            for part in (None, Neuron(0, 0), 1):
                user.controller.view.choose(phase=phase, part=part)
                user.settle()
                user.settle()  # the formulas may have made way
                faults += [f"{name}, {phase}, {part}: {fault}" for fault in faults_of(diagram)]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("size", [(1024, 600), (1366, 768)])
def test_no_weight_covers_the_output_of_a_deep_network(user, size):
    user.window.resize(*size)
    user.controller.change_settings(hidden=(8,) * 6)
    diagram = user.view("network").diagram
    user.controller.view.choose(part=Neuron(6, 0))  # or no weight would have its number
    user.settle()
    numbers = [label.box for label in diagram.labels if label.parameter is not None]
    x, y, side = diagram.places.tiles[-1]
    assert numbers and not any(map(QRectF(x, y, side, side).intersects, numbers))
