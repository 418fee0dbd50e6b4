"""Learning curves, the degree, errors on new points, and fresh samples."""

import numpy as np
import pytest
from numpy.polynomial.polynomial import polyfit, polyval, polyvander

from perceptron_gui.analysis.compare.error_curve import errors_of, ordered_by, value_of
from perceptron_gui.analysis.compare.fresh_samples import fresh_samples
from perceptron_gui.analysis.compare.varying import variant_runs
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.features import POWERS
from perceptron_gui.core.generators import GENERATORS, generate, new_points
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment, load_experiment, save_experiment

CONVERGES = {"optimizer": "momentum", "lr": 0.3, "epochs": 400}


def start(name, points=None, noise=None, **settings):
    recipe = Recipe.of(name=name, points=points, noise=noise)
    return Run.start(Settings.of(**settings), generate(recipe, 42))


def table(rows, **settings):
    x = np.random.default_rng(0).normal(size=(rows, 3))
    return Run.start(Settings.of(**settings), Dataset.from_arrays(x, np.arange(rows) % 3))


def points_of(run, sample):
    return {tuple(point) for point in run.dataset.points[sample.rows].tolist()}


@pytest.mark.parametrize(
    "base",
    [
        start("moons"),
        start("sine", 10),
        start("imbalanced", validation=0),
        table(150),
        start("digits", 200),
    ],
)
def test_training_sets_are_nested_and_share_their_validation_points(base, tmp_path):
    runs = variant_runs(base, "points", "10, 30, 100")
    assert [value_of(run, "points") for run in runs] == [10, 30, 100]
    assert ordered_by(runs) == "points"
    small, middle, large = (points_of(run, run.problem.training) for run in runs)
    assert small < middle < large
    validation = points_of(runs[0], runs[0].problem.validation)
    assert len(validation) >= 45 and not validation & large
    for run in runs:
        if not base.dataset.regression:
            assert len(set(run.problem.training.labels)) == len(base.dataset.classes)
        save_experiment(tmp_path / "run.perceptron", Experiment(run))
        opened = load_experiment(tmp_path / "run.perceptron").run
        for same in (run.restarted(), Run.start(run.settings, run.dataset), opened.restarted()):
            assert np.array_equal(same.problem.training.inputs, run.problem.training.inputs)
            assert points_of(same, same.problem.validation) == validation


def test_a_run_of_a_learning_curve_can_be_the_base_of_another():
    small = variant_runs(start("moons"), "points", "10, 50")[0]
    assert variant_runs(small, "points", "500")[0].problem.size == 500


def test_edited_points_are_never_replaced_and_test_points_stay():
    base = start("moons")
    edited = Run.start(base.settings, base.dataset.without([0, 1, 2]))
    with pytest.raises(UserError, match="can be from 1 to 138"):
        variant_runs(edited, "points", "500")
    tested = Run.start(base.settings, base.dataset.with_test_points([[9, 9]], 1, "test.csv"))
    (run,) = variant_runs(tested, "points", "500")
    assert points_of(run, run.problem.test) == {(9, 9)}


@pytest.mark.parametrize(
    ("base", "text", "cause"),
    [
        (table(30), "5", "from 11 to 21"),
        (table(30), "22", "from 11 to 21"),
        (start("xor"), "2", "at least 20 points"),
        (start("moons"), "0", "whole number"),
        (start("moons"), "200000", "can be from"),
    ],
)
def test_sizes_that_the_data_cannot_give_are_refused(base, text, cause):
    with pytest.raises(UserError, match=cause):
        variant_runs(base, "points", text)


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("hidden", "1,2,4,8", [1, 2, 4, 8]),
        ("degree", "1,4,9", [1, 4, 9]),
        ("l2", "0,0.1", [0, 0.1]),
        ("batch_size", "1,all", [1, 28]),
        ("epochs", "5,50", [5, 50]),
        ("seed", "1,2", None),
        ("bias", "on,off", None),
        ("optimizer", "sgd,adam", None),
    ],
)
def test_what_has_an_order(name, text, values):
    runs = variant_runs(start("sine"), name, text)
    assert ordered_by(runs) == (name if values else None)
    assert [value_of(run, name) for run in runs] == (values or [None, None])


