import numpy as np
import pytest

from perceptron_gui.analysis.neurons import edges
from perceptron_gui.analysis.neurons.maps import all_neurons
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.network import Network

SMALL = Network((2, 3, 1), ("tanh", "sigmoid"), bias=True)


def test_each_weight_joins_its_own_two_neurons():
    sources, targets = edges.ends(SMALL).tolist()
    assert sources == [0, 0, 0, 1, 1, 1, -1, -1, -1, 2, 3, 4, -1]
    assert targets == [2, 3, 4, 2, 3, 4, 2, 3, 4, 5, 5, 5, 5]
    assert np.flatnonzero(edges.into(SMALL, Neuron(0, 1))).tolist() == [1, 4, 7]
    assert np.flatnonzero(edges.out_of(SMALL, Neuron(0, 1))).tolist() == [10]
    assert edges.neuron_of(SMALL, 7) == Neuron(0, 1)


@pytest.mark.parametrize("bias", [True, False])
def test_a_path_holds_just_the_parameters_that_its_number_depends_on(bias):
    network, rng = Network((2, 3, 2, 2, 1), ("identity",) * 4, bias), np.random.default_rng(0)
    parameters, x = rng.normal(size=network.size), rng.normal(size=(1, 2))

    def numbers(parameters, neuron):
        forward = network.forward(parameters, x)
        deltas = network.backward(forward, np.ones((1, 1)))[0]
        return [each[neuron.layer][0, neuron.number] for each in (forward.z, deltas)]

    for neuron in all_neurons(network)[2:]:
        nudged = [numbers(parameters + nudge, neuron) for nudge in np.eye(network.size)]
        z_moves, delta_moves = (np.array(nudged) != numbers(parameters, neuron)).T
        assert np.array_equal(edges.path_to(network, neuron), z_moves)
        assert np.array_equal(edges.path_from(network, neuron), delta_moves)


def test_wide_layers_keep_their_strongest():
    network = Network((64, 64, 1), ("relu", "sigmoid"), bias=True)
    values = np.random.default_rng(0).normal(size=network.size)
    drawn = edges.strongest(network, values)
    kept = np.abs(values[:4096][drawn[:4096]])
    assert sorted(kept) == sorted(np.abs(values[:4096]))[-edges.EDGES_PER_LAYER :]
    assert np.array_equal(drawn[4096:], network.is_weight[4096:])


@pytest.mark.parametrize("logarithmic", [True, False])
def test_a_lines_strength_depends_on_its_own_size_alone(logarithmic):
    values = np.geomspace(2e-6, 1, 12)
    together = edges.strengths(values, logarithmic)
    alone = [edges.strengths(np.array([-value]), logarithmic)[0] for value in values]
    assert together == pytest.approx(alone) and (np.diff(together) > 0).all()


def test_a_vanished_gradient_is_faint_and_an_overflow_is_bold():
    values = np.array([10, -1e-3, 1e-9, 0, np.inf, np.nan])
    assert edges.strengths(values, logarithmic=True) == pytest.approx([1, 0.25, 0, 0, 1, 0])
    assert edges.strengths(values[3:5], logarithmic=False).tolist() == [0, 1]
