import numpy as np
import pytest

from perceptron_gui.analysis.neurons.distributions import BINS, layer_distributions
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings


def start(data="spirals", points=None, **settings):
    return Run.start(Settings.of(**settings), generate(Recipe.of(name=data, points=points), 1))


def layers_of(run, **options):
    return layer_distributions(run.problem, run.state.parameters, **options).layers


@pytest.mark.parametrize("shared", [True, False])
def test_each_figure_is_that_of_a_plain_pass_without_dropout(shared):
    run = start(hidden=(6, 5), activation="tanh,relu", init_scale=3, dropout=0.5).advance(5)
    (w1, w2, w3), (b1, b2, b3) = run.problem.network.unpack(run.state.parameters)
    z1 = run.problem.training.inputs @ w1 + b1
    z2 = np.tanh(z1) @ w2 + b2
    z3 = np.maximum(z2, 0) @ w3 + b3
    a3 = 1 / (1 + np.exp(-z3))
    d3 = a3 - run.problem.training.targets
    d2 = d3 @ w3.T * (z2 > 0)
    d1 = d2 @ w2.T / np.cosh(z1) ** 2
    plain = [(z1, np.tanh(z1), d1), (z2, np.maximum(z2, 0), d2), (z3, a3, d3)]
    layers = layers_of(run, shared=shared)
    for layer, quantities in zip(layers, plain, strict=True):
        for found, values in zip(layer[:3], quantities, strict=True):
            assert found.rms == pytest.approx(np.sqrt(np.mean(values**2)))
            counts = np.histogram(values.clip(-found.reach, found.reach), found.edges)[0]
            assert found.shares == pytest.approx(counts / values.size)
    assert (len({layer.delta.reach for layer in layers}) == 1) == shared
    assert (layers[0].saturated, layers[0].dead) == (np.mean(np.abs(z1) > 2), None)
    assert (layers[1].saturated, layers[1].dead) == (None, np.mean((z2 <= 0).all(axis=0)))


@pytest.mark.parametrize("scale", [1e-30, 0.1, 1, 10])
def test_a_wrong_scale_is_seen_to_fade_or_explode_by_that_factor_in_each_layer(scale):
    run = start(hidden=(100,) * 6, activation="relu", init="he", init_scale=scale)
    hidden = layers_of(run)[:-1]
    sizes = np.array([layer.a.rms for layer in hidden])
    assert sizes[1:] / sizes[:-1] / scale == pytest.approx(np.ones(5), rel=0.4)
    in_the_middle = [layer.z.shares[BINS // 2] for layer in (hidden[0], hidden[-1])]
    assert [share == 1 for share in in_the_middle] == [scale > 1, scale < 1]


def test_dead_neurons_are_counted():
    run = start(hidden=4, activation="relu", biases=[[-99, -99, -99, 0], [0]])
    assert layers_of(run)[0].dead == 0.75


@pytest.mark.parametrize("size", [0, 5e-324, 1e120, 1.7e308])
def test_it_survives_any_size_of_weights(size):
    run = start(hidden=(4, 4, 4), activation="relu", output="identity")
    layers = layer_distributions(run.problem, np.sign(run.state.parameters) * size).layers
    for found in (each for layer in layers for each in layer[:3]):
        assert found.shares.sum() + found.overflowed == pytest.approx(1)
        assert np.isfinite(found.edges).all() and found.reach > 0 and found.shown_rms
        assert np.isfinite(found.rms) == (not found.overflowed)
    assert bool(layers[-1].z.overflowed) == (size > 1)


def test_the_sample_is_bounded():
    runs = start("empty"), start(points=100_000), start("digits", hidden=512)
    points = [layer_distributions(run.problem, run.state.parameters).points for run in runs]
    assert points[:2] == [0, 400] and 32 <= points[2] < 200
