"""The step against independent oracles."""

import itertools
import warnings

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from perceptron_gui import train
from perceptron_gui.core.declared import choices
from perceptron_gui.core.fast import tanh
from perceptron_gui.core.generators import generate
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training import initial_state, measure, penalty, step

HEADS = [
    (output, loss, classes)
    for output, loss, classes in itertools.product(
        choices(Settings, "output"), choices(Settings, "loss"), (2, 3)
    )
    if not Settings.of(output=output, loss=loss).conflict(classes)
]


def problem_of(classes=2, **settings):
    recipe = Recipe.of(name="moons" if classes == 2 else "three-classes", points=12)
    return Problem(Settings.of(**settings), generate(recipe, 1))


@pytest.mark.parametrize("activation", choices(Settings, "activation"))
@pytest.mark.parametrize(("output", "loss", "classes"), HEADS)
def test_gradients_match_central_differences(activation, output, loss, classes):
    for depth in range(9):
        problem = problem_of(
            classes,
            hidden=(3, 2, 4, 2, 3, 2, 2, 3)[:depth],
            activation=activation,
            output=output,
            loss=loss,
            bias=depth != 1,
            l1=0.01 * (depth % 2),
            l2=0.1 * (depth % 3),
        )
        parameters = np.random.default_rng(depth).normal(0, 0.7, problem.network.size)
        nudges = 1e-6 * np.eye(len(parameters))
        above, below = (
            measure(problem, stack, problem.training)[0] + penalty(problem, stack)
            for stack in (parameters + nudges, parameters - nudges)
        )
        analytic = step(problem, initial_state(problem, parameters))[1].gradient
        np.testing.assert_allclose(analytic, (above - below) / 2e-6, rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("data", ["moons", "three-classes"])
@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid", "identity"])
@pytest.mark.parametrize(
    ("method", "momentum", "batch"),
    [
        ("sgd", 0, 50),
        ("sgd", 0, 16),
        ("momentum", 0.9, 16),
        ("momentum", 0.6, 16),
        ("nesterov", 0.8, 16),
    ],
)
def test_weights_match_scikit_learn(data, activation, method, momentum, batch):
    dataset = generate(Recipe.of(name=data, points=50), 3)
    x, y = dataset.points, dataset.labels
    peer = MLPClassifier(
        (5, 3),
        activation.replace("sigmoid", "logistic"),
        solver="sgd",
        alpha=0,
        batch_size=batch,
        learning_rate_init=0.02,
        momentum=momentum,
        nesterovs_momentum=method == "nesterov",
        shuffle=False,
        random_state=0,
        max_iter=1,
        warm_start=True,
        n_iter_no_change=99,
    )
    with warnings.catch_warnings(action="ignore"):
        peer.fit(x, y)
        ours = train(
            x,
            y,
            hidden=(5, 3),
            activation=activation,
            optimizer=method,
            momentum=momentum,
            lr=0.02,
            batch_size=batch,
            shuffle=False,
            epochs=25,
            validation=0,
            standardize=False,
            weights=peer.coefs_,
            biases=peer.intercepts_,
        )
        peer.set_params(max_iter=25).fit(x, y)
    for mine, theirs in zip(
        ours.weights + ours.biases, peer.coefs_ + peer.intercepts_, strict=True
    ):
        np.testing.assert_allclose(mine, theirs, rtol=0, atol=1e-9)
    np.testing.assert_allclose(ours.predict_proba(x), peer.predict_proba(x), atol=1e-9)


@pytest.mark.parametrize("optimizer", ["rmsprop", "adam"])
def test_adaptive_optimisers_by_hand(optimizer):
    # One weight, input ±1, targets 1 and 0: L = ((w − 1)² + w²) / 4, so g = w − 1/2.
    w, m, v = 2.0, 0.0, 0.0
    for t in range(1, 8):
        g, rate = w - 0.5, 0.1 * 0.5 ** ((t - 1) // 3)
        if optimizer == "adam":
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g
            w -= rate * (m / (1 - 0.9**t)) / ((v / (1 - 0.999**t)) ** 0.5 + 1e-8)
        else:
            v = 0.99 * v + 0.01 * g * g
            w -= rate * g / (v**0.5 + 1e-8)
    run = train(
        [[1], [-1]],
        [1, 0],
        output="identity",
        bias=False,
        weights=[[[2.0]]],
        optimizer=optimizer,
        decay=0.5,
        decay_every=3,
        epochs=7,
    )
    assert run.weights[0].item() == pytest.approx(w, abs=1e-12)


def test_tanh_of_a_long_array_is_right_to_the_last_digits():
    z = np.outer([-1, 1], [0, *np.logspace(-300, 300, 999), *np.linspace(0, 25, 1999), np.inf])
    np.testing.assert_array_max_ulp(tanh(z), np.tanh(z), 4)


def test_a_stack_trains_like_its_members():
    problem = problem_of(3, hidden=(4, 3), optimizer="adam", batch_size=5, l2=0.01)
    starts = np.random.default_rng(0).normal(size=(3, problem.network.size))
    rates = [0.1, 0.2, 0.3]

    def trained(parameters, lr):
        state = initial_state(problem, parameters)
        for _ in range(10):
            state = step(problem, state, lr)[0]
        return state.parameters

    alone = [trained(start, rate) for start, rate in zip(starts, rates, strict=True)]
    np.testing.assert_allclose(trained(starts, np.array(rates)[:, None]), alone, atol=1e-12)


@pytest.mark.parametrize("classes", [2, 3])
def test_cross_entropy_is_finite_for_huge_z(classes):
    problem = problem_of(classes)
    huge = np.linspace(-1e100, 1e100, problem.network.size)
    assert 1e90 < measure(problem, huge, problem.training)[0] < np.inf


def test_each_epoch_uses_each_point_once_in_a_new_order():
    problem = problem_of(batch_size=5)
    orders = [[], []]
    state = initial_state(problem)
    while state.epoch < 2:
        order = orders[state.epoch]
        state, trace = step(problem, state)
        order += trace.batch.rows.tolist()
    assert sorted(orders[0]) == sorted(orders[1]) == list(range(12))
    assert orders[0] != orders[1]


def test_the_activation_changes_only_the_scale_of_the_draws():
    tanh, relu = (train("moons", hidden=50, activation=a, epochs=0) for a in ("tanh", "relu"))
    np.testing.assert_allclose(tanh.weights[0] / np.sqrt(2 / 52), relu.weights[0] / np.sqrt(2 / 2))
    assert not tanh.biases[0].any()
    assert (relu.biases[0] > 0).all()
