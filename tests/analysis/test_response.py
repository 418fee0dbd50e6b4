import numpy as np
import pytest

from perceptron_gui.analysis.neurons.response import Neuron, curve, curve_of, response
from perceptron_gui.core.activations import ACTIVATIONS
from perceptron_gui.core.network import Network


def test_a_hidden_neuron_by_hand():
    network = Network((2, 2, 1), ("tanh", "sigmoid"), bias=True)
    parameters = np.array([9, 0.5, 9, -1, 9, 0.25, 9, 9, 9])
    z, a, slope = response(network, parameters, np.array([[1.0, 2.0]]), Neuron(0, 1))
    assert (z[0], a[0], slope[0]) == pytest.approx((-1.25, -0.8482836, 0.2804149))


def test_softmax_outputs_lie_exactly_on_the_curve_shown():
    network = Network((2, 4), ("softmax",), bias=True)
    random = np.random.default_rng(0)
    parameters, x = random.normal(size=12), random.normal(size=(30, 2))
    powers = np.exp(x @ parameters[:8].reshape(2, 4) + parameters[8:])
    z, a, _slope = response(network, parameters, x, Neuron(0, 2))
    np.testing.assert_allclose(a, powers[:, 2] / powers.sum(axis=1))
    np.testing.assert_allclose(curve_of(network, 0).f(z), a)


def test_curves_keep_their_shape_however_far_they_reach():
    z, _a, slope = curve(ACTIVATIONS["sigmoid"], 1e6)
    assert (z[0], z[-1], slope.max()) == (-1e6, 1e6, 0.25)
    assert np.interp(4, z, slope) == pytest.approx(0.0177, abs=1e-4)
    z, a, slope = curve(ACTIVATIONS["step"], 6)
    assert np.interp([-1e-6, 0], z, a).tolist() == [0, 1]
    assert not slope.any()
