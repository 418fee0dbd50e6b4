"""The reference experiment. Its figures come from a plain numpy loop."""

import numpy as np
import pytest

from perceptron_gui import train
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe


def reference(**settings):
    return train("blobs", validation=0, **settings)


def digits(value, places=7):
    return pytest.approx(value, abs=0.51 * 10**-places)


def test_the_data_and_the_start_are_the_classic_draws():
    random = np.random.RandomState(42)
    points = np.vstack([random.randn(100, 2) * 0.6 + 1.5, random.randn(100, 2) * 0.6 - 1.5])
    blobs = generate(Recipe(), 42)
    np.testing.assert_array_equal(blobs.points, points)
    assert blobs.labels.tolist() == [1] * 100 + [0] * 100
    assert reference(epochs=0).weights[0].ravel() == digits([-0.01594428, -0.00599375], 8)


@pytest.mark.parametrize(
    ("settings", "first", "last", "w", "b", "accuracy"),
    [
        ({}, 0.7034, 0.0446169, [1.8776438, 1.8838864], -0.0043426, 1),
        ({"loss": "squared-error"}, 0.1276, 0.0155523, [0.90176385, 0.9152028], 0.0003833, 1),
        (
            {"output": "relu", "init": "small"},
            0.2501,
            0.25,
            [-0.0056734, 0.0018772],
            -0.0082804,
            0.5,
        ),
    ],
)
def test_one_neuron(settings, first, last, w, b, accuracy):
    run = reference(**settings)
    assert len(run.losses) == 201
    assert run.losses[0] == digits(first, 4)
    assert run.losses[199] == digits(last)
    assert run.weights[0].ravel() == digits(w)
    assert run.biases[0][0] == digits(b)
    assert run.accuracy == accuracy


def test_squared_error_against_the_plain_loop():
    blobs = generate(Recipe(), 42)
    x, y = (blobs.points - blobs.points.mean(0)) / blobs.points.std(0), blobs.labels
    w, b = reference(epochs=0).weights[0].ravel(), 0.0
    for _ in range(200):
        a = 1 / (1 + np.exp(-(x @ w + b)))
        delta = (a - y) * a * (1 - a)
        w, b = w - 0.1 * x.T @ delta / 200, b - 0.1 * delta.mean()
    assert reference(loss="squared-error").weights[0].ravel() == digits(w, 13)


def test_a_small_bias_saves_the_relu():
    run = reference(output="relu", biases=[[0.01]])
    assert run.losses[199] == digits(0.0062372)
    assert run.accuracy == 1
    assert reference(output="relu").accuracy == 1  # as the automatic start does


def test_the_perceptron_rule():
    run = reference(optimizer="perceptron", shuffle=False)
    assert run.mistakes == [1, 1, 0]
    assert run.weights[0].ravel() == digits([0.1139598, 0.1449607])
    assert (run.biases[0][0], run.accuracy, run.stop_reason) == (0, 1, "converged")


def test_when_the_loss_first_falls_under_a_tenth():
    assert np.argmax(reference().losses < 0.1) == 77
    assert np.argmax(reference(loss="squared-error").losses < 0.1) == 12
    assert np.argmax(reference(standardize=False).losses < 0.1) == 31
    stopped = reference(target_loss=0.1)
    assert (stopped.epochs, stopped.stop_reason) == (77, "converged")


def test_one_step_by_hand():
    run = train([[1, 2], [-1, 0.5]], [1, 0], standardize=False, weights=[[[1], [1]]], epochs=1)
    assert run.losses[0] == digits(0.2613322)
    assert run.weights[0].ravel() == digits([1.0212483, 0.9953041])
    assert run.biases[0][0] == digits(-0.0165057)


def test_badly_scaled_data_without_standardising():
    run = train("badly-scaled", validation=0, standardize=False)
    assert run.accuracy < 0.8 < train("badly-scaled", validation=0).accuracy
    assert np.count_nonzero(np.diff(run.losses) > 0) > 20


def test_a_bias_is_a_weight_on_a_constant_input():
    with_bias = reference(weights=[[[0.3], [-0.2]]], biases=[[0.1]])
    with_one = reference(features="x1,x2,1", bias=False, weights=[[[0.3], [-0.2], [0.1]]])
    np.testing.assert_allclose(with_one.losses, with_bias.losses, rtol=1e-12)


def test_descent_cannot_move_a_step_neuron():
    start = reference(output="step", epochs=0).weights[0]
    np.testing.assert_array_equal(reference(output="step").weights[0], start)