def test_the_error_on_new_points_is_that_of_a_least_squares_polynomial():
    (run,) = variant_runs(start("sine", 10, **CONVERGES), "degree", "3")
    found, fresh = errors_of(run.complete()), new_points(run.dataset, 42)
    fit = polyfit(run.dataset.points[:, 0], run.dataset.labels[:, 0], 3)
    for error, data in ((found.training, run.dataset), (found.validation, fresh)):
        assert error == pytest.approx(
            np.sqrt(np.mean((polyval(data.points, fit) - data.labels) ** 2))
        )
    assert found.on_new_points
    assert np.std(fresh.labels - np.sin(np.pi * fresh.points)) == pytest.approx(0.25, rel=0.1)


def test_errors_use_all_neurons_and_the_validation_points_if_there_are_any():
    run = start("moons", hidden=16, dropout=0.8).advance(30)
    (w1, w2), (b1, b2) = run.problem.network.unpack(run.state.parameters)
    wrong = [
        np.mean(((np.tanh(sample.inputs @ w1 + b1) @ w2 + b2)[:, 0] >= 0) != sample.labels)
        for sample in (run.problem.training, run.problem.validation)
    ]
    assert errors_of(run) == pytest.approx((*wrong, False))


def test_errors_that_do_not_exist():
    assert np.isnan(errors_of(table(9)).validation)
    assert np.isnan(errors_of(start("xor")).validation)
    assert np.isnan(errors_of(start("line", lr=10).advance(20))[:2]).all()


@pytest.mark.parametrize("name", ["line", "sine", "plane", "bumps"])
def test_data_without_noise_lies_on_its_true_curve(name):
    data = generate(Recipe.of(name=name, noise=0), 1)
    assert np.array_equal(GENERATORS[name].truth(data.points), data.labels[:, 0])


@pytest.mark.parametrize(("degree", "kind"), [(1, "mostly bias"), (3, "variance")])
def test_bias_and_variance_are_those_of_least_squares(degree, kind):
    run = start("sine", 10, features=POWERS[:degree], **CONVERGES)
    found = fresh_samples(run, 100)
    x = run.dataset.points[:, 0]
    hat = polyvander(found.x, degree) @ np.linalg.pinv(polyvander(x, degree))
    bias = hat @ np.sin(np.pi * x) - np.sin(np.pi * found.x)
    assert found.variance == pytest.approx(0.25**2 * (hat**2).sum(axis=1).mean(), rel=0.2)
    assert found.bias_squared == pytest.approx(np.mean(bias**2), abs=0.003)
    total = np.mean((found.fits - found.truth) ** 2)
    assert found.bias_squared + found.variance == pytest.approx(total)
    assert kind in found.summary()


def test_fresh_samples_have_as_many_points_as_the_run_trains_on():
    few, many = variant_runs(start("line", **CONVERGES), "points", "5, 200")
    assert fresh_samples(few, 10).variance > 10 * fresh_samples(many, 10).variance


def test_fresh_samples_report_progress_and_refuse_what_they_cannot_do():
    shares = []
    fresh_samples(start("line"), 3, shares.append)
    assert shares == sorted(shares) and shares[-1] == 1
    for run, count, cause in [
        (start("plane"), 5, "one input"),
        (start("line"), 1, "from 2"),
        (start("line", epochs=None), 5, "how many epochs"),
        (start("line", lr=10), 5, "diverged"),
    ]:
        with pytest.raises(UserError, match=cause):
            fresh_samples(run, count)


def test_three_spirals_need_a_hidden_layer_and_100_relus_solve_them():
    assert start("three-spirals").dataset.class_counts == [100, 100, 100]
    assert start("three-spirals", lr=1).complete().score.metric < 0.6
    score = start("three-spirals", hidden=100, activation="relu", lr=1, epochs=300).complete().score
    assert min(score.metric, score.validation_metric) > 0.96
