"""The diagram's pixels have the colours that its legend promises."""

import numpy as np
import pytest
from PySide6.QtGui import QColor

from perceptron_gui.analysis.neurons.edges import neuron_of
from perceptron_gui.gui.kit.theme import CLASS_COLOURS
from tests.gui.panels.on_diagram import OnDiagram, along
from tests.gui.panels.scenes import load

# A positive weight pulls towards class 1, and has its colour.
SIGN_COLOURS = {"negative": CLASS_COLOURS[0], "positive": CLASS_COLOURS[1]}
NETWORKS = {
    "one neuron": {"weights": [[[3], [-3]]], "biases": [[3]]},
    "hidden layer": {
        "hidden": 2,
        "weights": [[[3, -3], [-3, -3]], [[-3], [3]]],
        "biases": [[3, -3], [-3]],
    },
}


def sign_of(value):
    return "positive" if value > 0 else "negative"


def sign_painted_along(image, line):
    """The sign whose colour is on most of a line. Numbers and other lines cover parts of it."""
    votes = dict.fromkeys(SIGN_COLOURS, 0)
    for share in np.linspace(0.1, 0.9, 40):
        place = along(line, share)
        pixel = image.pixelColor((place * image.devicePixelRatio()).toPoint())
        for sign, colour in SIGN_COLOURS.items():
            if pixel.saturation() > 100 and abs(pixel.hue() - QColor(colour).hue()) < 10:
                votes[sign] += 1
    assert max(votes.values()) >= 10, votes
    return max(votes, key=votes.get)


@pytest.mark.parametrize("network", NETWORKS)
def test_each_weight_and_bias_has_the_colour_of_its_sign(user, network):
    load(user, "xor", **NETWORKS[network])
    panel = user.phase(None)
    image, network = panel.diagram.grab().toImage(), user.run.problem.network
    promised = {text: sign for sign, text in panel.legend.entries}
    assert {"negative": promised["w < 0"], "positive": promised["w > 0"]} == SIGN_COLOURS
    # In a network of squares, a bias has its line once its neuron is opened.
    for index, value in enumerate(user.run.state.parameters):
        if network.is_weight[index] or network.single_neuron:
            assert sign_painted_along(image, panel.diagram.line_of(index)) == sign_of(value)
    for index, value in enumerate(user.run.state.parameters):
        OnDiagram(user).click(neuron_of(network, index))
        image = panel.diagram.grab().toImage()
        assert sign_painted_along(image, panel.diagram.line_of(index)) == sign_of(value)
