import numpy as np
import pytest

from perceptron_gui.analysis.neurons.edges import EDGES_PER_LAYER, Scale, edges_of, strongest_edges
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.network import Network


def test_each_weight_joins_its_own_two_units():
    network = Network((2, 3, 1), ("tanh", "sigmoid"), bias=True)
    values = np.array([1.0, 2, 3, 4, 5, 6, 99, 99, 99, -7, -8, -10, 99])
    scale = Scale.of(network, values, logarithmic=False)
    edges = strongest_edges(network, values, scale)
    found = dict(zip(zip(edges.sources, edges.targets, strict=True), edges.values, strict=True))
    first = {(0, 2): 1, (0, 3): 2, (0, 4): 3, (1, 2): 4, (1, 3): 5, (1, 4): 6}
    assert found == first | {(2, 5): -7, (3, 5): -8, (4, 5): -10}
    assert edges.strengths == pytest.approx(np.abs(edges.values) / 10)
    assert edges_of(network, values, scale, Neuron(0, 1)).values.tolist() == [2, 5, -8]


def test_wide_layers_keep_their_strongest():
    network = Network((64, 64, 1), ("relu", "sigmoid"), bias=False)
    values = np.random.default_rng(0).normal(size=network.size)
    edges = strongest_edges(network, values, Scale.of(network, values, False))
    kept = np.abs(edges.values[edges.targets < 128])
    assert sorted(kept) == sorted(np.abs(values[:4096]))[-EDGES_PER_LAYER:]


def test_the_log_scale_takes_zeros_and_overflows():
    values = np.array([10, -0.01, 1e-9, 0, np.inf, np.nan])
    assert Scale(10, True).strengths(values) == pytest.approx([1, 0.4, 0, 0, 1, 0])
    assert Scale(0, True).strengths(np.zeros(2)).tolist() == [0, 0]
