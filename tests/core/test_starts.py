import numpy as np
import pytest

from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.errors import UserError


def layers(**settings):
    run = Run.start(Settings.of(**settings), generate(Recipe.of(name="moons"), 1))
    return run.problem.network.unpack(run.state.parameters)


@pytest.mark.parametrize("activation", ["tanh", "relu"])
@pytest.mark.parametrize(("init", "variance"), [("he", 2 / 100), ("xavier", 2 / 500)])
def test_xavier_and_he_have_their_variance_with_any_activation(init, variance, activation):
    weights, biases = layers(hidden=(100, 400), activation=activation, init=init)
    assert weights[1].var() == pytest.approx(variance, rel=0.03)
    assert not np.concatenate(biases).any()


@pytest.mark.parametrize("init", ["auto", "small", "large", "xavier", "he"])
def test_the_scale_multiplies_the_weights_and_not_the_biases(init):
    (weights, biases), (scaled, same) = (
        layers(hidden=4, activation="relu", init=init, init_scale=scale) for scale in (1, 8)
    )
    assert all(np.array_equal(8 * w, more) for w, more in zip(weights, scaled, strict=True))
    assert np.array_equal(biases[0], same[0])


def test_the_scale_leaves_given_weights_alone_and_must_be_positive():
    assert layers(weights=[[[1], [2]]], init_scale=5)[0][0].tolist() == [[1], [2]]
    assert "init_scale" in Settings.of(init="zeros").unused
    with pytest.raises(UserError, match="greater than 0"):
        layers(init_scale=0)
