"""Regression, against least squares and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error, r2_score
from sklearn.neural_network import MLPRegressor

from perceptron_gui import train
from perceptron_gui.analysis.boundary.confusion import predictions
from perceptron_gui.analysis.least_squares import least_squares_at
from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.conversion import task_for
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.features import POWERS
from perceptron_gui.core.generators import generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import REGRESSION, Settings


def houses(targets=1, n=80):
    random = np.random.default_rng(0)
    x = random.normal(size=(n, 3)) * [500, 1, 0.01] + [2000, 3, 0]
    y = x @ random.normal(size=(3, targets)) * 50 + random.normal(1e5, 5e3, (n, targets))
    return x, y[:, 0] if targets == 1 else y


@pytest.mark.parametrize("targets", [1, 3])
def test_linear_regression_is_least_squares(targets):
    x, y = houses(targets)
    run, oracle = train(x, y, validation=0, epochs=600), LinearRegression().fit(x, y)
    assert (run.task, run.accuracy, run.classes, run.findings) == ("regression", None, [], [])
    assert_allclose(run.raw_weights[0].T.squeeze(), oracle.coef_, rtol=1e-9)
    assert_allclose(run.raw_biases[0], oracle.intercept_, rtol=1e-9)
    assert_allclose(run.predict(x), oracle.predict(x), rtol=1e-9, strict=True)
    assert run.r2 == pytest.approx(oracle.score(x, y))
    assert run.rmse == pytest.approx(mean_squared_error(y, oracle.predict(x)) ** 0.5)


@pytest.mark.parametrize("bias", [True, False])
def test_the_reference_line_is_least_squares(bias):
    x, y = houses(2)
    settings = Settings.of(validation=0, bias=bias, standardize=bias)
    problem = Run.start(settings, Dataset.from_arrays(x, y)).problem
    oracle = LinearRegression(fit_intercept=bias).fit(x, y)
    assert_allclose(least_squares_at(problem, x + 1), oracle.predict(x + 1), rtol=1e-7)


def test_least_squares_with_many_columns_some_of_them_copies():
    random = np.random.default_rng(0)
    x, y = np.tile(random.normal(size=(300, 70)), 2), random.normal(size=(300, 2))
    problem = Run.start(Settings.of(validation=0), Dataset.from_arrays(x, y)).problem
    assert_allclose(
        least_squares_at(problem, x), LinearRegression().fit(x, y).predict(x), atol=1e-9
    )


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("activation", "targets"), [("tanh", 1), ("relu", 2), ("sigmoid", 3)])
def test_networks_match_scikit_learn(activation, targets):
    random = np.random.default_rng(1)
    x, y = random.normal(size=(40, 4)), random.normal(size=(40, targets)).squeeze()
    oracle = MLPRegressor(
        hidden_layer_sizes=(5, 3),
        activation={"sigmoid": "logistic"}.get(activation, activation),
        solver="sgd",
        alpha=0,
        momentum=0,
        batch_size=16,
        learning_rate_init=0.05,
        shuffle=False,
        random_state=0,
    ).partial_fit(x, y)
    run = train(
        x,
        y,
        hidden=(5, 3),
        activation=activation,
        lr=0.05,
        epochs=30,
        standardize=False,
        validation=0,
        shuffle=False,
        batch_size=16,
        weights=oracle.coefs_,
        biases=oracle.intercepts_,
    )
    for _epoch in range(30):
        oracle.partial_fit(x, y)
    for ours, theirs in zip(
        run.weights + run.biases, oracle.coefs_ + oracle.intercepts_, strict=True
    ):
        assert_allclose(ours, theirs, atol=1e-9, rtol=0)
    assert run.losses[-1] == pytest.approx(np.square(oracle.predict(x) - y).sum() / 80)


def test_a_first_exercise_matches_a_plain_loop():
    random = np.random.default_rng(2)
    x = random.uniform(5, 12, 97)
    y, w, b = 1.2 * x - 4 + random.normal(0, 3, 97), 0.0, 0.0
    for _epoch in range(1500):
        error = w * x + b - y
        w, b = w - 0.01 * np.mean(error * x), b - 0.01 * np.mean(error)
    run = train(x[:, None], y, init="zeros", lr=0.01, epochs=1500, standardize=False, validation=0)
    assert run.losses[0] == pytest.approx(np.mean(y**2) / 2)
    assert_allclose([run.weights[0].item(), run.biases[0].item()], [w, b], rtol=1e-11)


@pytest.mark.parametrize("output", ["identity", "relu"])
def test_raw_weights_are_the_same_network(output):
    x, y = houses(2)
    run = train(x, y / 1e5, hidden=4, output=output, epochs=20)
    (w1, w2), (b1, b2) = run.raw_weights, run.raw_biases
    z = np.tanh(x @ w1 + b1) @ w2 + b2
    assert_allclose(z.clip(0) if output == "relu" else z, run.predict(x), atol=1e-10)


def test_the_curves_hold_both_scores_at_every_epoch():
    run = Run.start(Settings.of(hidden=3), Dataset.from_arrays(*houses(2))).advance(20).seek(7)
    data, row = run.dataset, run.epochs.rows[7]
    found = predictions(run.problem, run.state.parameters, data.points)
    assert data.validating.sum() == 24
    for part, rows in (("", ~data.validating), ("VALIDATION_", data.validating)):
        pair = data.labels[rows], found[rows]
        assert row[Logged[part + "METRIC"]] == pytest.approx(r2_score(*pair))
        assert row[Logged[part + "RMSE"]] == pytest.approx(mean_squared_error(*pair) ** 0.5)


@pytest.mark.parametrize("settings", [{}, {"hidden": 4}, {"bias": False}, {"features": POWERS}])
def test_edited_points_leave_the_curve_in_place(settings):
    run = Run.start(Settings.of(**settings), generate(Recipe(name="sine"), 0)).advance(30)
    data = run.dataset.added([[1.5], [0.2]], [9, 4]).moved(0, [-0.9]).relabelled(1, 3).without(2)
    edited = run.edited(run.settings, data)
    x = np.linspace(-1, 1, 9)[:, None]
    assert (edited.state.step, data.labels[[1, -2, -1], 0].tolist()) == (30, [3, 9, 4])
    before, after = (predictions(r.problem, r.state.parameters, x) for r in (run, edited))
    assert_allclose(after, before, atol=1e-12)


def test_high_powers_overfit_ten_points():
    new = generate(Recipe(name="sine", points=200), 99)
    random = np.random.default_rng(0)
    errors = []
    for _trial in range(3):
        x = random.uniform(-1, 1, (10, 1))
        y = np.sin(np.pi * x[:, 0]) + random.normal(0, 0.25, 10)
        settings = {"task": "regression", "optimizer": "adam", "lr": 0.05, "epochs": 3000}
        runs = [train(x, y, features=POWERS[:degree], **settings) for degree in (3, 9)]
        assert runs[1].rmse < runs[0].rmse
        errors.append([mean_squared_error(new.labels, run.predict(new.points)) for run in runs])
    cubic, ninth = np.median(errors, axis=0)
    assert ninth > 2 * cubic


@pytest.mark.parametrize(
    ("y", "task"),
    [
        ([0.5, 1.5, 2.5], "regression"),
        (list("abcdefghijkl"), "classification"),
        (range(11), "classification"),
        (list(range(1, 27)) * 5, "classification"),
        (list(range(100, 1300, 100)) * 9, "classification"),
        (np.eye(3), "classification"),
        (np.linspace(0, 1, 11), "regression"),
        (range(0, 150, 3), "regression"),
        (list(range(18, 66)) * 9, "regression"),
        (pd.Series(range(200, 900, 50), dtype="Int64"), "regression"),
        ([[0.01, 0.99]], "regression"),
    ],
)
def test_the_task_follows_from_the_labels(y, task):
    assert task_for(y) == task


@pytest.mark.parametrize(
    ("y", "settings", "cause"),
    [
        (list("abc"), {}, "real numbers"),
        ([1, np.nan, 2], {}, "Point 2 has NaN as its y"),
        ([1, 2], {}, "each of the 3 points"),
        (np.ones((3, 65)), {}, "65 targets"),
        ([1, 2, 3], {"optimizer": "perceptron"}, "not for regression"),
        ([1, 2, 3], {"output": "sigmoid", "loss": "cross-entropy"}, "0 to 1, but one is 2"),
        ([0, 1, 0.5], {"loss": "cross-entropy"}, "needs the sigmoid"),
        ([1, 2, 3], {"output": "softmax"}, "Softmax is for classes"),
        ([1, 2, 3], {"task": "fit"}, "The task must be"),
    ],
)
def test_bad_input_names_its_cause(y, settings, cause):
    with pytest.raises(ValueError, match=cause):
        train(np.eye(3), y, **{"task": "regression", **settings})


@pytest.mark.parametrize(
    "old", [{"optimizer": "perceptron"}, {"output": "tanh"}, {"loss": "cross-entropy"}]
)
def test_settings_follow_the_task(old):
    assert with_changes(Settings.of(**old), {}, 2, REGRESSION) == Settings.of()
    assert with_changes(Settings.of(output="identity"), {}, REGRESSION, 2) == Settings.of()


def test_many_alike_columns_do_not_diverge_at_the_default_rate():
    random = np.random.default_rng(0)
    y = random.normal(size=300)
    x = y[:, None] + random.normal(0, 0.5, (300, 60))
    assert train(x, y).validation_r2 > 0.99
    assert train(x, y, lr=0.1).r2 < 0  # a rate that is asked for stands
    assert train("plane").settings.lr == 0.1


def fractions(x, y, **settings):
    given = {"output": "sigmoid", "loss": "cross-entropy", "standardize": False, **settings}
    return Run.start(Settings.of(**given), Dataset.from_arrays(x, y, task="regression"))


@pytest.mark.parametrize(("w", "b"), [(0.6, 0.9), (2, 2)])
def test_nielsens_neuron_learns_from_both_starts_with_cross_entropy(w, b):
    # By his equations, δ = a − y. His animation steps by 1 / (1 − a), so its figures differ.
    run = fractions([[1]], [0], weights=[[[w]]], biases=[[b]], lr=0.15, epochs=300).complete()
    for _epoch in range(300):
        a = 1 / (1 + np.exp(-w - b))
        w, b = w - 0.15 * a, b - 0.15 * a
    assert run.state.parameters == pytest.approx([w, b], rel=1e-12)
    assert run.score.loss == pytest.approx(-np.log(1 - 1 / (1 + np.exp(-w - b))))
    assert run.score.rmse == pytest.approx(0.012, abs=5e-4)  # squared error leaves 0.09 and 0.20


def test_cross_entropy_is_right_for_targets_between_0_and_1():
    x, y = np.array([[-1.0], [0], [2], [900]]), np.array([0.2, 0, 0.7, 0.5])
    run = fractions(x, y, weights=[[[1]]])
    a = 1 / (1 + np.exp(-x[:3, 0]))
    losses = [*(-y[:3] * np.log(a) - (1 - y[:3]) * np.log(1 - a)), 450]
    assert run.score.loss == pytest.approx(np.mean(losses))
    baseline = run.problem.task.baseline(run.problem.training.labels, run.problem.loss)[0]
    assert baseline == pytest.approx(-0.35 * np.log(0.35) - 0.65 * np.log(0.65))


def test_cross_entropy_refuses_a_later_target_outside_0_to_1():
    run = fractions([[0], [1]], [0.2, 0.9]).advance(3)
    assert run.edited(run.settings, run.dataset.added([[2]], [[1.0]])).state.step == 3
    with pytest.raises(ValueError, match=r"one is 1\.5"):
        run.edited(run.settings, run.dataset.added([[2]], [[1.5]]))
